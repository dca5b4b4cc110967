"""What an organism's place in the taxonomy says of its terms: no nucleus for a bacterium."""

from functools import cached_property

import numpy as np

from esgpfp.core.arrays import Array, Matrix, keep_entries, row_columns
from esgpfp.core.memo import Memo
from esgpfp.core.reference import Reference
from esgpfp.organisms.clades import Clades, Counted
from esgpfp.organisms.constraints import Constraints

# A clade lacks a term if chance would give it many annotations, and it has no more than a few strays.
STRAY_SHARE = 0.002
EXPECTED_IN_DOMAIN = 50
EXPECTED_IN_KINGDOM = 10
# A smaller kingdom is known from a few families or from its plastid, so its gaps mean nothing.
MIN_KINGDOM_PROTEINS = 10_000


class Organism(Memo):
    """An organism that lies somewhere in a clade. With the node -1, nothing is known of it."""

    def __init__(self, reference: Reference, node: int = -1, *, given: bool = False, hidden: Array | None = None):
        """`given` if the user named it. Training leaves `hidden` taxa out of the counts."""
        self.reference, self.node, self.given, self.hidden = reference, node, given, hidden

    @cached_property
    def clades(self) -> Clades:
        return self.reference.once(Clades)

    @cached_property
    def lineage(self) -> list[int]:
        """From the domain down."""
        if self.node < 0:
            return []
        return [own for own in self.clades.from_domain(np.array([self.node]))[0].tolist() if own >= 0]

    @property
    def kind(self) -> int:
        """Its kingdom if it is a eukaryote, else its domain, or -1."""
        kinds = [node for node in self.lineage if self.clades.taxonomy.is_kind[node]] or [-1]
        return kinds[:2][-1] if kinds[0] >= 0 and self.clades.taxonomy.name_of(kinds[0]) == "Eukaryota" else kinds[0]

    @property
    def name(self) -> str:
        return self.clades.taxonomy.name_of(self.node) if self.node >= 0 else "unknown"

    @cached_property
    def counted(self) -> Array:
        """The reference's taxa that count."""
        return np.ones(len(self.clades.taxa), bool) if self.hidden is None else ~self.hidden

    @cached_property
    def suppressed(self) -> Array:
        """For each term, whether GO rules it out or the organism's whole domain lacks it."""
        if not self.lineage:
            return np.zeros(len(self.reference.ontology), bool)
        lacking = self._lacking(self.lineage[0], self.clades.placed, EXPECTED_IN_DOMAIN)
        return lacking | self.reference.once(Constraints).ruled_out(self.node)

    @cached_property
    def doubtful(self) -> Array:
        """For each term, whether its kingdom lacks it, if the reference knows that kingdom well."""
        if self._kingdom is None:
            return np.zeros(len(self.reference.ontology), bool)
        return self._lacking(self._kingdom, self.clades.members(self.lineage[0]), EXPECTED_IN_KINGDOM)

    def possible(self, terms: Matrix) -> Matrix:
        """Annotations without the suppressed terms, which so lend their ancestors no support."""
        return keep_entries(terms, ~self.suppressed[terms.indices]) if self.node >= 0 else terms

    def objection(self, term: int) -> str | None:
        """Why the term is suppressed or in doubt, if it is."""
        if self.suppressed[term]:
            above = set(row_columns(self.reference.ontology.ancestors, term).tolist())
            for constraint in self.reference.once(Constraints).broken_by(self.node):
                if above.intersection(constraint.terms):
                    return f"GO has it {constraint}"
        if lacking := [self.lineage[0]] if self.suppressed[term] else [self._kingdom] * int(self.doubtful[term]):
            return f"the reference's {self.clades.taxonomy.name_of(lacking[0] or 0)} lack it"
        return None

    @cached_property
    def _kingdom(self) -> int | None:
        kingdoms = (node for node in self.lineage[1:] if self.clades.taxonomy.is_kind[node])
        return next(
            (node for node in kingdoms if self.size_of(self.clades.members(node)) >= MIN_KINGDOM_PROTEINS), None
        )

    def annotations_under(self, taxa: Array, kind: Counted = "all") -> Array:
        """As for `Clades`, without the hidden taxa. Those are few, and the clade's counts serve many organisms."""
        under = self.clades.annotations_under
        return under(taxa, kind) if self.hidden is None else under(taxa, kind) - under(taxa & self.hidden, kind)

    def size_of(self, taxa: Array) -> int:
        return int(self.clades.sizes[taxa & self.counted].sum())

    def _lacking(self, node: int, around: Array, min_expected: float) -> Array:
        clades, inside = self.clades, self.clades.members(node)

        def rate(taxa: Array) -> Array:
            return self.annotations_under(taxa) / max(self.size_of(taxa), 1)

        own, others = rate(inside), rate(around & ~inside)
        lacks = (others * self.size_of(inside) >= min_expected) & (own <= STRAY_SHARE * others)
        if self.size_of(~clades.placed) > self.size_of(clades.placed):
            # Where a term is more common among the many unplaced proteins, the placed ones do not show its range.
            lacks &= rate(~clades.placed) <= rate(clades.placed)
        return self.reference.ontology.ancestors @ lacks  # and so it lacks every term below
