"""An enrichment's figure: the leading terms, by significance, with their fold enrichment and number of genes."""

import textwrap
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from esgpfp.core.filler import filler_terms
from esgpfp.core.ontology import ASPECTS
from esgpfp.core.reference import Reference
from esgpfp.report.style import ASPECT_TITLES, COLORS, GREY, house_style, save

TERMS_AN_ASPECT = 7
SAME_GENES = 0.9  # a term adds nothing if it shares this much of its genes with a related term that is shown


def plot_enrichment(path: Path, kind: str, table: pd.DataFrame, reference: Reference, fdr: float) -> None:
    rows = _leading(table[table["fdr"] <= fdr], reference)
    groups = [(aspect, own) for aspect in ASPECTS if len(own := rows[rows["aspect"] == aspect].head(TERMS_AN_ASPECT))]
    with house_style():
        heights = [len(own) + 0.4 for _, own in groups]
        figure = Figure(figsize=(7, 0.8 + 0.27 * sum(heights) + 0.25 * len(groups)), layout="constrained")
        if not groups:
            figure.text(0.5, 0.5, f"No informative term is enriched at an FDR of {fdr:g}.", ha="center", va="center")
            return save(figure, path, kind)
        panels = figure.subplots(len(groups), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
        for axes, (aspect, own) in zip(panels, groups, strict=True):
            significance = -np.log10(own["fdr"].clip(lower=1e-300))
            bars = axes.barh(range(len(own)), significance, 0.68, color=COLORS[ASPECTS.index(aspect)])
            counts = own[["study_count", "population_count", "fold_enrichment"]].itertuples(index=False)
            labels = [f"{some:,} of {all_:,}; {fold:.1f}\N{MULTIPLICATION SIGN}" for some, all_, fold in counts]
            axes.bar_label(bars, labels, padding=3, size=7)
            names = ("\n".join(textwrap.wrap(name, 48, max_lines=2)) for name in own["name"])
            axes.set_yticks(
                range(len(own)), [f"{name} ({term})" for name, term in zip(names, own["term"], strict=True)]
            )
            axes.tick_params(axis="y", length=0, labelsize=7)
            axes.axvline(-np.log10(fdr), color=GREY, linestyle=":", linewidth=0.8)
            axes.set_ylim(len(own) - 0.3, -0.7)
            axes.set_title(ASPECT_TITLES[aspect], loc="left", weight="bold")
        panels[-1].set_xlim(0, -1.35 * np.log10(max(rows["fdr"].min(), 1e-300)))
        panels[-1].set_xlabel("\N{MINUS SIGN}log\N{SUBSCRIPT ONE}\N{SUBSCRIPT ZERO} FDR")
        sizes = f"{rows['study_size'].iloc[0]:,} of {rows['population_size'].iloc[0]:,}"
        note = f"Study: {sizes} genes. Labels: study genes of all with the term; fold enrichment. Dotted: FDR {fdr:g}."
        figure.supxlabel(note, size=7, color=GREY)
        save(figure, path, kind)


def _leading(rows: pd.DataFrame, reference: Reference) -> pd.DataFrame:
    """Without filler, and without terms that repeat a better one above or below them."""
    ontology = reference.ontology
    terms, genes = ontology.find(rows["term"]), [set(own.split(",")) for own in rows["genes"]]
    above = ontology.ancestors[terms][:, terms].toarray()
    kept: list[int] = []
    for row in np.flatnonzero(~reference.once(filler_terms)[terms]):
        related = (other for other in kept if above[row, other] or above[other, row])
        if not any(len(genes[row] & genes[other]) >= SAME_GENES * len(genes[row] | genes[other]) for other in related):
            kept.append(int(row))
    return rows.iloc[kept]
