"""Growing the blend's trees."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from esgpfp.arrays import Array, Matrix, values_at
from esgpfp.methods.background import novelty_weights
from esgpfp.methods.features import Candidates
from esgpfp.ontology import Ontology

ROUNDS = 150
WRONG_KEPT = 1 / 3  # wrong candidates are many and alike, so a weighted sample stands for them
MIN_PROTEINS = 30  # with labels in an aspect, for it to get a model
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


@dataclass(frozen=True, eq=False)
class Examples:
    """The candidates of one aspect, for the queries that have a label there."""

    table: Array  # candidate x feature
    right: Array
    weight: Array

    @classmethod
    def by_aspect(
        cls, candidates: Candidates, labels: Matrix, ontology: Ontology, random: np.random.Generator
    ) -> list["Examples"]:
        query, aspect = candidates.query, ontology.aspect[candidates.term]
        right = values_at(ontology.propagate(labels), query, candidates.term)
        kept = ontology.aspects_of(labels)[query, aspect] & (right | (random.random(len(query)) < WRONG_KEPT))
        weight = novelty_weights(labels)[query] / np.where(right, 1, WRONG_KEPT)
        chosen = (np.flatnonzero(kept & (aspect == index)) for index in range(3))
        columns = candidates.features.values()
        return [cls(np.column_stack([values[own] for values in columns]), right[own], weight[own]) for own in chosen]

    @classmethod
    def joined(cls, parts: Iterable["Examples"]) -> "Examples":
        return cls(*(np.concatenate(columns) for columns in zip(*(vars(part).values() for part in parts), strict=True)))


def grow(examples: Examples, features: list[str], seed: int, threads: int) -> str:
    """The trees in LightGBM's text format."""
    import lightgbm

    data = lightgbm.Dataset(examples.table, examples.right, weight=examples.weight, feature_name=features)
    smallest_leaf = min(500, max(20, len(examples.right) // 1000))
    options = {**PARAMETERS, "min_data_in_leaf": smallest_leaf, "seed": seed, "num_threads": threads}
    booster = lightgbm.train(options, data, ROUNDS)
    # The end of the text lists the parameters, and so the number of threads.
    return booster.model_to_string().partition("\nfeature_importances:")[0]
