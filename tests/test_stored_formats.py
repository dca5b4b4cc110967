"""test-data/reference and test-data/stored are format version 1. Every later release must open them."""

import pytest
from pandas.testing import assert_frame_equal

from helpers import DATA, table

STORED = DATA / "stored"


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
