"""Enrichment against SciPy, slims against goatools, and other tools' terms joined to ours."""

import gzip
from pathlib import Path

import pytest
from goatools.mapslim import mapslim
from goatools.obo_parser import GODag
from pypdf import PdfReader
from pytest import approx
from scipy.stats import false_discovery_control, fisher_exact

from esgpfp import api
from helpers import DATA, QUICK, SAMPLE, TOY_TERMS, go, hits_text, obo_text, scores, table, world_files, write


@pytest.fixture
def results(cli, tmp_path):
    """Ten kinases and thirty hydrolases with ids of digits alone, and ten proteins with no hit."""
    files = world_files(tmp_path / "in")
    write(files["ontology"], obo_text(TOY_TERMS).replace(f"is_a: {go(13)}", f"relationship: part_of {go(13)}"))
    api.build(**files, output="ref", settings=QUICK)
    hits = {f"{number:03}": [("A" if number < 10 else "C", 1e-20)] * (number < 40) for number in range(50)}
    Path("out").mkdir()
    cli(
        "score",
        write("hits", hits_text(hits)),
        "-r",
        "ref",
        "-o",
        "out/predictions.tsv",
        "--summary",
        "out/summary.tsv",
    )
    return "out", "-r", "ref"


def test_enrichment_is_fishers_test_and_follows_part_of(cli, results):
    study = write("study.csv", "Gene ID,change\n" + "".join(f"{number:03},2\n" for number in [*range(8), 20, 45, 77]))
    printed = cli("enrich", *results, "--study", study, "-o", "enriched.tsv", "--plot", "figure.pdf")
    assert "left out 1 id that the results lack, such as '077'" in printed.err
    assert not printed.out
    rows = table("enriched.tsv").set_index("name")
    kinase, hydrolase, catalysis = (
        fisher_exact([[a, 10 - a], [b, 40 - b]]).pvalue for a, b in ((8, 2), (1, 29), (9, 31))
    )
    assert rows.loc["growth", ["study_count", "study_size", "population_count", "population_size"]].tolist() == [
        8,
        10,
        10,
        50,
    ]
    expected = kinase, false_discovery_control([kinase] * 4 + [hydrolase, catalysis])[0]
    assert rows.loc["growth", ["p_value", "fdr"]].tolist() == approx(expected, rel=1e-5)
    assert "hydrolase" not in rows.index
    figure = PdfReader("figure.pdf").pages[0].extract_text()
    assert f"growth signalling ({go(14)})" in figure
    assert f"({go(12)})" not in figure


def test_the_population_and_genes(cli, results):
    genes = write("genes.tsv", "".join(f"{number:03}\tg{number // 2}\n" for number in range(50)))
    table = api.enrich("out", reference="ref", study=["g0", "g1"], population=["g1", "g2", "g10", "g11"], genes=genes)
    assert table.set_index("name").loc["kinase", ["study_count", "population_count", "population_size"]].tolist() == [
        2,
        3,
        5,
    ]
    assert "give --genes" in cli.fails("enrich", *results, "--study", write("s", "g0\n"), "-o", "enriched.tsv")


def test_slims_are_those_of_goatools(cli, trained):
    export = "export", DATA / "stored", "-r", trained, "--format"
    cli(*export, "slim", "-o", "slim.tsv")
    cli(*export, "topgo", "-o", "topgo")
    rows, ontology = table("slim.tsv"), api.Reference(trained).ontology
    write("go.obo", gzip.decompress(SAMPLE["ontology"].read_bytes()).decode())
    graph, slim = GODag("go.obo", prt=None), GODag("go.obo", {"subset"}, prt=None)
    for term in [term for term, record in slim.items() if "goslim_generic" not in record.subset]:
        del slim[term]
    for gene, terms in (line.split() for line in Path("topgo").read_text().splitlines()):
        expected = set().union(*(mapslim(term, graph, slim)[1] for term in terms.split(",")))
        assert set(rows["term"][rows["gene"] == gene]) == {
            own for own in expected if ontology.depth[ontology.find([own])[0]]
        }
    assert rows["count"].tolist() == rows.groupby("term")["gene"].transform("size").tolist()


def test_another_tools_terms_are_joined_and_marked(cli, toy):
    rows = [("none", 14), ("agrees", 4), ("agrees", 22), ("stranger", 3)]
    line = "{}\t" + "0" * 32 + "\t80\tPfam\tPF1\tA domain\t1\t80\t1e-9\tT\t01-01-2020\tIPR1\tA domain\t{}\n"
    write(
        "scan.tsv",
        line.format("none", "-") + "".join(line.format(name, f"{go(term)}(InterPro)") for name, term in rows),
    )
    write("hits.tsv", hits_text({"none": [], "agrees": [("C", 1e-20, 90, 0.9)]}))
    outputs = "-o", "out.tsv", "--summary", "summary.tsv"
    assert "such as 'stranger'" in cli("score", "hits.tsv", "-r", toy, *outputs, "--add-terms", "scan.tsv").err
    assert scores("out.tsv", "none") == {12: 0.8, 13: 0.8, 14: 0.8}
    found = table("out.tsv").query("protein == 'agrees'").set_index("name")[["score", "confidence", "basis", "source"]]
    assert found.loc["hydrolase"].tolist() == [0.99, "high", "homolog", "esgpfp,InterProScan"]
    assert found.loc["nucleus"].tolist() == [0.8, "medium", "added", "InterProScan"]
    assert table("summary.tsv")["terms"].tolist() == [go(14), f"{go(4)},{go(22)}"]
    run = "--hits", "hits.tsv", "-r", toy
    assert "on the word of InterProScan" in cli("explain", "out.tsv", "agrees", "nucleus", *run).out
    cli("report", "out.tsv", *run, "-o", "report.pdf")
    cli("export", "out.tsv", "-r", toy, "--format", "gaf", "-o", "gaf")
    assert f"{go(22)}\tDOI:10.1093/bioinformatics/btp309\tIEA\tesgpfp:InterProScan\t" in Path("gaf").read_text()
