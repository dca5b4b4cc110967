"""The reference's proteins by clade, and how often each clade has each term."""

from functools import cached_property

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix, entry_rows, keep_entries, matrix, values_at, with_values
from esgpfp.core.reference import Reference
from esgpfp.organisms.taxonomy import Taxonomy

_NO_DOMAIN = ("unclassified", "unidentified", "other ")


class Clades:
    """A taxon is known by its place in `taxa`. One with no domain is unplaced, and counts for no clade."""

    def __init__(self, reference: Reference):
        self.reference, self.taxonomy = reference, reference.once(Taxonomy.of)
        self.taxon_of, self.taxa = pd.factorize(reference.annotations.taxon, sort=True)
        self.sizes = np.bincount(self.taxon_of)
        self.leaves = self.taxonomy.nodes_of(self.taxa)
        self.lineages = self.from_domain(self.leaves)
        self.placed = self.lineages[:, 0] >= 0

    def from_domain(self, nodes: Array) -> Array:
        """Node x depth: its lineage from the domain down, then -1."""
        taxonomy, lineages = self.taxonomy, self.taxonomy.lineages(nodes)
        kinds = taxonomy.is_kind[lineages] & (lineages >= 0)
        for domain in np.unique(lineages[kinds & (kinds.cumsum(axis=1) == 1)]):
            if taxonomy.name_of(domain).lower().startswith(_NO_DOMAIN):
                kinds[(lineages == domain).any(axis=1)] = False
        last = lineages.shape[1] - 1  # this column is all -1
        start = np.where(kinds.any(axis=1), kinds.argmax(axis=1), last)
        return np.take_along_axis(lineages, np.minimum(start[:, None] + np.arange(last + 1), last), axis=1)

    def members(self, node: int) -> Array:
        """Whether each taxon is in the clade."""
        return (self.lineages == node).any(axis=1)

    @cached_property
    def genus(self) -> Array:
        """A number for each taxon's genus, which is the first word of its name. An unplaced taxon is its own."""
        names = (self.taxonomy.name_of(leaf).removeprefix("Candidatus ") if leaf >= 0 else "" for leaf in self.leaves)
        words = [
            f"{domain} {''.join(name.split()[:1])}" for domain, name in zip(self.lineages[:, 0], names, strict=True)
        ]
        return pd.factorize(np.where(self.placed, words, self.taxa.astype(str)))[0]

    def annotations_under(self, taxa: Array, *, experimental: bool = False) -> Array:
        """For each term, the annotations of these taxa's proteins to it or to a descendant."""
        return (taxa @ (self._experimental if experimental else self._counts)) @ self._ancestors

    def taxa_under(self, taxa: Array) -> Array:
        """The same, counting a taxon once for each term that it has."""
        return (taxa @ self._presence) @ self._ancestors

    def alone_in_taxon(self, terms: Matrix, taxon: Array) -> Matrix:
        """Of some proteins' terms, those that no other protein of the same taxon has."""
        return keep_entries(terms, values_at(self._counts, taxon[entry_rows(terms)], terms.indices) == 1)

    @cached_property
    def _counts(self) -> Matrix:
        return self._by_taxon(self.reference.annotations.terms)

    @cached_property
    def _experimental(self) -> Matrix:
        return self._by_taxon(self.reference.annotations.experimental)

    @cached_property
    def _presence(self) -> Matrix:
        return with_values(self._counts, np.ones(self._counts.nnz))

    @cached_property
    def _ancestors(self) -> Matrix:
        return self.reference.ontology.ancestors.astype(float)

    def _by_taxon(self, terms: Matrix) -> Matrix:
        proteins = len(self.taxon_of)
        return (matrix(self.taxon_of, np.arange(proteins), np.float32(1), (len(self.taxa), proteins)) @ terms).astype(
            float
        )
