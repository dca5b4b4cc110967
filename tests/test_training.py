import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from esgpfp import api
from esgpfp.core.arrays import Matrix, entry_rows
from esgpfp.core.reference import Reference
from esgpfp.formats.fasta import read_fasta
from esgpfp.formats.text import TextFile
from esgpfp.learning.calibration import Curve, calibration_error, reliability
from esgpfp.learning.pfp_accuracy import PfpAccuracy
from helpers import DATA, SAMPLE, fasta_text, sequence, table, write

QUERIES = DATA / "queries.fasta"


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    """The sample with every protein's first term marked as experimental, trained here and now."""
    folder = tmp_path_factory.mktemp("fresh")
    rows = table_of_sample()
    rows.assign(evidence=np.where(rows["protein"].duplicated(), "IEA", "IDA")).to_csv(
        folder / "a.tsv", sep="\t", index=False
    )
    settings = api.BuildSettings(engine="mmseqs", train_size=700)
    api.build(**SAMPLE | {"annotations": folder / "a.tsv"}, output=folder / "ref", settings=settings)
    return folder / "ref"


def table_of_sample():
    return pd.read_csv(SAMPLE["annotations"], sep="\t")


def card(reference, model="model"):
    return json.loads(Path(reference, model, "card.json").read_text())


def test_the_report_card(cli, fresh):
    found = card(fresh)
    assert (found["labels"], found["test_proteins"]) == ("experimental", 105)
    assert found["fmax"]["blend"]["MFO"] > found["fmax"]["naive"]["MFO"] + 0.3
    assert "Reliability of blend" in cli("info", "-r", fresh).out


def test_training_is_seeded_and_free_of_the_thread_count(fresh):
    shutil.copytree(fresh, "old")
    api.rebuild("old", output="again", settings=api.BuildSettings(train_size=700), resources=api.Resources(threads=1))
    assert Path("again/manifest.json").read_bytes() == (fresh / "manifest.json").read_bytes()


def test_labels_that_nothing_predicts_are_not_learned(tmp_path):
    """A leak of a protein's own entry, or of its twin, would let the model score far above chance."""
    rng = np.random.default_rng(1)
    terms = table_of_sample()["term"].unique()
    sequences = {f"{twin}{number}": sequence(number, 40) for number in range(1100) for twin in "ab"}
    rows = "".join(
        f"{twin}{number}\t{term}\n" for number in range(1100) for term in rng.choice(terms, 4) for twin in "ab"
    )
    files = {"sequences": write("s", fasta_text(sequences)), "annotations": write("a", rows)}
    api.build(**files, ontology=SAMPLE["ontology"], output="ref", settings=api.BuildSettings(engine="mmseqs"))
    for model, method in (("model", "blend"), ("consensus", "consensus")):
        fmax = {name: np.mean(list(own.values())) for name, own in card("ref", model)["fmax"].items()}
        assert fmax[method] < fmax["naive"] + 0.03
        assert fmax["top"] < 0.1


def test_blend_scores_parents_known_terms_and_orphans(cli, fresh):
    records = {record.id: record.sequence for record in read_fasta(TextFile(QUERIES))}
    protein = next(iter(records))
    queries = write("q", fasta_text({"copy": records[protein], "orphan": "W" * 30, "nothing": ""}))
    cli("predict", queries, "-r", fresh, "-o", "out", "--method", "blend")
    rows, ontology = table("out/predictions.tsv"), Reference(fresh).ontology
    assert set(rows["protein"]) == {"copy", "orphan"}
    for _, own in rows.groupby("protein"):
        score = np.zeros(len(ontology))
        score[ontology.find(own["term"])] = own["score"]
        assert (score[ontology.parents.indices] >= score[entry_rows(ontology.parents)]).all()

    tested, *others = table_of_sample().query("protein == @protein")["term"]
    copy = rows.query("protein == 'copy'").set_index("term")
    assert copy.loc[tested, ["score", "basis", "confidence"]].tolist() == [1, "known", "high"]
    assert (copy.reindex(others)["score"].fillna(0) < 1).all()
    orphan = rows.query("protein == 'orphan'")
    assert (set(orphan["basis"]), set(orphan["confidence"])) == ({"no homolog"}, {"weak"})
    cli("predict", queries, "-r", fresh, "-o", "out", "--method", "blend", "--exclude-self")
    assert "known" not in set(table("out/predictions.tsv")["basis"])


@pytest.mark.parametrize("method", ["consensus", "blend", "esg", "pfp", "top", "vote", "naive"])
def test_search_then_score_gives_what_predict_gives(cli, trained, method):
    cli("predict", QUERIES, "-r", trained, "-o", "out", "--method", method, "--exclude-self")
    cli("search", QUERIES, "-r", trained, "-o", "hits.tsv", "--exclude-self")
    cli("score", "hits.tsv", "-r", trained, "-o", "scored.tsv", "--method", method, "--threads", 1)
    assert Path("scored.tsv").read_bytes() == Path("out/predictions.tsv").read_bytes()
    assert len(table("scored.tsv")) >= 20


def test_a_fit_holds_only_for_its_own_settings(cli, trained, toy):
    score = "score", DATA / "stored/hits.tsv", "-r", trained, "-o", "out.tsv", "--method"
    cli(*score, "pfp")
    assert table("out.tsv")["p_value"].between(0, 1, inclusive="right").all()
    assert "scores are relative" in cli(*score, "pfp", "--no-fam").err
    assert table("out.tsv")["p_value"].isna().all()
    assert "not trained for another FAM" in cli.fails(*score, "blend", "--no-fam", status=2)
    predict = "predict", QUERIES, "-o", "out", "-r"
    assert "Using the method consensus" in cli(*predict, trained, "--sensitivity", "fast").err
    assert "not trained for 200 hits" in cli.fails(*predict, trained, "--max-hits", 200, "--method", "blend", status=2)
    assert f"`esgpfp build --from {toy} --train-for blend -o {toy}-trained`" in cli.fails(
        *predict, toy, "--method", "blend", status=2
    )


def test_p_values_by_hand():
    raw = Matrix(np.array([[5.0, 0], [2, 0], [9, 1], [0, 0]]))
    accuracy = PfpAccuracy.of_sample(raw, np.array([0, 0]))
    found = accuracy.p_values(pd.DataFrame({"term": [0, 0, 0, 0, 1], "raw_score": [1, 5, 6, 10, 3]}))
    assert found.tolist() == [4 / 5, 3 / 5, 2 / 5, 1 / 5, 1 / 5]


def test_calibration_recovers_the_true_probability():
    rng = np.random.default_rng(1)
    values = rng.random(100_000)
    right = rng.random(len(values)) < values**2
    curve = Curve.fit(values[:50_000], right[:50_000])
    assert curve(np.array([0.3, 0.6, 0.9])) == approx([0.09, 0.36, 0.81], abs=0.03)
    assert calibration_error(reliability(curve(values[50_000:]), right[50_000:])) < 0.02
    assert calibration_error(reliability(values, right)) == approx(0.18, abs=0.01)


def test_the_blends_top_term_is_specific(cli, trained):
    cli("score", DATA / "stored/hits.tsv", "-r", trained, "-o", "out.tsv", "--method", "blend", "--top-k", 1)
    names = table("out.tsv").query("protein == 'Q74HV9' and aspect != 'CCO'")["name"]
    assert sorted(names) == ["ion channel activity", "ion transmembrane transport"]


def test_predicts_hits_give_esg_both_levels_or_say_why_not(cli, trained, toy):
    cli("predict", QUERIES, "-r", trained, "-o", "default")
    cli("predict", QUERIES, "-r", trained, "-o", "esg", "--method", "esg")
    cli("score", "default", "-r", trained, "-o", "scored.tsv", "--method", "esg")
    assert Path("scored.tsv").read_bytes() == Path("esg/predictions.tsv").read_bytes()
    assert "# use-levels: 2" in Path("scored.tsv").read_text()
    cli("predict", toy.parent / "seqs.fasta", "-r", toy, "-o", "top", "--method", "top")
    assert "ESG uses one level" in cli("score", "top", "-r", toy, "-o", "scored.tsv", "--method", "esg").err


def test_the_blend_on_hits_with_only_the_required_columns(cli, trained):
    lines = (DATA / "stored/hits.tsv").read_text().splitlines()
    bare = write("bare.tsv", "".join("\t".join(line.split("\t")[:11]) + "\n" for line in lines))
    command = "score", bare, "-r", trained, "-o", "out.tsv", "--method", "blend"
    assert "give them as --queries" in cli.fails(*command, status=2)
    cli(*command, "--queries", QUERIES)
    assert table("out.tsv")["score"].tolist() == table(DATA / "stored/predictions.tsv")["score"].tolist()


def test_the_method_that_is_announced_is_the_one_that_runs(cli, trained):
    messages = cli("score", DATA / "stored/hits.tsv", "-r", trained, "-o", "out.tsv", "--max-evalue", 1e-5).err
    assert f"Using the method {api.Results.of('out.tsv', 'predictions').provenance['method']}" in messages
    assert table("out.tsv")["evalue"].max() <= 1e-5
