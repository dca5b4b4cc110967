"""Growing the blend's trees."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from esgpfp.arrays import Array, Matrix, values_at
from esgpfp.methods.features import Candidates
from esgpfp.ontology import Ontology

ROUNDS = 150
MIN_PROTEINS = 30  # with labels in an aspect, for it to get a model
PARAMETERS = {
    "objective": "binary",
    "learning_rate": 0.08,
    "num_leaves": 48,
    "min_data_in_leaf": 200,
    "lambda_l2": 50,
    "feature_fraction": 0.5,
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
    labels: Array  # how many direct labels the candidate's query has in this aspect

    @classmethod
    def by_aspect(cls, candidates: Candidates, labels: Matrix, ontology: Ontology) -> list["Examples"]:
        right = values_at(ontology.propagate(labels), candidates.query, candidates.term)
        table, aspect = np.stack(list(candidates.features.values())), ontology.aspect[candidates.term]
        counts = (labels @ (ontology.aspect[:, None] == np.arange(3)).astype(int))[candidates.query, aspect]
        chosen = ((aspect == index) & (counts > 0) for index in range(3))
        return [cls(table[:, own].T, right[own], counts[own]) for own in chosen]

    @classmethod
    def joined(cls, parts: Iterable["Examples"]) -> "Examples":
        return cls(*(np.concatenate(columns) for columns in zip(*(vars(part).values() for part in parts), strict=True)))


def grow(examples: Examples, features: list[str], seed: int, threads: int) -> str:
    """The trees in LightGBM's text format."""
    import lightgbm

    data = lightgbm.Dataset(examples.table, examples.right, feature_name=features)
    booster = lightgbm.train({**PARAMETERS, "seed": seed, "num_threads": threads}, data, ROUNDS)
    return booster.model_to_string().partition("\nfeature_importances:")[0]
