"""Each equation against an example worked by hand, on the toy reference of helpers.py."""

import pytest
from pytest import approx

from esgpfp import api
from helpers import TOY_ANNOTATIONS, build_world, go, hits_text, scores, sequence, table, write

# With b = 3 these weigh 12, 6 and 2, so W = 0.6, 0.3, 0.1. With b = 2 they weigh 11, 5 and 1.
FIRST = {"Q": [("A", 1e-9), ("B", 1e-3), ("C", 10.0)]}
# A passes half to itself and half to D; B passes 3/4 to itself and 1/4 to E; C finds nothing.
SECOND = {"A": [("A", 1e-7), ("D", 1e-7)], "B": [("B", 1e-9), ("E", 0.1)]}


def fam_file(rows):
    lines = [f"{go(given)}\t{go(term)}\t{probability}\t1\n" for (given, term), probability in rows.items()]
    return write("fam.tsv", "given\tterm\tprobability\tcount\n" + "".join(lines))


def test_esg_with_one_level(score_toy):
    assert scores(score_toy(FIRST, method="esg")) == {3: 0.9, 14: 0.6, 5: 0.3, 4: 0.1}


def test_esg_with_two_levels(score_toy):
    # A keeps 0.6 * 0.75 and D gets 0.15; B keeps 0.3 * 0.875 and E gets 0.0375; C keeps its 0.1.
    expected = {3: 0.45 + 0.15 + 0.2625, 14: 0.6, 5: 0.3, 22: 0.15, 4: 0.1, 23: 0.0375}
    assert scores(score_toy(FIRST, SECOND, method="esg")) == approx(expected)


def test_esg_with_three_levels_and_another_stage_weight(score_toy):
    chain = {"A": [("C", 1e-5)], "C": [("E", 1e-5)]}
    found = scores(score_toy({"Q": [("A", 1e-5)]}, chain, levels=3, method="esg", stage_weight=0.8))
    assert found == approx({3: 0.8, 14: 0.8, 4: 0.2 * 0.8, 5: 0.2 * 0.2, 23: 0.2 * 0.2})


def test_excluded_entries_leave_deeper_lists_which_are_renormalised(score_toy):
    found = scores(score_toy(FIRST, SECOND, excluded={"Q": ["D"]}, method="esg"))
    assert found == approx({3: 0.6 + 0.2625, 14: 0.6, 5: 0.3, 4: 0.1, 23: 0.0375})


def test_esg_with_propagated_votes(score_toy):
    found = scores(score_toy(FIRST, method="esg", propagate=True))
    assert found == {1: 1, 2: 1, 3: 0.9, 4: 0.1, 5: 0.3, 11: 0.6, 12: 0.6, 13: 0.6, 14: 0.6}


def test_esg_with_a_fam_caps_at_one_and_ignores_weak_associations(score_toy):
    fam = fam_file({(3, 22): 0.8, (14, 22): 0.9, (4, 23): 0.7, (4, 3): 0.75})
    found = scores(score_toy(FIRST, method="esg", fam=fam))
    assert found == approx({3: 0.9 + 0.1 * 0.75, 22: 0.6 * 1 + 0.3 * 0.8, 14: 0.6, 5: 0.3, 4: 0.1})
    assert scores("out.tsv", column="basis")[22] == "association"


def test_an_evalue_of_zero_counts_as_1e_minus_180(score_toy):
    found = scores(score_toy({"Q": [("C", 0.0), ("E", 1e-14)]}, method="esg"))
    assert found[4] == 183 / 200


def test_fam(cli, toy):
    cli("fam", "-r", toy, "-o", "fam.tsv", "--min-probability", 0)
    rows = table("fam.tsv").set_index(["given", "term"])
    # Six terms are in use. Three proteins have kinase, two have growth signalling, and two have both.
    assert rows.loc[(go(3), go(14)), ["probability", "count"]].tolist() == approx([2.05 / 3.3, 2])
    assert rows.loc[(go(14), go(3)), "probability"] == approx(2.05 / 2.3)
    assert len(rows) == 10
    cli("fam", "-r", toy, "-o", "fam.tsv", "--min-count", 2, "--pseudo-count", 0, "--min-probability", 0.7)
    assert table("fam.tsv")[["given", "term", "probability"]].to_numpy().tolist() == [[go(14), go(3), 1]]


def test_pfp_without_a_fam(score_toy):
    output = score_toy({"Q": [*FIRST["Q"], ("E", 101.0)]}, method="pfp", no_fam=True)
    assert scores(output, column="raw_score") == {3: 16, 14: 11, 5: 5, 4: 1}
    assert scores(output) == {3: 1, 14: 1, 5: 5 / 16, 4: 1 / 16}


def test_pfp_with_a_fam(score_toy):
    output = score_toy(FIRST, method="pfp", fam=fam_file({(3, 22): 0.2, (14, 22): 0.5, (5, 3): 0.4}))
    assert scores(output, column="raw_score") == approx({3: 16 + 5 * 0.4, 14: 11, 22: 16 * 0.2 + 11 * 0.5, 5: 5, 4: 1})


def test_pfp_uses_the_strong_associations_of_the_reference_by_default(score_toy):
    raw = scores(score_toy({"Q": [("E", 1e-8)]}, method="pfp"), column="raw_score")
    assert raw == approx({5: 10 + 10 * 1.05 / 1.3, 23: 10})


def test_pfp_with_parent_transfer(score_toy):
    raw = scores(score_toy(FIRST, method="pfp", no_fam=True, parent_transfer=True), column="raw_score")
    # Under catalysis lie 4 proteins, 3 of them kinases and 1 a hydrolase; under the root lie 5, 2 of them binders.
    assert (raw[2], raw[1]) == approx((16 * 3 / 4 + 1 / 4, 16 * 3 / 5 + 1 / 5 + 5 * 2 / 5))


def test_top_k_is_for_each_aspect(score_toy):
    assert set(scores(score_toy(FIRST, method="pfp", no_fam=True, top_k=2))) == {3, 5, 14}


@pytest.mark.parametrize(("evalue", "expected"), [(0.009, {3: 1, 5: 1}), (0.01, {})])
def test_top_hit(score_toy, evalue, expected):
    assert scores(score_toy({"Q": [("B", evalue), ("A", 0.5)]}, method="top")) == expected


def test_better_hits_can_be_ignored(score_toy):
    assert scores(score_toy(FIRST, method="esg", ignore_better_than=1e-3)) == {3: 0.75, 5: 0.75, 4: 0.25}


def test_vote_leaves_hits_with_no_term_in_the_aspect_out_of_its_denominator(score_toy):
    hits = {"Q": [("A", 1e-30, 100, 0.9), ("C", 1e-20, 300, 0.1), ("E", 5.0, 20, 0.3)]}
    by_bits = scores(score_toy(hits, method="vote"))
    assert (by_bits[3], by_bits[2], by_bits[14], by_bits.get(5)) == (0.25, 1, 1, None)
    assert scores(score_toy(hits, method="vote", vote_weight="identity"))[3] == 90 / 120


def test_naive(score_toy):
    found = scores(score_toy({"Q": []}, method="naive"))
    assert (found[3], found[2], found[14], found[22]) == (3 / 5, 4 / 5, 1, 1 / 2)


def test_kept_unannotated_proteins_dilute_esg_and_are_passed_over_by_top(tmp_path):
    sequences = {name: sequence(name) for name in [*TOY_ANNOTATIONS, "U"]}
    settings = api.BuildSettings(engine="hmmer", train=False, keep_unannotated=True)
    reference = build_world(tmp_path, sequences=sequences, settings=settings)
    write("hits.tsv", hits_text({"Q": [("U", 1e-15), ("C", 1e-3)]}))
    for method, expected in (("esg", 0.25), ("top", 1)):
        api.score("hits.tsv", reference=reference, output="out.tsv", settings=api.ScoreSettings(method=method))
        assert scores("out.tsv") == {4: expected}


def test_support_confidence_and_summary(score_toy):
    first = {**FIRST, "chance": [("E", 0.5)], "alone": []}
    rows = table(score_toy(first, SECOND, method="esg")).set_index(["protein", "name"])
    shown = ["support", "evalue", "confidence", "basis"]
    assert rows.loc[("Q", "kinase"), shown].tolist() == ["A,B,D", 1e-9, "high", "homolog"]
    assert rows.loc[("Q", "binding"), shown].tolist() == ["B,E", 1e-3, "low", "homolog"]
    assert rows.loc[("chance", "wall"), ["score", *shown]].tolist() == [1, "E", 0.5, "weak", "distant"]
    summary = table("summary.tsv").set_index("protein")
    assert summary["status"].to_dict() == {"Q": "annotated", "chance": "no significant hit", "alone": "no hit"}
    assert summary.loc["Q", "biological_process"] == f"growth signalling [{go(14)}] (0.60)"


def test_summary_names_only_the_most_specific_terms(score_toy):
    score_toy(FIRST, method="esg", propagate=True)
    assert table("summary.tsv")["terms"][0] == f"{go(3)},{go(14)}"


def test_ignored_hits_do_not_come_back_at_the_second_level(score_toy):
    first, second = {"Q": [("A", 1e-9), ("C", 1e-3)]}, {"C": [("C", 1e-7), ("A", 1e-7)]}
    assert scores(score_toy(first, second, method="esg", ignore_better_than=1e-5)) == {4: 1}


def test_a_term_that_only_the_fam_gives_is_not_confident(score_toy):
    output = score_toy({"Q": [("C", 1e-90)]}, method="esg", fam=fam_file({(4, 22): 0.95}))
    row = table(output).set_index("name").astype(object).fillna("").loc["nucleus"]
    assert row[["score", "confidence", "basis", "evalue", "support"]].tolist() == [0.95, "low", "association", "", "C"]


def test_top_k_keeps_the_most_informative_where_ancestors_are_scored(score_toy):
    hits = {"Q": [("A", 1e-30, 300, 0.9), ("C", 1e-20, 100, 0.5)]}
    assert scores(score_toy(hits, method="vote", top_k=1)) == {3: 0.75, 14: 1}
