"""The hits behind a protein's leading terms: the share of each, and where they lie along the sequence."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from esgpfp.core.arrays import Array
from esgpfp.core.hits import SIGNIFICANT_EVALUE
from esgpfp.core.ontology import Ontology
from esgpfp.core.reference import Reference
from esgpfp.methods.case import Case
from esgpfp.naming.labels import hit_labels
from esgpfp.report.page import TEXT_WIDTH, Page, fit, label_rows, text_width
from esgpfp.runtime.progress import count

HITS_SHOWN = 18
LABEL_WIDTH = 2.5
_IN_BAR: Any = {"size": 5.5, "ha": "center", "va": "center", "linespacing": 1}
_SEGMENT_COLORS = ("#9ecae1", "#deebf7")


def _label_terms(axes: Axes, terms: Array, ontology: Ontology) -> None:
    label_rows(axes, ontology.names.take(terms).to_pylist(), LABEL_WIDTH - 0.15, 6.5)


def draw_shares(page: Page, case: Case, terms: Array, reference: Reference) -> None:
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
                axes.text(left + share / 2, row, f"{name}{mark}\n{share:.0%}", **_IN_BAR)
            left += share
        if left < 0.999:
            # Hits too small to label in place are named here.
            small = [
                (name, share)
                for name, share in zip(names, shown["share"], strict=True)
                if text_width(name, 5.5) >= share * inches - 0.02
            ]
            rest = count(len(parts) - len(shown), "other") if len(parts) else "no hit carries it"
            if small:
                rest = f"at left: {', '.join(f'{name} {share:.0%}' for name, share in small)}; {rest}"
            axes.barh(row, 1 - left, 0.88, left, color="#f0f0f0")
            if left < 0.9:
                axes.text((1 + left) / 2, row, fit(rest, (1 - left) * inches - 0.04, 5.5, 2), **_IN_BAR)
    _label_terms(axes, terms, reference.ontology)
    axes.set_xticks(np.linspace(0, 1, 5), ["0", "25%", "50%", "75%", "100%"], size=7)
    axes.set_xlim(0, 1)


def draw_along_sequence(page: Page, case: Case, terms: Array, reference: Reference) -> None:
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
    axes = page.axes(0.125 * len(shown), left=LABEL_WIDTH, right=0.15, below=0.1 if len(terms) else 0.45)
    colors = np.where(shown["evalue"] <= SIGNIFICANT_EVALUE, "#9ecae1", "#d9d9d9")
    before = shown["query_start"] - 1
    axes.barh(range(len(shown)), shown["query_end"] - before, 0.85, before, color=list(colors))
    named = hit_labels(shown["subject"].to_numpy(), reference)
    labels = [
        f"{fit(name, 1.4, 6)}  {identity:.0%}  {evalue:.1g}"
        for name, identity, evalue in zip(named["id"], shown["identity"], shown["evalue"], strict=True)
    ]
    for row, (name, organism) in enumerate(zip(named["name"], named["organism"], strict=True)):
        text = fit(", ".join(filter(None, (name, organism))), TEXT_WIDTH - LABEL_WIDTH - 0.3, 5.5)
        axes.text(0.01 * length, row, text, size=5.5, va="center", linespacing=1)
    axes.set_yticks(range(len(shown)), labels, size=6)
    axes.set(xlim=(0, length), ylim=(len(shown) - 0.5, -0.5))
    if len(terms):
        axes.tick_params(labelbottom=False)
        places = np.linspace(1, length, min(length, 400))
        covers = (hits[["query_start"]].to_numpy() <= places) & (places <= hits[["query_end"]].to_numpy())
        carries = reference.ontology.propagate(reference.annotations.terms[hits["subject"].to_numpy()])
        share = carries[:, terms].toarray().T.astype(float) @ covers / np.maximum(covers.sum(axis=0), 1)
        axes = page.axes(0.21 * len(terms), left=LABEL_WIDTH, right=0.15, below=0.42)
        for row, heights in enumerate(share):
            axes.fill_between(places, row + 0.45, row + 0.45 - 0.85 * heights, color="#D55E00", linewidth=0)
            axes.axhline(row + 0.45, color="#cccccc", linewidth=0.4)
        _label_terms(axes, terms, reference.ontology)
        axes.set_xlim(0, length)
    axes.set_xlabel("Residue")
