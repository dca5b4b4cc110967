"""Results know where they came from, and files that do not belong together are refused."""

import shutil
from pathlib import Path

import pytest

from esgpfp import api
from helpers import DATA, fasta_text, sequence, table, write

STORED = DATA / "stored"


@pytest.fixture(scope="module")
def retrained(tmp_path_factory, trained):
    output = tmp_path_factory.mktemp("retrained") / "ref"
    api.rebuild(trained, output=output, settings=api.BuildSettings(train_size=200, seed=2))
    assert api.Reference(output).digest == api.Reference(trained).digest
    return output


def readers(results):
    return (
        ("report", results, "-o", "report.pdf"),
        ("export", results, "-o", "sets", "--format", "gmt"),
        ("explain", results, "Q63RL5", "urease activity"),
    )


def test_hits_of_another_run_with_the_same_ids(cli, toy):
    for name, protein in (("first", "A"), ("second", "C")):
        cli("predict", write("q", fasta_text({"Q63RL5": sequence(protein)})), "-r", toy, "-o", name)
    mixed = "--hits", "second/hits.tsv", "-r", toy
    assert "differ in queries" in cli.fails("report", "first/predictions.tsv", *mixed, "-o", "report.pdf")
    assert "differ in queries" in cli.fails("explain", "first", "Q63RL5", "kinase", *mixed)
    export = "export", "first/predictions.tsv", "--summary", "second/summary.tsv", "--format", "gaf", "-r", toy
    assert "different terms" in cli.fails(*export, "-o", "gaf")
    shutil.copy("second/hits.tsv", "first")
    for command in readers("first"):
        assert "does not belong with" in cli.fails(*command, "-r", toy)


def test_hits_of_another_search_of_the_same_queries(cli, toy):
    queries = toy.parent / "seqs.fasta"
    cli("predict", queries, "-r", toy, "-o", "out")
    cli("search", queries, "-r", toy, "-o", "hits.tsv", "--max-hits", 70)
    assert "differ in first-level-hits" in cli.fails("explain", "out", "A", "kinase", "--hits", "hits.tsv", "-r", toy)


def test_a_reference_retrained_under_the_same_digest(cli, trained, retrained):
    for name, reference in (("old", trained), ("new", retrained)):
        cli("score", STORED / "hits.tsv", "-r", reference, "-o", f"{name}.tsv", "--method", "blend")
    Path("out").mkdir()
    shutil.copy(STORED / "hits.tsv", "out")
    shutil.copy("old.tsv", "out/predictions.tsv")
    for command in readers("out"):
        cli(*command, "-r", trained)
        assert "made with another model" in cli.fails(*command, "-r", retrained)
    assert "in its model" in cli.fails("merge", "old.tsv", "new.tsv", "-o", "both.tsv")


def test_tables_with_no_digests_are_checked_by_their_scores(cli, trained, retrained):
    lines = (STORED / "hits.tsv").read_text().splitlines(keepends=True)
    for command in readers(STORED)[::2]:
        assert "does not belong with" in cli.fails(*command, "-r", retrained)
    swapped = (
        "".join(lines).replace("\tQ63RL5\t", "\tx\t").replace("\tA7UXE4\t", "\tQ63RL5\t").replace("\tx\t", "\tA7UXE4\t")
    )
    for command in readers(STORED)[::2]:
        assert "do not give the scores" in cli.fails(*command, "-r", trained, "--hits", write("other.tsv", swapped))


def test_explain_shows_each_hits_own_identity(cli, trained):
    text = cli("explain", STORED, "A7UXE4", "RNA binding", "-r", trained).out
    best = table(STORED / "hits.tsv").iloc[0]
    row = next(line.split() for line in text.splitlines() if line.startswith(best["subject"]))
    assert f"{best['identity']:.1%}" == "92.7%"
    assert "92.7%" in row
    assert "identity of the closest hit" not in text
