"""Time and memory as the network, or a program, grows tenfold."""

import json
from collections.abc import Mapping
from functools import partial
from itertools import pairwise
from pathlib import Path

from rich.table import Table

from bench.contest import Contestant, Median
from bench.measure import Sample, measure
from bench.models import COWSIM
from bench.tables import new_table, times

_DRAGONFLIES = {1_056: "dragonfly:4:8:4", 9_702: "dragonfly:7:14:7", 110_976: "dragonfly:16:24:12"}
_TINY_DRAGONFLIES = {12: "dragonfly:2:2:1", 72: "dragonfly:2:4:2"}
_MESSAGES_PER_HOST = 10
_MOST_MESSAGES = 1_000_000
_ON_INFINIBAND = ("--fabric", "infiniband", "--routing", "MIN", "--json")


def _traffic(hosts: int, topology: str, _folder: Path) -> Sample:
    messages = min(_MESSAGES_PER_HOST * hosts, _MOST_MESSAGES)
    traffic = ("--load", "10%", "--bytes", "4096", "--messages", str(messages))
    usage = measure([COWSIM, "simulate", topology, *traffic, *_ON_INFINIBAND])
    return Sample(usage, json.loads(usage.output)["delivered"])


def _allreduce(ranks: int, topology: str, _folder: Path) -> Sample:
    program = ("allreduce:recursive-doubling:4096", "--ranks", str(ranks), "--iterations", "10")
    usage = measure([COWSIM, "app", *program, "--on", topology, *_ON_INFINIBAND])
    return Sample(usage, json.loads(usage.output)["collective_messages"])


def host_contestants(quick: bool) -> dict[str, Contestant]:
    networks = _TINY_DRAGONFLIES if quick else _DRAGONFLIES
    return {f"{hosts:,} hosts": partial(_traffic, hosts, name) for hosts, name in networks.items()}


def rank_contestants(quick: bool) -> dict[str, Contestant]:
    networks = _TINY_DRAGONFLIES if quick else _DRAGONFLIES
    cases = zip((7, 70) if quick else (950, 9500), networks.values(), strict=False)
    return {f"{ranks:,} ranks": partial(_allreduce, ranks, name) for ranks, name in cases}


def size_table(title: str, results: Mapping[str, Median]) -> Table:
    table = new_table(title, "Size", "Messages", "CPU s", "MB", "x time of the row above", "x its memory")
    growth = [
        (times(b.seconds / a.seconds), times(b.megabytes / a.megabytes))
        for a, b in pairwise(results.values())
    ]
    for (name, run), ratios in zip(results.items(), [("", ""), *growth], strict=True):
        table.add_row(name, f"{run.messages:,.0f}", f"{run.seconds:.2f}", f"{run.megabytes:.0f}", *ratios)
    return table
