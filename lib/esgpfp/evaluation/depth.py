"""The PFP paper's measures (Hawkins et al. 2006), on each protein's best-ranked terms."""

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix, entry_rows, keep_entries, run_starts
from esgpfp.core.ontology import BPO, Ontology
from esgpfp.core.scores import rank_in_aspect
from esgpfp.evaluation.information import best_common, pairs_within_aspect

# A prediction is correct if it shares an ancestor this deep with a true term.
CORRECT_DEPTH = 4
TERMS_FOR_COVERAGE = 5
TERMS_BY_DEPTH = 10


def closest(terms: Matrix, others: Matrix, ontology: Ontology, aspect: int) -> pd.DataFrame:
    """For each term in the aspect: its depth, and the depths of its closest other term and their common ancestor."""
    own, other = pairs_within_aspect(terms, others, ontology, aspect)
    depth = ontology.depth.astype(np.uint8)
    common = best_common(ontology, depth, terms.indices[own], others.indices[other]).astype(int)
    other_depth = ontology.depth[others.indices[other]]
    order = np.lexsort([other_depth, -common, own])
    best = order[run_starts(own[order])]
    rows = pd.DataFrame({"protein": entry_rows(terms), "depth": ontology.depth[terms.indices]})
    matches = pd.DataFrame({"common": common[best], "other": other_depth[best]}, index=own[best])
    return rows[ontology.aspect[terms.indices] == aspect].join(matches)


def has_correct_process(units: Matrix, true: Matrix, ontology: Ontology) -> Array:
    """Sequence coverage: whether one of a protein's five best processes is correct."""
    processes = keep_entries(units, ontology.aspect[units.indices] == BPO)
    best = keep_entries(processes, rank_in_aspect(processes, ontology) < TERMS_FOR_COVERAGE)
    rows = closest(best, true, ontology, BPO)
    return np.isin(np.arange(true.shape[0]), rows["protein"][rows["common"] >= CORRECT_DEPTH])


def judged_terms(units: Matrix, true: Matrix, ontology: Ontology) -> pd.DataFrame:
    """A row for each of the ten best predictions (specificity) and for each true term (coverage)."""
    best = keep_entries(units, rank_in_aspect(units, ontology) < TERMS_BY_DEPTH)
    parts = []
    for aspect in range(3):
        predicted = closest(best, true, ontology, aspect).dropna()  # without the proteins that cannot be judged
        actual = closest(true, best, ontology, aspect)
        for measure, rows, over, under in (
            ("specificity", predicted, "depth", "other"),
            ("coverage", actual, "other", "depth"),
        ):
            part = {
                "measure": measure,
                "aspect": aspect,
                "depth": rows["depth"],
                "value": rows["common"] >= CORRECT_DEPTH,
                "overprediction": rows[over] - rows["common"],
                "underprediction": rows[under] - rows["common"],
            }
            parts.append(pd.DataFrame(part))
    return pd.concat(parts)
