import random
import zipfile
from math import log
from pathlib import Path

import pytest
from pypdf import PdfReader
from pytest import approx
from scipy.stats import mannwhitneyu

from esgpfp import api
from helpers import TOY_TERMS, gaf_row, go, metrics, obo_text, pairs_text, scores_text, table, write

TRUTH = {"X": [3], "Y": [5]}
PREDICTED = {"X": {3: 0.35, 4: 0.2}, "Y": {4: 0.6}}


def evaluate(predicted=PREDICTED, truth=TRUTH, terms=TOY_TERMS, files=None, **options):
    path = write("p.tsv", scores_text(predicted)) if isinstance(predicted, dict) else predicted
    given = {"truth": write("truth.tsv", pairs_text(truth)), "ontology": write("go.obo", obo_text(terms))}
    return metrics(api.evaluate(path, **given, output="out", settings=api.EvaluateSettings(**options), **files or {}))


def test_funsim_by_hand(toy):
    # With one more for each term, the counts are: kinase 4, hydrolase 2, catalysis 1 + 4 + 2, the root 11.
    kinase, hydrolase, catalysis = 4 / 11, 2 / 11, 7 / 11
    cousins = 2 * log(catalysis) * (1 - catalysis) / (log(kinase) + log(hydrolase))
    found = evaluate({"X": {3: 0.5, 4: 0.5}}, {"X": [3, 14]}, files={"reference": toy})
    best_column = 1 - kinase
    assert (best_column + cousins) / 2 < best_column
    assert found["MFO", "funsim"] == approx(best_column**2)
    assert (found["all", "funsim"], found["all", "funsim_mf_bp"]) == approx((best_column**2 / 3, best_column**2 / 2))
    assert evaluate({"X": {4: 0.5}}, {"X": [3]}, files={"reference": toy})["MFO", "funsim"] == approx(cousins**2)


def test_cafa_measures_by_hand():
    found = evaluate()
    # From 0.21 to 0.35, X has both of its terms right and Y has both wrong.
    assert (found["MFO", "fmax"], found["MFO", "coverage"], found["MFO", "aupr"]) == (0.5, 1, 0.25)
    assert table("out/summary.tsv").query("metric == 'fmax'")["threshold"].iloc[0] == 0.21
    assert (found["all", "precision"], found["all", "recall"], found["all", "terms_predicted"]) == (0.5, 0.5, 1)


def test_a_score_reaches_the_threshold_of_the_same_decimal():
    predicted = {f"P{number}": {3: number / 100} for number in range(1, 101)}
    evaluate(predicted, dict.fromkeys(predicted, (3,)))
    coverage = table("out/curves.tsv").query("aspect == 'MFO'")["coverage"]
    assert coverage.tolist() == approx([number / 100 for number in range(100, 0, -1)])


def test_partial_mode_leaves_out_proteins_with_no_prediction():
    assert evaluate({"X": {3: 0.9}})["MFO", "fmax"] == approx(2 / 3)
    partial = evaluate({"X": {3: 0.9}}, mode="partial")
    assert (partial["MFO", "fmax"], partial["MFO", "coverage"], partial["all", "recall"]) == (1, 0.5, 1)


def test_known_terms_count_on_neither_side():
    known = {"known": write("known.tsv", pairs_text({"X": [4], "Y": [5]}))}
    found = evaluate({"X": {4: 0.9, 3: 0.5, 5: 0.5}}, files=known)
    # Y has nothing new. For X, kinase is right and binding wrong; hydrolase and catalysis were known.
    assert (found["MFO", "proteins"], found["MFO", "fmax"]) == approx((1, 2 / 3))


def test_the_term_limit_keeps_the_best_of_each_aspect():
    found = evaluate({"X": {5: 0.2, 3: 0.9, 14: 0.1}}, {"X": [3, 5, 14]}, max_terms=1)
    assert (found["MFO", "fmax_recall"], found["BPO", "fmax"]) == approx((2 / 3, 1))


def test_term_auc_agrees_with_the_rank_sum_test():
    rng = random.Random(1)
    truth = {f"P{number}": [rng.choice([3, 5])] for number in range(60)}
    given = {name: rng.randint(0, 9) / 10 + 0.1 * (own == [3]) for name, own in truth.items()}
    evaluate({name: {3: round(score, 2)} for name, score in given.items()}, truth)
    having, lacking = ([round(given[name], 2) for name in truth if truth[name] == [term]] for term in (3, 5))
    expected = mannwhitneyu(having, lacking).statistic / len(having) / len(lacking)
    assert table("out/terms.tsv").set_index("term")["auc"].to_dict() == approx(
        {go(2): expected, go(3): expected, go(5): 0.5}
    )


def test_depth_measures_by_hand():
    chain = {number: ("P", f"step {number}", [number - 1] if number > 1 else []) for number in range(1, 8)}
    terms = chain | {8: ("P", "deep branch", [5]), 9: ("P", "shallow branch", [3])}
    found = evaluate({"X": {8: 0.9}, "Y": {9: 0.9}}, {"X": [7], "Y": [7]}, terms, by_depth=True)
    assert found["BPO", "sequence_coverage"] == 0.5
    rows = table("out/depth.tsv").query("aspect == 'BPO'").set_index(["measure", "depth"])
    shown = ["value", "overprediction", "underprediction", "terms"]
    assert rows.loc[("specificity", 5), shown].tolist() == [1, 1, 2, 1]
    assert rows.loc[("specificity", 3), shown].tolist() == [0, 1, 4, 1]
    assert rows.loc[("coverage", 6), shown].tolist() == [0.5, 1, 3, 2]


def test_domain_recall():
    mapping = f"!version\nPfam:PF00069 Pkinase > GO:kinase ; {go(3)}\nPfam:PF00001 x > GO:binding ; {go(5)}\n"
    files = {"pfam2go": write("map", mapping), "domains": write("pfam", "id\tpfam\nX\tPF00069;PF00047;\nY\tPF00001\n")}
    assert evaluate(files=files)["all", "domain_recall"] == 0.25
    # X has one of its two families and Y none. Resamples of the two run from Y twice to X twice.
    evaluate(files=files | {"groups": write("groups", "X,a\nY,b\n")}, bootstrap=200, cutoffs=(0.35, 0.4))
    rows = table("out/summary.tsv").query("metric == 'domain_recall'")
    assert rows[["value", "low", "high"]].to_numpy().tolist() == [[0.25, 0, 0.5], [0, 0, 0]]
    assert table("out/groups.tsv").query("metric == 'domain_recall'")["value"].tolist() == [0.5, 0, 0, 0]


def test_groups_proteins_intervals_tests_and_plot(cli):
    rng = random.Random(2)
    truth = {f"P{number}": [3] for number in range(80)}
    for name, share in (("good", 0.9), ("poor", 0.4)):
        write(f"{name}.tsv", scores_text({protein: {3 if rng.random() < share else 5: 0.5} for protein in truth}))
    write("groups.csv", "".join(f"{protein},{'ab'[number < 30]}\n" for number, protein in enumerate(truth)))
    files = "--truth", write("truth.tsv", pairs_text(truth)), "--ontology", write("go.obo", obo_text(TOY_TERMS))
    names = "--name", "$x^2$", "--name", "=1+1", "--name", "twin"
    extras = "--bootstrap", 2000, "--groups", "groups.csv", "--per-protein", "--plot", "plot.pdf"
    cli("evaluate", "good.tsv", "poor.tsv", "good.tsv", *files, *names, "-o", "out", *extras)

    poor = table("out/summary.tsv").query("metric == 'fmax' and aspect == 'MFO'").iloc[1]
    error = 1.96 * (poor["value"] * (1 - poor["value"]) / 80) ** 0.5
    assert poor["method"] == "'=1+1"
    assert (poor["low"], poor["high"]) == approx((poor["value"] - error, poor["value"] + error), abs=0.02)
    tests = table("out/comparisons.tsv").query("metric == 'fmax' and aspect == 'MFO'")
    assert tests["p_value"].tolist() == approx([2 / 2001, 1, 2 / 2001], abs=1e-6)
    proteins = table("out/proteins.tsv").query("aspect == 'MFO' and method == 'twin'")
    groups = table("out/groups.tsv").query("metric == 'fmax' and aspect == 'MFO' and method == 'twin'")
    assert groups["value"].tolist() == approx(
        [
            proteins["f"][proteins["protein"].str[1:].astype(int) >= 30].mean(),
            proteins["f"][proteins["protein"].str[1:].astype(int) < 30].mean(),
        ]
    )
    assert "$x^2$: Fmax" in PdfReader("plot.pdf").pages[0].extract_text()

    cli("evaluate", "good.tsv", *files, "-o", "out")
    assert sorted(path.name for path in Path("out").iterdir()) == ["curves.tsv", "summary.tsv", "terms.tsv"]


ROWS = [("X", 3, "0.35"), ("X", 4, "0.20"), ("Y", 4, "0.60")]
CAFA_HEADER = "AUTHOR t\nMODEL 1\nKEYWORDS homolog.\nACCURACY 1 PR=0.75; RC=0.31\n"
SAVED_AS = {
    "cafa": CAFA_HEADER + "".join(f"{p} {go(t)} {s}\n" for p, t, s in ROWS) + "END\n",
    "kaggle with text": scores_text(PREDICTED) + "X\tText\t0.5\tA kinase.\n",
    "spreadsheet": "Results;;\r\n;;\r\nScore;Protein;GO ID\r\n"
    + "".join(f'{s.replace(".", ",")};"{p}";{go(t).lower()}\r\n' for p, t, s in ROWS),
    "commas": "".join(f"sp|{p}|NAME,{go(t)},{s}\n" for p, t, s in ROWS),
    "repeats and zeros": scores_text({"X": {3: 0.1, 5: 0}}) + scores_text(PREDICTED),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_predictions_as_people_save_them(form):
    assert evaluate(write("other.txt", SAVED_AS[form])) == evaluate()


def test_a_zipped_submission_is_one_method_a_model():
    with zipfile.ZipFile("team.zip", "w") as archive:
        for protein in "XY":
            archive.writestr(
                f"t_1_{protein}_go.txt", CAFA_HEADER + scores_text({protein: PREDICTED[protein]}) + "END\n"
            )
        archive.writestr("__MACOSX/._t", "\0")
    assert evaluate("team.zip") == evaluate()
    with zipfile.ZipFile("team.zip", "a") as archive:
        archive.writestr("t_2_X_go.txt", f"AUTHOR t\nMODEL 2\nX {go(5)} 0.50\nEND\n")
    evaluate("team.zip")
    assert set(table("out/summary.tsv")["method"]) == {"team t 1", "team t 2"}


NO_SCORES = {
    "eggnog": f"## emapper\n#query\tseed_ortholog\tevalue\tscore\tGOs\n"
    f"X\t1.a\t1e-9\t250.0\t{go(3)},{go(5)}\nY\t1.b\t1\t9\t-\n## 2\n",
    "interproscan": "".join(
        f"{protein}\t{'0a' * 16}\t99\tPfam\tPF1\tname\t1\t9\t1e-5\tT\t01-01-2020\tIPR1\tname\t{cell}\t-\n"
        for protein, cell in (("Y", "-"), ("X", f"{go(3)}(InterPro)|{go(5)}(PANTHER)"))
    ),
    "gaf": gaf_row("X", 3, "IEA") + gaf_row("X", 5, "IEA") + gaf_row("Y", 5, qualifier="NOT"),
}


@pytest.mark.parametrize("form", NO_SCORES)
def test_terms_with_no_score_count_as_one(form):
    assert evaluate(write("other.txt", NO_SCORES[form])) == evaluate({"X": {3: 1, 5: 1}})


def test_what_is_ignored_is_reported_and_nonsense_refused(cli, toy):
    given = "--truth", write("truth.tsv", pairs_text(TRUTH)), "-r", toy, "-o", "out"
    messages = cli("evaluate", write("p.tsv", scores_text({"X": {3: 0.5, 999: 0.5}, "Z": {3: 0.5}})), *given).err
    assert "left out 1 for proteins outside the truth, such as 'Z'" in messages
    assert "left out 1 with an unknown or obsolete term, such as 'GO:0000999'" in messages
    assert "named like 'Z', the truth like 'X', 'Y'" in cli.fails(
        "evaluate", write("p.tsv", scores_text({"Z": {3: 1}})), *given
    )
    error = cli.fails("evaluate", write("p.tsv", scores_text({"X": {3: 0.5, 4: 57, 5: -1}})), *given)
    assert "p.tsv, line 2: scores must lie between 0 and 1, but some are '57', '-1'" in error
    assert "line 1: the score 'nan' is not a number" in cli.fails(
        "evaluate", write("p.tsv", scores_text({"X": {3: "nan"}})), *given
    )
