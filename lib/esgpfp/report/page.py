"""An A4 page laid out in inches from the top left, with text that is measured so that it fits."""

import textwrap
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextToPath

from esgpfp.report.style import GREY

WIDTH, HEIGHT, MARGIN = 8.27, 11.69, 0.6
TEXT_WIDTH = WIDTH - 2 * MARGIN
LINE_SPACING = 1.25
_ELLIPSIS = "\N{HORIZONTAL ELLIPSIS}"
_MEASURER = TextToPath()


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, weight: Any = "normal") -> float:
    return _MEASURER.get_text_width_height_descent(text, FontProperties(size=size, weight=weight), False)[0] / 72


def fit(text: str, width: float, size: float, lines: int = 1, weight: str = "normal") -> str:
    """Wrapped to the width, and cut with an ellipsis if it needs more lines."""
    text = " ".join(text.split())
    characters = int(width * 72 / size * 2.1)
    while True:
        wrapped = textwrap.wrap(text, characters)
        if len(wrapped) > lines:
            last = " ".join(wrapped[lines - 1 :])[: characters - 1]
            wrapped = [*wrapped[: lines - 1], last.rstrip() + _ELLIPSIS]
        if characters <= 2 or all(text_width(line, size, weight) <= width for line in wrapped):
            return "\n".join(wrapped)
        characters -= max(1, characters // 30)


def shrink(text: str, width: float, size: float, lines: int) -> tuple[str, float]:
    """The text and font size for a space of this many lines: a long name gets more lines of smaller type."""
    for more in range(3):
        smaller = size * lines / (lines + more)
        wrapped = fit(text, width, smaller, lines + more)
        if not wrapped.endswith(_ELLIPSIS):
            break
    return wrapped, smaller


def label_rows(axes: Axes, names: Sequence[str], width: float, size: float) -> None:
    """Name the rows of a chart, from the top down."""
    fitted = [shrink(name, width, size, 2) for name in names]
    axes.set_yticks(range(len(names)), [text for text, _ in fitted], linespacing=1)
    for label, (_, own) in zip(axes.get_yticklabels(), fitted, strict=True):
        label.set_fontsize(own)
    axes.set_ylim(len(names) - 0.5, -0.5)


class Page:
    def __init__(self, title: str, subtitle: str = ""):
        self.figure = Figure(figsize=(WIDTH, HEIGHT))
        self.top = MARGIN  # where the next thing goes
        self.write(title, size=14, lines=2, weight="bold")
        if subtitle:
            self.write(subtitle, color=GREY)

    def write(
        self, text: str, *, size: float = 8.5, lines: int = 20, weight: str = "normal", color: str = "black"
    ) -> None:
        wrapped = fit(text, TEXT_WIDTH, size, lines, weight)
        style: Any = {"size": size, "weight": weight, "color": color, "linespacing": LINE_SPACING}
        self.figure.text(MARGIN / WIDTH, 1 - self.top / HEIGHT, wrapped, va="top", **style)
        self.top += (wrapped.count("\n") + 1) * size * LINE_SPACING / 72 + 0.07

    def heading(self, text: str, caption: str = "") -> None:
        self.top += 0.13
        self.write(text, size=10.5, weight="bold")
        if caption:
            self.write(caption, size=7.5, color=GREY)

    def axes(self, height: float, *, left: float = 0, right: float = 0, below: float = 0.4) -> Axes:
        """Axes at the cursor, leaving room for labels on each side."""
        box = MARGIN + left, HEIGHT - self.top - height, TEXT_WIDTH - left - right, height
        self.top += height + below
        return self.figure.add_axes((box[0] / WIDTH, box[1] / HEIGHT, box[2] / WIDTH, box[3] / HEIGHT))

    def canvas(self, height: float) -> Axes:
        """Bare axes whose units are inches from their top left."""
        axes = self.axes(height, below=0.05)
        axes.set(xlim=(0, TEXT_WIDTH), ylim=(height, 0))
        axes.set_axis_off()
        return axes
