import zipfile
from pathlib import Path

import pytest
from Bio.UniProt import GOA
from goatools.anno.gaf_reader import GafReader
from goatools.anno.idtogos_reader import IdToGosReader
from goatools.go_enrichment import GOEnrichmentStudy
from goatools.obo_parser import GODag
from pytest import approx

from esgpfp import api
from helpers import DATA, go, metrics, scores_text, write

HUMAN, MOUSE = "T96060000001", "T100900000002"


@pytest.fixture
def export(cli, toy):
    def run(predictions, *options, output="out.txt"):
        path = write("p.tsv", scores_text(predictions)) if isinstance(predictions, dict) else predictions
        run.messages = cli("export", path, "-r", toy, "-o", output, "--format", *options).err
        return Path(output).read_text().splitlines() if output.endswith("txt") else output

    return run


def test_cafa_text(export):
    lines = export({HUMAN: {3: 0.001, 4: 0.996, 5: 0.345}}, "cafa", "--author", "Lab", "--model", 2)
    rows = [f"{HUMAN}\t{go(4)}\t1.00", f"{HUMAN}\t{go(5)}\t0.35", f"{HUMAN}\t{go(3)}\t0.01"]
    assert lines == ["AUTHOR Lab", "MODEL 2", "KEYWORDS sequence alignment, homolog.", *rows, "END"]
    assert api.validate("out.txt") == []


def test_kaggle_has_three_significant_figures(export):
    lines = export({"P1": {3: 0.012345, 4: 0.99971, 5: 0.00002}}, "kaggle")
    assert lines == [f"P1\t{go(4)}\t1.0", f"P1\t{go(3)}\t0.0123", f"P1\t{go(5)}\t0.00002"]
    assert api.validate("out.txt") == []


def test_the_term_limit_drops_what_propagation_restores_before_low_scores(export):
    lines = export({"P1": {1: 1, 2: 0.9, 3: 0.9, 12: 0.8, 14: 0.3, 5: 0.2, 23: 0.1}}, "kaggle", "--max-terms", 4)
    assert [line.split("\t")[1] for line in lines] == [go(3), go(12), go(14), go(5)]
    assert "most useful terms of 1 target" in export.messages


def test_a_zip_has_a_file_for_each_taxon(export, cli, toy):
    export({HUMAN: {3: 0.5}, MOUSE: {4: 0.5}}, "cafa", "--author", "Lab", output="Lab.zip")
    with zipfile.ZipFile("Lab.zip") as archive:
        assert archive.namelist() == ["Lab_1_10090_go.txt", "Lab_1_9606_go.txt"]
        assert archive.read("Lab_1_9606_go.txt").decode().splitlines()[3:] == [f"{HUMAN}\t{go(3)}\t0.50", "END"]
    assert "valid" in cli("validate", "Lab.zip").out
    command = "export", write("p.tsv", scores_text({"P12345": {3: 0.5}})), "-r", toy, "-o", "x.zip", "--format", "cafa"
    assert "no taxon is known for 'P12345'" in cli.fails(*command)
    assert "no '_'" in cli.fails(*command, "--author", "my_lab", status=2)
    messages = cli(*command, "--taxa", write("taxa", "P12345\t3702\n"), "--cafa-round", 3).err
    assert "would refuse 1 id, such as 'P12345'" in messages
    assert zipfile.ZipFile("x.zip").namelist() == ["esgpfp_1_3702.txt"]


@pytest.mark.parametrize(("form", "tolerance"), [("cafa", 0.01), ("kaggle", 0.002)])
def test_an_export_scores_as_its_predictions_do(trained, form, tolerance):
    predictions = DATA / "stored/predictions.tsv"
    api.export(predictions, reference=trained, output="export", settings=api.ExportSettings(format=form))
    before, after = (
        metrics(api.evaluate([path], truth=DATA / "truth.tsv", reference=trained, output="out"))["all", "fmax"]
        for path in (predictions, "export")
    )
    assert after == approx(before, abs=tolerance)
    assert before > 0.5


GOOD = ["AUTHOR Lab", "MODEL 1", "KEYWORDS homolog.", f"{HUMAN} {go(3)} 0.50", f"{HUMAN} {go(4)} 1.00", "END"]


@pytest.mark.parametrize(
    ("line", "text", "problem"),
    [
        (1, "AUTHOR Two Words", "AUTHOR and one word"),
        (1, "MODEL 1", "must begin with AUTHOR"),
        (2, "MODEL 4", "MODEL and 1, 2 or 3"),
        (3, "KEYWORDS Homolog.", "keywords: 'Homolog'"),
        (3, "ACCURACY 1 PR=75", "like ACCURACY"),
        (4, f"P12345 {go(3)} 0.50", "T, M or EFI"),
        (4, f"{HUMAN} GO:3 0.50", "not a GO id"),
        (4, f"{HUMAN} {go(99)} 0.50", "not in the ontology"),
        (5, f"{HUMAN} {go(4)} 0.00", "two decimals"),
        (5, f"{HUMAN} {go(4)} 0.5", "two decimals"),
        (5, f"{HUMAN} {go(3)} 0.70", "earlier line"),
        (5, "", "three fields"),
        (6, f"{HUMAN} {go(5)} 0.50", "must be END"),
        (7, "more", "nothing may follow END"),
    ],
)
def test_validate_names_the_line(toy, line, text, problem):
    lines = [*GOOD[: line - 1], text, *GOOD[line:]]
    (found,) = api.validate(write("s.txt", "\n".join(lines) + "\n"), reference=toy)
    assert found.startswith(f"s.txt, line {line}: ")
    assert problem in found


def test_validate_kaggle(cli):
    rows = scores_text({"P1": dict.fromkeys(range(1502), 0.5), "P2": {1: 0.1234, 2: 1.5}}) + "P2\tText\t0.5\tWords.\n"
    problems = api.validate(write("s.tsv", rows))
    assert [problem.split(":")[0] for problem in problems] == [f"s.tsv, line {line}" for line in (1501, 1503, 1504)]
    assert "not valid" in cli.fails("validate", "s.tsv")


@pytest.fixture
def predictions(score_toy):
    kinases = {f"k{number}": [("A", 1e-20)] for number in range(10)}
    others = {f"h{number}": [("C", 1e-20), ("E", 1e-10)] for number in range(30)}
    return score_toy({**kinases, **others, "chance": [("D", 5.0)]}, method="esg")


def test_enrichment_formats(export, predictions):
    pairs = export(predictions, "pairs")
    assert pairs[:6] == ["gene\tterm", *(f"k0\t{go(term)}" for term in (2, 3, 12, 13, 14))]
    assert not any(line.startswith("chance") for line in pairs)
    assert export(predictions, "topgo")[0] == f"k0\t{go(3)},{go(14)}"
    assert export(predictions, "topgo", "--confidence", "any")[-1] == f"chance\t{go(3)},{go(14)},{go(22)}"
    assert len(export(predictions, "topgo", "--confidence", "high")) == 10
    assert export(predictions, "gmt")[1] == "\t".join([go(3), "kinase", *(f"k{number}" for number in range(10))])


def test_isoforms_merge(export, predictions):
    lines = export(predictions, "topgo", "--genes", write("genes.csv", "protein,gene\nk0,g1\nh0,g1\n"))
    assert lines[:2] == [f"g1\t{','.join(map(go, (3, 4, 5, 14, 23)))}", f"k1\t{go(3)},{go(14)}"]
    assert "gives no gene for 39 proteins" in export.messages


@pytest.mark.parametrize("form", ["gaf", "pairs"])
def test_goatools_finds_the_enrichment(export, predictions, toy, form):
    export(predictions, form)
    graph = GODag(str(toy.parent / "go.obo"), prt=None)
    reader = GafReader("out.txt", prt=None) if form == "gaf" else IdToGosReader("out.txt", godag=graph)
    terms = reader.get_id2gos_nss()
    study = GOEnrichmentStudy(set(terms), terms, graph, methods=["fdr_bh"], log=None)
    results = study.run_study({f"k{number}" for number in range(8)}, prt=None)
    enriched = {result.GO for result in results if result.enrichment == "e" and result.p_fdr_bh < 0.001}
    assert enriched == set(map(go, (3, 11, 12, 13, 14)))


def test_biopython_reads_the_gaf(export, predictions):
    export(predictions, "gaf", "--taxon", 562)
    with Path("out.txt").open() as file:
        rows = list(GOA.gafiterator(file))
    assert len(rows) == 10 * 2 + 30 * 3
    shown = [rows[1][key] for key in ("DB_Object_ID", "Qualifier", "GO_ID", "Evidence", "Aspect", "Taxon_ID", "Date")]
    assert shown == ["k0", ["involved_in"], go(14), "IEA", "P", ["taxon:562"], "20200203"]
    assert rows[1]["With"] == ["esgpfp:A"]
