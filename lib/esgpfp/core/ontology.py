"""The GO graph as arrays. A term is known by its position in `ids`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from esgpfp.core.arrays import Array, Matrix, entry_rows, keep_entries, matrix, positions, strings, to_numpy, values_at
from esgpfp.runtime import limits
from esgpfp.runtime.errors import InputError

ASPECTS = ("MFO", "BPO", "CCO")
ASPECT_NAMES = ("molecular_function", "biological_process", "cellular_component")
MFO, BPO, CCO = range(3)
PROTEIN_BINDING = "GO:0005515"
CYCLE = f"is_a and part_of form a cycle, or a path of over {limits.MAX_ONTOLOGY_DEPTH} terms; use GO's go-basic.obo"


@dataclass(frozen=True)
class Term:
    id: str
    name: str
    aspect: int
    parents: Sequence[str] = ()  # by is_a and part_of
    subsets: Sequence[str] = ()
    xrefs: Sequence[str] = ()  # to enzymes and reactions


@dataclass(frozen=True, eq=False)
class Ontology:
    ids: pa.Array
    names: pa.Array
    aspect: Array
    depth: Array  # the longest path from a root, which has depth 0
    parents: Matrix  # term x parent, inside one aspect
    ancestors: Matrix  # term x ancestor; a term is its own ancestor
    subsets: pa.ListArray
    aliases: Mapping[str, int] = field(default_factory=dict)  # alternative and replaced ids
    release: str = "unknown"
    xrefs: Sequence[tuple[int, str]] = ()  # only as read from an OBO file

    @classmethod
    def from_terms(
        cls, terms: Sequence[Term], aliases: Mapping[str, str] | None = None, release: str = "unknown"
    ) -> Ontology:
        terms = sorted(terms, key=lambda term: term.id)
        number = {term.id: index for index, term in enumerate(terms)}
        aspect = np.array([term.aspect for term in terms], np.int8)
        children = np.repeat(np.arange(len(terms)), [len(term.parents) for term in terms])
        above = np.array([number[parent] for term in terms for parent in term.parents], np.int32)
        inside = aspect[children] == aspect[above]
        parents = matrix(children[inside], above[inside], True, (len(terms), len(terms)))
        ancestors, depth = _closure(parents)
        return cls(
            ids=strings([term.id for term in terms]),
            names=strings([term.name for term in terms]),
            aspect=aspect,
            depth=depth,
            parents=parents,
            ancestors=ancestors,
            subsets=pa.array([term.subsets for term in terms], pa.list_(pa.string())),
            aliases={
                alias: number[current]
                for alias, current in sorted((aliases or {}).items())
                if current in number and alias not in number
            },
            release=release,
            xrefs=[(index, xref) for index, term in enumerate(terms) for xref in term.xrefs],
        )

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def _known(self) -> tuple[pa.Array, Array]:
        ids = pa.concat_arrays([self.ids, strings(list(self.aliases))])
        return ids, np.array([*range(len(self)), *self.aliases.values(), -1], np.int32)

    def find(self, ids: Any) -> Array:
        """The term that each id stands for today, or -1."""
        known_ids, terms = self._known
        return terms[positions(ids, known_ids)]

    def propagate(self, terms: Matrix) -> Matrix:
        """Each row's terms with all their ancestors."""
        closed = terms.astype(bool) @ self.ancestors
        closed.sort_indices()
        return closed

    def in_subsets(self, names: Sequence[str]) -> Array:
        """The terms that are in any of these subsets."""
        return to_numpy(pc.list_parent_indices(self.subsets))[np.isin(to_numpy(self.subsets.flatten()), names)]

    def lowest_parent(self, values: Array, ceiling: float) -> Array:
        """For each term, the lowest of its parents' values, and at most the ceiling."""
        lowest = np.full(len(self), ceiling, float)
        np.minimum.at(lowest, entry_rows(self.parents), values[self.parents.indices])
        return lowest

    def most_specific(self, terms: Matrix) -> Matrix:
        """Each row's terms, less those that are an ancestor of another."""
        implied = terms.astype(bool) @ self.parents @ self.ancestors
        return keep_entries(terms, ~values_at(implied, entry_rows(terms), terms.indices))

    def informative(self, terms: Matrix) -> Matrix:
        """Without roots, nor protein binding as a row's only function: as in CAFA, these say nothing."""
        terms = keep_entries(terms, self.depth[terms.indices] > 0)
        functions = (terms @ (self.aspect == MFO).astype(int))[entry_rows(terms)]
        return keep_entries(terms, (terms.indices != self.find([PROTEIN_BINDING])[0]) | (functions > 1))

    def highest_in_aspect(self, values: Array) -> Array:
        """For each term, the highest value in its aspect: of counts with descendants, the root's."""
        return np.array([values[self.aspect == own].max(initial=0) for own in range(len(ASPECTS))])[self.aspect]

    def aspects_of(self, terms: Matrix) -> Array:
        """Row x aspect: whether the row has any term there."""
        present = np.zeros((terms.shape[0], len(ASPECTS)), bool)
        present[entry_rows(terms), self.aspect[terms.indices]] = True
        return present


def _closure(parents: Matrix) -> tuple[Matrix, Array]:
    ancestors = reached = Matrix(sparse.eye_array(parents.shape[0], dtype=bool))
    depth = np.zeros(parents.shape[0], np.int16)
    for steps in range(1, limits.MAX_ONTOLOGY_DEPTH + 2):
        reached = reached @ parents
        if not reached.nnz:
            ancestors.sort_indices()
            return ancestors, depth
        depth[np.diff(reached.indptr) > 0] = steps
        ancestors = ancestors + reached
    raise InputError(CYCLE)
