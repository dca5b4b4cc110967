"""The figures of docs/papers.md. Grey crosses are the numbers that the papers state in their text."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from esgpfp.report.style import GREY, house_style, save, series_style
from experiments.bench import HUMAN, SPECIES
from timing import read_table

SHOWN = ("ESG at 0.35", "ESG at 0.15", "PFP at 0.8", "Top hit", "PFP top 10")
STATED = {"marker": "x", "color": GREY, "linestyle": "none", "markersize": 7, "markeredgewidth": 1.5}
CHANCE = {"color": "black", "linestyle": ":", "linewidth": 1}
DEPTHS = range(4, 12)


def esg(path: Path, curves: pd.DataFrame, groups: pd.DataFrame, without_iea: pd.DataFrame) -> None:
    groups = groups.replace({"method": {"ESG": SHOWN[0]}})
    methods = {name: groups[groups["method"] == name] for name in SHOWN}
    evidence = {"With IEA": methods[SHOWN[0]], **dict(list(without_iea.groupby("method", sort=False)))}
    with house_style():
        figure = Figure(figsize=(10, 7.2), layout="constrained")
        axes = figure.subplots(2, 3).ravel()
        _precision_and_recall(axes[0], curves.query("method == 'ESG' and aspect == 'all' and threshold < 1"))
        _by_species(axes[1], methods, "funsim", "Fig. 3: funsim")
        _by_species(axes[2], evidence, "funsim", "Fig. 4: ESG with and without IEA")
        _by_species(axes[3], methods, "precision", "Fig. 5: precision")
        _by_species(axes[4], methods, "recall", "Fig. 5: recall")
        _domains(axes[5], groups.query(f"metric == 'domain_recall' and group == {HUMAN}").set_index("method"))
        save(figure, path, "png")


def _errors(rows: pd.DataFrame) -> list[pd.Series]:
    return [rows["value"] - rows["low"], rows["high"] - rows["value"]]


def _precision_and_recall(axes: Axes, curve: pd.DataFrame) -> None:
    marked = {"markevery": list(curve["threshold"] == 0.35), "label": "Here, with 0.35 marked"}
    axes.plot(curve["exact_recall"], curve["exact_precision"], **marked, **series_style(0))
    axes.plot(0.58, 0.68, label="The paper at 0.35", **STATED)
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="recall", ylabel="precision", title="Fig. 2: ESG, exact match")
    axes.legend(loc="lower left")


def _by_species(axes: Axes, series: dict[str, pd.DataFrame], metric: str, title: str) -> None:
    for index, (name, rows) in enumerate(series.items()):
        own = rows[(rows["aspect"] == "all") & (rows["metric"] == metric)].set_index("group").loc[list(SPECIES)]
        places = np.arange(len(own)) + 0.15 * (index - (len(series) - 1) / 2)
        style = series_style(index) | {"linestyle": "none", "markersize": 3, "linewidth": 0.8}
        axes.errorbar(places, own["value"], _errors(own), label=name, **style)
    axes.set_xticks(range(len(SPECIES)), SPECIES.values(), rotation=40, ha="right", style="italic")
    axes.set(ylim=(0, 1), ylabel=metric, title=title)
    columns = (len(series) + 1) // 2
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.36), ncols=columns, columnspacing=0.6, handletextpad=0)


def _domains(axes: Axes, rows: pd.DataFrame) -> None:
    rows, colors = rows.loc[list(SHOWN)], [series_style(index)["color"] for index in range(len(SHOWN))]
    axes.bar_label(axes.bar(SHOWN, rows["value"], yerr=_errors(rows), color=colors), fmt="%.2f")
    axes.set_xticks(range(len(SHOWN)), SHOWN, rotation=40, ha="right")
    axes.set(ylim=(0, 1), ylabel="domain recall", title="Fig. 7: Pfam domains, human")


def pfp(path: Path, scored: Path, chance: Path) -> None:
    """From the evaluations against the truth and against the swapped truth."""
    coverages = [
        read_table(folder / "summary.tsv").query("metric == 'sequence_coverage'") for folder in (scored, chance)
    ]
    depths = [read_table(folder / "depth.tsv").query("aspect == 'all'") for folder in (scored, chance)]
    with house_style():
        figure = Figure(figsize=(10, 5), layout="constrained")
        layout = [["sweep", "specificity", "coverage"], ["sweep", "specificity edges", "coverage edges"]]
        axes = figure.subplot_mosaic(layout, height_ratios=(2, 1), width_ratios=(1.3, 1, 1))
        _sweep(axes["sweep"], *coverages)
        for measure, title in (("specificity", "Fig. 2A"), ("coverage", "Fig. 2B")):
            real, swapped = (rows[(rows["measure"] == measure) & rows["depth"].isin(DEPTHS)] for rows in depths)
            _by_depth(axes[measure], real, swapped)
            axes[measure].set(ylim=(0, 1), ylabel=measure, title=f"{title}: PFP with FAM, top 10")
            _edges(axes[f"{measure} edges"], real[real["method"] == "PFP with FAM @0"])
            axes[measure].set(xlim=axes[f"{measure} edges"].get_xlim(), xticks=DEPTHS)
        save(figure, path, "png")


def _sweep(axes: Axes, coverage: pd.DataFrame, chance: pd.DataFrame) -> None:
    names = coverage["method"].str.split(" @", expand=True)
    ticks = list(names[1].unique())
    for index, (name, own) in enumerate(coverage.groupby(names[0], sort=False)):
        axes.plot(ticks, own["value"], label=name, markersize=3, **series_style(index))
        axes.fill_between(ticks, own["low"], own["high"], color=series_style(index)["color"], alpha=0.15, linewidth=0)
    axes.plot(ticks, chance["value"], label="PFP with FAM, by chance", **CHANCE)
    axes.plot(["0", "100"], [0.84, 0.32], label="The paper, PFP with FAM", **STATED)
    axes.set(ylim=(0, 1), xlabel="Hits better than this E-value are ignored", ylabel="sequence coverage")
    axes.set_title("Fig. 1")
    axes.tick_params(axis="x", labelsize=6.5)
    axes.legend(loc="lower left")


def _by_depth(axes: Axes, rows: pd.DataFrame, swapped: pd.DataFrame) -> None:
    for index, (evalue, label) in enumerate(((0, "All hits"), (15, "E of 15 or more"))):
        own = rows[rows["method"] == f"PFP with FAM @{evalue}"]
        axes.plot(own["depth"], own["value"], label=label, markersize=3, **series_style(index))
    own = swapped[swapped["method"] == "PFP with FAM @15"]
    axes.plot(own["depth"], own["value"], label="E of 15 or more, by chance", **CHANCE)
    axes.legend(loc="lower right")


def _edges(axes: Axes, rows: pd.DataFrame) -> None:
    for shift, column, color in ((-0.2, "overprediction", "#555555"), (0.2, "underprediction", "#bbbbbb")):
        axes.bar(rows["depth"] + shift, rows[column], 0.4, color=color, label=column)
    labels = [f"{depth}\n{terms:,}" for depth, terms in zip(rows["depth"], rows["terms"], strict=True)]
    axes.set_xticks(rows["depth"], labels, size=6.5)
    axes.set(ylim=(0, 8), xlabel="GO depth, and terms there", ylabel="edges, all hits")
    axes.legend(ncols=2, loc="upper left", columnspacing=0.8, handlelength=1)
