"""Turning scores into probabilities, and checking that they are."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array

# Calibration is judged on terms with at least this score; the many below would flatter it.
JUDGED_FROM = 0.1


@dataclass(frozen=True)
class Curve:
    """A rising, piecewise linear map."""

    x: list[float]
    y: list[float]

    @classmethod
    def fit(cls, values: Array, right: Array) -> Curve:
        """Isotonic regression on bins, which are finest at the top, where values are few and matter most."""
        from scipy.optimize import isotonic_regression

        if not len(values):
            return cls([0.0], [0.0])
        edges = np.quantile(values, 1 - np.geomspace(min(1, 100 / len(values)), 1, 40))
        bins = pd.DataFrame({"x": values, "y": right}).groupby(np.searchsorted(np.unique(edges), values, "right"))
        means, sizes = bins.mean(), bins.size().to_numpy()
        blocks = isotonic_regression(means["y"].to_numpy(), weights=sizes).blocks[:-1]
        x, y = (
            np.add.reduceat(means[name].to_numpy() * sizes, blocks) / np.add.reduceat(sizes, blocks) for name in "xy"
        )
        return cls(x.round(7).tolist(), y.round(7).tolist())

    def to_the_corners(self) -> Curve:
        """For probabilities: those beyond all that it was fitted on keep their order."""
        return Curve([0.0, *self.x, 1.0], [0.0, *self.y, 1.0])

    def __call__(self, values: Array) -> Array:
        return np.interp(values, self.x, self.y)


def by_aspect(curves: list[Curve], aspect: Array, values: Array) -> Array:
    mapped = np.zeros(len(values))
    for index, curve in enumerate(curves):
        mapped[aspect == index] = curve(values[aspect == index])
    return mapped


def reliability(scores: Array, right: Array) -> pd.DataFrame:
    """For each tenth of the scale: the number of terms, their mean score, and the share that were right."""
    judged = scores >= JUDGED_FROM
    rows = pd.DataFrame({"score": scores[judged], "right": right[judged]})
    bins = rows.groupby(np.minimum(np.floor(rows["score"].to_numpy() * 10 + 1e-9), 9) / 10)
    return bins.mean().assign(terms=bins.size()).rename_axis("from").reset_index()


def calibration_error(table: pd.DataFrame) -> float:
    """The mean gap between score and outcome, over the terms of a reliability table."""
    return float(((table["score"] - table["right"]).abs() * table["terms"]).sum() / max(table["terms"].sum(), 1))
