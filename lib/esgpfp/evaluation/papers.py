"""The ESG paper's measures (Chitale et al. 2009), on direct terms: funsim, exact match and domain recall."""

import numpy as np

from esgpfp.core.arrays import Array, Matrix, divide, entry_rows, keep_entries, matrix, pattern, run_starts, values_at
from esgpfp.core.ontology import ASPECTS, BPO, MFO, Ontology
from esgpfp.evaluation.information import best_common, pairs_within_aspect
from esgpfp.evaluation.tallies import ALL, Quantities, at_each_threshold, levels_of


class Similarity:
    """Eq. 13: the best, over common ancestors c, of 2 log p(c) (1 - p(c)) / (log p(c1) + log p(c2))."""

    def __init__(self, ontology: Ontology, frequencies: Array):
        self.ontology, self.information = ontology, -np.log(frequencies)
        # Small whole ranks stand in for the numerators, to keep the table of common ancestors small.
        self.numerators, ranks = np.unique(
            np.append([0], 2 * self.information * (1 - frequencies)), return_inverse=True
        )
        self.ranks = ranks[1:].astype(np.min_scalar_type(ranks.max()))

    def __call__(self, first: Array, second: Array) -> Array:
        shared = self.numerators[best_common(self.ontology, self.ranks, first, second)]
        return shared / np.maximum(self.information[first] + self.information[second], 1e-300)


def aspect_scores(units: Matrix, level: Array, true: Matrix, similarity: Similarity, aspect: int, width: int) -> Array:
    """Eq. 15, protein x threshold: the larger of the mean row maximum and the mean column maximum."""
    ontology, shape = similarity.ontology, (units.shape[0], width)
    predicted, actual = pairs_within_aspect(units, true, ontology, aspect)
    if not len(predicted):
        return np.zeros(shape)
    sims = similarity(units.indices[predicted], true.indices[actual])

    starts = np.flatnonzero(run_starts(predicted))
    protein, levels = entry_rows(units)[predicted[starts]], level[predicted[starts]]
    row_sums = at_each_threshold(protein, levels, np.maximum.reduceat(sims, starts), shape)
    row_means = divide(row_sums, at_each_threshold(protein, levels, None, shape))

    own = ontology.aspect[true.indices] == aspect
    best = np.zeros((own.sum(), width + 1))
    np.maximum.at(best.ravel(), (own.cumsum() - 1)[actual] * (width + 1) + level[predicted], sims)
    best = np.maximum.accumulate(best[:, :0:-1], axis=1)[:, ::-1]
    owners = entry_rows(true)[own]
    means = matrix(owners, np.arange(len(owners)), 1 / np.bincount(owners)[owners], (shape[0], len(owners)))
    return np.maximum(row_means, means @ best)


def quantities(units: Matrix, true: Matrix, similarity: Similarity, thresholds: Array, partial: bool) -> Quantities:
    """A single aspect is judged on the proteins that have a true term in it, and ALL on every protein."""
    ontology, shape = similarity.ontology, (units.shape[0], len(thresholds))
    protein, level = entry_rows(units), levels_of(units.data, thresholds)
    right = values_at(true, protein, units.indices)

    def exact_match(predictions: Array, annotations: Array) -> dict[str, Array]:
        actual = np.bincount(entry_rows(true)[annotations], minlength=shape[0])[:, None]
        scope = (actual > 0) & (not partial or np.bincount(protein[predictions], minlength=shape[0])[:, None] > 0)
        predicted = at_each_threshold(protein[predictions], level[predictions], None, shape) * scope
        correct = at_each_threshold(protein[predictions & right], level[predictions & right], None, shape)
        return {
            "scope": scope,
            "covered": predicted > 0,
            "precision": divide(correct, predicted),
            "recall": divide(correct, actual),
            "terms_predicted": predicted,
        }

    squares = [aspect_scores(units, level, true, similarity, aspect, shape[1]) ** 2 for aspect in range(3)]
    found = {
        label: exact_match(ontology.aspect[units.indices] == aspect, ontology.aspect[true.indices] == aspect)
        | {"funsim": squares[aspect]}
        for aspect, label in enumerate(ASPECTS)
    }
    overall = {"funsim": sum(squares) / 3, "funsim_mf_bp": (squares[MFO] + squares[BPO]) / 2}
    return found | {ALL: exact_match(np.ones(units.nnz, bool), np.ones(true.nnz, bool)) | overall}


def curves(totals: dict[str, Array]) -> dict[str, Array]:
    """Precision averages over the proteins with a prediction at the threshold, and the rest over all in scope."""
    names = [name for name in totals if name not in ("scope", "covered")]
    return {name: divide(totals[name], totals["covered" if name == "precision" else "scope"]) for name in names}


def domain_quantities(units: Matrix, own_families: Matrix, families_of_term: Matrix, cutoffs: Array) -> Quantities:
    """Fig. 7: the share of a protein's Pfam families that its predicted terms map to."""
    own = np.diff(own_families.indptr)[:, None]
    predicted = (pattern(keep_entries(units, units.data >= cutoff)) for cutoff in cutoffs)
    found = [(terms @ families_of_term).multiply(own_families).sum(axis=1) for terms in predicted]
    return {ALL: {"scope": own > 0, "domain_recall": divide(np.column_stack(found), own)}}
