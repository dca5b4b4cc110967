"""One row a query: its most specific confident terms, or the reason that it has none."""

import numpy as np
import pandas as pd

from esgpfp.core.arrays import to_numpy
from esgpfp.core.hits import SIGNIFICANT_EVALUE, Hits, first, searchable
from esgpfp.core.ontology import ASPECT_NAMES
from esgpfp.core.reference import Reference
from esgpfp.core.vocabulary import ANNOTATED
from esgpfp.methods.predictions import is_specific_confident

COLUMNS = ("protein", "status", "confidence", *ASPECT_NAMES, "terms", "length", "best_hit", "evalue", "identity")


def statuses(hits: Hits, annotated: pd.Series) -> list[str]:
    """ANNOTATED for the queries named in `annotated`, and for each other the reason."""
    best = first(hits.rows, 1).set_index("query")["evalue"].reindex(range(len(hits)))
    reasons = {
        ANNOTATED: np.isin(best.index, annotated),
        "empty sequence": [sequence == "" for sequence in hits.sequences],
        "too short to search": [sequence is not None and not searchable(sequence) for sequence in hits.sequences],
        "no hit": best.isna(),
        "no significant hit": best > SIGNIFICANT_EVALUE,
    }
    return np.select(list(map(np.asarray, reasons.values())), list(reasons), "no term passes the cut-off").tolist()


def summarize(hits: Hits, predictions: pd.DataFrame, reference: Reference) -> pd.DataFrame:
    ontology = reference.ontology
    rows = predictions[is_specific_confident(predictions, len(hits), ontology)]
    term = rows["term"].to_numpy()
    names: list[list[list[str]]] = [[[] for _ in hits.queries] for _ in ASPECT_NAMES]
    ids: list[list[str]] = [[] for _ in hits.queries]
    texts = ontology.ids.take(term).to_pylist(), ontology.names.take(term).to_pylist()
    for query, aspect, score, go_id, name in zip(
        rows["query"], ontology.aspect[term], rows["score"], *texts, strict=True
    ):
        names[aspect][query].append(f"{name} ({score:.2f})")
        ids[query].append(go_id)

    status = statuses(hits, rows["query"])
    high = set(rows["query"][rows["confidence"] == "high"])
    best = first(hits.rows, 1).set_index("query")
    best = best.assign(best_hit=to_numpy(reference.proteins.take(best["subject"].to_numpy())))
    table = best[["best_hit", "evalue", "identity"]].reindex(range(len(hits)))
    return table.assign(
        protein=hits.queries,
        status=status,
        confidence=["high" if query in high else "medium" if ids[query] else "" for query in range(len(hits))],
        **{aspect: ["; ".join(own) for own in lists] for aspect, lists in zip(ASPECT_NAMES, names, strict=True)},
        terms=[",".join(own) for own in ids],
        length=[np.nan if sequence is None else len(sequence) for sequence in hits.sequences],
    )[list(COLUMNS)]
