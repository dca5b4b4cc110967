"""What is known of a term before any hit: how common it is, and how deep."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pyarrow as pa

from esgpfp.core.arrays import Array, Matrix, divide, matrix, to_numpy
from esgpfp.learning.evidence.evidence import Batch, Candidates, Evidence
from esgpfp.learning.store import Model
from esgpfp.learning.training import Training

MIN_PRIOR = 0.06  # for a term to be every query's candidate


def prior_of(model: Model) -> Array:
    """Each term's frequency among the proteins that have a label in its aspect."""
    return to_numpy(model.terms["prior"])


class Frequency(Evidence):
    explained = {"prior": "frequency in the reference"}

    @classmethod
    def fit(cls, training: Training) -> None:
        own = training.background
        prior = divide(own.weight @ own.labels, (own.weight @ own.judged)[training.ontology.aspect])
        training.model.terms["prior"] = pa.array(prior)

    def proposals(self, batch: Batch) -> Iterable[Matrix]:
        yield matrix(np.zeros(len(self._common)), self._common, True, (1, len(self.ontology)))[[0] * len(batch.hits)]

    def features(self, batch: Batch, candidates: Candidates) -> dict[str, Array]:
        prior, term = prior_of(self.model), candidates.term
        return {
            "prior": prior[term],
            "prior_given_parents": divide(prior[term], self._rarest_parent[term]),
            "depth": self.ontology.depth[term],
            "annotated": np.log1p(self.reference.proteins_under()[term]).round(1),
        }

    @cached_property
    def _common(self) -> Array:
        return np.flatnonzero(prior_of(self.model) >= MIN_PRIOR)

    @cached_property
    def _rarest_parent(self) -> Array:
        return self.ontology.lowest_parent(prior_of(self.model), 1)
