"""What each format version stored, in test-data. Every later release must open it."""

import shutil
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

from esgpfp import api
from helpers import DATA, table, write

STORED, VERSION2, VERSION3 = DATA / "stored", DATA / "version2", DATA / "version3"
ROOTS = ("GO:0003674", "GO:0008150", "GO:0005575")


def assert_same(path, stored):
    expected = table(STORED / stored)
    if "basis" in expected:  # the fixture has a hit's confidence and E-value on terms that only the FAM gave
        expected.loc[expected["basis"] == "association", ["confidence", "evalue"]] = "low", float("nan")
    assert_frame_equal(table(path)[list(expected)], expected, atol=2e-4)


def test_the_reference_still_searches_and_scores(cli, trained):
    cli("predict", DATA / "queries.fasta", "-r", trained, "-o", "out", "--method", "esg", "--exclude-self")
    assert table("out/summary.tsv")["best_hit"].tolist() == table(STORED / "summary.tsv")["best_hit"].tolist()
    cli("fam", "-r", trained, "-o", "fam.tsv", "--min-probability", 0.7)
    assert_same("fam.tsv", "fam.tsv")


@pytest.mark.parametrize(
    ("stored", "options"),
    [("predictions.tsv", ("--method", "blend")), ("esg.tsv", ("--method", "esg", "--fam", STORED / "fam.tsv"))],
)
def test_hits_fam_neighbors_and_model_still_give_the_same_scores(cli, trained, stored, options):
    cli("score", STORED / "hits.tsv", "-r", trained, "-o", "out.tsv", *options)
    assert_same("out.tsv", stored)


def test_predictions_still_export(cli, trained):
    cli("export", STORED / "predictions.tsv", "-r", trained, "-o", "pairs.tsv", "--format", "pairs")
    confident = table(STORED / "predictions.tsv").query("confidence in ('high', 'medium')")
    assert set(zip(confident["protein"], confident["term"], strict=True)) == set(
        map(tuple, table("pairs.tsv").to_numpy())
    )


@pytest.fixture
def version2():
    shutil.unpack_archive(VERSION2 / "reference.zip", "reference")
    return "reference"


@pytest.mark.parametrize(("stored", "method"), [("results/predictions.tsv", "consensus"), ("blend.tsv", "blend")])
def test_version_2_models_still_give_the_same_scores(cli, version2, stored, method):
    # The fixture's term counts include the excluded entries, as they do for hits that name none.
    lines = [line.split("\t") for line in (VERSION2 / "results/hits.tsv").read_text().splitlines()]
    column = next(cells.index("excluded") for cells in lines if "excluded" in cells)
    hits = write("hits.tsv", "".join("\t".join(cells[:column] + cells[column + 1 :]) + "\n" for cells in lines))
    assert (
        "from an earlier esgpfp"
        in cli("score", hits, "-r", version2, "-o", "out.tsv", "--method", method, "--ancestors").err
    )
    # Consensus now has two decimals, and no hopeless terms; a root has the score of its best term.
    lowest, step = (0.2, 0.0051) if method == "consensus" else (0, 2e-4)
    fresh, expected = (
        table(path).query("term not in @ROOTS").set_index(["protein", "term"])
        for path in ("out.tsv", VERSION2 / stored)
    )
    expected = expected[expected["score"] >= lowest]
    assert_frame_equal(fresh.loc[expected.index], expected, atol=step)
    assert (fresh["score"].drop(expected.index) <= lowest).all()


def test_version_2_names_and_results_still_open(cli, version2):
    stored = api.read_results(VERSION2 / "results").summary.set_index("protein")
    fresh = api.predict(DATA / "queries.fasta", reference=version2).summary.set_index("protein")
    for summary in (stored, fresh):
        assert summary.loc["Q63RL5", ["product", "gene", "ec"]].tolist() == ["made-up protein MafA", "mafA", "3.5.1.5"]
    assert "Score 0.9" in cli("explain", VERSION2 / "results", "Q63RL5", "GO:0009039", "-r", version2).out


def test_version_3_models_and_lists_still_give_the_same_scores(cli):
    for name in ("reference.zip", "results.tar"):
        shutil.unpack_archive(VERSION3 / name, name.partition(".")[0])
    cli("info", "-r", "reference", "--verify")
    for method, stored in (("consensus", "results/predictions.tsv"), ("blend", VERSION3 / "blend.tsv")):
        cli("score", VERSION3 / "hits.tsv", "-r", "reference", "-o", "out.tsv", "--method", method)
        assert_frame_equal(table("out.tsv"), table(stored), atol=2e-4)
    cli("export", "results", "-r", "reference", "-o", "all.tsv", "--format", "kaggle")
    assert "p0\tGO:0000001\t" in Path("all.tsv").read_text()  # an implied term
    assert "by consensus: confidence high" in cli("explain", "results", "p0", "function 10", "-r", "reference").out
