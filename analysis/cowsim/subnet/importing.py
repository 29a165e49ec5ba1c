"""Fitting a subnet manager's files to a topology. What does not fit is named, and never mended."""

import logging
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cowsim.errors import InputError
from cowsim.subnet import dumps
from cowsim.subnet.addresses import Addresses, addresses_of
from cowsim.subnet.channels import Channels, Numbers
from cowsim.subnet.lids import LAST_LID
from cowsim.subnet.tracing import Tracing

_log = logging.getLogger("cowsim")
_OTHER_FABRIC = "the file belongs to another fabric, or to another state of this one"
_USUAL_LANES = 8


@dataclass(frozen=True)
class SubnetTables:
    file: Path
    tracing: Tracing
    lids: list[int]
    """Of each host link; 0 if neither the topology nor the tables give it one."""
    lines: list[int | None]
    """Where each switch's table starts, if it has one."""


def load_tables(
    channels: Channels, tables: Path, path_sls: Path | None = None, sl2vl: Path | None = None
) -> SubnetTables:
    """Routes that do not arrive are no error here: see `cowsim.subnet.faults`."""
    addresses = addresses_of(channels)
    read = dumps.read_tables(tables)
    switch_of = _switches(channels, addresses, {guid: t.line for guid, t in read.switches.items()}, tables)
    lids = _host_lids(channels, addresses, read, switch_of, tables)
    ports = np.full((len(lids), len(addresses.switches)), -1, np.int16)
    lines: list[int | None] = [None] * len(addresses.switches)
    known = np.array([*lids, 0])
    for guid, table in read.switches.items():
        switch = switch_of[guid]
        by_lid = np.full(max(len(table.ports), known.max() + 1), dumps.NO_PORT, np.int16)
        by_lid[1 : len(table.ports)] = np.frombuffer(table.ports, np.uint8)[1:]
        by_lid = np.where(by_lid == dumps.NO_PORT, -1, by_lid - channels.topology.infiniband_port(0))
        ports[:, switch], lines[switch] = by_lid[lids], table.line
        by_lid[known] = -1
        _refuse_other_lids(channels, switch, by_lid, lids, tables, table.line)
    tracing = Tracing(channels, ports)
    if path_sls or sl2vl:
        levels = _levels(tracing, addresses, lids, path_sls) if path_sls else None
        lanes = _lanes(channels, addresses, sl2vl) if sl2vl else None
        if levels is not None and lanes is None and levels.max() >= _USUAL_LANES:
            _log.warning("%s: without --sl2vl, SL %d is taken to be lane %d", path_sls, *[levels.max()] * 2)
        tracing = tracing.on_lanes(levels, lanes)
    return SubnetTables(tables, tracing, lids, lines)


def _switches(channels: Channels, addresses: Addresses, lines: dict[int, int], file: Path) -> dict[int, int]:
    switch_of = {switch.guid: number for number, switch in enumerate(addresses.switches)}
    source = channels.topology.source
    if strangers := [guid for guid in lines if guid not in switch_of]:
        count = f"{len(strangers)} of the {len(lines)} switches here are not"
        cause = (
            f"{source} has no GUIDs; give what ibnetdiscover prints" if addresses.emulated else _OTHER_FABRIC
        )
        raise InputError(
            f"switch {strangers[0]:#018x} is not in {source} ({count}): {cause}", file, lines[strangers[0]]
        )
    return switch_of


def _host_lids(
    channels: Channels, addresses: Addresses, read: dumps.Tables, switch_of: dict[int, int], file: Path
) -> list[int]:
    """From the topology, or else from the port GUIDs beside the entries."""
    lids = [port.lid for port in addresses.ports]
    by_guid = {port.guid: number for number, port in enumerate(addresses.ports)}
    by_lid: dict[int, int] = {}
    for number, lid in enumerate(lids):
        if lid > LAST_LID or (lid and by_lid.setdefault(lid, number) != number):
            fault = (
                f"as has {channels.host_port(by_lid[lid])}" if lid in by_lid else "which is no unicast LID"
            )
            raise InputError(f"{channels.host_port(number)} has LID {lid}, {fault}", channels.topology.source)
    listed: dict[int, int] = {}
    for lid, owner in read.owners.items():
        host, holder = by_guid.get(owner.guid), by_lid.get(lid)
        switch = channels.switch_names[switch_of[owner.switch]]
        entry = f"switch {switch} has LID {lid} for port {owner.guid:#018x}"
        if host is not None and listed.setdefault(host, lid) != lid:
            cause = f"which also has LID {listed[host]}; several LIDs a port (LMC above 0) are not read"
        elif host is not None and lids[host] not in (0, lid):
            cause = f"but that is {channels.host_port(host)}, with LID {lids[host]}: {_OTHER_FABRIC}"
        elif holder is not None and addresses.ports[holder].guid not in (0, owner.guid):
            cause = f"but that is the LID of {channels.host_port(holder)}: {_OTHER_FABRIC}"
        else:
            if host is not None:
                lids[host] = lid
            continue
        raise InputError(f"{entry}, {cause}", file, owner.line)
    if not any(lids):
        raise InputError(
            f"no LID can be matched to a host: {channels.topology.source} gives none, and these tables name "
            "none of its port GUIDs; give what ibnetdiscover prints while the subnet manager runs",
            file,
        )
    return lids


def _refuse_other_lids(
    channels: Channels, switch: int, ports_of_others: Numbers, lids: list[int], file: Path, line: int
) -> None:
    """Switches and their aggregation nodes have LIDs too, but no such LID is delivered to a host."""
    out = channels.leaving(np.array(switch), ports_of_others)
    for lid in np.flatnonzero(out >= channels.between)[:1]:
        host = int(out[lid] - channels.between) // 2
        raise InputError(
            f"switch {channels.switch_names[switch]} delivers LID {lid} to {channels.host_port(host)}, which "
            f"has LID {lids[host]}: several LIDs a port (LMC above 0) are not read, or else {_OTHER_FABRIC}",
            file,
            line,
        )


def _levels(tracing: Tracing, addresses: Addresses, lids: list[int], file: Path) -> Numbers:
    channels, count = tracing.channels, len(lids)
    by_lid = {lid: [number] for number, lid in enumerate(lids) if lid}
    by_guid = defaultdict(list)
    for number, (node, port) in enumerate(zip(addresses.nodes, addresses.ports, strict=True)):
        # iblinkinfo lacks the node's GUID, which is the port's, or that less the port's number.
        for guid in {port.guid, node or port.guid - port.number}:
            by_guid[guid].append(number)
    unset = dumps.LEVELS
    levels = bytearray([unset]) * count**2
    for source_guid, lid, destination, level, line in dumps.read_path_levels(file):
        sources = by_lid.get(lid or 0, ()) if source_guid is None else by_guid.get(source_guid, ())
        for end in by_lid.get(destination, ()):
            for source in sources:
                if levels[source * count + end] not in (unset, level):
                    raise InputError(
                        f"{channels.host_port(source)} has SL {level} for LID {destination} here, and SL "
                        f"{levels[source * count + end]} on an earlier line",
                        file,
                        line,
                    )
                levels[source * count + end] = level
    matrix = np.frombuffer(levels, np.uint8).reshape(count, count)
    everyone = np.arange(count)
    hosts = np.array([link.a for link in channels.topology.host_links])
    # A lane matters only between switches.
    lacking = (matrix == unset) & (tracing.hops(everyone[:, None], everyone) > 0) & (hosts[:, None] != hosts)
    if lacking.any():
        source, end = divmod(int(lacking.argmax()), count)
        raise InputError(
            f"it lacks the SL of {np.count_nonzero(lacking):,} pairs, the first from "
            f"{channels.host_port(source)} to LID {lids[end]} ({channels.host_port(end)})",
            file,
        )
    matrix[matrix == unset] = 0
    return matrix


def _lanes(channels: Channels, addresses: Addresses, file: Path) -> Numbers:
    maps = dumps.read_lane_maps(file)
    switch_of = _switches(channels, addresses, {guid: lanes.line for guid, lanes in maps.items()}, file)
    first, count = channels.topology.infiniband_port(0), channels.ports
    lanes = np.full((len(addresses.switches), count, count, dumps.LEVELS), -1, np.int8)
    for guid, listed in maps.items():
        rows = np.array(listed.rows).reshape(-1, 2 + dumps.LEVELS)
        rows = rows[((rows[:, :2] >= first) & (rows[:, :2] < first + count)).all(axis=1)]
        lanes[switch_of[guid], rows[:, 0] - first, rows[:, 1] - first] = rows[:, 2:]
    cabled = channels.leaving(np.arange(len(lanes))[:, None], np.arange(count)) >= 0
    needed = cabled[:, :, None] & cabled[:, None, :] & ~np.eye(count, dtype=bool)
    for switch, entry, leaving in np.argwhere(needed & (lanes[..., 0] < 0))[:1]:
        raise InputError(
            f"switch {channels.switch_names[switch]} has no row for input port {entry + first} and output "
            f"port {leaving + first}",
            file,
        )
    return np.maximum(lanes, 0)
