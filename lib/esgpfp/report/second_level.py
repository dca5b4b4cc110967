"""A map of a protein's first-level hits, and which of them find each other: the ESG paper's Fig. 8."""

import numpy as np
from matplotlib.colors import ListedColormap

from esgpfp.core.arrays import pattern
from esgpfp.core.hits import MAX_EVALUE, Graph
from esgpfp.core.reference import Reference
from esgpfp.core.vocabulary import CONFIDENT
from esgpfp.methods.case import Case
from esgpfp.report.page import TEXT_WIDTH, Page, fit
from esgpfp.report.style import GREY


def draw_second_level(page: Page, case: Case, reference: Reference, graph: Graph, hits_per_level: int) -> Page:
    hits = case.hits.best(100, MAX_EVALUE)
    subjects = hits["subject"].to_numpy()
    searched = subjects[:hits_per_level]
    lists = graph.best(searched, hits_per_level, MAX_EVALUE)
    found = pattern(lists)[:, subjects].toarray().T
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
