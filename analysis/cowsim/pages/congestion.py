"""A run over time: the use of each channel, the roots of congestion, and the flows that it holds up."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from cowsim.resultfile import ResultFile
from cowsim.subnet.channels import Channels, Flags, Numbers, Reals
from cowsim.subnet.listed import route_crossings

# Shares of a slice.
BLOCKED = 0.1
_BUSY = 0.3
_NEAR_BUSIEST = 0.8
_PORT_SERIES = re.compile(r"(switch|host)\[(\d+)\]\S* (linkUse|timeStopped)\[(\d+)\]")


class Series(NamedTuple):
    """`use` and `blocked` are shares of time, by slice and channel."""

    ends_ns: Reals
    use: Reals
    blocked: Reals


class Flows(NamedTuple):
    """`table` is the monitor's file of pairs with `slice` and `role` added; row r has `channel[row == r]`."""

    table: pd.DataFrame
    row: Numbers
    channel: Numbers


def read_series(channels: Channels, vectors: Path, slice_ns: int) -> Series:
    of_host = {(link.a, link.a_port): number for number, link in enumerate(channels.topology.host_links)}
    file = ResultFile(vectors)
    run = file.runs[0]
    rows = pd.DataFrame(file.data_rows(run), columns=["vector", "time", "value"])
    times, values = rows["time"].to_numpy(float) * 1e9, rows["value"].to_numpy()
    # The last slice ends with the run. A mere sliver of one would show as a spike.
    end = float(times.max(initial=0))
    ends_ns = np.minimum(slice_ns * np.arange(1.0, max(1, round(end / slice_ns)) + 1), end or slice_ns)
    shares = {name: np.zeros((len(ends_ns), len(channels.head))) for name in ("linkUse", "timeStopped")}
    middles = (ends_ns + np.concatenate([[0], ends_ns[:-1]])) / 2
    places = rows.groupby("vector").indices
    for vector, (item, _) in run.vectors.items():
        if vector in places and (port := _PORT_SERIES.search(f"{item.module} {item.name}")):
            node, number = int(port[2]), int(port[4])
            if port[1] == "host":
                channel = channels.injection[of_host[node, number]]
            else:
                channel = channels.leaving(np.array(node), np.array(number))
            # A value holds back to the one before it.
            own = places[vector]
            shares[port[3]][:, channel] = np.append(values[own], 0)[np.searchsorted(times[own], middles)]
    return Series(ends_ns, shares["linkUse"], shares["timeStopped"])


def roots_of(channels: Channels, series: Series) -> Flags:
    """By slice and channel: among the busiest of all, and free, while its switch blocks an input.

    A full link need not send all the time, as Myrinet's pause to route each packet.
    """
    roots = np.zeros(series.use.shape, bool)
    for found, use, blocked in zip(roots, series.use, series.blocked, strict=True):
        holding_back = channels.head[(blocked >= BLOCKED) & (channels.head >= 0)]
        busy = use >= max(_BUSY, _NEAR_BUSIEST * use[channels.tail >= 0].max())
        found[:] = np.isin(channels.tail, holding_back) & busy & (blocked < BLOCKED)
    return roots


def read_flows(channels: Channels, pairs: Path, series: Series, roots: Flags) -> Flows:
    """A flow through a root is a cause. One that only crosses a blocked channel is a victim."""
    table = pd.read_csv(pairs, dtype={"route": str}, keep_default_na=False)
    table = table[table["start_ns"] < series.ends_ns[-1]].reset_index(drop=True)
    slices = np.searchsorted(series.ends_ns, table["start_ns"].to_numpy(float), side="right")
    row, channel = route_crossings(channels, table["source"].to_numpy(int), table["route"])

    def crosses(marked: Flags) -> Flags:
        return np.bincount(row, marked[slices[row], channel], len(table)) > 0

    roles = np.select([crosses(roots), crosses(series.blocked >= BLOCKED)], ["cause", "victim"], "")
    return Flows(table.assign(slice=slices, role=roles), row, channel)
