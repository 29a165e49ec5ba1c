"""NetPIPE's three graphs. Each draws labelled curves on given axes, so that others can be laid over them."""

import math
from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cowsim.netpipe.curve import Row
from cowsim.report.style import COLOURS, new_figure

Curves = Mapping[str, Sequence[Row]]

_LABELS = {"bytes": "block size (bytes)", "seconds": "one-way time (s)", "mbps": "throughput (Mbit/s)"}


def _draw(axes: Axes, curves: Curves, title: str, x: str, y: str) -> None:
    for index, (label, curve) in enumerate(curves.items()):
        axes.plot(
            [getattr(row, x) for row in curve],
            [getattr(row, y) for row in curve],
            label=label.replace("$", r"\$"),
            color=COLOURS[index % len(COLOURS)],
            linestyle="-" if index < len(COLOURS) else "--",
            marker="." if len(curve) < 20 else "",
        )
    axes.set(title=title, xlabel=_LABELS[x], ylabel=_LABELS[y], xscale="log")
    low, high = axes.get_xlim()
    if high < 10 * low:
        # Within a decade every minor tick gets a label, and they run into each other.
        axes.set_xlim(10.0 ** math.floor(math.log10(low)), 10.0 ** math.ceil(math.log10(high)), auto=None)
        axes.xaxis.set_minor_formatter("")


def draw_throughput(axes: Axes, curves: Curves) -> None:
    _draw(axes, curves, "Throughput", "bytes", "mbps")


def draw_signature(axes: Axes, curves: Curves) -> None:
    _draw(axes, curves, "Signature", "seconds", "mbps")


def draw_saturation(axes: Axes, curves: Curves) -> None:
    _draw(axes, curves, "Saturation", "seconds", "bytes")
    axes.set_yscale("log")


GRAPHS = {"throughput": draw_throughput, "signature": draw_signature, "saturation": draw_saturation}


def netpipe_figure(curves: Curves, graphs: Sequence[str] = tuple(GRAPHS)) -> Figure:
    """The named graphs side by side."""
    figure, panels = new_figure(columns=len(graphs))
    for axes, graph in zip(panels, graphs, strict=True):
        GRAPHS[graph](axes, curves)
    panels[0].legend()
    return figure
