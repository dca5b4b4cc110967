"""What the sequence alone suggests: its properties, and a ridge regression from them through random hidden units."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix, rowwise_product
from esgpfp.core.properties import SUMMARY, sequence_properties
from esgpfp.learning.evidence.evidence import Batch, Candidates, Evidence
from esgpfp.learning.evidence.frequency import prior_of
from esgpfp.learning.store import Model
from esgpfp.learning.training import Lessons

MIN_REGRESSED_PRIOR = 0.01
MAX_HIDDEN_UNITS = 1024
RIDGE_PER_UNIT = 0.65


def properties_of(batch: Batch) -> Array:
    return sequence_properties([sequence or "" for sequence in batch.hits.sequences])


class Regression:
    def __init__(self, model: Model):
        self.terms, self.projection = pd.Index(model.values["regressed_terms"]), model.tables["projection"]
        self.coefficients = np.ascontiguousarray(model.tables["regression"].T, float)

    def __call__(self, batch: Batch) -> tuple[Array, Array]:
        """Rough probabilities: query x regressed term, and query x species."""
        units = _hidden(batch.once(properties_of), self.projection, rowwise_product)
        of_terms, of_species = np.hsplit(rowwise_product(units, self.coefficients), [len(self.terms)])
        return of_terms, of_species


class Composition(Evidence):
    @classmethod
    def fit(cls, lessons: Lessons) -> None:
        reference, own, aspect = lessons.reference, lessons.background, lessons.ontology.aspect
        terms = np.flatnonzero(prior_of(lessons.member) >= MIN_REGRESSED_PRIOR)
        properties = sequence_properties(reference.sequences.take(reference.sequence_of[own.proteins]).to_pylist())
        projection = _random_projection(properties, lessons.random)
        units = _hidden(properties, projection)
        coefficients = np.zeros((units.shape[1], len(terms)))
        for index in range(3):
            columns = aspect[terms] == index
            coefficients[:, columns] = _ridge(units, own.labels[:, terms[columns]], own.weight * own.judged[:, index])
        coefficients = np.hstack([coefficients, _ridge(units, own.membership, own.weight)]).astype(np.float32)
        lessons.member.values["regressed_terms"] = terms.tolist()
        lessons.member.tables |= {"projection": projection, "regression": coefficients.T}

    def features(self, batch: Batch, candidates: Candidates) -> dict[str, Array]:
        regression, query, term = self.model.once(Regression), candidates.query, candidates.term
        of_terms = np.column_stack([batch.once(regression)[0], np.zeros(len(batch.hits))])
        estimate = of_terms[query, regression.terms.get_indexer(term)]
        return {
            "by_sequence": estimate,
            "sequence_lift": estimate / (prior_of(self.model)[term] + 1e-3),
            **dict(zip(SUMMARY, batch.once(properties_of)[query, : len(SUMMARY)].T, strict=True)),
        }


def _ridge(units: Array, targets: Array | Matrix, weight: Array) -> Array:
    weighted = units.T * weight
    penalty = np.full(units.shape[1], RIDGE_PER_UNIT * units.shape[1])
    penalty[0] = 1e-6  # the intercept is free
    return np.linalg.solve(weighted @ units + np.diag(penalty), weighted @ targets)


def _random_projection(properties: Array, random: np.random.Generator) -> Array:
    """Random directions through the standardised properties, as one affine map."""
    width, units = properties.shape[1], min(MAX_HIDDEN_UNITS, len(properties) // 10 + 1)
    directions = random.normal(size=(width, units)) / np.sqrt(width) / (properties.std(axis=0)[:, None] + 1e-3)
    return np.vstack([random.normal(size=units) / 2 - properties.mean(axis=0) @ directions, directions])


def _hidden(properties: Array, projection: Array, multiply: Callable[[Array, Array], Array] = np.matmul) -> Array:
    ones = np.ones((len(properties), 1))
    return np.hstack([ones, np.maximum(multiply(np.hstack([ones, properties]), projection), 0)])
