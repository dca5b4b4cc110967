"""From a method's scores to predictions: the rows to keep, the hits behind each, and how far to trust it."""

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix, entry_rows, keep_entries, matrix, pattern, values_at
from esgpfp.core.filler import filler_terms, informative
from esgpfp.core.hits import SIGNIFICANT_EVALUE, Hits
from esgpfp.core.implied import is_implied
from esgpfp.core.reference import Reference
from esgpfp.core.vocabulary import BASES, CONFIDENCES, CONFIDENT, SCORE_DECIMALS, SUPPORT_COLUMNS
from esgpfp.methods.method import HIGH, LOW, Ballot, Method, Scored


def prediction_rows(hits: Hits, method: Method) -> tuple[pd.DataFrame, Scored]:
    """Rows by query with falling scores, and what the method gave.

    Besides the method's columns they have SUPPORT_COLUMNS (proteins, or -1), `evalue`, `confidence` and `basis`.
    """
    settings, ontology = method.settings, method.ontology
    if settings.ignore_better_than:
        hits = hits.without(hits.rows["evalue"].to_numpy() < settings.ignore_better_than)
    scored = method.score(hits)
    rows = scored.rows.assign(score=np.minimum(scored.rows["score"].round(SCORE_DECIMALS), 1))
    rows = rows[(rows["score"] > 0) & (rows["score"] >= method.min_score)]
    rows = in_order(rows, ontology.depth)
    query, term = rows["query"].to_numpy(), rows["term"].to_numpy()
    known = np.zeros(len(rows), bool) if scored.known is None else values_at(scored.known, query, term)

    voters = _first_carriers(rows, scored.ballot, scored.ballot.terms)
    associated = np.zeros(len(rows), bool)
    if scored.ballot.own_terms is not None:  # hits that have the term themselves are the better witnesses
        own = _first_carriers(rows, scored.ballot, scored.ballot.own_terms)
        associated = own[0] < 0
        voters = np.where(associated, voters, own)
    support = np.append(scored.ballot.voters["subject"], [-1])[voters]
    evalue = np.append(scored.ballot.voters["evalue"], [np.nan])[voters[0]]

    significant = evalue <= SIGNIFICANT_EVALUE
    grade = np.where(known, HIGH, np.where(method.organism.doubtful[term], LOW, method.grade(rows)))
    # A root says nothing, and an E-value vouches only for a hit's own terms.
    grade[(ontology.depth[rows["term"]] == 0) | associated] = LOW
    confidence = np.where(known | significant, grade, CONFIDENCES.index("weak"))
    basis = np.select([known, significant & ~associated, significant, voters[0] >= 0], range(4), 4)
    rows = rows.assign(
        **dict(zip(SUPPORT_COLUMNS, support, strict=True)),
        evalue=np.where(associated, np.nan, evalue),
        confidence=pd.Categorical.from_codes(confidence, CONFIDENCES),
        basis=pd.Categorical.from_codes(basis, BASES),
    )
    return _top_terms(rows, len(hits), method) if settings.top_k else rows, scored


def _top_terms(rows: pd.DataFrame, queries: int, method: Method) -> pd.DataFrame:
    """The best of each aspect. Where ancestors are scored too, the most general would always win by score.

    There the summary's terms come first and filler last, and terms rank by score x information content.
    """
    ontology, query, term = method.ontology, rows["query"].to_numpy(), rows["term"].to_numpy()
    order = np.arange(len(rows))
    if method.scores_ancestors:
        under = method.reference.proteins_under()
        information = np.log((ontology.highest_in_aspect(under)[term] + 1) / (under[term] + 1))
        filler = method.reference.once(filler_terms)[term]
        leading = is_informative(rows, queries, method.reference)
        order = np.lexsort([-ontology.depth[term], -rows["score"].to_numpy() * information, filler, ~leading, query])
    rank = pd.Series(order).groupby([query[order], ontology.aspect[term[order]]]).cumcount()
    return rows.iloc[np.sort(order[rank < method.settings.top_k])]


def is_informative(rows: pd.DataFrame, queries: int, reference: Reference) -> Array:
    """Whether each row is confident, and among the most specific such terms that are not filler."""
    query, term, confident = rows["query"].to_numpy(), rows["term"].to_numpy(), rows["confidence"].isin(CONFIDENT)
    terms = matrix(query[confident], term[confident], True, (queries, len(reference.ontology)))
    return values_at(informative(terms, reference), query, term)


def without_implied(rows: pd.DataFrame, reference: Reference) -> pd.DataFrame:
    query, term, score = (rows[name].to_numpy() for name in ("query", "term", "score"))
    confidence, filler = rows["confidence"].cat.codes.to_numpy(), reference.once(filler_terms)
    return rows[~is_implied(query, term, score, confidence, filler, reference.ontology)]


def in_order(rows: pd.DataFrame, depth: Array) -> pd.DataFrame:
    """By query, then falling score. Among equals the higher raw score comes first, then the more general term."""
    term = rows["term"].to_numpy()
    raw = [-rows["raw_score"].fillna(0).to_numpy().round(SCORE_DECIMALS)] if "raw_score" in rows else []
    return rows.iloc[np.lexsort([term, depth[term], *raw, -rows["score"].to_numpy(), rows["query"].to_numpy()])]


def _first_carriers(rows: pd.DataFrame, ballot: Ballot, terms: Matrix) -> Array:
    """Rank x row: the first voters that carry the row's term, or -1."""
    wanted = np.bincount(rows["term"], minlength=terms.shape[1]) > 0
    # Transposing lists each term's voters in their order, so grouped by query and with the best first.
    carriers = keep_entries(pattern(terms), wanted[terms.indices])[ballot.rows].T.tocsr()
    cells = entry_rows(carriers).astype(np.int64) * ballot.queries + ballot.voters["query"].to_numpy()[carriers.indices]
    sought = rows["term"].to_numpy(np.int64) * ballot.queries + rows["query"].to_numpy()
    places = np.minimum(np.searchsorted(cells, sought) + np.arange(len(SUPPORT_COLUMNS))[:, None], len(cells))
    return np.where(np.append(cells, [-1])[places] == sought, np.append(carriers.indices, [-1])[places], -1)
