"""CAFA's measures (Jiang et al. 2016), on propagated truth and predictions."""

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix, column_counts, divide, entry_rows, keep_entries, values_at
from esgpfp.core.ontology import ASPECTS, Ontology
from esgpfp.core.propagation import propagate_units
from esgpfp.core.scores import rank_in_aspect
from esgpfp.evaluation.tallies import Quantities, Truth, at_each_threshold, harmonic_mean, levels_of
from esgpfp.settings import EvaluateSettings


class Comparison:
    """Some proteins' propagated predictions, each marked right or wrong."""

    def __init__(self, units: Matrix, truth: Truth, ontology: Ontology, settings: EvaluateSettings, thresholds: Array):
        self.ontology, self.settings, self.thresholds = ontology, settings, thresholds
        true = truth.propagated(ontology)
        # A protein is judged in the aspects where it has a true term.
        self.judged = ontology.aspects_of(true)
        counted = settings.roots | (ontology.depth > 0)
        self.true = keep_entries(true, counted[true.indices])

        if settings.max_terms:
            units = keep_entries(units, rank_in_aspect(units, ontology) < settings.max_terms)
        units = keep_entries(units, self.judged[entry_rows(units), ontology.aspect[units.indices]])
        units = truth.without_known(propagate_units(units, ontology, fill=settings.propagation == "fill"))
        units = keep_entries(units, counted[units.indices])
        self.protein, self.term, self.level = entry_rows(units), units.indices, levels_of(units.data, thresholds)
        self.right = values_at(self.true, self.protein, self.term)

    def quantities(self, ia: Array | None) -> Quantities:
        """With information accretion, each also comes in a weighted form, named with a leading w."""
        aspect, proteins = self.ontology.aspect, len(self.judged)
        rows, shape = aspect[self.term].astype(int) * proteins + self.protein, (3 * proteins, len(self.thresholds))
        true_rows = aspect[self.true.indices].astype(int) * proteins + entry_rows(self.true)
        judged = self.judged.T.reshape(-1, 1)
        scope = judged if self.settings.mode == "full" else np.bincount(rows, minlength=shape[0])[:, None] > 0
        stacked = {"judged": judged, "scope": scope}
        for prefix, weight in {"": np.ones(len(aspect)), **({} if ia is None else {"w": ia})}.items():
            right = self.right
            predicted = at_each_threshold(rows, self.level, weight[self.term], shape)
            correct = at_each_threshold(rows[right], self.level[right], weight[self.term[right]], shape)
            true = np.bincount(true_rows, weight[self.true.indices], shape[0])[:, None] * scope
            own = {
                "covered": predicted > 0,
                "precision": divide(correct, predicted),
                "recall": divide(correct, true),
                "predicted": predicted,
                "correct": correct,
                "true": true,
            }
            stacked |= {prefix + name: values for name, values in own.items()}
        parts = {name: np.split(values, 3) for name, values in stacked.items()}
        return {label: {name: part[index] for name, part in parts.items()} for index, label in enumerate(ASPECTS)}

    def level_counts(self, terms: Array) -> Array:
        """Wrong or right x these terms x level: how many predictions fall there."""
        place = np.full(len(self.ontology), -1)
        place[terms] = np.arange(len(terms))
        shape, wanted = (2, len(terms), len(self.thresholds) + 1), place[self.term] >= 0
        cells = np.ravel_multi_index((self.right[wanted], place[self.term[wanted]], self.level[wanted]), shape)
        return np.bincount(cells, minlength=np.prod(shape)).reshape(shape)


def curves(totals: dict[str, Array]) -> dict[str, Array]:
    """Precision averages over the proteins with a prediction at the threshold, and the rest over all in scope."""
    found = {"coverage": divide(totals["covered"], totals["judged"])}
    for w in ("", "w") if "wtrue" in totals else ("",):
        precision = divide(totals[w + "precision"], totals[w + "covered"])
        recall = divide(totals[w + "recall"], totals["scope"])
        micro = [divide(totals[w + "correct"], totals[w + whole]) for whole in ("predicted", "true")]
        found |= {w + "precision": precision, w + "recall": recall, w + "f": harmonic_mean(precision, recall)}
        found |= {w + "precision_micro": micro[0], w + "recall_micro": micro[1], w + "f_micro": harmonic_mean(*micro)}
    if "wtrue" in totals:
        ru = np.maximum(divide(totals["wtrue"] - totals["wcorrect"], totals["scope"]), 0)
        mi = np.maximum(divide(totals["wpredicted"] - totals["wcorrect"], totals["scope"]), 0)
        found |= {"ru": ru, "mi": mi, "s": np.hypot(ru, mi)}
    return found


def best_points(curve: dict[str, Array]) -> dict[str, tuple[Array, Array | None]]:
    """Each metric's value for each resample, and the place of its threshold if it has one."""

    def at(name: str, places: Array) -> tuple[Array, Array]:
        return np.take_along_axis(curve[name], places[:, None], axis=1)[:, 0], places

    def highest(name: str) -> Array:
        return curve[name].round(12).argmax(axis=1)

    def area(suffix: str) -> tuple[Array, None]:
        gained = -np.diff(curve["recall" + suffix], axis=1, append=0)
        return (gained * curve["precision" + suffix]).sum(axis=1), None

    points: dict[str, tuple[Array, Array | None]] = {"fmax": at("f", highest("f"))}
    if "s" in curve:
        # Predicting nothing is not a way to reach Smin.
        lowest = np.where(curve["coverage"] > 0, curve["s"].round(12), np.inf).argmin(axis=1)
        points |= {"wfmax": at("wf", highest("wf")), "smin": at("s", lowest)}
    points["coverage"] = curve["coverage"][:, 0], None
    points |= {f"fmax_{name}": at(name, highest("f")) for name in ("precision", "recall")}
    points |= {f"{f}max_micro": at(f"{f}_micro", highest(f"{f}_micro")) for f in ("f", "wf") if f in curve}
    return points | {"aupr": area(""), "aupr_micro": area("_micro")}


def auc_terms(truth: Truth, ontology: Ontology, min_positives: int) -> pd.DataFrame:
    """The terms with enough proteins for an AUC, and how many proteins have and lack each."""
    true = truth.propagated(ontology)
    judged = ontology.aspects_of(true)
    positives = column_counts(true)
    already = keep_entries(truth.known, judged[entry_rows(truth.known), ontology.aspect[truth.known.indices]])
    negatives = judged.sum(axis=0)[ontology.aspect] - positives - column_counts(already)
    terms = np.flatnonzero((positives >= min_positives) & (negatives > 0) & (ontology.depth > 0))
    return pd.DataFrame({"term": terms, "positives": positives[terms], "negatives": negatives[terms]})


def term_aucs(terms: pd.DataFrame, level_counts: Array) -> Array:
    """The chance that a protein with the term outscores one without; a tie counts half."""
    wrong, right = level_counts.astype(float)
    for counts, total in ((wrong, terms["negatives"]), (right, terms["positives"])):
        counts[:, 0] += total.to_numpy() - counts.sum(axis=1)  # the proteins with no score
    wins = (right * (wrong.cumsum(axis=1) - wrong / 2)).sum(axis=1)
    return wins / (terms["positives"] * terms["negatives"]).to_numpy()
