"""Our Ethernet, FDDI and ATM curves over those of 1996, of which only latency and peak were fitted."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from cowsim.netpipe import Row
from cowsim.netpipe.graphs import draw_signature
from cowsim.report import Block, Figure, Note, Table
from cowsim.report.style import COLOURS, new_figure
from cowsim.studies.netpipe.runs import FOLDER, Measured

_NETWORKS = {"Ethernet": "Ethernet", "Fddi": "FDDI", "Atm": "ATM"}

_CAUSES = (
    "Ethernet's fall from hump to plateau is not fitted: it comes from collisions between data and ACKs. "
    "On ATM our mid-sized blocks are too slow. One cost for each byte copied stands for all that held the "
    "real host below the wire's rate, and a block of one 9 KB segment pays it at both ends in turn, where a "
    "long block overlaps them. The measured FDDI curve has a step near 30 bytes and two dropouts, which "
    "nothing in our hosts produces."
)


def time_errors(curve: Sequence[Row], points: pd.DataFrame) -> pd.DataFrame:
    """By how many percent our time exceeds that of each point, at the size that its time and rate imply.

    Points beyond our largest size are left out.
    """
    sizes = points["seconds"] * points["mbps"] * 1e6 / 8
    ours = np.interp(sizes, [row.bytes for row in curve], [row.seconds for row in curve], right=np.nan)
    return pd.DataFrame({"bytes": sizes, "error": 100 * (ours / points["seconds"] - 1)}).dropna()


def blocks(measured: Measured) -> list[Block]:
    curves = measured.labelled(_NETWORKS)
    if not curves:
        return []
    published = pd.read_csv(FOLDER / "curves-1996.csv", comment="#")
    points = {name: published[published["network"] == name] for name in curves}
    errors = {name: time_errors(curve, points[name]) for name, curve in curves.items()}
    return [_figure(curves, points, errors), _table(errors), Note(_CAUSES, "Why the curves differ")]


def _figure(
    curves: Mapping[str, Sequence[Row]],
    points: Mapping[str, pd.DataFrame],
    errors: Mapping[str, pd.DataFrame],
) -> Figure:
    figure, panels = new_figure(2, len(curves), panel=(4.4, 2.7))
    dots: dict[str, Any] = {"color": COLOURS[2], "marker": ".", "linestyle": ""}
    for name, above, below in zip(curves, panels, panels[len(curves) :], strict=False):
        above.plot(points[name]["seconds"], points[name]["mbps"], label="measured in 1996", **dots)
        draw_signature(above, {"cowsim": curves[name]})
        above.set_title(name)
        above.legend(loc="lower right")
        below.axhline(0, color=COLOURS[0], linewidth=0.8)
        below.plot(errors[name]["bytes"], errors[name]["error"], **dots)
        below.set(xscale="log", xlabel="block size (bytes)", ylabel="error of our time (%)")
    caption = (
        "Signature graphs, over points read off Figure 4 of Snell, Mikler and Gustafson (1996). Only latency "
        "and peak are fitted; what lies between is a prediction."
    )
    return Figure("netpipe-1996", figure, caption)


def _table(errors: Mapping[str, pd.DataFrame]) -> Table:
    rows = []
    for name, frame in errors.items():
        worst = frame.iloc[int(frame["error"].abs().argmax())]
        rows.append(
            {
                "Network": name,
                "Points": len(frame),
                "Median error (%)": f"{frame['error'].abs().median():.1f}",
                "Mean error (%)": f"{frame['error'].abs().mean():.1f}",
                "Worst (%)": f"{worst['error']:+.1f}",
                "Worst at (KiB)": f"{worst['bytes'] / 1024:.1f}",
            }
        )
    caption = (
        "The error of our one-way time at each point of 1996. Median and mean are of its absolute value."
    )
    return Table(pd.DataFrame(rows), caption)
