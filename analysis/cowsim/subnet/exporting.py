"""Our routes as a file for `opensm -R file`."""

import logging
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np
from scipy.sparse import csgraph, csr_matrix

from cowsim.errors import InputError
from cowsim.files import replacing
from cowsim.subnet.addresses import Addresses, addresses_of
from cowsim.subnet.channels import Channels, Numbers
from cowsim.subnet.dumps import NO_PORT
from cowsim.subnet.lids import LAST_LID, lids_needed
from cowsim.topology.subnet import Address


def require_addressable(channels: Channels) -> None:
    topology = channels.topology
    needed = lids_needed(topology)
    if needed > LAST_LID:
        raise InputError(
            f"--out: this network needs {needed:,} LIDs, and an InfiniBand subnet has {LAST_LID:,}"
        )
    if (last := topology.infiniband_port(channels.ports - 1)) >= NO_PORT:
        raise InputError(f"--out: a switch here has a port {last}, and InfiniBand's end at {NO_PORT - 1}")
    addresses_of(channels)


def write_lfts(channels: Channels, ports: Numbers, path: Path) -> None:
    """`ports[host link, switch]` are ours. Each entry names its port's GUID, so LIDs may change."""
    require_addressable(channels)
    addresses = addresses_of(channels)
    if addresses.emulated:
        logging.getLogger("cowsim").warning(
            "%s has no GUIDs, so %s has those that ibsim gives; "
            "for a real fabric, give what ibnetdiscover prints",
            channels.topology.source,
            path,
        )
    first = channels.topology.infiniband_port(0)
    targets, columns = list(addresses.ports), [np.where(ports < 0, -1, ports + first)]
    to_switch = _routes_to_switches(channels, ports)
    for address, switch, last_port in _inside_switches(channels, addresses):
        column = np.where(to_switch[switch] < 0, -1, to_switch[switch] + first)
        column[switch] = last_port
        targets.append(address)
        columns.append(column[np.newaxis])
    taken = {target.lid for target in targets}
    unused = (lid for lid in count(1) if lid not in taken)
    lids = [target.lid or next(unused) for target in targets]
    order = np.argsort(lids)
    starts = [f"0x{lids[target]:04x} " for target in order]
    endings = [f" # portguid {guid:#018x}\n" if (guid := targets[target].guid) else "\n" for target in order]
    with replacing(path) as partial, partial.open("w", encoding="utf-8") as file:
        for address, table in zip(addresses.switches, np.vstack(columns)[order].T, strict=True):
            # OpenSM wants white space after the GUID.
            file.write(f"Unicast lids [0-{max(lids)}] of switch guid {address.guid:#018x}\n")
            rows = zip(starts, table.tolist(), endings, strict=True)
            file.writelines(f"{start}{port:03d}{ending}" for start, port, ending in rows if port >= 0)


def _inside_switches(channels: Channels, addresses: Addresses) -> Iterator[tuple[Address, int, int]]:
    """Each address that lies in a switch, with the switch and its port for it."""
    for switch, address in enumerate(addresses.switches):
        yield address, switch, 0
    switch_of = {address.guid: switch for switch, address in enumerate(addresses.switches)}
    for node in channels.topology.subnet.aggregation_nodes if channels.topology.subnet else ():
        if node.seat and node.seat[0] in switch_of:
            yield node.ports[0], switch_of[node.seat[0]], node.seat[1]


def _routes_to_switches(channels: Channels, ports: Numbers) -> Numbers:
    """`[target, switch]`, for management. A switch with hosts is reached as its first host is."""
    switches = ports.shape[1]
    tails, heads = channels.tail[: channels.between], channels.head[: channels.between]
    _, single = np.unique(tails * switches + heads, return_index=True)
    links = csr_matrix((channels.tail_port[single] + 1, (tails[single], heads[single])), (switches, switches))
    port_between = links.toarray() - 1
    _, towards = csgraph.shortest_path(links, unweighted=True, return_predecessors=True)
    table: Numbers = np.where(towards < 0, -1, port_between[np.arange(switches), np.maximum(towards, 0)])
    leaves, first_host = np.unique(channels.leaf, return_index=True)
    table[leaves] = np.where(ports[first_host] < 0, table[leaves], ports[first_host])
    return table
