"""The pages about one protein: its terms, the hits behind them, and ESG's second level."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap

from esgpfp.arrays import Array, matrix
from esgpfp.hits import MAX_EVALUE, SIGNIFICANT_EVALUE, Graph
from esgpfp.methods.explanation import Case
from esgpfp.ontology import ASPECTS, Ontology
from esgpfp.progress import count
from esgpfp.reference import Reference
from esgpfp.report import term_graph
from esgpfp.report.page import TEXT_WIDTH, Page, fit, label_rows, text_width
from esgpfp.report.style import ASPECT_TITLES, GREY
from esgpfp.vocabulary import CONFIDENT

TERMS_AN_ASPECT = 4
HITS_SHOWN = 18
LABEL_WIDTH = 2.5
_SEGMENT_COLORS = ("#9ecae1", "#deebf7")


def protein_pages(
    case: Case, status: str, reference: Reference, graph: Graph | None, hits_per_level: int
) -> Iterator[Page]:
    name, sequence, ontology = case.hits.queries[0], case.hits.sequences[0], reference.ontology
    significant = int((case.hits.rows["evalue"] <= SIGNIFICANT_EVALUE).sum())
    about = [] if sequence is None else [count(len(sequence), "residue")]
    about += [f"{count(len(case.hits.rows), 'hit')} ({significant} significant)", status]
    leaves = [_leading_terms(case.rows, aspect, ontology) for aspect in range(3)]
    yield _terms_page(Page(name, "; ".join(about) + "."), case, leaves, ontology)
    if case.hits.rows.empty:
        return
    terms = np.concatenate([own[:TERMS_AN_ASPECT] for own in leaves])
    page = Page(name, "The evidence behind its leading terms.")
    if len(terms):
        _shares(page, case, terms, reference)
    _along_sequence(page, case, terms, reference)
    if graph is None:
        page.write(
            "There is no map of second-level hits: search with two levels, or store the reference's neighbors.",
            size=7.5,
            color=GREY,
        )
    yield page
    if graph is not None:
        yield _second_level(Page(name, "ESG's first and second levels."), case, reference, graph, hits_per_level)


def _leading_terms(rows: pd.DataFrame, aspect: int, ontology: Ontology) -> Array:
    """The most specific confident terms and, if those are few, the best of the others."""
    rows = rows[(ontology.aspect[rows["term"]] == aspect) & (ontology.depth[rows["term"]] > 0)]
    term, confident = rows["term"].to_numpy(), rows["confidence"].isin(CONFIDENT).to_numpy()

    def most_specific(terms: Array) -> Array:
        own = matrix(np.zeros(len(terms)), terms, True, (1, len(ontology)))
        return terms[np.isin(terms, ontology.most_specific(own).indices)]

    runners_up = term[~confident][: 0 if confident.sum() > 8 else TERMS_AN_ASPECT]
    leading = most_specific(term[confident]), most_specific(np.append(term[confident], runners_up))
    return pd.unique(np.concatenate(leading))[: term_graph.ROWS]


def _terms_page(page: Page, case: Case, leaves: list[Array], ontology: Ontology) -> Page:
    rows = case.rows.set_index("term")
    if not any(map(len, leaves)):
        page.write("No term was predicted.")
        return page
    page.write(
        "The leading terms and some of their ancestors, general at the left. "
        "A heavy outline is a confident term; a dotted one has no score.",
        size=7.5,
        color=GREY,
    )
    for aspect, own in zip(ASPECTS, leaves, strict=True):
        page.write(ASPECT_TITLES[aspect], size=9.5, weight="bold")
        if not len(own):
            page.write("No term was predicted.", color=GREY)
            continue
        layout = term_graph.lay_out(own, rows["score"], ontology)
        term_graph.draw(page.canvas(layout.height), layout, rows, ontology)
    bar = page.figure.colorbar(
        ScalarMappable(cmap=term_graph.SCORE_COLORS), page.axes(0.08, left=2.5, right=2.5), orientation="horizontal"
    )
    bar.ax.tick_params(labelsize=6.5)
    bar.ax.text(-0.03, 0.5, "Score", ha="right", va="center", size=7.5, transform=bar.ax.transAxes)
    return page


def _label_terms(axes: Axes, terms: Array, ontology: Ontology) -> None:
    label_rows(axes, ontology.names.take(terms).to_pylist(), LABEL_WIDTH - 0.15, 6.5)


def _shares(page: Page, case: Case, terms: Array, reference: Reference) -> None:
    page.heading(
        "The hits that carry each term",
        "Each hit's share of the weight behind the term. "
        "* marks a hit of the second level or beyond, and FAM one that counts by association.",
    )
    axes = page.axes(0.235 * len(terms), left=LABEL_WIDTH, right=0.15, below=0.25)
    inches = TEXT_WIDTH - LABEL_WIDTH - 0.15
    for row, term in enumerate(terms):
        parts = case.contributions(term)
        shown = parts[parts["share"] >= 0.01].head(5)
        marks = np.where(shown["through_fam"], " FAM", np.where(shown["evalue"].isna(), "*", ""))
        names = reference.proteins.take(shown["subject"].to_numpy()).to_pylist()
        left = 0.0
        for index, (name, mark, share) in enumerate(zip(names, marks, shown["share"], strict=True)):
            axes.barh(row, share, 0.88, left, color=_SEGMENT_COLORS[index % 2], edgecolor="white", linewidth=0.5)
            if text_width(f"{name}{mark}", 5.5) < share * inches - 0.02:
                axes.text(
                    left + share / 2,
                    row,
                    f"{name}{mark}\n{share:.0%}",
                    size=5.5,
                    ha="center",
                    va="center",
                    linespacing=1,
                )
            left += share
        if left < 0.999:
            # Hits too small to label in place are named here.
            small = [
                (name, share)
                for name, share in zip(names, shown["share"], strict=True)
                if text_width(name, 5.5) >= share * inches - 0.02
            ]
            rest = f"{count(len(parts) - len(shown), 'other')}" if len(parts) else "no hit carries it"
            if small:
                rest = f"at left: {', '.join(f'{name} {share:.0%}' for name, share in small)}; {rest}"
            axes.barh(row, 1 - left, 0.88, left, color="#f0f0f0")
            if left < 0.9:
                axes.text(
                    (1 + left) / 2,
                    row,
                    fit(rest, (1 - left) * inches - 0.04, 5.5, 2),
                    size=5.5,
                    ha="center",
                    va="center",
                    linespacing=1,
                )
    _label_terms(axes, terms, reference.ontology)
    axes.set_xticks(np.linspace(0, 1, 5), ["0", "25%", "50%", "75%", "100%"], size=7)
    axes.set_xlim(0, 1)


def _along_sequence(page: Page, case: Case, terms: Array, reference: Reference) -> None:
    hits = case.hits.rows
    length = int(max(hits["query_length"].max(), hits["query_end"].max()))
    page.heading(
        "Along the sequence",
        "Above: the best hit of each stretch and a spread of others, with identity and E-value; "
        "grey is not significant. "
        "Below: of the hits that cover each place, the share that carry the term.",
    )
    stretch = (hits[["query_start", "query_end"]] * 8 / length).round()
    spread = np.linspace(0, len(hits) - 1, HITS_SHOWN).astype(int)
    shown = hits.iloc[np.sort(pd.unique(np.append(np.flatnonzero(~stretch.duplicated()), spread))[:HITS_SHOWN])]
    axes = page.axes(0.115 * len(shown), left=LABEL_WIDTH, right=0.15, below=0.1 if len(terms) else 0.45)
    colors = np.where(shown["evalue"] <= SIGNIFICANT_EVALUE, "#2171b5", "#bdbdbd")
    axes.barh(
        range(len(shown)),
        shown["query_end"] - shown["query_start"] + 1,
        0.7,
        shown["query_start"] - 1,
        color=list(colors),
    )
    names = reference.proteins.take(shown["subject"].to_numpy()).to_pylist()
    labels = [
        f"{fit(name, 1.4, 6)}  {identity:.0%}  {evalue:.1g}"
        for name, identity, evalue in zip(names, shown["identity"], shown["evalue"], strict=True)
    ]
    axes.set_yticks(range(len(shown)), labels, size=6)
    axes.set(xlim=(0, length), ylim=(len(shown) - 0.5, -0.5))
    if len(terms):
        axes.tick_params(labelbottom=False)
        places = np.linspace(1, length, min(length, 400))
        covers = (hits[["query_start"]].to_numpy() <= places) & (places <= hits[["query_end"]].to_numpy())
        carries = reference.ontology.propagate(reference.annotations.terms[hits["subject"].to_numpy()])[
            :, terms
        ].toarray()
        share = carries.T.astype(float) @ covers / np.maximum(covers.sum(axis=0), 1)
        axes = page.axes(0.21 * len(terms), left=LABEL_WIDTH, right=0.15, below=0.42)
        for row, heights in enumerate(share):
            axes.fill_between(places, row + 0.45, row + 0.45 - 0.85 * heights, color="#D55E00", linewidth=0)
            axes.axhline(row + 0.45, color="#cccccc", linewidth=0.4)
        _label_terms(axes, terms, reference.ontology)
        axes.set_xlim(0, length)
    axes.set_xlabel("Residue")


def _second_level(page: Page, case: Case, reference: Reference, graph: Graph, hits_per_level: int) -> Page:
    """The ESG paper's Fig. 8."""
    hits = case.hits.best(100, MAX_EVALUE)
    subjects = hits["subject"].to_numpy()
    searched = subjects[:hits_per_level]
    lists = graph.best(searched, hits_per_level, MAX_EVALUE)
    found = (
        matrix(np.repeat(range(len(searched)), np.diff(lists.indptr)), lists.indices, True, lists.shape)[:, subjects]
        .toarray()
        .T
    )
    confident = case.rows["term"][case.rows["confidence"].isin(CONFIDENT)].to_numpy()
    agrees = reference.annotations.terms[subjects][:, confident].sum(axis=1) > 0
    page.write(
        "Each row is a first-level hit, the best at the top. Each column is the search from one of the top hits, and "
        "is blue where it found that row's protein again. Blocks are families. The black marks at the right are hits "
        "annotated with one of the query's confident terms.",
        size=7.5,
        color=GREY,
    )
    cells = np.column_stack([found, np.zeros(len(subjects)), 2 * agrees])
    axes = page.axes(min(8.6, 0.2 * len(subjects)), left=1.7, right=max(0.2, TEXT_WIDTH - 1.7 - 0.3 * cells.shape[1]))
    axes.pcolormesh(cells, cmap=ListedColormap(["white", "#4292c6", "black"]), vmin=0, vmax=2)
    axes.axhline(len(searched), color="black", linewidth=0.8)
    names = reference.proteins.take(subjects).to_pylist()
    labels = [f"{fit(name, 1.1, 5)}  {evalue:.1g}" for name, evalue in zip(names, hits["evalue"], strict=True)]
    axes.set_yticks(np.arange(len(subjects)) + 0.5, labels, size=5)
    ranks = np.unique([1, *range(10, len(searched) + 1, 10)])
    axes.set_xticks(ranks - 0.5, ranks, size=7)
    axes.tick_params(axis="y", length=0)
    axes.set(ylim=(len(subjects), 0), xlabel="Rank of the hit searched from")
    return page
