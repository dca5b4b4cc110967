"""Scores passed up the GO graph."""

import numpy as np
from scipy import sparse

from esgpfp.core.arrays import Array, Matrix, entry_rows, matrix, run_starts, slices, with_values
from esgpfp.core.ontology import Ontology

# Scores travel as whole billionths, so that they compare as exact decimals.
UNIT = 10**9
_SCORE_BITS = 30
_GIVEN = 1 << _SCORE_BITS
_VALUE_BITS = _SCORE_BITS + 1


def to_units(scores: Array) -> Array:
    return np.floor(scores * UNIT + 1e-4).astype(np.int32)


def raise_parents(scores: Matrix, ontology: Ontology) -> Matrix:
    """Scores in 0-1, with each ancestor at least as high as its best descendant."""
    raised = propagate_units(with_values(scores, to_units(scores.data)), ontology)
    return with_values(raised, raised.data / UNIT)


def best_below(units: Matrix, ontology: Ontology) -> Matrix:
    """For each term, the highest value of the terms below it."""
    parents = ontology.parents[units.indices]
    to_parents = units.data[entry_rows(parents)], parents.indices, parents.indptr[units.indptr]
    return propagate_units(Matrix(to_parents, shape=units.shape), ontology)


def propagate_units(scores: Matrix, ontology: Ontology, *, fill: bool = False) -> Matrix:
    """A parent takes its best child's score: always, or with `fill` only if it has none of its own."""
    most_rows = (1 << 63 - _VALUE_BITS) // len(ontology)
    parts = [_propagate(scores[rows], ontology, fill) for rows in slices(scores.shape[0], most_rows)]
    return sparse.vstack(parts, format="csr") if parts else scores


def _propagate(scores: Matrix, ontology: Ontology, fill: bool) -> Matrix:
    """Settle the terms depth by depth, the deepest first.

    An entry is one integer made of term, row, a flag for a given score, and the score. A plain sort then
    brings the candidates for a cell together, with the winner last.
    """
    height = scores.shape[0]
    pending = (scores.indices.astype(np.int64) * height + entry_rows(scores)) << _VALUE_BITS
    pending |= scores.data.astype(np.int64) | (_GIVEN if fill else 0)
    depths = ontology.depth[scores.indices]
    settled = [pending[:0]]
    for depth in range(depths.max(initial=-1), -1, -1):
        here = depths == depth
        entries = np.sort(pending[here])[::-1]
        entries = entries[run_starts(entries >> _VALUE_BITS)] & ~_GIVEN
        settled.append(entries)

        terms = (entries >> _VALUE_BITS) // height
        parents = ontology.parents[terms]
        child = entry_rows(parents)
        passed_up = entries[child] + ((parents.indices - terms[child]) * height << _VALUE_BITS)
        pending = np.concatenate([pending[~here], passed_up])
        depths = np.concatenate([depths[~here], ontology.depth[parents.indices]])
    entries = np.sort(np.concatenate(settled))
    terms, rows = np.divmod(entries >> _VALUE_BITS, height)
    return matrix(rows, terms, (entries & (_GIVEN - 1)).astype(np.int32), scores.shape)
