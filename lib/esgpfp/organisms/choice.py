"""Which organism each query is judged as: the one that the user names, the whole input's, or its own."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial

import numpy as np

from esgpfp.core.arrays import Array
from esgpfp.core.hits import Hits, InferredOrganism
from esgpfp.core.reference import CONSTRAINTS, Reference
from esgpfp.organisms.clades import Clades
from esgpfp.organisms.inference import MIN_PROTEINS, place_each
from esgpfp.organisms.organism import Organism
from esgpfp.organisms.taxonomy import ncbi_id
from esgpfp.runtime.progress import count
from esgpfp.settings import Taxon

CACHED_ORGANISMS = 32


def knows_organisms(reference: Reference) -> bool:
    return bool(reference.annotations.taxon.any()) and bool(reference.once(Clades).placed.any())


def node_of(inferred: InferredOrganism, reference: Reference) -> int | None:
    """-1 if it names no clade, and None if it names one that this reference's taxonomy lacks."""
    if not inferred.clade:
        return -1
    taxonomy = reference.once(Clades).taxonomy
    return (
        taxonomy.resolve(inferred.clade, reference.annotations.taxon)[0] if len(taxonomy.find(inferred.clade)) else None
    )


def is_eukaryote(inferred: InferredOrganism, reference: Reference) -> bool:
    lineage = Organism(reference, -1 if (node := node_of(inferred, reference)) is None else node).lineage
    return bool(lineage) and reference.once(Clades).taxonomy.name_of(lineage[0]) == "Eukaryota"


def _organisms(reference: Reference) -> Callable[[int], Organism]:
    """What is counted for an organism serves each later run on an open reference."""
    return lru_cache(CACHED_ORGANISMS)(partial(Organism, reference))


class OrganismChoice:
    def __init__(self, reference: Reference, taxon: Taxon, inferred: InferredOrganism):
        """`taxon` is the user's, or "auto"."""
        self.reference, self.clades, self.inferred = reference, reference.once(Clades), inferred
        self.taxon, self.is_given = taxon, taxon != "auto"
        node = node_of(inferred, reference)
        self._organisms = reference.once(_organisms)
        self.whole = self._from_hits = self._organisms(-1 if node is None else node)
        if self.is_given:
            taxonomy, taxa = self.clades.taxonomy, reference.annotations.taxon
            unplaced = ncbi_id(taxon) > 0 and ncbi_id(taxon) in self.clades.taxa and not len(taxonomy.find(taxon))
            self.whole = Organism(reference, -1 if unplaced else taxonomy.resolve(taxon, taxa)[0], given=True)
        self.judges_each = not self.is_given and (inferred.mixed or not inferred.clade)

    def groups(self, hits: Hits) -> Iterator[tuple[Organism, Array]]:
        """Each organism, and the queries that are judged as it."""
        nodes = np.full(len(hits), self.whole.node)
        if self.judges_each:
            nodes = place_each(hits, self.clades, self.whole.lineage)
        for node in np.unique(nodes).tolist():
            yield self.whole if node == self.whole.node else self._organisms(node), np.flatnonzero(nodes == node)

    def description(self) -> str:
        inferred, alone = self.inferred, "so each protein is judged by its own hits"
        if self.is_given:
            return f"{self.whole.name if self.whole.node >= 0 else self.taxon}, as given"
        if not inferred.proteins:
            return f"unknown, since too few proteins have telling hits (it takes {MIN_PROTEINS}), {alone}"
        return f"{inferred}, from {count(inferred.proteins, 'protein')}" + f", {alone}" * inferred.mixed

    def notes(self) -> Iterator[str]:
        yield f"Organism: {self.description()}"
        given, found = self.whole.lineage, self._from_hits.lineage
        if not self.is_given:
            return
        if any(ours != theirs for ours, theirs in zip(given, found, strict=False)):
            point = f"the hits of {count(self.inferred.proteins, 'protein')} point to {self._from_hits.name}"
            yield f"Warning: --taxon is {self.whole.name}, but {point}; check both, or leave out --taxon"
        if not given:
            yield f"No domain is known for {self.taxon}, so no term is suppressed; `build --from --taxonomy` helps"
        elif not self.whole.suppressed.any() and CONSTRAINTS not in self.reference.bundle:
            domain = self.clades.taxonomy.name_of(given[0])
            yield f"The reference knows too little of {domain} to suppress any term; `build --from --constraints` helps"
