"""The pages about one protein: its terms, the hits behind them, and ESG's second level."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.cm import ScalarMappable

from esgpfp.core.arrays import Array, matrix
from esgpfp.core.filler import filler_terms
from esgpfp.core.hits import SIGNIFICANT_EVALUE, Graph
from esgpfp.core.ontology import ASPECTS, Ontology
from esgpfp.core.reference import Reference
from esgpfp.core.vocabulary import CONFIDENT
from esgpfp.methods.case import Case
from esgpfp.report import term_graph
from esgpfp.report.evidence import draw_along_sequence, draw_shares
from esgpfp.report.page import Page
from esgpfp.report.second_level import draw_second_level
from esgpfp.report.style import ASPECT_TITLES, GREY
from esgpfp.runtime.progress import count

TERMS_AN_ASPECT = 4
MIN_RUNNER_UP = 0.2


def protein_pages(
    case: Case, status: str, reference: Reference, graph: Graph | None, hits_per_level: int
) -> Iterator[Page]:
    name, sequence, ontology = case.hits.queries[0], case.hits.sequences[0], reference.ontology
    significant = int((case.hits.rows["evalue"] <= SIGNIFICANT_EVALUE).sum())
    about = [] if sequence is None else [count(len(sequence), "residue")]
    description = case.hits.descriptions.get(name, "")
    name = f"{name}: {case.product}".removesuffix(": ")
    about += [f"{count(len(case.hits.rows), 'hit')} ({significant} significant)", status]
    about += [f"described in the input as {description[:200]}"] * bool(description)
    telling = case.rows[~reference.once(filler_terms)[case.rows["term"]]]
    leaves = [_leading_terms(telling, aspect, ontology) for aspect in range(3)]
    yield _terms_page(Page(name, "; ".join(about) + "."), case, leaves, ontology)
    if case.hits.rows.empty:
        return
    terms = np.concatenate([own[:TERMS_AN_ASPECT] for own in leaves])
    page = Page(name, "The evidence behind its leading terms.")
    if len(terms):
        draw_shares(page, case, terms, reference)
    draw_along_sequence(page, case, terms, reference)
    if graph is None:
        page.write(
            "There is no map of second-level hits: search with two levels, or store the reference's neighbors.",
            size=7.5,
            color=GREY,
        )
    yield page
    if graph is not None:
        yield draw_second_level(Page(name, "ESG's first and second levels."), case, reference, graph, hits_per_level)


def _leading_terms(rows: pd.DataFrame, aspect: int, ontology: Ontology) -> Array:
    """The most specific confident terms and, if those are few, the best of the others."""
    rows = rows[ontology.aspect[rows["term"]] == aspect]
    term, confident = rows["term"].to_numpy(), rows["confidence"].isin(CONFIDENT).to_numpy()

    def most_specific(terms: Array) -> Array:
        own = matrix(np.zeros(len(terms)), terms, True, (1, len(ontology)))
        return terms[np.isin(terms, ontology.most_specific(own).indices)]

    plausible = (rows["score"] >= MIN_RUNNER_UP).to_numpy() | (not confident.any())
    runners_up = term[~confident & plausible][: 0 if confident.sum() > 4 else TERMS_AN_ASPECT]
    leading = most_specific(term[confident]), most_specific(np.append(term[confident], runners_up))
    return pd.unique(np.concatenate(leading))[: term_graph.ROWS]


def _terms_page(page: Page, case: Case, leaves: list[Array], ontology: Ontology) -> Page:
    rows, filler = case.rows.set_index("term"), case.method.reference.once(filler_terms)
    if not any(map(len, leaves)):
        page.write("No term was predicted.")
        return page
    page.write(
        "The leading terms and some of their ancestors, general at the left. "
        "A heavy outline is a confident term; a dotted one is too general to matter, or has no score.",
        size=7.5,
        color=GREY,
    )
    for aspect, own in zip(ASPECTS, leaves, strict=True):
        page.write(ASPECT_TITLES[aspect], size=9.5, weight="bold")
        if not len(own):
            page.write("No term was predicted.", color=GREY)
            continue
        layout = term_graph.lay_out(own, rows["score"][~filler[rows.index]], filler, ontology)
        term_graph.draw(page.canvas(layout.height), layout, rows[~filler[rows.index]], ontology)
    bar = page.figure.colorbar(
        ScalarMappable(cmap=term_graph.SCORE_COLORS), page.axes(0.08, left=2.5, right=2.5), orientation="horizontal"
    )
    bar.ax.tick_params(labelsize=6.5)
    bar.ax.text(-0.03, 0.5, "Score", ha="right", va="center", size=7.5, transform=bar.ax.transAxes)
    return page
