"""Terms that need no row, because a more specific one has their score and confidence; and how to get them back."""

import numpy as np

from esgpfp.core.arrays import Array, Matrix, matrix, values_at, with_values
from esgpfp.core.ontology import Ontology
from esgpfp.core.propagation import best_below, propagate_units
from esgpfp.core.vocabulary import CONFIDENCES, SCORE_DECIMALS

# For each of CONFIDENCES, a number that rises with it.
_STRENGTH = np.array([1 + ("weak", "low", "medium", "high").index(own) for own in CONFIDENCES], np.int32)
_LOW = _STRENGTH[CONFIDENCES.index("low")]


def is_implied(query: Array, term: Array, score: Array, confidence: Array, filler: Array, ontology: Ontology) -> Array:
    """For each row. Filler implies only filler, so every term that a summary or an export chooses keeps its row."""
    steps, shape = 1 + len(CONFIDENCES), (query.max(initial=0) + 1, len(ontology))
    points, strength = np.round(score * 10**SCORE_DECIMALS).astype(np.int32), _STRENGTH[confidence]

    def below(rows: Array | slice) -> Array:
        both = matrix(query[rows], term[rows], (points * steps + strength)[rows], shape)
        return values_at(best_below(both, ontology), query, term)

    points_below, strength_below = np.divmod(np.where(filler[term], below(slice(None)), below(~filler[term])), steps)
    return (points_below == points) & (_inherited(strength_below, term, ontology) == strength)


def restored(units: Matrix, confidence: Array, ontology: Ontology) -> tuple[Matrix, Array]:
    """Query x term with every ancestor, and each entry's confidence."""
    strength = propagate_units(with_values(units, _STRENGTH[confidence]), ontology, fill=True)
    confidence = np.argsort(_STRENGTH)[_inherited(strength.data, strength.indices, ontology) - 1]
    return propagate_units(units, ontology, fill=True), confidence.astype(np.int8)


def _inherited(strength: Array, term: Array, ontology: Ontology) -> Array:
    """A root is never confident."""
    return np.where(ontology.depth[term] > 0, strength, np.minimum(strength, _LOW))
