"""Curves against accepted traffic, a panel for each network and a curve for each routing."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

import matplotlib.figure
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from cowsim.report.style import new_figure, routing_style
from cowsim.studies.paper.points import (
    LATENCY_PARTS,
    LOW_LOAD_SHARE,
    NETWORK,
    by_routing,
    factors,
    increases,
    traffic_words,
)

_LEAST_HEIGHT = 2  # times the lowest latency of the panel
_ACCEPTED = "Accepted traffic (flits/ns/host)"
_PART_COLOURS = ("#bbbbbb", "#56b4e9", "#e69f00", "#cc79a7")
_ONE_PANEL_INCHES = 4.6
_SATURATION_LINE: dict[str, Any] = {"linestyle": ":", "linewidth": 1}
_STATE_MARKS: dict[str, dict[str, Any]] = {
    "steady": {},
    "saturated": {"markerfacecolor": "white"},
    "too short": {"marker": "x"},
    "deadlocked": {"marker": "+"},
    "drained": {"marker": "|"},
}


@dataclass(frozen=True)
class Curves:
    """The points of a figure, and its searches for saturation."""

    points: pd.DataFrame
    searches: pd.DataFrame
    routings: Sequence[str]
    low_load_share: float = LOW_LOAD_SHARE

    def saturation(self) -> pd.DataFrame:
        return by_routing(self.searches, "saturation", self.routings)

    def throughput_factors(self) -> pd.DataFrame:
        return factors(self.saturation())

    def at_each_load(self, measure: str) -> pd.DataFrame:
        return by_routing(self.points, measure, self.routings, [*NETWORK, "step"])

    def low_load_latency(self) -> pd.DataFrame:
        """Read off each curve at the tables' low load, or at its first point if that lies higher."""
        low_loads = self.low_load_share * self.saturation()["UD"].dropna()
        latency = pd.DataFrame(np.nan, self.saturation().index, list(self.routings))
        for key, curve in self.points.sort_values("step").groupby([*NETWORK, "routing"]):
            network: Any = key[:-1]
            if network in low_loads.index:
                latency.loc[network, str(key[-1])] = np.interp(
                    low_loads[network], curve["offered"], curve["latency"]
                )
        return latency

    def latency_increases(self) -> pd.DataFrame:
        return increases(self.low_load_latency())

    def draw(self, measure: str) -> matplotlib.figure.Figure:
        panels = self.points.groupby(["traffic", "switches"])
        columns = 3 if len(panels) % 3 == 0 else min(2, len(panels))
        rows = -(-len(panels) // columns)
        figure, all_axes = new_figure(rows, columns, panel=(3.3 if columns == 3 else _ONE_PANEL_INCHES, 3.1))
        for index, ((traffic, switches), panel) in enumerate(panels):
            axes = all_axes[index]
            (_draw_latency if measure == "latency" else _draw_itbs)(axes, panel)
            own = self.searches[
                (self.searches["traffic"] == traffic) & (self.searches["switches"] == switches)
            ]
            for routing, saturation in zip(own["routing"], own["saturation"], strict=True):
                axes.axvline(saturation, color=routing_style(routing)["color"], **_SATURATION_LINE)
            axes.set_title(_title(index, panel))
            axes.set_xlabel(_ACCEPTED)
            axes.set_xlim(left=0)
            axes.locator_params("x", nbins=5)
        for axes in all_axes[len(panels) :]:
            axes.remove()
        self._legend(figure, with_saturation=not self.searches.empty)
        return figure

    def draw_overload(self) -> matplotlib.figure.Figure:
        """Accepted against offered traffic, with the points that the other figures leave out."""
        panels = self.points.sort_values("step").groupby(["traffic", "switches"])
        figure, all_axes = new_figure(1, len(panels), panel=(4.6, 2.9))
        for index, (axes, (_, panel)) in enumerate(zip(all_axes, panels, strict=True)):
            for routing, curve in panel.groupby("routing"):
                _draw_curve(axes, str(routing), curve, curve["accepted"], "offered")
            axes.set(title=_title(index, panel), xlabel="Offered traffic (flits/ns/host)", ylabel=_ACCEPTED)
            axes.set(xlim=(0, None), ylim=(0, None))
        self._legend(figure)
        return figure

    def draw_split(self) -> matplotlib.figure.Figure:
        """The parts of the total latency, stacked, for the steady points of the first panel."""
        panel = self.points[self.points["traffic"] == self.points["traffic"].min()]
        figure, all_axes = new_figure(1, len(self.routings), panel=(3.3, 2.9), sharex=True, sharey=True)
        for axes, routing in zip(all_axes, self.routings, strict=True):
            curve = panel[(panel["routing"] == routing) & (panel["state"] == "steady")].sort_values("step")
            parts = curve[list(LATENCY_PARTS)].to_numpy().T
            axes.stackplot(curve["accepted"], parts, labels=LATENCY_PARTS.values(), colors=_PART_COLOURS)
            axes.set(title=routing, xlabel=_ACCEPTED)
            axes.locator_params("x", nbins=5)
        all_axes[0].set_ylabel("Total latency (ns)")
        all_axes[0].legend(loc="upper right", reverse=True)
        return figure

    def _legend(self, figure: matplotlib.figure.Figure, with_saturation: bool = False) -> None:
        handles = [Line2D([], [], label=routing, **routing_style(routing)) for routing in self.routings]
        drawn = {line.get_label() for axes in figure.axes for line in axes.lines} - {"steady"}
        for state in filter(drawn.__contains__, _STATE_MARKS):
            style: dict[str, Any] = {"marker": "o"} | _STATE_MARKS[state]
            handles.append(Line2D([], [], label=state, color="#888888", linestyle="none", **style))
        if with_saturation:
            handles.append(Line2D([], [], label="saturation", color="#888888", **_SATURATION_LINE))
        columns = len(handles) if figure.get_figwidth() > _ONE_PANEL_INCHES else 3
        figure.legend(handles=handles, loc="outside upper center", ncols=columns)


def _title(index: int, panel: pd.DataFrame) -> str:
    network = f"{panel['switches'].iloc[0]} switches, {traffic_words(panel['traffic'].iloc[0])}"
    return f"({ascii_lowercase[index]}) {network}"


def _draw_curve(
    axes: Axes, routing: str, curve: pd.DataFrame, values: "pd.Series[float]", against: str = "accepted"
) -> None:
    """Marks every point by its state, and joins the steady ones."""
    style = routing_style(routing)
    steady = curve["state"] == "steady"
    axes.plot(curve[against][steady], values[steady], color=style["color"])
    for state, marked in curve.groupby("state"):
        marks = style | _STATE_MARKS[str(state)]
        axes.plot(marked[against], values[marked.index], linestyle="none", label=state, **marks)


def _up_to_saturation(curve: pd.DataFrame) -> pd.DataFrame:
    """In order of load, to the first saturated point."""
    curve = curve.sort_values("step")
    return curve[~(curve["state"] == "saturated").cummax().shift(fill_value=False)]


def _draw_latency(axes: Axes, panel: pd.DataFrame) -> None:
    """The scale is that of the steady points. Others are left out if they lie above it."""
    steady = panel[panel["state"] == "steady"]
    lowest = panel["latency"].min()
    top = max(_LEAST_HEIGHT * lowest, 1.08 * (steady["latency"] + steady["latencyCi95"]).max())
    for routing, whole in panel.groupby("routing"):
        curve = _up_to_saturation(whole)
        curve = curve[curve["latency"] < 0.98 * top]
        _draw_curve(axes, str(routing), curve, curve["latency"])
        known = curve[curve["state"] == "steady"]
        accepted, latency = known["accepted"], known["latency"]
        across, upright = known["acceptedCi95"], known["latencyCi95"]
        bars: dict[str, Any] = {"color": routing_style(str(routing))["color"], "linewidth": 0.8}
        axes.vlines(accepted, latency - upright, latency + upright, **bars)
        axes.hlines(latency, accepted - across, accepted + across, **bars)
    axes.set_ylim(lowest - 0.08 * (top - lowest), top)
    axes.set_ylabel("Average message latency (ns)")


def _draw_itbs(axes: Axes, panel: pd.DataFrame) -> None:
    for routing, whole in panel.groupby("routing"):
        curve = _up_to_saturation(whole)
        _draw_curve(axes, str(routing), curve, 1000 * curve["itbsPerMessage"])
    axes.set_ylabel("ITBs used by 1,000 messages")
