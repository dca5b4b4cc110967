"""Predicted terms on the GO graph, from the root at the left to the most specific at the right."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch

from esgpfp.core.arrays import Array, row_columns
from esgpfp.core.ontology import Ontology
from esgpfp.core.vocabulary import CONFIDENT
from esgpfp.report.page import TEXT_WIDTH, shrink
from esgpfp.report.style import GREY

COLUMNS, ROWS = 4, 5
BOX_WIDTH, BOX_HEIGHT, ROW_HEIGHT, LANE_HEIGHT = 1.55, 0.43, 0.49, 0.05
MAX_HEIGHT = 2.75
SCORE_COLORS = colormaps["Blues"]


class Layout:
    """Terms in columns. An edge that skips a column passes through a lane of its own, clear of the boxes."""

    def __init__(self, terms: Sequence[int], ontology: Ontology):
        self.terms = sorted(terms, key=lambda term: (ontology.depth[term], term))
        above = ontology.ancestors[self.terms][:, self.terms].toarray() & ~np.eye(len(terms), dtype=bool)
        direct = above & ~(above @ above)
        self.column: dict[Hashable, int] = {}
        self.paths: list[list[Hashable]] = []
        for child, parents in zip(self.terms, direct, strict=True):
            own = [self.terms[place] for place in np.flatnonzero(parents)]
            self.column[child] = max((self.column[parent] + 1 for parent in own), default=0)
            for parent in own:
                lanes = [(parent, column) for column in range(self.column[parent] + 1, self.column[child])]
                self.column |= {lane: lane[1] for lane in lanes}
                self.paths.append([parent, *lanes, child])
        self.y, self.height = self._stack()

    def _stack(self) -> tuple[dict[Hashable, float], float]:
        """Each column is centred, with its members in the order of their parents."""
        sources = defaultdict(set)
        for path in self.paths:
            for parent, child in pairwise(path):
                sources[child].add(parent)
        y: dict[Hashable, float] = {}
        height = 0.0
        for column in range(max(self.column.values()) + 1):
            members = [member for member, own in self.column.items() if own == column]
            members.sort(
                key=lambda member: round(sum(y[parent] for parent in sources[member]) / max(1, len(sources[member])), 6)
            )
            sizes = np.array([LANE_HEIGHT if isinstance(member, tuple) else ROW_HEIGHT for member in members])
            y |= dict(zip(members, sizes.cumsum() - sizes / 2 - sizes.sum() / 2, strict=True))
            height = max(height, sizes.sum())
        return y, height

    @property
    def fits(self) -> bool:
        return max(self.column.values()) < COLUMNS and self.height <= MAX_HEIGHT


def lay_out(leaves: Array, scores: pd.Series, filler: Array, ontology: Ontology) -> Layout:
    """The leaves and their root, and as many terms between as fit: first where paths meet, then by score."""
    lineages = [set(row_columns(ontology.ancestors, leaf).tolist()) for leaf in leaves]
    between = sorted(set().union(*lineages) - set(leaves.tolist()), key=lambda term: (-ontology.depth[term], term))
    layout = Layout([*leaves.tolist(), *(term for term in between if ontology.depth[term] == 0)], ontology)
    deepest = {
        frozenset(n for n, own in enumerate(lineages) if term in own): term
        for term in reversed(between)
        if not filler[term]
    }
    meetings = [term for below, term in deepest.items() if len(below) > 1]
    predicted = sorted(
        (term for term in between if term in scores), key=lambda term: -scores[term] * ontology.depth[term]
    )
    for term in dict.fromkeys([*meetings, *predicted, *[term for term in between if not filler[term]][: 2 * COLUMNS]]):
        if (
            term not in layout.terms
            and len(layout.terms) < 12
            and (larger := Layout([*layout.terms, term], ontology)).fits
        ):
            layout = larger
    return layout


def draw(axes: Axes, layout: Layout, rows: pd.DataFrame, ontology: Ontology) -> None:
    """`rows` are the protein's predictions to colour, by term."""
    step = (TEXT_WIDTH - BOX_WIDTH - 0.04) / (COLUMNS - 1)

    def corner(member: Hashable) -> tuple[float, float]:
        return 0.02 + layout.column[member] * step, layout.y[member] + layout.height / 2

    for path in layout.paths:
        points = [(x + side, y) for x, y in map(corner, path) for side in (0, BOX_WIDTH)][1:-1]
        axes.plot(*zip(*points, strict=True), color=GREY, linewidth=0.6, zorder=1)
    for term in layout.terms:
        (x, y), predicted = corner(term), term in rows.index
        score = rows["score"][term] if predicted else 0
        confident = predicted and rows["confidence"][term] in CONFIDENT
        box = FancyBboxPatch(
            (x, y - BOX_HEIGHT / 2),
            BOX_WIDTH,
            BOX_HEIGHT,
            "round,pad=0,rounding_size=0.04",
            facecolor=SCORE_COLORS(float(score)) if predicted else "white",
            edgecolor="black" if confident else GREY,
            linewidth=1.3 if confident else 0.5,
            linestyle="-" if predicted else ":",
            zorder=2,
        )
        axes.add_patch(box)
        verdict = f"  {score:.2f} {rows['confidence'][term]}" if predicted else ""
        name, size = shrink(ontology.names[term].as_py(), BOX_WIDTH - 0.08, 6, 3)
        label, color = f"{name}\n{ontology.ids[term]}{verdict}", "white" if score > 0.6 else "black"
        axes.text(x + BOX_WIDTH / 2, y, label, size=size, ha="center", va="center", color=color, linespacing=1.05)
