"""From a method's scores to predictions: the rows to keep, the hits behind each, and how far to trust it."""

import numpy as np
import pandas as pd

from esgpfp.arrays import Array, Matrix, entry_rows, keep_entries, pattern, values_at
from esgpfp.hits import SIGNIFICANT_EVALUE, Hits
from esgpfp.methods.method import HIGH, LOW, Ballot, Method, Scored
from esgpfp.vocabulary import BASES, CONFIDENCES, SCORE_DECIMALS, SUPPORT_COLUMNS


def prediction_rows(hits: Hits, method: Method) -> tuple[pd.DataFrame, Scored]:
    """Rows by query with falling scores, and what the method gave.

    Besides the method's columns they have SUPPORT_COLUMNS (proteins, or -1), `evalue`, `confidence` and `basis`.
    """
    settings, ontology, taxon_filter = method.settings, method.ontology, method.setup.taxon_filter
    if settings.ignore_better_than:
        hits = hits.where(hits.rows["evalue"] >= settings.ignore_better_than)
    scored = method.score(hits)
    rows = scored.rows.assign(score=np.minimum(scored.rows["score"].round(SCORE_DECIMALS), 1))
    rows = rows[(rows["score"] > 0) & (rows["score"] >= settings.min_score)]
    rows = _in_order(rows, ontology.depth)
    query, term = rows["query"].to_numpy(), rows["term"].to_numpy()
    known = np.zeros(len(rows), bool) if scored.known is None else values_at(scored.known, query, term)
    rows = rows.assign(known=known, doubtful=False)
    if taxon_filter is not None:
        suppressed, doubtful = taxon_filter.judge(hits, query, term)
        rows = rows.assign(doubtful=doubtful)[known | ~suppressed]
    if settings.top_k:
        rank = rows.groupby(["query", ontology.aspect[rows["term"]]]).cumcount()
        rows = rows[rank < settings.top_k]

    voters = _first_carriers(rows, scored.ballot, scored.ballot.terms)
    associated = np.zeros(len(rows), bool)
    if scored.ballot.own_terms is not None:  # hits that have the term themselves are the better witnesses
        own = _first_carriers(rows, scored.ballot, scored.ballot.own_terms)
        associated = own[0] < 0
        voters = np.where(associated, voters, own)
    support = np.append(scored.ballot.voters["subject"], -1)[voters]
    evalue = np.append(scored.ballot.voters["evalue"], np.nan)[voters[0]]

    known, significant = rows["known"].to_numpy(), evalue <= SIGNIFICANT_EVALUE
    grade = np.where(known, HIGH, np.where(rows["doubtful"], LOW, method.grade(rows)))
    grade[ontology.depth[rows["term"]] == 0] = LOW  # a root says nothing
    confidence = np.where(known | significant, grade, CONFIDENCES.index("weak"))
    basis = np.select([known, significant & ~associated, significant, voters[0] >= 0], range(4), 4)
    rows = rows.drop(columns=["known", "doubtful"]).assign(
        **dict(zip(SUPPORT_COLUMNS, support, strict=True)),
        evalue=evalue,
        confidence=pd.Categorical.from_codes(confidence, CONFIDENCES),
        basis=pd.Categorical.from_codes(basis, BASES),
    )
    return rows, scored


def _in_order(rows: pd.DataFrame, depth: Array) -> pd.DataFrame:
    """By query, then falling score. Among equals the higher raw score comes first, then the more general term."""
    term = rows["term"].to_numpy()
    raw = [-rows["raw_score"].to_numpy().round(SCORE_DECIMALS)] if "raw_score" in rows else []
    return rows.iloc[np.lexsort([term, depth[term], *raw, -rows["score"].to_numpy(), rows["query"].to_numpy()])]


def _first_carriers(rows: pd.DataFrame, ballot: Ballot, terms: Matrix) -> Array:
    """Rank x row: the first voters that carry the row's term, or -1."""
    wanted = np.bincount(rows["term"], minlength=terms.shape[1]) > 0
    # Transposing lists each term's voters in their order, so grouped by query and with the best first.
    carriers = keep_entries(pattern(terms), wanted[terms.indices])[ballot.rows].T.tocsr()
    cells = entry_rows(carriers).astype(np.int64) * ballot.queries + ballot.voters["query"].to_numpy()[carriers.indices]
    sought = rows["term"].to_numpy(np.int64) * ballot.queries + rows["query"].to_numpy()
    places = np.minimum(np.searchsorted(cells, sought) + np.arange(len(SUPPORT_COLUMNS))[:, None], len(cells))
    return np.where(np.append(cells, -1)[places] == sought, np.append(carriers.indices, -1)[places], -1)
