"""The figures of docs/papers.md. Grey marks are the numbers that the papers state in their text."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from esgpfp.report.style import GREY, house_style, save, series_style

SHOWN = ("ESG", "ESG at 0.15", "PFP at 0.8", "Top hit", "PFP top 10")
STATED = {"marker": "x", "color": GREY, "linestyle": "none", "markersize": 7, "markeredgewidth": 1.5}


def as_reported(rows: pd.DataFrame) -> pd.DataFrame:
    """ESG is judged at 0.35. The other files were cut when they were scored, so all of their rows count."""
    return rows[rows["threshold"] == np.where(rows["method"].isin(["ESG", "ESG with FAM"]), 0.35, 0.01)]


def by_species(axes: Axes, series: dict[str, pd.DataFrame], metric: str, species: dict[int, str], title: str) -> None:
    for index, (name, rows) in enumerate(series.items()):
        own = rows[(rows["aspect"] == "all") & (rows["metric"] == metric)].set_index("group").loc[list(species)]
        places = np.arange(len(own)) + 0.15 * (index - (len(series) - 1) / 2)
        errors = [own["value"] - own["low"], own["high"] - own["value"]]
        axes.errorbar(
            places,
            own["value"],
            errors,
            label=name,
            markersize=3,
            linewidth=0.8,
            **series_style(index) | {"linestyle": "none"},
        )
    axes.set_xticks(range(len(species)), species.values(), rotation=40, ha="right", style="italic")
    axes.set(ylim=(0, 1), ylabel=metric, title=title)
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.36), ncols=3, columnspacing=0.6, handletextpad=0)


def esg(path: Path, curves: pd.DataFrame, groups: pd.DataFrame, manual: pd.DataFrame, species: dict[int, str]) -> None:
    methods = {name: groups[groups["method"] == name] for name in SHOWN}
    with house_style():
        figure = Figure(figsize=(10, 7.2), layout="constrained")
        axes = figure.subplots(2, 3).ravel()
        curve = curves.query("method == 'ESG' and aspect == 'all' and threshold < 1")
        marked = list(curve["threshold"] == 0.35)
        axes[0].plot(
            curve["exact_recall"],
            curve["exact_precision"],
            markevery=marked,
            label="Here, with 0.35 marked",
            **series_style(0),
        )
        axes[0].plot(0.58, 0.68, label="The paper at 0.35", **STATED)
        axes[0].set(xlim=(0, 1), ylim=(0, 1), xlabel="recall", ylabel="precision", title="Fig. 2: ESG, exact match")
        axes[0].legend(loc="lower left")
        by_species(axes[1], methods, "funsim", species, "Fig. 3: funsim")
        evidence = {"With IEA": methods["ESG"], "Without IEA": manual[manual["method"] == "ESG"]}
        by_species(axes[2], evidence, "funsim", species, "Fig. 4: ESG with and without IEA")
        by_species(axes[3], methods, "precision", species, "Fig. 5: precision")
        by_species(axes[4], methods, "recall", species, "Fig. 5: recall")
        domains = groups.query("metric == 'domain_recall' and group == 9606").set_index("method")["value"][list(SHOWN)]
        bars = axes[5].bar(domains.index, domains, color=[series_style(index)["color"] for index in range(len(SHOWN))])
        axes[5].bar_label(bars, fmt="%.2f")
        axes[5].set_xticks(range(len(SHOWN)), SHOWN, rotation=40, ha="right")
        axes[5].set(ylim=(0, 1), ylabel="domain recall", title="Fig. 7: Pfam domains, human")
        save(figure, path, "png")


def pfp(path: Path, coverage: pd.DataFrame, depth: pd.DataFrame) -> None:
    names = coverage["method"].str.split(" @", expand=True)
    ticks = list(names[1].unique())
    with house_style():
        figure = Figure(figsize=(10, 3.4), layout="constrained")
        first, *others = figure.subplots(1, 3)
        for index, (name, own) in enumerate(coverage.groupby(names[0], sort=False)):
            first.plot(ticks, own["value"], label=name, markersize=3, **series_style(index))
            first.fill_between(
                ticks, own["low"], own["high"], color=series_style(index)["color"], alpha=0.15, linewidth=0
            )
        first.plot(["0", "100"], [0.84, 0.32], label="The paper, PFP with FAM", **STATED)
        first.set(
            ylim=(0, 1), xlabel="Hits better than this E-value are ignored", ylabel="sequence coverage", title="Fig. 1"
        )
        first.tick_params(axis="x", labelsize=6.5)
        first.legend()
        for axes, measure, title in zip(others, ("specificity", "coverage"), ("Fig. 2A", "Fig. 2B"), strict=True):
            rows = depth[(depth["aspect"] == "all") & (depth["measure"] == measure) & depth["depth"].between(4, 11)]
            for index, (evalue, label) in enumerate(((0, "All hits"), (15, "E of 15 or more"))):
                own = rows[rows["method"] == f"PFP with FAM @{evalue}"]
                axes.plot(own["depth"], own["value"], label=label, markersize=3, **series_style(index))
            axes.set(ylim=(0, 1), xlabel="GO depth", ylabel=measure, title=f"{title}: PFP with FAM, top 10")
            axes.legend()
        save(figure, path, "png")
