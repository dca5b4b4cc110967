"""How every figure looks, and how it is saved."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay distinct under colour blindness.
COLORS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
DASHES = ("-", "--", "-.", ":")
GREY = "#666666"
ASPECT_TITLES = {"MFO": "Molecular function", "BPO": "Biological process", "CCO": "Cellular component"}
# No dates, so that the same input gives the same bytes.
PDF_METADATA = {"Creator": "esgpfp", "CreationDate": None}

_SETTINGS: Any = {
    "text.parse_math": False,  # a $ in a name is only a $
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "pdf.fonttype": 42,
}


@contextmanager
def house_style() -> Iterator[None]:
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_SETTINGS)
        yield


def series_style(index: int) -> dict[str, Any]:
    """Series differ in dash and marker too, for print."""
    return {
        "color": COLORS[index % len(COLORS)],
        "linestyle": DASHES[index % len(DASHES)],
        "marker": MARKERS[index % len(MARKERS)],
    }


def save(figure: Figure, path: Path, kind: str) -> None:
    figure.savefig(path, format=kind, dpi=200, metadata=PDF_METADATA if kind == "pdf" else {"Software": "esgpfp"})
