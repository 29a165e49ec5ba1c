"""`simulate --out`: the same run once more, recorded in slices of time, as a page."""

import re
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from cowsim.cluster.experiment import Experiment
from cowsim.ini.description import Assignments, Quantity, RunDescription
from cowsim.pages.congestion import read_series
from cowsim.pages.run import Outage, write_run_page
from cowsim.resultfile import RunRecords
from cowsim.subnet.channels import Channels

_MOST_SLICES = 100


def _slice_ns(duration_ns: float) -> int:
    """A round length. All of them are whole cycles of every fabric."""
    lengths = (int(digit * 10**power) for power in count(2) for digit in (1, 2, 5))
    return next(length for length in lengths if length * _MOST_SLICES >= duration_ns)


def _summary(channels: Channels, point: dict[str, Any]) -> list[str]:
    routing = point.get("chosen_routing", point["routing"])
    setting = f"{routing} on {point['hosts']} hosts, seed {point['seed']}"
    lines = [f"{setting}: {point['state']}."]
    if point["delivered"]:
        lines.append(
            f"A host offers {point['offered_gbps']:.4g} Gb/s, of which {point['accepted_gbps']:.4g} are "
            f"accepted. A message takes {point['latency_ns']:,.0f} ns in the network, and is blocked for "
            f"{point['blocking_ns']:,.0f}. These figures leave out the warm-up, and the slices include it."
        )
    if point.get("failures"):
        lines.append(f"{point['dropped_packets']:,} packets of {point['dropped']:,} messages were dropped.")
    if point["deadlock"]:
        lines.append(
            re.sub(r"\bswitch (\d+)", lambda at: channels.switch_names[int(at[1])], point["deadlock"])
        )
    return lines


def _failed_cables(channels: Channels, link: str) -> list[int]:
    """A switch, two switches as in 0-1, or a switch and its port as in 3:4."""
    switch, *other = map(int, re.findall(r"\d+", link))
    leaving = channels.tail == switch
    if other:
        leaving &= (channels.tail_port if ":" in link else channels.head) == other[0]
    return [int(channel) // 2 for channel in np.flatnonzero(leaving)]


def _outage_text(channels: Channels, failure: dict[str, Any]) -> str:
    link, later = failure["link"], failure["rerouted_ns"]
    names = (
        [channels.switch_names[int(link)]]
        if link.isdecimal()
        else map(channels.cable_name, _failed_cables(channels, link))
    )
    routes = (
        "the run ends before there are new routes"
        if later is None
        else f"new routes follow at {later / 1000:g} µs"
    )
    return f"At {failure['time_ns'] / 1000:g} µs, {' and '.join(names)} fails; {routes}."


def watch(
    bench: Experiment, run: RunDescription, first: RunRecords, point: dict[str, Any], page: Path
) -> None:
    """The length of a slice follows from that of the run, which is known only once it has been run."""
    bench.reserve("sampleInterval", "pairFile")
    scalars = first.scalars_of("monitor")
    pairs, length = bench.folder / "pairs.csv", _slice_ns(scalars["windowStart"] + scalars["windowLength"])
    sliced: Assignments = {"*.monitor.sampleInterval": Quantity(length, "ns"), "*.monitor.pairFile": pairs}
    campaign = bench.run("watch", {"Watch": replace(run, measurement={**run.measurement, **sliced})})
    channels = Channels(bench.network)
    series = read_series(channels, campaign.files[0].with_suffix(".vec"), length)
    outages = [
        Outage(_outage_text(channels, failure), failure["time_ns"], _failed_cables(channels, failure["link"]))
        for failure in point.get("failures", ())
    ]
    write_run_page(page, channels, series, pairs, _summary(channels, point), outages)
