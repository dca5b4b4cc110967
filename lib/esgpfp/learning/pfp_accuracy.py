"""PFP's P-value and expected accuracy (Chitale et al. 2009, section 2.6), fitted on the reference."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix, entry_rows, from_lists, to_lists
from esgpfp.learning import softmax
from esgpfp.learning.calibration import Curve, by_aspect
from esgpfp.learning.store import Model


@dataclass(frozen=True, eq=False)
class PfpAccuracy:
    """It reads rows of `term`, `raw_score`, relative `score`, `p_value`, and the term's `frequency` among labels."""

    raw_scores: Matrix  # a row a term: the raw scores that it got in the sample, rising; the columns mean nothing
    proteins: int  # the sample's size
    aspect: Array
    weights: Array  # aspect x feature x (wrong, right)
    curves: list[Curve]

    @classmethod
    def of_sample(cls, raw: Matrix, aspect: Array) -> PfpAccuracy:
        """From the sample's raw scores, protein x term. The weights and curves are fitted afterwards."""
        by_term = Matrix(raw.T, dtype=np.float32)
        by_term.data = by_term.data[np.lexsort([by_term.data, entry_rows(by_term)])]
        return cls(by_term, raw.shape[0], aspect, np.zeros(0), [])

    @classmethod
    def of(cls, model: Model, aspect: Array) -> PfpAccuracy:
        proteins, curves = model.values["pfp_proteins"], [Curve(**curve) for curve in model.values["pfp_curves"]]
        raw_scores = from_lists(model.terms["pfp_proteins"], proteins, model.terms["pfp_raw_scores"])
        return cls(raw_scores, proteins, aspect, np.array(model.values["pfp_weights"]), curves)

    def store(self, model: Model) -> None:
        raw, curves = self.raw_scores, [vars(curve) for curve in self.curves]
        model.values |= {"pfp_weights": self.weights.tolist(), "pfp_curves": curves, "pfp_proteins": self.proteins}
        model.terms |= {"pfp_proteins": to_lists(raw), "pfp_raw_scores": to_lists(raw, raw.data)}

    def p_values(self, rows: pd.DataFrame) -> Array:
        """The chance that a protein gets at least this raw score for this term."""
        stored, term, raw = self.raw_scores, rows["term"].to_numpy(), rows["raw_score"].to_numpy(np.float32)
        low, stop = stored.indptr[term], stored.indptr[term + 1]
        high = stop
        while (low < high).any():  # a binary search in every term's list at once
            middle = (low + high) // 2
            above = (low < high) & (stored.data[np.minimum(middle, stored.nnz - 1)] < raw)
            low, high = np.where(above, middle + 1, low), np.where(above, high, middle)
        return (stop - low + 1) / (self.proteins + 1)

    def features(self, rows: pd.DataFrame) -> Array:
        """A P-value says little alone: 0.01 is strong for a common term and weak for a rare one, and every raw
        score is high in a large family. So the term's frequency and the score relative to the query's best count too.
        """
        logs = np.log([rows["p_value"], rows["frequency"] + 1e-5, rows["score"]])
        return np.column_stack([np.ones(len(rows)), *logs, rows["score"]])

    def fitted(self, outcomes: list[tuple[Array, Array]]) -> PfpAccuracy:
        """From each aspect's features, and whether the prediction was right."""
        weights = np.stack([softmax.fit_weights(features, right.astype(int), 2) for features, right in outcomes])
        curves = [
            Curve.fit(softmax.probabilities(features, own)[:, 1], right)
            for (features, right), own in zip(outcomes, weights, strict=True)
        ]
        return replace(self, weights=weights, curves=curves)

    def expected(self, rows: pd.DataFrame) -> Array:
        features, aspect = self.features(rows), self.aspect[rows["term"]]
        odds = np.stack([softmax.probabilities(features, own)[:, 1] for own in self.weights])
        return by_aspect(self.curves, aspect, odds[aspect, np.arange(len(rows))])
