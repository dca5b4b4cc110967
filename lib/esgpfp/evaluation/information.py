"""How much a term says, and what two terms have in common."""

import numpy as np

from esgpfp.core.arrays import Array, Matrix, column_counts, entry_rows, rank_in_run, slices, with_values
from esgpfp.core.ontology import Ontology


def accretion(annotations: Matrix, ontology: Ontology) -> Array:
    """Information accretion, -log2 P(term | all its parents). A term that no protein has is given one."""
    # Most proteins have the same set of terms as others, and a sum of random 64-bit keys tells the sets apart.
    keys = np.random.default_rng(0).integers(2**64, size=len(ontology), dtype=np.uint64)
    _, distinct, copies = np.unique(annotations @ keys, return_index=True, return_counts=True)
    parent_counts = np.diff(ontology.parents.indptr)
    several = np.flatnonzero(parent_counts > 1)
    children = Matrix(ontology.parents[several].T, dtype=np.int16)
    under, with_all_parents = np.zeros(len(ontology)), np.zeros(len(several))
    for rows in slices(len(distinct), 10_000):
        propagated = annotations[distinct[rows]] @ ontology.ancestors
        held = propagated @ children
        under += copies[rows] @ propagated
        with_all_parents += copies[rows] @ with_values(held, held.data == parent_counts[several][held.indices])
    eligible = np.where(parent_counts == 1, ontology.parents @ under, under)
    eligible[several] = with_all_parents
    unseen = under == 0
    return np.log2((eligible + unseen) / (under + unseen))


def frequencies(annotations: Matrix, ontology: Ontology) -> Array:
    """p(c) of Eq. 11 and 12: annotations at or below a term, one more for each term, over its aspect's."""
    counts = column_counts(annotations) + 1
    return (counts @ ontology.ancestors) / np.bincount(ontology.aspect, counts)[ontology.aspect]


def best_common(ontology: Ontology, value: Array, first: Array, second: Array) -> Array:
    """For each pair of terms, the highest value among their common ancestors, or 0.

    Fills a table from the roots down: a term's best is its own value if it is an ancestor of the other term,
    and otherwise the best of its parents'.
    """
    width = len(ontology)
    rows = np.flatnonzero((np.bincount(first, minlength=width) > 0) @ ontology.ancestors)
    columns = np.flatnonzero(np.bincount(second, minlength=width))
    row_of, column_of = np.full((2, width), -1)
    row_of[rows], column_of[columns] = np.arange(len(rows)), np.arange(len(columns))

    table = np.zeros((len(rows), len(columns)), value.dtype)
    above = ontology.ancestors[columns]
    shared = row_of[above.indices] >= 0
    table[row_of[above.indices[shared]], entry_rows(above)[shared]] = value[above.indices[shared]]

    parents = ontology.parents[rows]
    child, parent = entry_rows(parents), row_of[parents.indices]
    # In one turn, the children are of one depth and each takes one parent.
    turn = ontology.depth[rows][child].astype(int) * width + rank_in_run(child)
    for now in (np.flatnonzero(turn == key) for key in np.unique(turn)):
        table[child[now]] = np.maximum(table[child[now]], table[parent[now]])
    return table[row_of[first], column_of[second]]


def pairs_within_aspect(first: Matrix, second: Matrix, ontology: Ontology, aspect: int) -> tuple[Array, Array]:
    """Every pair of stored entries, one from each matrix, that share a row and lie in this aspect."""
    own, others = (np.flatnonzero(ontology.aspect[terms.indices] == aspect) for terms in (first, second))
    offsets = np.searchsorted(others, second.indptr)
    rows = entry_rows(first)[own]
    sizes = np.diff(offsets)[rows]
    places = np.arange(sizes.sum()) + np.repeat(offsets[rows] - (sizes.cumsum() - sizes), sizes)
    return np.repeat(own, sizes), others[places]
