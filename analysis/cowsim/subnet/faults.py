"""Saying where a subnet manager's routes fail to arrive, by switch and LID."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cowsim.errors import InputError
from cowsim.subnet.importing import SubnetTables
from cowsim.subnet.tracing import Ending, LaneUse

_LIDS_NAMED = 4
_FAULTS_NAMED = 5


class TableFault(NamedTuple):
    text: str
    switch: int
    ending: Ending
    lids: list[int]
    pairs: int


def table_faults(tables: SubnetTables) -> Iterator[TableFault]:
    """One for each switch and way of failing; those that stop most pairs come first."""
    breaks = tables.tracing.breaks
    kinds = breaks.switch * len(Ending) + breaks.ending
    pairs = np.bincount(kinds, breaks.pairs)
    for kind in np.argsort(-pairs, kind="stable")[: np.count_nonzero(pairs)]:
        switch, ending = divmod(int(kind), len(Ending))
        hosts = breaks.destination[kinds == kind].tolist()
        text = _describe(tables, switch, Ending(ending), hosts)
        yield TableFault(
            text, switch, Ending(ending), [tables.lids[host] for host in hosts], int(pairs[kind])
        )


def _describe(tables: SubnetTables, switch: int, ending: Ending, hosts: list[int]) -> str:
    tracing, channels = tables.tracing, tables.tracing.channels

    def entry(host: int) -> str:
        lid = f"LID {tables.lids[host] or 'unknown'} ({channels.host_port(host)})"
        port = tracing.ports[host, switch]
        if ending == Ending.NO_CABLE:
            return f"{lid} to port {channels.topology.infiniband_port(int(port))}"
        if ending == Ending.WRONG_HOST:
            return f"{lid} to {channels.start_of(int(channels.leaving(np.array(switch), port)) ^ 1)}"
        if ending == Ending.LOOP:
            names = [channels.switch_names[stop] for stop in [*tracing.loop_from(switch, host), switch]]
            return f"{lid} round {' -> '.join(names)}"
        return lid

    failure = {
        Ending.NO_ENTRY: "has no entry for" if tables.lines[switch] else "has no table, so no entry for",
        Ending.NO_CABLE: "dead-ends where there is no cable, sending",
        Ending.WRONG_HOST: "delivers to the wrong host, sending",
        Ending.LOOP: "is on a forwarding loop, sending",
    }[ending]
    more = f" and {len(hosts) - _LIDS_NAMED} more" if len(hosts) > _LIDS_NAMED else ""
    return (
        f"switch {channels.switch_names[switch]} {failure} {', '.join(map(entry, hosts[:_LIDS_NAMED]))}{more}"
    )


def require_complete(tables: SubnetTables) -> None:
    if faults := list(table_faults(tables)):
        listing = [fault.text for fault in faults[:_FAULTS_NAMED]]
        listing += ["and more, which cowsim audit lists"] * (len(faults) > _FAULTS_NAMED)
        heading = (
            f"the tables are incomplete, and {tables.tracing.unreachable_pairs:,} pairs are unreachable:"
        )
        raise InputError("\n  ".join([heading, *listing]), tables.file, tables.lines[faults[0].switch])


def refuse_dropping(tables: SubnetTables, use: LaneUse) -> None:
    if use.dropped:
        switch, source, destination = use.dropped
        channels = tables.tracing.channels
        raise InputError(
            f"--path-sls and --sl2vl: switch {channels.switch_names[switch]} puts the route from "
            f"{channels.host_port(source)} to LID {tables.lids[destination]} on lane 15, which drops it"
        )
