"""Evaluating proteins of which something was known."""

import pytest
from pytest import approx

from esgpfp import api
from helpers import DATA, metrics, pairs_text, scores_text, table, write


@pytest.fixture
def challenge(toy):
    """In MFO, n1 and n2 were unknown, l was known in CCO only, and p was known as a kinase."""
    write("known", pairs_text({"l": [22], "p": [3]}))
    write("truth", pairs_text({"n1": [3], "n2": [3], "l": [4], "p": [3, 5]}))
    write("mine", scores_text({"n1": {3: 0.9}, "n2": {3: 0.9}, "l": {3: 0.5}, "p": {3: 1, 4: 0.2, 5: 0.2}}))
    return "evaluate", "mine", "--truth", "truth", "-r", toy, "--preset", "cafa6", "--no-roots", "-o", "out"


def test_cafa6_is_the_mean_of_three_benchmarks(cli, challenge):
    cli(*challenge, "--known", "known", "--per-protein", "--plot", "curves.png")
    # l: one of two terms right, and one of two found. p: the kinase counts for nothing, and one of two is right.
    expected = {"no knowledge": 1, "limited knowledge": 1 / 2, "partial knowledge": 2 / 3}
    assert {name: metrics(own)["MFO", "fmax"] for name, own in table("out/groups.tsv").groupby("group")} == approx(
        expected, abs=1e-6
    )
    summary = metrics(table("out/summary.tsv"))
    assert summary["MFO", "fmax"] == summary["all", "fmax"] == approx(sum(expected.values()) / 3, abs=1e-6)
    assert summary["MFO", "proteins"] == 4


def test_cafa6_has_intervals_and_needs_the_known_terms(cli, challenge):
    cli(*challenge, "--known", "known", "--bootstrap", 50)
    (row,) = table("out/summary.tsv").query("aspect == 'all' and metric == 'fmax'").itertuples()
    assert row.low < row.value <= row.high
    assert "--known" in cli.fails(*challenge, status=2)


@pytest.mark.parametrize("method", ["blend", "top"])
@pytest.mark.parametrize("exclude_self", [False, True])
def test_evaluate_tells_when_targets_gave_their_own_answers(cli, trained, method, exclude_self):
    reference = api.Reference(trained)
    entry = int(reference.annotations.terms.sum(axis=1).argmax())
    name, sequence = reference.proteins[entry].as_py(), reference.sequences[reference.sequence_of[entry]].as_py()
    searching, scoring = api.SearchSettings(exclude_self=exclude_self), api.ScoreSettings(method=method)
    api.predict({name: sequence}, reference=reference, output="run", searching=searching, scoring=scoring)
    messages = cli("evaluate", "run", "--truth", DATA / "annotations.tsv.gz", "-r", trained, "-o", "out").err
    assert ("took true terms from the target's own entry" in messages) != exclude_self
