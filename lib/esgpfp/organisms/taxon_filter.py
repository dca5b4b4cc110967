"""Terms that the query's kind of organism does not have: no nucleus for a bacterium."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix, divide, matrix
from esgpfp.core.hits import SIGNIFICANT_EVALUE, Hits, whole_identity
from esgpfp.core.reference import Reference
from esgpfp.organisms.kinds import Kinds
from esgpfp.organisms.taxonomy import Taxonomy
from esgpfp.runtime.errors import UsageError
from esgpfp.settings import Taxon

# A hit's say in placing a query falls off steeply below the best hit's score.
SHARPNESS = 8
# A query is of a kind if this share of the say belongs to hits known to be of it.
PLACED_SHARE = 0.8
# A more distant best hit often comes from another domain of life, so it places nothing.
TELLING_IDENTITY = 0.6
LIKELY_SHARE = 0.05  # of the reference's proteins


@dataclass(frozen=True, eq=False)
class TaxonFilter:
    reference: Reference
    taxon: str  # as the user gave it, or "auto"
    kinds: Array | None = None  # the organism's kinds, if it was given
    note: str | None = None

    def judge(self, hits: Hits, query: Array, term: Array) -> tuple[Array, Array]:
        """For each query and term: whether to suppress it, and whether the organism leaves it in doubt."""
        absent = self.reference.once(Kinds.of).absent
        if self.kinds is not None:
            return (absent[self.kinds].sum(axis=0) > 0)[term], np.zeros(len(term), bool)
        placed, ruled_out = self._place(hits)
        lacking = Matrix(absent.T)[term]
        return tuple(lacking.multiply(kinds[query]).sum(axis=1) > 0 for kinds in (placed, ~ruled_out))

    def possible_species(self, species: Array) -> Array | None:
        """Which of these species, or at the end any other, the given organism could be like."""
        if self.kinds is None:
            return None
        taxonomy, members = self.reference.once(Taxonomy.of), self.reference.once(Kinds.of).members
        named = taxonomy.taxon[taxonomy.find(self.taxon)]
        narrowest_first = sorted((members[kind] for kind in self.kinds), key=len)
        matches = (np.append(np.isin(species, taxa), False) for taxa in (named, *narrowest_first))
        return next((match for match in matches if match.any()), None)

    def _place(self, hits: Hits) -> tuple[Array, Array]:
        """Query x kind: whether its hits show that it is of the kind, and whether they show that it is not."""
        reference, kinds = self.reference, self.reference.once(Kinds.of)
        rows = hits.rows[hits.rows["evalue"] <= SIGNIFICANT_EVALUE]
        say = (rows["bitscore"] / rows.groupby("query")["bitscore"].transform("max")).to_numpy() ** SHARPNESS
        query, subject = rows["query"].to_numpy(), rows["subject"].to_numpy()
        shares = matrix(
            query, np.arange(len(rows)), divide(say, np.bincount(query, say)[query]), (len(hits), len(rows))
        )

        taxon = reference.annotations.taxon[subject]
        inside = np.column_stack([np.isin(taxon, members) for members in kinds.members])
        alien_terms = (reference.annotations.terms[subject] @ kinds.absent.T).toarray()
        outside = ~inside & (alien_terms | (taxon > 0)[:, None])
        close = (whole_identity(rows) >= TELLING_IDENTITY)[:, None]
        # A close hit in a species does not put the query in that species.
        placed = (shares @ (inside & close) >= PLACED_SHARE) & (kinds.nodes >= 0)
        return placed, (shares @ (outside & close) > 0.5) | ~self._likely

    @cached_property
    def _likely(self) -> Array:
        """The kinds that an unplaced query may be of. Counting viruses, say, would leave every term in doubt."""
        kinds, taxon = self.reference.once(Kinds.of), self.reference.annotations.taxon
        taxa, sizes = np.unique(taxon[taxon > 0], return_counts=True)
        size = np.array([sizes[np.isin(taxa, members)].sum() for members in kinds.members])
        return (kinds.nodes < 0) | (size >= LIKELY_SHARE * sizes.sum())


def choose_filter(reference: Reference, given: Taxon) -> TaxonFilter | None:
    taxon = str(given).strip()
    if taxon.lower() == "none":
        return None
    kinds = reference.once(Kinds.of)
    if taxon.lower() == "auto":
        note = "Judging the organism from each protein's hits; with --taxon, more of its own terms can be confident"
        return TaxonFilter(reference, "auto", note=note) if kinds.names else None

    taxonomy = reference.once(Taxonomy.of)
    lineages = {tuple(taxonomy.kinds_above(node)) for node in taxonomy.find(taxon)} - {()}
    # "Bacteria" is also a genus of stick insects; the wider meaning is the one that people use.
    exact = [own for own in lineages if taxonomy.name[own[-1]].as_py().lower() == taxon.lower()]
    lineages = set(exact) or lineages
    if len(lineages) > 1:
        meanings = " or ".join(sorted(taxonomy.name[own[-1]].as_py() for own in lineages))
        raise UsageError(f"the taxon {taxon!r} could be in {meanings}; give its NCBI id")
    if lineages:
        lineage = lineages.pop()
        own, place = np.flatnonzero(np.isin(kinds.nodes, lineage)), taxonomy.name[lineage[-1]].as_py()
    else:
        own, place = np.flatnonzero(pd.Index(kinds.names) == f"taxon {taxon}"), taxon
        if not len(own):
            remedy = "check the spelling, or give an NCBI id or a wider clade such as Bacteria"
            if not len(taxonomy.taxon):
                remedy = "it has no lineages, so add them with `esgpfp build --from REF --taxonomy taxdump.tar.gz`"
            raise UsageError(f"the taxon {taxon!r} cannot be placed by this reference; {remedy}")
    if not len(own):
        return TaxonFilter(reference, taxon, own, f"The reference knows too little of {place} to suppress any term")
    names = ", ".join(kinds.names[kind] for kind in own)
    return TaxonFilter(reference, taxon, own, f"Suppressing the terms that do not occur in: {names}")
