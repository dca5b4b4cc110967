"""What a kind of evidence is given, and what it gives: candidate terms, and named features for each candidate."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from esgpfp.core.arrays import Array, Matrix, divide, entry_rows, matrix
from esgpfp.core.hits import Hits
from esgpfp.core.memo import Memo
from esgpfp.core.ontology import Ontology
from esgpfp.core.reference import Reference
from esgpfp.learning.store import Model
from esgpfp.organisms.taxon_filter import TaxonFilter

if TYPE_CHECKING:
    from esgpfp.learning.training import Training


@dataclass(frozen=True, eq=False)
class HitTerms:
    """Some of the hits' annotations, one row a hit."""

    hits: Hits
    direct: Matrix
    ontology: Ontology

    @cached_property
    def propagated(self) -> Matrix:
        return self.direct @ self.ontology.ancestors

    def vote(self, weight: Array, *, propagated: bool = False) -> Matrix:
        """Query x term: its share of the weight, among the hits that have any of these annotations."""
        owner, weight = self.hits.rows["query"].to_numpy(), weight * (np.diff(self.direct.indptr) > 0)
        shares = divide(weight, np.bincount(owner, weight)[owner])
        voters = matrix(owner, np.arange(len(owner)), shares, (len(self.hits), len(owner)))
        return (voters @ (self.propagated if propagated else self.direct)).sorted_indices()


class Batch(Memo):
    """Some queries' hits, with the hits' annotations."""

    def __init__(
        self, hits: Hits, reference: Reference, organism: TaxonFilter | None = None, terms: Matrix | None = None
    ):
        """`terms` stand in for the hits' annotations."""
        subject, annotations = hits.rows["subject"].to_numpy(), reference.annotations
        self.hits, self.organism = hits, organism
        self.all = HitTerms(hits, annotations.terms[subject] if terms is None else terms, reference.ontology)
        self.experimental = HitTerms(hits, annotations.experimental[subject], reference.ontology)


class Candidates:
    """The cells of the query x term table that the trees judge, and their features."""

    def __init__(self, batch: Batch, kinds: Sequence["Evidence"]):
        ontology = batch.all.ontology
        chosen = np.zeros((len(batch.hits), len(ontology)), bool)
        for kind in kinds:
            for proposed in kind.proposals(batch):
                chosen[entry_rows(proposed), proposed.indices] = True
        self.query, self.term = np.nonzero(chosen & (ontology.depth > 0))
        self.place = np.full(chosen.shape, len(self.term), np.int32)  # all other cells share one spare place
        self.place[self.query, self.term] = np.arange(len(self.term))
        measured = (kind.features(batch, self) for kind in kinds)
        self.features = {name: values.astype(np.float32) for own in measured for name, values in own.items()}

    def values(self, table: Matrix) -> Array:
        """Each candidate's value in a query x term table."""
        return np.bincount(self.place[entry_rows(table), table.indices], table.data, len(self.term) + 1)[:-1]


class Evidence(ABC):
    """A stored model knows its kinds by their class names, and its features by theirs."""

    explained: ClassVar[dict[str, str]] = {}  # the features that `explain` shows, in words

    def __init__(self, reference: Reference, model: Model):
        self.reference, self.ontology, self.model = reference, reference.ontology, model

    @classmethod  # noqa: B027
    def fit(cls, training: "Training") -> None:
        """Put what it learns into `training.model`, where the constructor finds it."""

    def proposals(self, batch: Batch) -> Iterable[Matrix]:
        """Query x term: the cells that it makes candidates."""
        return ()

    @abstractmethod
    def features(self, batch: Batch, candidates: Candidates) -> dict[str, Array]: ...
