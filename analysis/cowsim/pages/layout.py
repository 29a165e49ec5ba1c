"""Where a page puts each switch and host."""

import re
from collections import defaultdict

import numpy as np
from scipy.spatial import KDTree

from cowsim.subnet.channels import Reals
from cowsim.topology import Topology

_SWEEPS = 8


def node_places(topology: Topology, tiers: list[int] | None) -> Reals:
    """A row of x and y for each switch, then for each host."""
    switches = _in_tiers(topology, np.array(tiers)) if tiers else _freely(topology)
    home = {link.a: (link.b, link.b_port or 0) for link in reversed(topology.host_links)}
    hosts_of = defaultdict(list)
    for host in sorted(home, key=home.__getitem__):
        hosts_of[home[host][0]].append(host)
    hosts = np.zeros((len(topology.hosts), 2))
    for switch, own in hosts_of.items():
        turn = (np.arange(len(own)) + 0.5) / len(own)
        if tiers:
            drop = 0.25 if tiers[switch] else 0.45
            offsets = np.column_stack([0.8 * (turn - 0.5) / tiers.count(0), np.full(len(own), -drop)])
        else:
            angle = 2 * np.pi * turn + (len(own) % 4 != 0) * np.pi / 5  # off the axes, where cables run
            offsets = 0.28 * np.column_stack([np.cos(angle), np.sin(angle)])
        hosts[own] = switches[switch] + offsets
    return np.vstack([switches, hosts])


def _in_tiers(topology: Topology, tiers: Reals) -> Reals:
    """Each switch moves towards the middle of its neighbours, which gathers the pods of a tree."""
    count = len(tiers)
    ends = np.array([(link.a, link.b) for link in topology.links], dtype=int).reshape(-1, 2)
    here, there = np.unique(np.vstack([ends, ends[:, ::-1]]), axis=0).T
    across = np.zeros(count)
    padded = [re.sub(r"\d+", lambda digits: digits[0].zfill(20), node.name) for node in topology.switches]
    by_name = np.argsort(np.argsort(padded))

    def spread(tier: int, wishes: Reals) -> None:
        (members,) = np.nonzero(tiers == tier)
        order = np.lexsort((by_name[members], wishes[members].round(9)))
        across[members[order]] = (np.arange(len(members)) + 0.5) / len(members)

    def follow(tier: int, other: int) -> None:
        pulls = (tiers[here] == tier) & (tiers[there] == other)
        number = np.bincount(here[pulls], minlength=count)
        middle = np.bincount(here[pulls], across[there[pulls]], count) / np.maximum(number, 1)
        spread(tier, np.where(number > 0, middle, across))

    spread(0, np.zeros(count))
    for _ in range(_SWEEPS):
        follow(1, 0)
        follow(0, 1)
    for tier in range(1, int(tiers.max()) + 1):
        follow(tier, tier - 1)
    return np.column_stack([across, tiers])


def _freely(topology: Topology) -> Reals:
    """Scaled so that a switch is about 1 from its nearest neighbour."""
    from cowsim.topology.draw import switch_places

    places = switch_places(topology)
    apart = np.median(KDTree(places).query(places, k=2)[0][:, 1])
    return places / (apart if 0 < apart < np.inf else 1.0)
