"""`predict` searches only as far as its method needs, and writes only the rows that a reader cannot restore."""

import random
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from esgpfp import api
from esgpfp.core.hits import MEDIUM_HITS, SHORT_HITS
from esgpfp.search import mmseqs
from helpers import SAMPLE, fasta_text, hits_text, mutated, sample_proteins, scores, sequence, write

FAMILY = sequence("family", 300)
ONE_LEVEL = api.SearchSettings(levels=1)


@pytest.fixture(scope="module")
def as_if_large():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mmseqs, "MIN_CASCADE_RESIDUES", 0)
        yield


@pytest.fixture(scope="module")
def reference(tmp_path_factory, as_if_large):
    """The sample, and a family that overfills every list. One remote member has the only experiment."""
    folder = tmp_path_factory.mktemp("lists")
    members = {f"F{number:03}": mutated(FAMILY, 0.05 + number / 1000, number) for number in range(130)}
    members |= {f"C{number}": mutated(FAMILY, 0.01, 1) for number in range(8)} | {"TESTED": mutated(FAMILY, 0.35, 0)}
    rows = pd.read_csv(SAMPLE["annotations"], sep="\t")[["protein", "term"]]
    rows = pd.concat([rows, pd.DataFrame({"protein": list(members), "term": "GO:0009039"})])
    rows.assign(evidence=rows["protein"].eq("TESTED").map({True: "IDA", False: "IEA"})).to_csv(
        folder / "a.tsv", sep="\t", index=False
    )
    sequences = "\n".join(pd.read_csv(SAMPLE["sequences"], header=None, sep="\t")[0]) + "\n" + fasta_text(members)
    files = {"sequences": write(folder / "s.fasta", sequences), "annotations": folder / "a.tsv"}
    api.build(**SAMPLE | files, output=folder / "ref", settings=api.BuildSettings(engine="mmseqs", train_size=200))
    return api.Reference(folder / "ref")


@pytest.fixture(scope="module")
def queries():
    changed = [mutated(own, random.Random(own).uniform(0.1, 0.75), 1) for own in sample_proteins(2000)[::40]]
    return {"family": FAMILY, "none": "W" * 30} | {f"q{number}": own for number, own in enumerate(changed)}


@pytest.fixture(scope="module")
def searched(reference, queries):
    return api.search(queries, reference=reference, settings=ONE_LEVEL)


@pytest.fixture(scope="module")
def predicted(reference, queries):
    return api.predict(queries, reference=reference)


def test_each_list_has_its_own_hits(searched, predicted):
    family = searched.hits.query("level == 1 and query == 'family'")
    short, medium, long = (family.loc[family["lists"].str.contains(own), "subject"].tolist() for own in "sml")
    assert predicted.hits.query("query == 'family'")["subject"].tolist() == short
    assert len(short) <= SHORT_HITS and short[-1] == "TESTED"
    assert sum(own.startswith("C") for own in short) == 3
    assert len(medium) == MEDIUM_HITS
    assert len(long) == 101 and long[-1] == "TESTED"
    assert set(predicted.hits["lists"]) == {"s", ""}


@pytest.mark.parametrize("method", ["consensus", "esg", "pfp", "blend"])
def test_search_then_score_equals_predict(reference, queries, searched, method):
    settings = api.ScoreSettings(method=method)
    direct, in_steps = (
        api.predict(queries, reference=reference, searching=ONE_LEVEL, scoring=settings),
        api.score(searched, reference=reference, settings=settings),
    )
    assert len(direct.predictions) > len(queries)
    assert [direct.tables[kind] for kind in ("predictions", "summary")] == [
        in_steps.tables[kind] for kind in ("predictions", "summary")
    ]


def test_the_defaults_hits_serve_another_method(reference, searched, predicted, caplog):
    caplog.set_level("INFO", "esgpfp")
    settings = api.ScoreSettings(method="pfp")
    again = api.score(predicted, reference=reference, settings=settings)
    assert "searched again" in caplog.text
    assert_frame_equal(again.predictions, api.score(searched, reference=reference, settings=settings).predictions)
    assert "by pfp" in api.explain("family", "urease activity", again, reference=reference)


def test_ignoring_the_best_hits_leaves_the_remote_ones(reference):
    settings = api.ScoreSettings(ignore_better_than=1e-150)
    results = api.predict({"family": FAMILY}, reference=reference, scoring=settings)
    assert (results.provenance["list"], len(results.hits) > 100) == ("long", True)


def test_the_cascade_finds_what_its_first_step_misses(reference, queries, predicted, monkeypatch):
    monkeypatch.setitem(mmseqs.CASCADES, "default", mmseqs.CASCADES["default"][:1])
    quick, whole = (
        set(own.hits.query("evalue < 1e-3")["query"]) for own in (api.predict(queries, reference=reference), predicted)
    )
    assert quick < whole


def test_a_querys_hits_depend_on_neither_batch_nor_threads(reference, queries, predicted, monkeypatch):
    monkeypatch.setattr(mmseqs.Mmseqs, "batch_size", 20)
    assert api.predict(queries, reference=reference, resources=api.Resources(threads=1)).tables == predicted.tables


def test_implied_terms_by_hand(toy):
    # Catalysis (2) has more votes than kinase (3) below it. Signalling and growth (12, 13) only repeat 14.
    write("hits.tsv", hits_text({"Q": [("A", 1e-30, 100, 0.9), ("C", 1e-20, 80, 0.9)]}))
    api.score("hits.tsv", reference=toy, output="out.tsv")
    assert scores("out.tsv") == {2: 0.99, 14: 0.99, 3: 0.7, 4: 0.29}


def test_implied_terms_change_no_evaluation_and_no_export(reference, queries, searched, predicted):
    whole = api.score(searched, reference=reference, settings=api.ScoreSettings(ancestors=True))
    assert len(whole.predictions) > 2 * len(predicted.predictions)
    truth = whole.predictions.query("score > 0.3").sample(frac=0.2, random_state=1)
    truth[["protein", "term"]].to_csv("truth.tsv", sep="\t", index=False)
    for preset in ("cafa2", "kaggle"):
        rules = {"truth": "truth.tsv", "reference": reference, "settings": api.EvaluateSettings.preset(preset)}
        assert_frame_equal(api.evaluate(whole, **rules), api.evaluate(predicted, **rules))
    for form, confidence in (
        ("kaggle", "any"),
        ("pairs", "high"),
        ("pairs", "any"),
        ("topgo", "any"),
        ("gaf", "medium"),
    ):
        for name, results in (("whole", whole), ("terse", predicted)):
            api.export(
                results,
                reference=reference,
                output=name,
                settings=api.ExportSettings(format=form, confidence=confidence),
            )
        assert Path("whole").read_text() == Path("terse").read_text(), form
