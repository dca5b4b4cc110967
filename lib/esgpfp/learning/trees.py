"""Boosted trees over kinds of evidence, one model an aspect, with calibrated scores."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from itertools import product
from operator import add
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix, entries, matrix, values_at, with_values
from esgpfp.core.ontology import ASPECTS
from esgpfp.core.propagation import raise_parents
from esgpfp.core.reference import Reference
from esgpfp.learning.calibration import Curve, by_aspect
from esgpfp.learning.evidence.evidence import Batch, Candidates, Evidence
from esgpfp.learning.sample import TEST, TUNE, Example
from esgpfp.learning.store import Model
from esgpfp.learning.training import Training
from esgpfp.runtime.parallel import ordered_map

MIN_PROTEINS = 30  # with labels in an aspect, for it to get a model
PROTEINS_A_ROUND, MIN_ROUNDS = 10, 80  # a small sample has no use for many trees
HIGHEST_PREDICTED = 0.99  # only a known term scores 1
PARAMETERS = {
    "objective": "binary",
    "learning_rate": 0.08,
    "feature_fraction": 0.3,
    "max_bin": 63,
    "verbosity": -1,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
}
# Most candidates are soon seen to be hopeless (below 1 in 150), and then skip the remaining trees.
_PREDICTION = {"num_threads": 1, "pred_early_stop": True, "pred_early_stop_freq": 10, "pred_early_stop_margin": 10}


class Trees(ABC):
    """A trained method says which kinds of evidence its trees weigh, and what they learn from."""

    kinds: ClassVar[Sequence[type[Evidence]]]
    rounds: ClassVar[int]
    shape: ClassVar[dict[str, int]]  # LightGBM's parameters for the size of a tree and of its steps
    averaged: ClassVar[bool]  # whether all members judge a new protein, or only the first

    def __init__(self, reference: Reference, model: Model):
        self.reference, self.ontology, self.model = reference, reference.ontology, model
        # A stored model uses the kinds that it was trained with. One that does not name them has the first five.
        stored = model.values.get("evidence", [kind.__name__ for kind in self.kinds[: 5 if model.trees else None]])
        self.kinds_used = [kind for kind in self.kinds if kind.__name__ in stored]

    def batch(self, example: Example) -> Batch:
        return Batch.of(example, self.reference)

    @abstractmethod
    def weights(self, example: Example, candidates: Candidates) -> Array:
        """How much each candidate counts in training."""

    @abstractmethod
    def wrong_kept(self, candidates: Candidates) -> Array | float:
        """Wrong candidates are many and alike, so this share of them, weighted up, stands for all."""

    def aspects(self, fold: int) -> Array:
        """Whether each had enough labels to get trees."""
        return np.array([bool(self.model.members[max(fold, 0)].trees[aspect]) for aspect in ASPECTS])

    def train(self, training: Training) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Fit, and give the predictions for TUNE and TEST."""
        model = self.model
        model.values["evidence"] = [kind.__name__ for kind in self.kinds]
        for kind in self.kinds:
            list(ordered_map(kind.fit, training.lessons, training.resources.workers))
        self._grow(training)
        tune, test = (
            training.rows(training.sample.parts[part], lambda own: entries(self._raw_scores(self.batch(own), own.fold)))
            for part in (TUNE, TEST)
        )
        model.values["curves"] = [vars(Curve.fit(*own).to_the_corners()) for own in training.tune.outcomes(tune)]
        return tune.assign(score=self._calibrated(tune)), test.assign(score=self._calibrated(test))

    def probabilities(self, batch: Batch, fold: int) -> Matrix:
        """Query x term. A parent never scores below its child. The fold is -1 for proteins that no member saw."""
        raw = self._raw_scores(batch, fold)
        return with_values(raw, self._calibrated(entries(raw)))

    def explained(self, batch: Batch, fold: int, term: int) -> Iterator[tuple[float, str]]:
        """For one query, the values of the features that have a meaning of their own."""
        evidence = self._evidence[max(fold, 0)]
        candidates = Candidates(batch, evidence)
        for place in np.flatnonzero(candidates.term == term):
            for kind in evidence:
                values = ((candidates.features[name][place], words) for name, words in kind.explained.items())
                yield from ((value, words) for value, words in values if not np.isnan(value))

    @cached_property
    def _evidence(self) -> list[list[Evidence]]:
        """For each member."""
        return [[kind(own.seen_in(self.reference), own) for kind in self.kinds_used] for own in self.model.members]

    def _raw_scores(self, batch: Batch, fold: int) -> Matrix:
        members = range(len(self.model.members)) if fold < 0 and self.averaged else [max(fold, 0)]
        mean = reduce(add, (self._member_scores(batch, member) for member in members)) / len(members)
        return raise_parents(mean, self.ontology)

    def _member_scores(self, batch: Batch, member: int) -> Matrix:
        candidates = Candidates(batch, self._evidence[member])
        table = np.stack([candidates.features[name] for name in self.model.values["features"]])
        scores, aspect = np.zeros(len(candidates.term)), self.ontology.aspect[candidates.term]
        for index, booster in enumerate(self.model.members[member].once(_boosters)):
            if booster is not None and (own := aspect == index).any():
                scores[own] = booster.predict(np.ascontiguousarray(table[:, own].T), **_PREDICTION)
        kept, shape = scores > 1e-3, (len(batch.hits), len(self.ontology))
        return matrix(candidates.query[kept], candidates.term[kept], scores[kept], shape)

    def _calibrated(self, rows: pd.DataFrame) -> Array:
        term, curves = rows["term"].to_numpy(), [Curve(**curve) for curve in self.model.values["curves"]]
        calibrated = by_aspect(curves, self.ontology.aspect[term], rows["score"].to_numpy())
        return np.minimum(calibrated, HIGHEST_PREDICTED)

    def _grow(self, training: Training) -> None:
        """A protein's features are those of the member that did not see it, and all other members learn from them."""
        examples = training.sample.examples
        numbered = [(own, np.random.default_rng([training.seed, number])) for number, own in enumerate(examples)]
        found = list(ordered_map(lambda own: self._training_rows(*own), numbered, training.resources.workers))

        def grown(job: tuple[int, int]) -> str:
            fold, aspect = job
            parts = [rows[aspect] for rows, own in zip(found, examples, strict=True) if own.fold != fold]
            rounds = int(np.clip(len(training.sample) // PROTEINS_A_ROUND, MIN_ROUNDS, self.rounds))
            return _boosted(parts, self.model.values["features"], rounds, self.shape | {"seed": training.seed})

        # One thread each: LightGBM's own threads wait for each other, and so crawl on a busy machine.
        jobs = list(product(range(len(self.model.members)), range(len(ASPECTS))))
        for (fold, aspect), trees in zip(jobs, ordered_map(grown, jobs, training.resources.workers), strict=True):
            self.model.members[fold].trees[ASPECTS[aspect]] = trees

    def _training_rows(self, example: Example, random: np.random.Generator) -> list[_Rows]:
        """By aspect, for the queries that have a label there."""
        found = Candidates(self.batch(example), self._evidence[example.fold])
        self.model.values["features"] = list(found.features)
        query, aspect, judged = found.query, self.ontology.aspect[found.term], self.ontology.aspects_of(example.labels)
        right = values_at(self.ontology.propagate(example.labels), query, found.term)
        share = np.where(right, 1, self.wrong_kept(found))
        kept, weight = judged[query, aspect] & (random.random(len(query)) < share), self.weights(example, found) / share
        chosen = (np.flatnonzero(kept & (aspect == index)) for index in range(3))
        return [
            _Rows(
                np.column_stack([values[own] for values in found.features.values()]), right[own], weight[own], proteins
            )
            for own, proteins in zip(chosen, judged.sum(axis=0), strict=True)
        ]


class _Rows(NamedTuple):
    features: Array
    right: Array
    weight: Array
    proteins: int


def _boosted(parts: list[_Rows], names: list[str], rounds: int, options: dict[str, int]) -> str:
    """In LightGBM's text format, or empty if there is too little to learn from."""
    import lightgbm

    if sum(own.proteins for own in parts) < MIN_PROTEINS or not any(own.right.any() for own in parts):
        return ""
    right, weight = np.concatenate([own.right for own in parts]), np.concatenate([own.weight for own in parts])
    table = [own.features for own in parts if len(own.right)]
    parameters = PARAMETERS | options | {"min_data_in_leaf": min(500, max(20, len(right) // 1000))}
    booster = lightgbm.train(parameters, lightgbm.Dataset(table, right, weight=weight, feature_name=names), rounds)
    # The rest of the text plays no part in a prediction.
    return booster.model_to_string().partition("\nfeature_importances:")[0]


def _boosters(model: Model) -> list[Any]:
    from lightgbm import Booster

    return [Booster(model_str=model.trees[aspect]) if model.trees[aspect] else None for aspect in ASPECTS]
