"""One row a query: its most specific confident terms, or the reason that it has none."""

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, to_numpy
from esgpfp.core.hits import SIGNIFICANT_EVALUE, Hits, first, searchable
from esgpfp.core.ontology import ASPECT_NAMES, BPO, MFO
from esgpfp.core.reference import Reference
from esgpfp.core.vocabulary import ANNOTATED, CONFIDENT
from esgpfp.methods.predictions import is_informative

ASPECT_CONFIDENCES = ("molecular_function_confidence", "biological_process_confidence", "cellular_component_confidence")
COLUMNS = (
    *("protein", "status", "confidence", *ASPECT_NAMES, "terms", "length", "best_hit", "evalue", "identity"),
    *ASPECT_CONFIDENCES,
)
_GRADES = np.array(["", *CONFIDENT])


def statuses(hits: Hits, annotated: Array, confident: Array) -> list[str]:
    """ANNOTATED for the queries that have an informative term, and for each other the reason."""
    best = first(hits.rows, 1).set_index("query")["evalue"].reindex(range(len(hits)))
    reasons = {
        ANNOTATED: annotated,
        "empty sequence": [sequence == "" for sequence in hits.sequences],
        "too short to search": [sequence is not None and not searchable(sequence) for sequence in hits.sequences],
        "no hit": best.isna(),
        "no significant hit": best > SIGNIFICANT_EVALUE,
        "only general terms": confident,
    }
    return np.select(list(map(np.asarray, reasons.values())), list(reasons), "no term passes the cut-off").tolist()


def summarize(hits: Hits, predictions: pd.DataFrame, reference: Reference) -> pd.DataFrame:
    ontology, rows = reference.ontology, predictions[is_informative(predictions, len(hits), reference)]
    query, term = rows["query"].to_numpy(), rows["term"].to_numpy()
    names: list[list[list[str]]] = [[[] for _ in hits.queries] for _ in ASPECT_NAMES]
    ids: list[list[str]] = [[] for _ in hits.queries]
    texts = ontology.ids.take(term).to_pylist(), ontology.names.take(term).to_pylist()
    for own, aspect, score, go_id, name in zip(query, ontology.aspect[term], rows["score"], *texts, strict=True):
        names[aspect][own].append(f"{name} [{go_id}] ({score:.2f})")
        ids[own].append(go_id)

    grades = np.zeros((len(ASPECT_NAMES), len(hits)), int)
    np.maximum.at(grades, (ontology.aspect[term], query), 1 + (rows["confidence"] == "high").to_numpy())
    # A location alone does not say what a protein does.
    overall = np.maximum(grades[[MFO, BPO]].max(axis=0), grades.any(axis=0))
    confident = np.isin(np.arange(len(hits)), predictions["query"][predictions["confidence"].isin(CONFIDENT)])
    best = first(hits.rows[hits.rows["evalue"] <= SIGNIFICANT_EVALUE], 1).set_index("query")
    best = best.assign(best_hit=to_numpy(reference.proteins.take(best["subject"].to_numpy())))
    table = best[["best_hit", "evalue", "identity"]].reindex(range(len(hits)))
    return table.assign(
        protein=hits.queries,
        status=statuses(hits, overall > 0, confident),
        confidence=_GRADES[overall],
        **{aspect: ["; ".join(own) for own in lists] for aspect, lists in zip(ASPECT_NAMES, names, strict=True)},
        **dict(zip(ASPECT_CONFIDENCES, _GRADES[grades], strict=True)),
        terms=[",".join(own) for own in ids],
        length=[np.nan if sequence is None else len(sequence) for sequence in hits.sequences],
    )[list(COLUMNS)]
