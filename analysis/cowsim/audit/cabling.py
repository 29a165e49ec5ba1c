"""What the cables alone show: slow ones, missing ones, and how far each leaf is oversubscribed."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph, csr_matrix

from cowsim.subnet.channels import Channels

_USUAL_BUNDLES = 0.75


class SlowLink(NamedTuple):
    cable: int
    usual: int
    """A cable that runs as its peers do."""


class Gap(NamedTuple):
    """Two switches with fewer cables between them than their like have."""

    a: int
    b: int
    cables: int
    expected: int


class Leaf(NamedTuple):
    switch: int
    hosts: int
    host_gbps: float
    uplink_gbps: float


def slow_links(channels: Channels, tiers: list[int] | None) -> list[SlowLink]:
    """Against the commonest rate among all host cables, or among all cables between the same tiers."""
    peers = defaultdict(list)
    for cable, link in enumerate(channels.cables):
        if link.gbps:
            is_host = 2 * cable >= channels.between
            peers[-1 if is_host else tiers[link.a] + tiers[link.b] if tiers else 0].append(cable)
    found = []
    for cables in peers.values():
        kinds = {cable: (channels.cables[cable].gbps, _width(channels, cable)) for cable in cables}
        counts = Counter(kinds.values())
        gbps, width = max(counts, key=lambda kind: (counts[kind], kind))
        usual = next(cable for cable in cables if kinds[cable] == (gbps, width))
        found += [
            SlowLink(cable, usual)
            for cable, (own_gbps, own_width) in kinds.items()
            if own_gbps < gbps or (own_gbps == gbps and 0 < own_width < width)
        ]
    return sorted(
        found, key=lambda slow: (channels.gbps[2 * slow.cable] / channels.gbps[2 * slow.usual], slow)
    )


def _width(channels: Channels, cable: int) -> int:
    width = channels.cables[cable].rate.partition("x")[0]
    return int(width) if width.isdecimal() else 0


def missing_cables(channels: Channels, tiers: list[int] | None) -> list[Gap]:
    """Both switches must have a free port, if their source says how many ports they have."""
    topology = channels.topology
    cabled = np.bincount(channels.tail[channels.tail >= 0], minlength=len(topology.switches))
    # Port 0 of a real switch is the switch itself. Other sources may count just the cabled ports.
    full = {
        switch
        for switch, node in enumerate(topology.switches)
        if topology.subnet and cabled[switch] >= (node.ports or 0) - 1
    }
    gaps = _gaps_in_tree(channels, tiers) if tiers else _gaps_in_bundles(channels)
    return [gap for gap in gaps if not {gap.a, gap.b} & full]


def _gaps_in_tree(channels: Channels, tiers: list[int]) -> Iterator[Gap]:
    """A switch is compared with its siblings: those of its tier that hang from mostly the same switches."""
    uplinks: list[Counter[int]] = [Counter() for _ in tiers]
    below: list[set[int]] = [set() for _ in tiers]
    for link in channels.topology.links:
        low, high = sorted((link.a, link.b), key=tiers.__getitem__)
        if tiers[low] < tiers[high]:
            uplinks[low][high] += 1
            below[high].add(low)
    for switch, own in enumerate(uplinks):
        shared = Counter(other for high in own for other in below[high])
        siblings = [other for other, n in shared.items() if 2 * n >= max(len(own), len(uplinks[other]))]
        highs = sorted({high for other in siblings for high in uplinks[other]})
        bundles = np.array([[uplinks[other][high] for high in highs] for other in siblings])
        if len(siblings) < 2:
            continue
        usual = np.sort(bundles, axis=0)[len(siblings) // 2].tolist()
        short = [
            Gap(switch, high, own[high], n) for high, n in zip(highs, usual, strict=True) if own[high] < n
        ]
        # The same number of cables dealt out differently is no fault, nor are thinner bundles throughout.
        thinner = len(own) > 1 and len(set(own.values())) == 1 and own.keys() <= {gap.b for gap in short}
        if own.total() < np.sort(bundles.sum(axis=1))[len(siblings) // 2] and not thinner:
            yield from short


def _gaps_in_bundles(channels: Channels) -> Iterator[Gap]:
    bundles = Counter((min(link.a, link.b), max(link.a, link.b)) for link in channels.topology.links)
    for usual, count in Counter(bundles.values()).most_common(1):
        if count >= _USUAL_BUNDLES * len(bundles):
            yield from (Gap(a, b, cables, usual) for (a, b), cables in bundles.items() if cables < usual)


def detours(channels: Channels, cables: list[int]) -> list[int]:
    """Those of these cables that are on no shortest path between hosts, and so are rightly spared."""
    count, with_hosts = len(channels.topology.switches), np.unique(channels.leaf)
    tails, heads = channels.tail[: channels.between], channels.head[: channels.between]
    useful = np.isin(tails, with_hosts) & np.isin(heads, with_hosts)
    links = csr_matrix((np.ones(len(tails)), (tails, heads)), (count, count))
    for target in with_hosts:
        if useful.reshape(-1, 2)[cables].any(axis=1).all():
            break
        distance = csgraph.shortest_path(links, unweighted=True, indices=target)
        (closer,) = np.nonzero(distance[heads] < distance[tails])
        passed = np.isin(np.arange(count), with_hosts)
        for level in np.unique(distance[tails[closer]])[::-1]:
            taken = closer[(distance[tails[closer]] == level) & passed[tails[closer]]]
            useful[taken] = passed[heads[taken]] = True
    return [cable for cable in cables if not useful[2 * cable : 2 * cable + 2].any()]


def leaves(channels: Channels, tiers: list[int] | None) -> list[Leaf]:
    """The most oversubscribed first. Outside a tree, every switch with hosts is a leaf."""
    count = len(channels.topology.switches)
    hosts = np.bincount(channels.leaf, minlength=count)
    down = np.bincount(channels.leaf, channels.host_gbps, count)
    up = np.bincount(channels.tail[: channels.between], channels.gbps[: channels.between], count)
    found = [
        Leaf(switch, int(hosts[switch]), float(down[switch]), float(up[switch]))
        for switch in range(count)
        if hosts[switch] and up[switch] and not (tiers and tiers[switch])
    ]
    return sorted(found, key=lambda leaf: -leaf.host_gbps / leaf.uplink_gbps)
