"""What is known of a term before any hit: how common it is, and how deep."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pyarrow as pa

from esgpfp.core.annotations import proteins_under
from esgpfp.core.arrays import Array, Matrix, divide, matrix, to_numpy
from esgpfp.learning.evidence.evidence import Batch, Candidates, Evidence
from esgpfp.learning.store import Model
from esgpfp.learning.training import Lessons

MIN_PRIOR = 0.06  # for a term to be every query's candidate


def prior_of(model: Model) -> Array:
    """Each term's frequency among the proteins that have a label in its aspect."""
    return to_numpy(model.terms["prior"])


class Frequency(Evidence):
    explained = {"prior": "frequency in the reference"}

    @classmethod
    def fit(cls, lessons: Lessons) -> None:
        own = lessons.background
        prior = divide(own.weight @ own.labels, (own.weight @ own.judged)[lessons.ontology.aspect])
        unseen = proteins_under(lessons.reference.annotations.terms[np.flatnonzero(lessons.unseen)], lessons.ontology)
        annotated = lessons.reference.proteins_under() - unseen
        lessons.member.terms |= {"prior": pa.array(prior), "annotated": pa.array(annotated.astype(np.int32))}

    def proposals(self, batch: Batch) -> Iterable[Matrix]:
        yield matrix(np.zeros(len(self._common)), self._common, True, (1, len(self.ontology)))[[0] * len(batch.hits)]

    def features(self, batch: Batch, candidates: Candidates) -> dict[str, Array]:
        prior, term = prior_of(self.model), candidates.term
        return {
            "prior": prior[term],
            "prior_given_parents": divide(prior[term], self._rarest_parent[term]),
            "depth": self.ontology.depth[term],
            "annotated": np.log1p(self._annotated[term]).round(1),
        }

    @cached_property
    def _annotated(self) -> Array:
        """How many proteins have each term. Before format version 3, a model used the reference's count."""
        return np.asarray(self.model.terms.get("annotated", self.reference.proteins_under()))

    @cached_property
    def _common(self) -> Array:
        return np.flatnonzero(prior_of(self.model) >= MIN_PRIOR)

    @cached_property
    def _rarest_parent(self) -> Array:
        return self.ontology.lowest_parent(prior_of(self.model), 1)
