"""Which rows a submission keeps when a target has more than the rules allow."""

import numpy as np

from esgpfp.arrays import Array, Matrix, entry_rows, rank_in_run, values_at
from esgpfp.ontology import Ontology
from esgpfp.propagation import propagate_units


def most_useful(units: Matrix, unrounded: Array, ontology: Ontology, limit: int) -> tuple[Array, Array, Array]:
    """Target, term and score of the rows to keep, with falling scores.

    The first to go are those that an evaluator restores by propagation, and then the lowest scores.
    """
    target, term = entry_rows(units), units.indices
    order = np.lexsort([term, ontology.depth[term], -unrounded, target])
    if np.diff(units.indptr).max(initial=0) > limit:
        parents = ontology.parents[term]
        to_parents = units.data[entry_rows(parents)], parents.indices, parents.indptr[units.indptr]
        restored = values_at(propagate_units(Matrix(to_parents, shape=units.shape), ontology), target, term)
        implied = (restored >= units.data) | (ontology.depth[term] == 0)
        by_use = order[np.lexsort([implied[order], target[order]])]
        order = order[np.isin(order, by_use[rank_in_run(target[by_use]) < limit])]
    return target[order], term[order], units.data[order]
