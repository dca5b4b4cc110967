"""Agreement with curators: a method's confident terms against the truth, with no cut-off chosen afterwards."""

import numpy as np

from esgpfp.core.arrays import Array, Matrix, divide
from esgpfp.core.ontology import ASPECTS, PROTEIN_BINDING, Ontology
from esgpfp.evaluation.tallies import Quantities, Truth, harmonic_mean

MEASURES = ("confident_precision", "confident_recall", "confident_f")


def quantities(confident: Matrix, truth: Truth, ontology: Ontology, ia: Array) -> Quantities:
    """Both sides are propagated, and a protein counts in the aspects where it has a true term."""
    weight = ia * (ontology.depth > 0) * (np.arange(len(ontology)) != ontology.find([PROTEIN_BINDING])[0])
    by_aspect = np.eye(len(ASPECTS))[ontology.aspect] * weight[:, None]
    true, predicted = truth.propagated(ontology), truth.without_known(ontology.propagate(confident))
    sides = {"predicted": predicted, "correct": predicted.multiply(true), "true": true}
    sums = {name: (terms @ by_aspect) * ontology.aspects_of(true) for name, terms in sides.items()}
    return {aspect: {name: own[:, [index]] for name, own in sums.items()} for index, aspect in enumerate(ASPECTS)}


def measures(totals: dict[str, Array]) -> dict[str, Array]:
    """Over all protein-term pairs, each weighted by its information accretion."""
    precision, recall = (divide(totals["correct"], totals[whole])[:, 0] for whole in ("predicted", "true"))
    return dict(zip(MEASURES, (precision, recall, harmonic_mean(precision, recall)), strict=True))
