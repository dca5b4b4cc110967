"""No method may learn a protein's labels from the protein itself."""

import json
import random

import numpy as np
import pytest
from pytest import approx
from scipy.stats import mannwhitneyu

from esgpfp import api
from helpers import fasta_text, go, mutated, obo_text, pairs_text, sequence, write

PAIRS = 600


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    """Pairs of homologs. Each has a term in common and one of its own, and only its own entry tells which is which.

    Some terms are also on unrelated proteins, so that a term's count has something to teach.
    """
    folder, rng = tmp_path_factory.mktemp("pairs"), random.Random(1)
    sequences, labels, bystanders = {}, {}, {}
    for pair in range(PAIRS):
        shared, *own = rng.sample(range(10 + 3 * pair, 13 + 3 * pair), 3)
        for twin, term in zip("ab", own, strict=True):
            sequences[f"{twin}{pair}"] = mutated(sequence(pair, 50 + pair % 40), 0.1, f"{twin}{pair}")
            labels[f"{twin}{pair}"] = {shared, term}
        for term in (shared, *own):
            for other in rng.sample(range(300), rng.choice([0, 1, 2] if term == shared else [0, 0, 1, 2])):
                bystanders.setdefault(f"z{other}", set()).add(term)
    sequences |= {name: sequence(name, 40) for name in bystanders}
    terms = {1: ("F", "function", [])} | {term: ("F", f"term {term}", [1]) for term in range(10, 10 + 3 * PAIRS)}
    api.build(
        sequences=write(folder / "sequences", fasta_text(sequences)),
        annotations=write(folder / "annotations", pairs_text(labels | bystanders)),
        ontology=write(folder / "go.obo", obo_text(terms)),
        output=folder / "ref",
        settings=api.BuildSettings(engine="mmseqs"),
    )
    return folder / "ref", {name: sequences[name] for name in labels}, labels


@pytest.mark.parametrize(("model", "method"), [("model", "blend"), ("consensus", "consensus")])
def test_training_cannot_tell_the_shared_term(pairs, model, method):
    """Giving both of the homolog's terms scores 1/2; a count that includes the protein's own would give 2/3."""
    fmax = json.loads((pairs[0] / model / "card.json").read_text())["fmax"]
    assert fmax[method]["MFO"] < fmax["top"]["MFO"] + 0.04


@pytest.mark.parametrize("method", ["blend", "consensus", "pfp"])
def test_exclude_self_hides_what_the_model_learned_from_the_query(pairs, method):
    reference, queries, labels = pairs
    searching, scoring = api.SearchSettings(exclude_self=True), api.ScoreSettings(method=method, min_score=0)
    rows = api.predict(queries, reference=reference, searching=searching, scoring=scoring).predictions
    scores = rows.set_index(["protein", "term"])["score"].to_dict()
    right, wrong, unseen = [], [], []
    for protein, own in labels.items():
        theirs = labels[{"a": "b", "b": "a"}[protein[0]] + protein[1:]]
        for found, (term,) in ((right, own & theirs), (wrong, theirs - own), (unseen, own - theirs)):
            found.append(scores.get((protein, go(term)), 0))
    assert mannwhitneyu(right, wrong).statistic / len(labels) ** 2 == approx(0.55, abs=0.08)
    assert np.mean(unseen) < 0.02 < np.mean(right)
