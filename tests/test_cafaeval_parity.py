"""CAFA's measures against the CAFA-evaluator, on random ontologies."""

import random
from pathlib import Path

import numpy as np
import pytest
from cafaeval.evaluation import cafa_eval

from esgpfp import api
from helpers import NAMESPACES, go, metrics, obo_text, pairs_text, random_terms, scores_text, table, write

ASPECTS = dict(zip(NAMESPACES.values(), ("MFO", "BPO", "CCO"), strict=True))
COLUMNS = {
    "cov": "coverage", "pr": "precision", "rc": "recall", "f": "f", "pr_micro": "precision_micro",
    "rc_micro": "recall_micro", "f_micro": "f_micro", "pr_w": "wprecision", "rc_w": "wrecall", "f_w": "wf",
    "f_micro_w": "wf_micro", "ru_w": "ru", "mi_w": "mi", "s_w": "s",
}  # fmt: skip


@pytest.mark.filterwarnings("ignore:::cafaeval")
@pytest.mark.parametrize("propagation", ["max", "fill"])
@pytest.mark.parametrize("seed", range(10))
def test_every_threshold_agrees(seed, propagation):
    rng = random.Random(seed)
    terms, roots = random_terms(rng, rng.randint(5, 25)), seed % 3 == 0
    truth = {f"T{number}": rng.sample(sorted(terms), rng.randint(1, 6)) for number in range(25)}
    predicted = {
        f"T{number}": {term: rng.randint(1, 99) / 100 for term in rng.sample(sorted(terms), rng.randint(0, 15))}
        for number in range(3, 30)
    }
    # Every second parent of a term with several is reached by part_of.
    obo = obo_text(terms).replace("parent\nis_a: ", "parent\nrelationship: part_of ")
    files = {"ontology": write("go.obo", obo), "truth": write("truth.tsv", pairs_text(truth))}
    weights = {term: rng.choice([0, rng.random() * 5]) if parents else 0 for term, (*_, parents) in terms.items()}
    ia = write("ia.tsv", "".join(f"{go(term)}\t{weight}\n" for term, weight in weights.items()))
    settings = api.EvaluateSettings(propagation=propagation, roots=roots)
    summary = api.evaluate([write("ours.tsv", scores_text(predicted))], **files, ia=ia, output="out", settings=settings)

    # Some of cafaeval's thresholds lie just above their decimal.
    nudged = {name: {term: score + 1e-8 for term, score in own.items()} for name, own in predicted.items()}
    Path("theirs").mkdir()
    write("theirs/p.tsv", scores_text(nudged))
    theirs = cafa_eval("go.obo", "theirs", "truth.tsv", ia=ia, no_orphans=not roots, prop=propagation)[0].reset_index()
    theirs = theirs.assign(aspect=theirs["ns"].map(ASPECTS), threshold=theirs["tau"].round(2))
    ours = (
        table("out/curves.tsv").set_index(["aspect", "threshold"]).loc[theirs.set_index(["aspect", "threshold"]).index]
    )
    assert len(ours) > 200
    np.testing.assert_allclose(ours[list(COLUMNS.values())], theirs[list(COLUMNS)], atol=1e-6)
    best = metrics(summary)
    for aspect, own in theirs.groupby("aspect"):
        expected = own["f"].max(), own["f_w"].max(), own["s_w"].min()
        np.testing.assert_allclose([best[aspect, name] for name in ("fmax", "wfmax", "smin")], expected, atol=1e-6)
