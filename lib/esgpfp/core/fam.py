"""The Function Association Matrix (Chitale et al. 2009, Eq. 6).

P(f_a | f_j) = (c(f_a, f_j) + e) / (c(f_j) + m e), where c counts proteins by their direct annotations, e is
the pseudo-count and m the number of terms in use. Pairs that never occur together are not stored, and
neither is P(f | f), which is 1.
"""

import hashlib

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Matrix, at_least, column_counts, entry_rows, matrix, slices
from esgpfp.runtime.parallel import ordered_map
from esgpfp.settings import FamSettings

# Probabilities are rounded once, here, so that a FAM's file and its stored form score alike.
DECIMALS = 9
# Weaker associations lower PFP's Fmax on held-out reference proteins: they add up to favor frequent terms.
MIN_STRONG = 0.7
TERMS_AT_ONCE = 1000


def associations(annotations: Matrix, settings: FamSettings, workers: int = 1) -> pd.DataFrame:
    """Rows of given, term, probability and count."""
    carried = annotations.astype(np.int32)
    carriers, alone = Matrix(carried.T), column_counts(annotations)
    e, m = settings.pseudo_count, np.count_nonzero(alone)

    def of_terms(part: slice) -> pd.DataFrame:
        together = carriers[part] @ carried
        given, term, count = entry_rows(together) + part.start, together.indices, together.data
        probability = ((count + e) / (alone[given] + m * e)).round(DECIMALS)
        keep = (given != term) & (probability >= settings.min_probability) & (count >= settings.min_count)
        return pd.DataFrame({"given": given, "term": term, "probability": probability, "count": count})[keep]

    return pd.concat(ordered_map(of_terms, slices(len(alone), TERMS_AT_ONCE), workers), ignore_index=True)


def association_matrix(annotations: Matrix, settings: FamSettings) -> Matrix:
    """Given x term."""
    rows, width = associations(annotations, settings), annotations.shape[1]
    return matrix(rows["given"], rows["term"], rows["probability"].to_numpy(), (width, width))


def strong_associations(fam: Matrix) -> Matrix:
    return at_least(fam, MIN_STRONG)


def fingerprint(fam: Matrix | None) -> str:
    """Names a FAM by its content."""
    if fam is None:
        return "none"
    parts = fam.indptr.astype(np.int32), fam.indices.astype(np.int32), fam.data.round(DECIMALS)
    return hashlib.sha256(b"".join(part.tobytes() for part in parts)).hexdigest()[:16]
