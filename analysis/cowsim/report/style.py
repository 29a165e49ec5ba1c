"""One look for every figure."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# The Okabe-Ito colours, which readers with a colour deficiency can tell apart.
COLOURS = ("#333333", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c6d31")
MARKERS = ("s", "o", "^", "D", "v", "p", ">", "<")
_ROUTINGS = ("UD", "UD_ITB", "UD_ITB_DET", "UD_MITB", "UD_ITB_ML", "UD_ITB_50", "UD_ITB_5x")

_SETTINGS: dict[str, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": "#777777",
    "axes.grid": True,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "axes.titley": 1.0,  # or each drawing measures all ticks, to keep the title clear of any on top
    "font.size": 9,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "savefig.dpi": 130,
    "svg.hashsalt": "cowsim",
}


@contextmanager
def styled() -> Iterator[None]:
    """Figures made and saved inside this block get the shared look; the caller's settings return after it."""
    with matplotlib.style.context(["default", _SETTINGS]):
        yield


def new_figure(
    rows: int = 1, columns: int = 1, panel: tuple[float, float] = (4.4, 3.2), **subplots: Any
) -> tuple[Figure, list[Axes]]:
    """A figure and its panels, row by row. `panel` is the size of one, in inches."""
    figure = Figure(figsize=(panel[0] * columns, panel[1] * rows), layout="constrained")
    return figure, list(figure.subplots(rows, columns, squeeze=False, **subplots).flat)


def series_style(index: int) -> dict[str, Any]:
    """Colour and marker for the index-th curve of a panel."""
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def routing_style(routing: str) -> dict[str, Any]:
    """Each of the paper's routings looks the same in every figure; all others share one more look."""
    return series_style(_ROUTINGS.index(routing) if routing in _ROUTINGS else len(_ROUTINGS))
