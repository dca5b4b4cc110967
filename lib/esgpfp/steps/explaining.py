"""`explain`: why a protein got a term, in words."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from esgpfp.arrays import row_columns, to_numpy
from esgpfp.errors import InputError, UsageError, examples
from esgpfp.methods.blend import Blend
from esgpfp.methods.explanation import Case
from esgpfp.methods.method import Method
from esgpfp.ontology import ASPECTS, Ontology
from esgpfp.reference import Reference
from esgpfp.settings import FilePath, ScoreSettings
from esgpfp.steps.opening import open_hits, open_method, with_method
from esgpfp.steps.reopening import hits_named, method_behind

_EVIDENCE = {
    "tested_bits_share": "vote of hits with experimental annotations",
    "any_bits_share": "vote of all significant hits",
    "any_esg_share": "one-level ESG, with ancestors",
    "any_closest": "identity of the closest hit with the term",
    "any_best_association": "strongest association with a term of the nearest hits",
    "by_sequence": "estimate from the sequence's composition",
    "by_species": "frequency in the species that it is most like",
    "prior": "frequency in the reference",
}


def explain(
    protein: str,
    term: str,
    *,
    hits: FilePath,
    reference: FilePath,
    predictions: FilePath | None = None,
    queries: FilePath | None = None,
    settings: ScoreSettings = ScoreSettings(),
) -> str:
    """`term` is a GO id or name. The method and its settings are those of `predictions` if it is given."""
    opened = Reference(reference)
    number = _find_term(term, opened.ontology)
    source = open_hits(hits, opened, queries)
    if predictions is None:
        method = open_method(opened, with_method(settings, opened, source.search), source.search, source.graph)
    elif replace(settings, fam=None) != ScoreSettings():
        raise UsageError("--predictions sets the method and its options; leave out either it or them")
    else:
        method = method_behind(predictions, source, opened, settings.fam)
    found = next((own for batch in source.batches for _, own in hits_named(batch, [protein])), None)
    if found is None:
        raise InputError(f"has no query {examples([protein])}; give an id from its `query` column", hits)
    return "\n".join(_account(Case.of(found, method), method, number))


def _find_term(text: str, ontology: Ontology) -> int:
    by_name = np.flatnonzero(to_numpy(pc.equal(pc.utf8_lower(ontology.names), text.strip().lower())))
    term = by_name[0] if len(by_name) else ontology.find([text.strip().upper().replace("GO_", "GO:")])[0]
    if term < 0:
        raise InputError(f"the reference has no term {examples([text])}; give a GO id, or a name as in the predictions")
    return int(term)


def _account(case: Case, method: Method, term: int) -> Iterator[str]:
    ontology = method.ontology
    yield f"{case.hits.queries[0]}: {ontology.ids[term]} {ontology.names[term]} ({ASPECTS[ontology.aspect[term]]})"
    kept, scored = (rows[rows["term"] == term] for rows in (case.rows, case.unfiltered))
    if scored.empty:
        yield f"The method {method.settings.method} gives it no score: nothing in the hits points to this term."
        return
    row = scored.iloc[0]
    verdict = "left out of the predictions by --min-score, --top-k or the taxon"
    if len(kept):
        verdict = f"confidence {kept['confidence'].iloc[0]}, basis {kept['basis'].iloc[0]}"
    yield f"Score {row['score']:.4f} by {method.settings.method}: {verdict}"
    if "raw_score" in row:
        step = "over the best of its aspect" if np.isnan(row["p_value"]) else f"with P-value {row['p_value']:.2g}"
        yield f"It comes from the raw score {row['raw_score']:.4f}, {step}."
    if isinstance(method, Blend):
        yield from _blend_evidence(case, method, term)

    parts = case.contributions(term)
    yield ""
    if parts.empty:
        yield "No hit carries this term."
        return
    table = _table(parts, method, term)
    if isinstance(method, Blend):
        yield "Hits that carry the term, by their share of the bit score:"
    else:
        table.insert(3, "contribution", [f"{value:.6f}" for value in parts["share"] * row["score"]])
    if "raw_score" in row:
        table.insert(3, "raw", [f"{value:.4f}" for value in parts["amount"]])
    widths = [max(len(name), table[name].str.len().max()) for name in table]
    for cells in (list(table), *table.to_numpy()):
        yield "  ".join(cell.ljust(width) for cell, width in zip(cells, widths, strict=True)).rstrip()


def _blend_evidence(case: Case, method: Blend, term: int) -> Iterator[str]:
    candidates = method.candidates(case.hits)
    yield ""
    yield "The blend weighs many things at once, so its evidence does not add up to the score."
    for place in np.flatnonzero(candidates.term == term):
        yield from (f"  {candidates.features[name][place]:5.2f}  {words}" for name, words in _EVIDENCE.items())


def _table(parts: pd.DataFrame, method: Method, term: int) -> pd.DataFrame:
    reference, ontology = method.reference, method.ontology
    is_below = ontology.ancestors[:, [term]].toarray()[:, 0]
    fam = getattr(method, "fam", None)
    associated = is_below if fam is None else fam @ is_below > 0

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

    return pd.DataFrame(
        {
            "protein": reference.proteins.take(parts["subject"].to_numpy()).to_pylist(),
            "level": ["2+" if np.isnan(evalue) else "1" for evalue in parts["evalue"]],
            "evalue": ["-" if np.isnan(evalue) else f"{evalue:.2g}" for evalue in parts["evalue"]],
            "share": [f"{share:.1%}" for share in parts["share"]],
            "how": list(map(route, parts["subject"], parts["through_fam"])),
        }
    )
