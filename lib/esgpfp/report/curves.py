"""An evaluation's figure: precision against recall, and misinformation against remaining uncertainty."""

import textwrap
from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from esgpfp.core.ontology import ASPECTS
from esgpfp.report.style import ASPECT_TITLES, house_style, save, series_style


def plot_curves(path: Path, kind: str, curves: pd.DataFrame, summary: pd.DataFrame) -> None:
    aspects = [aspect for aspect in ASPECTS if (curves["aspect"] == aspect).any()]
    methods = list(summary["method"].unique())
    with house_style():
        size = 3.1 * len(aspects), 2 * (3.0 + 0.16 * len(methods))
        figure = Figure(figsize=size, layout="constrained")
        for aspect, (top, bottom) in zip(aspects, figure.subplots(2, len(aspects), squeeze=False).T, strict=True):
            own, best = curves[curves["aspect"] == aspect], summary[summary["aspect"] == aspect]
            proteins = best["value"][best["metric"] == "proteins"].iloc[0]
            _draw(top, own, best, methods, "recall", "precision", "fmax")
            top.set(xlim=(0, 1.02), ylim=(0, 1.02), xlabel="Recall", ylabel="Precision")
            top.set_title(f"{ASPECT_TITLES[aspect]} (n = {proteins:,.0f})")
            _draw(bottom, own, best, methods, "ru", "mi", "smin")
            # Misinformation grows without bound at low thresholds; the part near the best points is what counts.
            reach = 2.5 * best["value"][best["metric"] == "smin"].max() or 1
            bottom.set(xlim=(0, None), ylim=(0, min(reach, 1.05 * own["mi"].max() or 1)))
            bottom.set(xlabel="Remaining uncertainty", ylabel="Misinformation")
        save(figure, path, kind)


def _draw(
    axes: Axes, curves: pd.DataFrame, summary: pd.DataFrame, methods: list[str], x: str, y: str, metric: str
) -> None:
    lines, labels = [], []
    for index, method in enumerate(methods):
        curve = curves[(curves["method"] == method) & (curves["coverage"] > 0)]
        best = summary[(summary["method"] == method) & (summary["metric"] == metric)].iloc[0]
        marked = list(curve["threshold"] == best["threshold"])  # a mean over benchmarks has no threshold
        lines += axes.plot(curve[x], curve[y], markevery=marked or None, linewidth=1.3, **series_style(index))
        name = "\n".join(textwrap.wrap(method, 30, max_lines=2))
        labels.append(f"{name}: {metric.capitalize()} {best['value']:.{3 if metric == 'fmax' else 2}f}")
    axes.grid(alpha=0.25)
    axes.legend(lines, labels, loc="upper center", bbox_to_anchor=(0.5, -0.2), handlelength=3)
