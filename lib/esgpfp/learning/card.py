"""Measuring methods on held-out proteins, for the cut-offs and the report card."""

from typing import Any

import pandas as pd

from esgpfp.core.arrays import Array, Matrix, matrix, values_at
from esgpfp.core.ontology import ASPECTS, Ontology
from esgpfp.core.propagation import UNIT, to_units
from esgpfp.evaluation import cafa
from esgpfp.evaluation.tallies import Truth, grid
from esgpfp.learning.calibration import calibration_error, reliability
from esgpfp.settings import EvaluateSettings

_RULES = EvaluateSettings()
_THRESHOLDS = grid(_RULES.step)


class HeldOut:
    """Some proteins' labels. Predictions are rows of `query`, `term` and a score."""

    def __init__(self, labels: Matrix, ontology: Ontology):
        self.labels, self.ontology = labels, ontology
        self.propagated, self.judged = ontology.propagate(labels), ontology.aspects_of(labels)

    def outcomes(self, rows: pd.DataFrame, values: Array | None = None) -> list[tuple[Array, Array]]:
        """By aspect: the scores, or other values, of the rows that can be judged, and whether each is right."""
        query, term = rows["query"].to_numpy(), rows["term"].to_numpy()
        aspect, right = self.ontology.aspect[term], values_at(self.propagated, query, term)
        judged = self.judged[query, aspect] & (self.ontology.depth[term] > 0)
        values = rows["score"].to_numpy() if values is None else values
        return [(values[own], right[own]) for own in (judged & (aspect == index) for index in range(3))]

    def curves(self, rows: pd.DataFrame) -> dict[str, dict[str, Array]]:
        units = matrix(rows["query"], rows["term"], to_units(rows["score"].to_numpy()), self.labels.shape)
        truth = Truth(self.labels, Matrix(self.labels.shape, dtype=bool))
        quantities = cafa.Comparison(units, truth, self.ontology, _RULES, _THRESHOLDS).quantities(None)
        totals = {
            aspect: {name: values.sum(axis=0) for name, values in own.items()} for aspect, own in quantities.items()
        }
        return {aspect: cafa.curves(own) for aspect, own in totals.items()}

    def cutoffs(self, rows: pd.DataFrame, high: float) -> list[list[float]]:
        """By aspect, the lowest medium score, which is the threshold of Fmax, and the lowest high one."""
        return [[min(_THRESHOLDS[own["f"].argmax()].item() / UNIT, high), high] for own in self.curves(rows).values()]

    def card(self, predictions: dict[str, pd.DataFrame], calibrated: list[str]) -> dict[str, Any]:
        labelled = [aspect for index, aspect in enumerate(ASPECTS) if self.judged[:, index].any()]
        fmax = {method: self.curves(rows) for method, rows in predictions.items()}
        tables = {
            method: {
                aspect: table
                for aspect, outcome in zip(ASPECTS, self.outcomes(predictions[method]), strict=True)
                if len(table := reliability(*outcome))
            }
            for method in calibrated
        }
        return {
            "test_proteins": self.labels.shape[0],
            "fmax": {
                method: {aspect: round(own[aspect]["f"].max(), 4) for aspect in labelled}
                for method, own in fmax.items()
            },
            "calibration_error": {
                method: {aspect: round(calibration_error(table), 4) for aspect, table in own.items()}
                for method, own in tables.items()
            },
            "reliability": {
                method: {aspect: table.round(4).to_dict("list") for aspect, table in own.items()}
                for method, own in tables.items()
                if own
            },
        }
