"""One row a query: its most specific confident terms, or the reason that it has none."""

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, matrix
from esgpfp.core.hits import SIGNIFICANT_EVALUE, Hits, first, searchable
from esgpfp.core.ontology import ASPECT_NAMES, BPO, MFO
from esgpfp.core.reference import Reference
from esgpfp.core.vocabulary import ANNOTATED, CONFIDENT
from esgpfp.methods.predictions import is_informative
from esgpfp.naming.labels import hit_labels
from esgpfp.naming.reactions import reactions_of
from esgpfp.naming.votes import Voters, most_specific_ec

ASPECT_CONFIDENCES = ("molecular_function_confidence", "biological_process_confidence", "cellular_component_confidence")
COLUMNS = (
    *("protein", "status", "confidence", "product", "gene", "ec", *ASPECT_NAMES, "terms", "length"),
    *("best_hit", "best_hit_name", "best_hit_organism", "evalue", "identity", *ASPECT_CONFIDENCES, "description"),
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


def summarize(hits: Hits, predictions: pd.DataFrame, reference: Reference, kinds: Array) -> pd.DataFrame:
    """`kinds` has each query's domain or kingdom, or -1."""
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
    best = best[["evalue", "identity"]].assign(
        **hit_labels(best["subject"].to_numpy(), reference).add_prefix("best_hit_").to_dict("list")
    )
    table = best.rename(columns={"best_hit_id": "best_hit"}).reindex(range(len(hits)))
    voters = Voters(hits, reference)
    numbers, symbols = voters.ec_numbers(), voters.symbols(kinds)
    reactions = reactions_of(matrix(query, term, True, (len(hits), len(ontology))), reference).query("database == 'EC'")
    for own, number in zip(reactions["query"], reactions["id"], strict=True):
        numbers[own].append(number)
    return table.assign(
        protein=hits.queries,
        product=voters.products(symbols),
        gene=symbols,
        ec=[",".join(most_specific_ec(own)) for own in numbers],
        description=[hits.descriptions.get(query, "") for query in hits.queries],
        status=statuses(hits, overall > 0, confident),
        confidence=_GRADES[overall],
        **{aspect: ["; ".join(own) for own in lists] for aspect, lists in zip(ASPECT_NAMES, names, strict=True)},
        **dict(zip(ASPECT_CONFIDENCES, _GRADES[grades], strict=True)),
        terms=[",".join(own) for own in ids],
        length=[np.nan if sequence is None else len(sequence) for sequence in hits.sequences],
    )[list(COLUMNS)]
