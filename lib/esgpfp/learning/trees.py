"""Boosted trees over kinds of evidence, one model an aspect, with calibrated scores."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix, entries, matrix, values_at, with_values
from esgpfp.core.hits import Hits
from esgpfp.core.ontology import ASPECTS
from esgpfp.core.propagation import raise_parents
from esgpfp.core.reference import Reference
from esgpfp.learning.calibration import Curve, by_aspect
from esgpfp.learning.evidence.evidence import Batch, Candidates, Evidence
from esgpfp.learning.sample import FIT, TEST, TUNE, novelty_weights
from esgpfp.learning.store import Model
from esgpfp.learning.training import Training

ROUNDS = 150
WRONG_KEPT = 1 / 3  # wrong candidates are many and alike, so a weighted sample stands for them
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


class Trees:
    def __init__(self, reference: Reference, model: Model, kinds: Sequence[type[Evidence]]):
        """Of `kinds`, a stored model uses those that it was trained with."""
        self.reference, self.ontology, self.model = reference, reference.ontology, model
        stored = model.values.get("evidence", ("Frequency", "Homology", "Association", "Composition", "Species"))
        self.evidence = [kind(reference, model) for kind in kinds if kind.__name__ in stored]

    @classmethod
    def train(
        cls,
        training: Training,
        kinds: Sequence[type[Evidence]],
        batch_of: Callable[[Hits, Matrix, np.random.Generator], Batch],
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Fit, and give the predictions for TUNE and TEST. `batch_of` makes examples from hits and their labels."""
        model = training.model
        model.values["evidence"] = [kind.__name__ for kind in kinds]
        for kind in kinds:
            kind.fit(training)
        trees = cls(training.reference, model, kinds)
        trees._grow(training, batch_of)
        tune, test = (
            training.rows(part, lambda hits: entries(trees._raw_scores(Batch(hits, training.reference))))
            for part in (TUNE, TEST)
        )
        model.values["curves"] = [vars(Curve.fit(*outcome)) for outcome in training.tune.outcomes(tune)]
        return tune.assign(score=trees._calibrated(tune)), test.assign(score=trees._calibrated(test))

    def probabilities(self, batch: Batch) -> Matrix:
        """Query x term. A parent never scores below its child."""
        raw = self._raw_scores(batch)
        return with_values(raw, self._calibrated(entries(raw)))

    def explained(self, batch: Batch, term: int) -> Iterator[tuple[float, str]]:
        """For one query, the values of the features that have a meaning of their own."""
        candidates = Candidates(batch, self.evidence)
        for place in np.flatnonzero(candidates.term == term):
            for kind in self.evidence:
                yield from ((candidates.features[name][place], words) for name, words in kind.explained.items())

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

    def _grow(self, training: Training, batch_of: Callable[[Hits, Matrix, np.random.Generator], Batch]) -> None:
        import lightgbm

        def examples(number: int, hits: Hits, labels: Matrix) -> list[tuple[Array, Array, Array]]:
            """By aspect, for the queries that have a label there: features, whether it is right, and weight."""
            random = np.random.default_rng([training.seed, number])
            found = Candidates(batch_of(hits, labels, random), self.evidence)
            self.model.values["features"] = list(found.features)
            query, aspect = found.query, self.ontology.aspect[found.term]
            right = values_at(self.ontology.propagate(labels), query, found.term)
            kept = self.ontology.aspects_of(labels)[query, aspect] & (right | (random.random(len(query)) < WRONG_KEPT))
            weight = novelty_weights(labels)[query] / np.where(right, 1, WRONG_KEPT)
            chosen = (np.flatnonzero(kept & (aspect == index)) for index in range(3))
            columns = found.features.values()
            return [(np.column_stack([values[own] for values in columns]), right[own], weight[own]) for own in chosen]

        parts = zip(*training.each_batch(FIT, examples), strict=True)
        labelled = self.ontology.aspects_of(training.sample.labels[training.sample.parts[FIT]]).sum(axis=0)
        for aspect, own, proteins in zip(ASPECTS, parts, labelled, strict=True):
            self.model.trees[aspect] = ""
            if proteins >= MIN_PROTEINS:
                table, right, weight = map(np.concatenate, zip(*own, strict=True))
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
