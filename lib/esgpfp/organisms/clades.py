"""The reference's proteins by clade, and how often each clade has each term."""

from functools import cached_property, lru_cache
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from esgpfp.core.arrays import Array, Matrix, column_sums, entry_rows, keep_entries, pattern, to_numpy, values_at
from esgpfp.core.reference import Reference
from esgpfp.organisms.taxonomy import Taxonomy

CACHED_COUNTS = 200  # of about 0.3 MB each
Counted = Literal["all", "experimental", "taxa"]  # the last counts a taxon once for each term that it has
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
        self._under = lru_cache(CACHED_COUNTS)(self._count_under)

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
        names = pc.replace_substring_regex(
            self.taxonomy.name.take(np.maximum(self.leaves, 0)), r"^(?:Candidatus )?\s*(\S*).*", r"\1"
        )
        in_domain = (
            to_numpy(names.dictionary_encode().indices) * np.int64(len(self.taxonomy.taxon)) + self.lineages[:, 0]
        )
        return pd.factorize(np.where(self.placed, in_domain, -1 - np.arange(len(self.taxa))))[0]

    def annotations_under(self, taxa: Array, kind: Counted = "all") -> Array:
        """For each term, the annotations of these taxa's proteins to it or to a descendant."""
        return self._under(np.packbits(taxa).tobytes(), kind)

    def _count_under(self, packed_taxa: bytes, kind: Counted) -> Array:
        taxa = np.unpackbits(np.frombuffer(packed_taxa, np.uint8), count=len(self.taxa)).astype(bool)
        every, tested = self.reference.taxon_terms
        counts = pattern(every) if kind == "taxa" else tested if kind == "experimental" else every
        return column_sums(self.reference.ontology.ancestors, column_sums(counts, taxa))

    def alone_in_taxon(self, terms: Matrix, taxon: Array) -> Matrix:
        """Of some proteins' terms, those that no other protein of the same taxon has."""
        return keep_entries(
            terms, values_at(self.reference.taxon_terms[0], taxon[entry_rows(terms)], terms.indices) == 1
        )
