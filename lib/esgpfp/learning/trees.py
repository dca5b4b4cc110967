"""Boosted trees over kinds of evidence, one model an aspect, with calibrated scores."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix, entries, matrix, values_at, with_values
from esgpfp.core.ontology import ASPECTS
from esgpfp.core.propagation import raise_parents
from esgpfp.core.reference import Reference
from esgpfp.learning.calibration import Curve, by_aspect
from esgpfp.learning.evidence.evidence import Batch, Candidates, Evidence
from esgpfp.learning.sample import FIT, TEST, TUNE, Example
from esgpfp.learning.store import Model
from esgpfp.learning.training import Training
from esgpfp.runtime.parallel import ordered_map

ROUNDS = 150
MIN_PROTEINS = 30  # with labels in an aspect, for it to get a model
HIGHEST_PREDICTED = 0.99  # only a known term scores 1
PARAMETERS = {
    "objective": "binary",
    "learning_rate": 0.08,
    "num_leaves": 48,
    "lambda_l2": 50,
    "feature_fraction": 0.3,
    "max_bin": 63,
    "verbosity": -1,
    # The same trees whatever the number of threads.
    "deterministic": True,
    "force_col_wise": True,
}
# Most candidates are soon seen to be hopeless (below 1 in 150), and then skip the remaining trees.
_PREDICTION = {"num_threads": 1, "pred_early_stop": True, "pred_early_stop_freq": 10, "pred_early_stop_margin": 10}


class Trees(ABC):
    """A trained method says which kinds of evidence its trees weigh, and what they learn from."""

    kinds: ClassVar[Sequence[type[Evidence]]]
    wrong_kept: ClassVar[float]  # wrong candidates are many and alike, so a weighted sample stands for them

    def __init__(self, reference: Reference, model: Model):
        self.reference, self.ontology, self.model = reference, reference.ontology, model
        # A stored model uses the kinds that it was trained with. One that does not name them has the first five.
        stored = model.values.get("evidence", [kind.__name__ for kind in self.kinds[: 5 if model.trees else None]])
        self.evidence = [kind(reference, model) for kind in self.kinds if kind.__name__ in stored]

    @abstractmethod
    def batch(self, example: Example) -> Batch: ...

    def training_batch(self, example: Example, labels: Matrix, random: np.random.Generator) -> Batch:
        return self.batch(example)

    @abstractmethod
    def weights(self, labels: Matrix, candidates: Candidates) -> Array:
        """How much each candidate counts in training."""

    @property
    def aspects(self) -> Array:
        """Whether each had enough labels to get trees."""
        return np.array([bool(self.model.trees[aspect]) for aspect in ASPECTS])

    def train(self, training: Training) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Fit, and give the predictions for TUNE and TEST."""
        model = self.model
        model.values["evidence"] = [kind.__name__ for kind in self.kinds]
        for kind in self.kinds:
            kind.fit(training)
        self._grow(training)
        tune, test = (
            training.rows(part, lambda own: entries(self._raw_scores(self.batch(own)))) for part in (TUNE, TEST)
        )
        model.values["curves"] = [vars(Curve.fit(*outcome)) for outcome in training.tune.outcomes(tune)]
        return tune.assign(score=self._calibrated(tune)), test.assign(score=self._calibrated(test))

    def probabilities(self, batch: Batch) -> Matrix:
        """Query x term. A parent never scores below its child."""
        raw = self._raw_scores(batch)
        return with_values(raw, self._calibrated(entries(raw)))

    def explained(self, batch: Batch, term: int) -> Iterator[tuple[float, str]]:
        """For one query, the values of the features that have a meaning of their own."""
        candidates = Candidates(batch, self.evidence)
        for place in np.flatnonzero(candidates.term == term):
            for kind in self.evidence:
                values = ((candidates.features[name][place], words) for name, words in kind.explained.items())
                yield from ((value, words) for value, words in values if not np.isnan(value))

    def _raw_scores(self, batch: Batch) -> Matrix:
        candidates = Candidates(batch, self.evidence)
        table = np.stack([candidates.features[name] for name in self.model.values["features"]])
        scores, aspect = np.zeros(len(candidates.term)), self.ontology.aspect[candidates.term]
        for index, booster in enumerate(self.model.once(_boosters)):
            if booster is not None and (own := aspect == index).any():
                scores[own] = booster.predict(np.ascontiguousarray(table[:, own].T), **_PREDICTION)
        kept, shape = scores > 1e-3, (len(batch.hits), len(self.ontology))
        return raise_parents(matrix(candidates.query[kept], candidates.term[kept], scores[kept], shape), self.ontology)

    def _calibrated(self, rows: pd.DataFrame) -> Array:
        term, curves = rows["term"].to_numpy(), [Curve(**curve) for curve in self.model.values["curves"]]
        calibrated = by_aspect(curves, self.ontology.aspect[term], rows["score"].to_numpy())
        return np.where(self.ontology.depth[term] > 0, np.minimum(calibrated, HIGHEST_PREDICTED), 1)

    def _grow(self, training: Training) -> None:
        import lightgbm

        def examples(numbered: tuple[int, Example]) -> list[tuple[Array, Array, Array]]:
            """By aspect, for the queries that have a label there: features, whether it is right, and weight."""
            number, example = numbered
            labels, random = training.sample.labels[example.proteins], np.random.default_rng([training.seed, number])
            found = Candidates(self.training_batch(example, labels, random), self.evidence)
            self.model.values["features"] = list(found.features)
            query, aspect = found.query, self.ontology.aspect[found.term]
            right = values_at(self.ontology.propagate(labels), query, found.term)
            kept = self.ontology.aspects_of(labels)[query, aspect] & (
                right | (random.random(len(query)) < self.wrong_kept)
            )
            weight = self.weights(labels, found) / np.where(right, 1, self.wrong_kept)
            chosen = (np.flatnonzero(kept & (aspect == index)) for index in range(3))
            columns = found.features.values()
            return [(np.column_stack([values[own] for values in columns]), right[own], weight[own]) for own in chosen]

        parts = zip(
            *ordered_map(examples, enumerate(training.sample.examples[FIT]), training.resources.workers), strict=True
        )
        labelled = self.ontology.aspects_of(training.sample.labels[training.sample.parts[FIT]]).sum(axis=0)
        for aspect, own, proteins in zip(ASPECTS, parts, labelled, strict=True):
            self.model.trees[aspect] = ""
            table, right, weight = map(np.concatenate, zip(*own, strict=True))
            if proteins >= MIN_PROTEINS and right.any():
                data = lightgbm.Dataset(table, right, weight=weight, feature_name=self.model.values["features"])
                options = {"min_data_in_leaf": min(500, max(20, len(right) // 1000)), "seed": training.seed}
                booster = lightgbm.train(
                    {**PARAMETERS, **options, "num_threads": training.resources.cores}, data, ROUNDS
                )
                # The end of the text lists the parameters, and so the number of threads.
                self.model.trees[aspect] = booster.model_to_string().partition("\nfeature_importances:")[0]


def _boosters(model: Model) -> list[Any]:
    from lightgbm import Booster

    return [Booster(model_str=model.trees[aspect]) if model.trees[aspect] else None for aspect in ASPECTS]
