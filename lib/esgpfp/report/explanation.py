"""Why a protein got a term, in words."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from esgpfp.core.arrays import row_columns, to_numpy
from esgpfp.core.filler import filler_terms
from esgpfp.core.hits import SIGNIFICANT_EVALUE
from esgpfp.core.ontology import ASPECTS, Ontology
from esgpfp.methods.case import Case
from esgpfp.methods.method import Method
from esgpfp.methods.predictions import is_informative
from esgpfp.methods.scoring import Scorer
from esgpfp.naming.labels import hit_labels
from esgpfp.report.finished_run import FinishedRun, hits_named
from esgpfp.runtime.errors import InputError, examples


def explanation(run: FinishedRun, protein: str, term: str) -> str:
    """An empty `protein` is the first, and an empty `term` the best of each aspect."""
    protein, asked = protein.strip(), [_find_term(term, run.reference.ontology)] if term.strip() else []
    found = (own for batch in run.source.batches for _, own in hits_named(batch, [protein or batch.queries[0]]))
    if (hits := next(found, None)) is None:
        raise InputError(
            f"has no query {examples([protein])}; give a protein's id as the summary has it", run.hits_name
        )
    case = run.case(hits)
    accounts = ["\n".join(_account(case, run.scorer, own)) for own in asked or _best_terms(case)]
    return "\n\n\n".join(accounts) or f"{hits.queries[0]} has no term in the summary; name one to see its score."


def _best_terms(case: Case) -> list[int]:
    reference = case.method.reference
    shown = case.rows["term"][is_informative(case.rows.assign(query=0), 1, reference)]
    return shown.groupby(reference.ontology.aspect[shown]).first().tolist()


def _find_term(text: str, ontology: Ontology) -> int:
    """By name, by id, or as the summary has it: "RNA binding [GO:0003723] (0.99)"."""
    if len(bracketed := re.findall(r"\[(GO:\d+)\]", text)) == 1:
        text = bracketed[0]
    by_name = np.flatnonzero(to_numpy(pc.equal(pc.utf8_lower(ontology.names), text.strip().lower())))
    term = by_name[0] if len(by_name) else ontology.find([text.strip().upper().replace("GO_", "GO:")])[0]
    if term < 0:
        raise InputError(f"the reference has no term {examples([text])}; give a GO id, or a name as in the predictions")
    return int(term)


def _account(case: Case, scorer: Scorer, term: int) -> Iterator[str]:
    method, ontology, name = case.method, case.method.ontology, case.method.settings.method
    yield f"{case.hits.queries[0]}: {ontology.ids[term]} {ontology.names[term]} ({ASPECTS[ontology.aspect[term]]})"
    if product := case.product:
        yield f"Product: {product}"
    kept, scored = (rows[rows["term"] == term] for rows in (case.rows, case.unfiltered))
    objection = method.organism.objection(term)
    if len(kept) and kept["basis"].iloc[0] == "added":
        row, own = kept.iloc[0], f"{scored['score'].iloc[0]:.4f}" if len(scored) else "no score"
        yield f"Score {row['score']:.4f}: confidence {row['confidence']}, on the word of {row['source']} (--add-terms)"
        yield f"The method {name} alone gives it {own}."
        return
    if scored.empty:
        suppressed = method.organism.suppressed[term]
        cause = f"it is suppressed for {method.organism.name}, since {objection}" if suppressed else None
        yield f"The method {name} gives it no score: {cause or 'too little in the hits points to this term'}."
        yield from _organism(case, scorer)
        return
    row = scored.iloc[0]
    if kept.empty:
        yield f"Score {row['score']:.4f} by {name}: left out of the predictions by --min-score or --top-k"
    else:
        confidence, basis = kept[["confidence", "basis"]].iloc[0]
        yield f"Score {row['score']:.4f} by {name}: confidence {confidence}, basis {basis}"
        yield f"The confidence is {confidence} because {_reason(kept.iloc[0], method, objection)}."
        if method.reference.once(filler_terms)[term]:
            yield "The term is too general for the summary and the exports."
    yield from _organism(case, scorer)
    if "raw_score" in row:
        step = "over the best of its aspect" if np.isnan(row["p_value"]) else f"with P-value {row['p_value']:.2g}"
        yield f"It comes from the raw score {row['raw_score']:.4f}, {step}."
    if evidence := list(method.evidence(case.hits, term)):
        yield "\nThe method weighs many things at once, so its evidence does not add up to the score."
        yield from (f"  {value:5.2f}  {words}" for value, words in evidence)

    parts = case.contributions(term)
    yield ""
    if parts.empty:
        yield "No hit carries this term."
        return
    table = _table(parts, method, term)
    if method.additive:
        table.insert(4, "contribution", [f"{value:.6f}" for value in parts["share"] * row["score"]])
    else:
        yield "Hits that carry the term, by their share of its weight:"
    if "raw_score" in row:
        table.insert(4, "raw", [f"{value:.4f}" for value in parts["amount"]])
    widths = [max(len(name), table[name].str.len().max()) for name in table]
    for cells in (list(table), *table.to_numpy()):
        yield "  ".join(cell.ljust(width) for cell, width in zip(cells, widths, strict=True)).rstrip()


def _reason(row: pd.Series, method: Method, objection: str | None) -> str:
    medium, high = method.cutoffs[method.ontology.aspect[row["term"]]]
    if method.ontology.depth[row["term"]] == 0:
        return "a root term says nothing"
    if row["basis"] == "known":
        return "experiments showed the term for an entry with this very sequence"
    if row["confidence"] == "weak":
        return f"no hit with an E-value of {SIGNIFICANT_EVALUE:g} or less has the term"
    if row["basis"] == "association":
        return "no hit has the term itself; it only tends to go with their terms"
    return objection or f"a significant hit has the term, and {method.grading(medium, high)}"


def _organism(case: Case, scorer: Scorer) -> Iterator[str]:
    if scorer.organisms:
        alone = f"; this one as {case.method.organism.name}" * scorer.organisms.judges_each
        yield f"Organism: {scorer.organisms.description()}{alone}."


def _table(parts: pd.DataFrame, method: Method, term: int) -> pd.DataFrame:
    reference, ontology = method.reference, method.ontology
    is_below = ontology.ancestors[:, [term]].toarray()[:, 0]
    associated = is_below if method.fam is None else method.fam @ is_below > 0

    def route(subject: int, through_fam: bool) -> str:
        terms, tested = (
            row_columns(own, subject) for own in (reference.annotations.terms, reference.annotations.experimental)
        )
        sources = terms[(associated if through_fam else is_below)[terms]]
        named = ", ".join(ontology.ids.take(sources[:3]).to_pylist()) + (" ..." if len(sources) > 3 else "")
        if through_fam:
            return f"through the FAM, from {named}"
        how = "has the term" if term in sources else f"has {named}"
        return f"{how}, by experiment" if np.isin(sources, tested).any() else how

    labels = hit_labels(parts["subject"].to_numpy(), reference)
    return pd.DataFrame(
        {
            "protein": labels["id"],
            "level": ["2+" if np.isnan(evalue) else "1" for evalue in parts["evalue"]],
            "evalue": ["-" if np.isnan(evalue) else f"{evalue:.2g}" for evalue in parts["evalue"]],
            "identity": ["-" if np.isnan(identity) else f"{identity:.1%}" for identity in parts["identity"]],
            "share": [f"{share:.1%}" for share in parts["share"]],
            "how": list(map(route, parts["subject"], parts["through_fam"], strict=True)),
            **{field: labels[field].replace("", "-") for field in ("name", "organism") if labels[field].any()},
        }
    )
