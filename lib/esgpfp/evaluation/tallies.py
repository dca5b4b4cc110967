"""What the measures share: per-protein quantities at each threshold, and their totals over proteins."""

from dataclasses import dataclass, replace

import numpy as np

from esgpfp.core.arrays import Array, Matrix, divide, entry_rows, keep_entries, values_at
from esgpfp.core.ontology import Ontology
from esgpfp.core.propagation import UNIT, to_units

ALL = "all"

# By aspect and name: protein x threshold, or a single column where the threshold does not matter.
# Summed over proteins with each row of a weight matrix, they keep this form: resample x threshold.
Quantities = dict[str, dict[str, Array]]


@dataclass(frozen=True, eq=False)
class Truth:
    terms: Matrix  # direct annotations, protein x term
    known: Matrix  # terms that were known beforehand, with their ancestors: they count on neither side
    families: Matrix | None = None  # protein x Pfam family

    def take(self, rows: Array | slice) -> Truth:
        return Truth(self.terms[rows], self.known[rows], None if self.families is None else self.families[rows])

    def without_known(self, terms: Matrix) -> Matrix:
        if not self.known.nnz:
            return terms
        return keep_entries(terms, ~values_at(self.known, entry_rows(terms), terms.indices))

    def propagated(self, ontology: Ontology) -> Matrix:
        return self.without_known(ontology.propagate(self.terms))

    def by_knowledge(self, ontology: Ontology) -> dict[str, Truth]:
        """CAFA6's three benchmarks, by what was known of a protein: nothing, other aspects only, or this aspect too."""
        protein, known = entry_rows(self.terms), ontology.aspects_of(self.known)
        anything, this_aspect = known[protein].any(axis=1), known[protein, ontology.aspect[self.terms.indices]]
        kinds = {"no": ~anything, "limited": anything & ~this_aspect, "partial": this_aspect}
        return {f"{kind} knowledge": replace(self, terms=keep_entries(self.terms, own)) for kind, own in kinds.items()}


def grid(step: float) -> Array:
    """From the step to 1 inclusive, in units."""
    units = int(to_units(np.array(step)))
    return np.unique(np.append(np.arange(units, UNIT, units), UNIT))


def levels_of(units: Array, thresholds: Array) -> Array:
    """How many of the thresholds each score reaches."""
    return np.searchsorted(thresholds, units, "right")


def at_each_threshold(rows: Array, levels: Array, weights: Array | None, shape: tuple[int, int]) -> Array:
    """Row x threshold: the total weight of the entries that reach the threshold."""
    height, width = shape[0], shape[1] + 1
    counts = np.bincount(rows.astype(np.int64) * width + levels, weights, height * width).reshape(height, width)
    return counts[:, :0:-1].cumsum(axis=1, dtype=float)[:, ::-1]


def harmonic_mean(first: Array, second: Array) -> Array:
    return divide(2 * first * second, first + second)
