"""A run as report.html: its links and flows over time."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cowsim.pages.congestion import BLOCKED, Flows, Series, read_flows, roots_of
from cowsim.pages.writing import write_page
from cowsim.subnet.channels import Channels

_FLOWS_LISTED = 15


class Outage(NamedTuple):
    text: str
    time_ns: float
    cables: list[int]


def _listed_flows(channels: Channels, flows: Flows, slices: int) -> list[dict[str, Any]]:
    """For each slice, the victims and the causes that were blocked longest."""
    listed: list[dict[str, Any]] = [{"victim": [], "cause": [], "victims": 0} for _ in range(slices)]
    held = flows.table[flows.table["role"] != ""].sort_values("blocking_ns", ascending=False, kind="stable")
    for entry, count in zip(listed, np.bincount(held.loc[held["role"] == "victim", "slice"]), strict=False):
        entry["victims"] = int(count)
    for flow in held.groupby(["slice", "role"]).head(_FLOWS_LISTED).reset_index().to_dict("records"):
        first, end = np.searchsorted(flows.row, [flow["index"], flow["index"] + 1])
        listed[flow["slice"]][flow["role"]].append(
            {
                "name": " \N{RIGHTWARDS ARROW} ".join(
                    channels.host_names[flow[host]] for host in ("source", "destination")
                ),
                "gbps": 8 * flow["bytes"] / (flow["end_ns"] - flow["start_ns"]),
                "blockedNs": flow["blocking_ns"],
                "cables": (flows.channel[first:end] // 2).tolist(),
            }
        )
    return listed


def write_run_page(
    path: Path,
    channels: Channels,
    series: Series,
    pairs: Path,
    summary: Sequence[str],
    outages: Sequence[Outage],
) -> None:
    roots = roots_of(channels, series)
    flows = read_flows(channels, pairs, series, roots)
    data = {
        "endsNs": series.ends_ns.tolist(),
        "use": (100 * series.use).round().astype(int).tolist(),
        "blocked": (100 * series.blocked).round().astype(int).tolist(),
        "blockedFrom": round(100 * BLOCKED),
        "roots": [np.flatnonzero(found).tolist() for found in roots],
        "flows": _listed_flows(channels, flows, len(roots)),
        "outages": [outage._asdict() for outage in outages],
    }
    title = f"A run on {channels.topology.source}"
    write_page(
        path,
        "run.html",
        channels,
        data,
        title=title,
        subtitle=summary[0],
        summary=summary[1:],
        outages=outages,
    )
