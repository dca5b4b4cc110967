"""What a kind of evidence is given, and what it gives: candidate terms, and named features for each candidate."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy import sparse

from esgpfp.core.arrays import Array, Matrix, divide, entry_rows, matrix
from esgpfp.core.hits import Hits
from esgpfp.core.memo import Memo
from esgpfp.core.ontology import Ontology
from esgpfp.core.reference import Reference
from esgpfp.learning.knowledge import Knowledge
from esgpfp.learning.sample import Example
from esgpfp.learning.store import Model
from esgpfp.learning.training import Lessons
from esgpfp.organisms.organism import Organism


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
    """Some queries' hits, with those of the hits' annotations that the organism can have."""

    def __init__(self, hits: Hits, reference: Reference, organism: Organism, knowledge: Knowledge | None = None):
        subject, annotations = hits.rows["subject"].to_numpy(), reference.annotations
        self.hits, self.organism = hits, organism
        self.all, self.experimental = (
            HitTerms(hits, organism.possible(own[subject]), reference.ontology)
            for own in (annotations.terms, annotations.experimental)
        )
        own = knowledge or Knowledge.none(len(hits), len(reference.ontology))
        self.knowledge = replace(own, untested=organism.possible(own.untested))

    @classmethod
    def of(cls, example: Example, reference: Reference) -> Batch:
        return cls(example.hits, example.seen_in(reference), example.organism, example.knowledge)

    @cached_property
    def untested(self) -> HitTerms:
        return HitTerms(self.hits, self.all.direct > self.experimental.direct, self.all.ontology)


class Candidates:
    """The cells of the query x term table that the trees judge, and their features."""

    def __init__(self, batch: Batch, kinds: Sequence[Evidence]):
        ontology = batch.all.ontology
        chosen = np.zeros((len(batch.hits), len(ontology)), bool)
        for kind in kinds:
            for proposed in kind.proposals(batch):
                chosen[entry_rows(proposed), proposed.indices] = True
        chosen[ontology.propagate(batch.knowledge.tested).nonzero()] = False  # these are no question
        possible = (ontology.depth > 0) & ~batch.organism.suppressed
        self.query, self.term = np.divmod(np.flatnonzero(chosen & possible), len(ontology))
        self.place = np.full(chosen.shape, len(self.term), np.int32)  # all other cells share one spare place
        self.place[self.query, self.term] = np.arange(len(self.term))
        measured = (kind.features(batch, self) for kind in kinds)
        self.features = {name: values.astype(np.float32) for own in measured for name, values in own.items()}

    def values(self, table: Matrix) -> Array:
        """Each candidate's value in a query x term table."""
        return np.bincount(self.place[entry_rows(table), table.indices], table.data, len(self.term) + 1)[:-1]


class Votes:
    """By weight and candidate: how much of it `carries` the term, and the `total` that votes in its aspect."""

    def __init__(self, terms: HitTerms, weights: dict[str, Array], candidates: Candidates):
        owner, carried = terms.hits.rows["query"].to_numpy(), terms.propagated
        table, voting = np.column_stack(list(weights.values())), terms.ontology.aspects_of(carried)
        # Candidate x hit: whether the hit carries the term.
        self._hits, self._size, self._offsets = entry_rows(carried), len(candidates.term), carried.indptr
        places = self._places = candidates.place[owner[self._hits], carried.indices]
        shape = len(candidates.term) + 1, len(owner)
        sums = (sparse.csc_array((np.ones(len(places)), places, carried.indptr), shape=shape) @ table)[:-1]
        own_hits = matrix(owner, np.arange(len(owner)), 1.0, (len(terms.hits), len(owner)))
        totals = np.stack([own_hits @ (table * voting[:, [aspect]]) for aspect in range(3)])
        totals = totals[terms.ontology.aspect[candidates.term], candidates.query]
        self.carries, self.total = (dict(zip(weights, own.T, strict=True)) for own in (sums, totals))

    def share(self, weight: str, empty: float = 0) -> Array:
        return np.where(self.total[weight] > 0, divide(self.carries[weight], self.total[weight]), empty)

    def highest(self, values: Array) -> Array:
        """For each candidate, the highest of a value that each hit has, among the hits that carry the term."""
        found = np.zeros(self._size + 1)
        np.maximum.at(found, self._places, values[self._hits])
        return found[:-1]

    def first_carrier(self) -> Array:
        """For each candidate, the best hit that carries the term."""
        last = len(self._offsets) - 2
        return last - self.highest(last - np.arange(last + 1.0)).astype(int)


class Evidence(ABC):
    """A stored model knows its kinds by their class names, and its features by theirs."""

    explained: ClassVar[dict[str, str]] = {}  # the features that `explain` shows, in words

    def __init__(self, reference: Reference, model: Model):
        self.reference, self.ontology, self.model = reference, reference.ontology, model

    @classmethod  # noqa: B027
    def fit(cls, lessons: Lessons) -> None:
        """Put what it learns into `lessons.member`, where the constructor finds it."""

    def proposals(self, batch: Batch) -> Iterable[Matrix]:
        """Query x term: the cells that it makes candidates."""
        return ()

    @abstractmethod
    def features(self, batch: Batch, candidates: Candidates) -> dict[str, Array]: ...
