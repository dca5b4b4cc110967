from pathlib import Path

import pytest
from Bio.UniProt import GOA
from goatools.anno.gaf_reader import GafReader
from goatools.anno.idtogos_reader import IdToGosReader
from goatools.go_enrichment import GOEnrichmentStudy
from goatools.obo_parser import GODag

from helpers import go, scores_text, write


@pytest.fixture
def export(cli, toy):
    def run(predictions, *options, output="out.txt"):
        path = write("p.tsv", scores_text(predictions)) if isinstance(predictions, dict) else predictions
        run.messages = cli("export", path, "-r", toy, "-o", output, "--format", *options).err
        return Path(output).read_text().splitlines() if output.endswith("txt") else output

    return run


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
