"""What the loss of a cable or a switch costs, once the fabric has been routed again."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from scipy.sparse import csgraph, csr_matrix

from cowsim.audit.traffic import Routes, bisection, uniform_load, uniform_share
from cowsim.subnet.channels import Channels, Flags, Reals, totals
from cowsim.topology import Topology

# Entries of the forwarding tables, and how many failures are tried up to that size.
_CHECKS_BY_SIZE = ((2_000, 60), (200_000, 18), (np.inf, 6))


class Part(NamedTuple):
    """A cable between switches, or else a switch."""

    cable: int | None
    switch: int | None


class Failure(NamedTuple):
    part: Part
    loss: float
    """The share of the fabric's whole bandwidth under random pairings that goes, with that of lost hosts."""
    hosts_lost: int
    hosts_cut_off: int
    """Those of the lost hosts whose own switch still works."""
    bisection: float
    uniform: float


def usual_checks(channels: Channels) -> int:
    size = len(channels.topology.switches) * len(channels.leaf)
    return next(checks for largest, checks in _CHECKS_BY_SIZE if size <= largest)


def _surviving_switches(channels: Channels, part: Part) -> Flags:
    """The piece with most hosts."""
    count = len(channels.topology.switches)
    tails, heads = channels.tail[: channels.between], channels.head[: channels.between]
    works = (np.arange(len(tails)) // 2 != part.cable) & (tails != part.switch) & (heads != part.switch)
    links = csr_matrix((np.ones(works.sum()), (tails[works], heads[works])), (count, count))
    _, piece = csgraph.connected_components(links, directed=False)
    hosts = np.bincount(piece[channels.leaf[channels.leaf != part.switch]], minlength=count)
    survives: Flags = (piece == hosts.argmax()) & (np.arange(count) != part.switch)
    return survives


def _without(channels: Channels, part: Part, survives: Flags) -> Topology:
    whole = channels.topology
    number = (np.cumsum(survives) - 1).tolist()
    host_links = [link for link in whole.host_links if survives[link.b]]
    hosts = {old: new for new, old in enumerate(sorted({link.a for link in host_links}))}
    links = (
        link._replace(a=number[link.a], b=number[link.b])
        for cable, link in enumerate(whole.links)
        if cable != part.cable and survives[link.a] and survives[link.b]
    )
    return replace(
        whole,
        switches=tuple(node for node, kept in zip(whole.switches, survives, strict=True) if kept),
        hosts=tuple(whole.hosts[old] for old in hosts),
        links=tuple(links),
        host_links=tuple(link._replace(a=hosts[link.a], b=number[link.b]) for link in host_links),
        generator=None,
        subnet=None,
    )


def _estimates(channels: Channels, tiers: list[int] | None, load: Reals) -> dict[Part, float]:
    """Gb/s lost, without routing again. Of parallel cables of one rate, the busiest stands for all.

    The cables from a switch towards one tier share its traffic. If flows fall on them at random, they
    carry capacity x (1 - exp(-demand / capacity)), and a failure takes away some of the capacity.
    """
    count, between = len(channels.topology.switches), channels.between
    tails, heads, gbps = channels.tail[:between], channels.head[:between], channels.gbps[:between]
    tier = np.array(tiers or [0] * count)
    group = 3 * tails + np.sign(tier[heads] - tier[tails]) + 1
    capacity, demand = (np.bincount(group, values)[group] for values in (gbps, load * gbps))

    def lost(gone: Reals) -> Reals:
        before, after = (
            room * -np.expm1(-demand / room) for room in (capacity, np.maximum(capacity - gone, 1e-9))
        )
        return np.asarray(before - after)

    _, bundle = np.unique(tails.astype(np.int64) * count + heads, return_inverse=True)
    bundle_gbps = totals(bundle, gbps)[bundle]
    of_switch = np.bincount(heads, lost(bundle_gbps) * gbps / bundle_gbps, count)
    # A switch's own hosts take their traffic with them.
    own = np.bincount(channels.leaf, channels.host_gbps, count)
    estimates = {Part(None, switch): float(max(own[switch], of_switch[switch])) for switch in range(count)}
    of_cable = lost(gbps).reshape(-1, 2).max(axis=1)
    distinct: dict[tuple[int, int, float], int] = {}
    for cable in np.argsort(-load.reshape(-1, 2).max(axis=1), kind="stable").tolist():
        link = channels.cables[cable]
        distinct.setdefault((min(link.a, link.b), max(link.a, link.b), link.gbps), cable)
    estimates |= {Part(cable, None): float(of_cable[cable]) for cable in distinct.values()}

    graph: Any = channels.topology.to_networkx()
    sole_cables: Any = nx.bridges(graph)
    bridges = (Part(next(iter(graph[a][b])), None) for a, b in sole_cables)
    for part in chain(bridges, (Part(None, switch) for switch in nx.articulation_points(graph))):
        gone = float(own[~_surviving_switches(channels, part)].sum())
        estimates[part] = max(estimates[part], gone)
    return estimates


def likely_worst(
    channels: Channels, tiers: list[int] | None, load: Reals, most: int
) -> tuple[list[Part], int]:
    """Up to `most` parts, and how many there are. Cables, spines and leaves take turns."""
    estimates = _estimates(channels, tiers, load)
    leaves = {switch for switch in channels.leaf.tolist() if not (tiers and tiers[switch])}
    kinds: list[list[Part]] = [[], [], []]
    for part in sorted(estimates, key=lambda part: -estimates[part]):
        kinds[0 if part.switch is None else 1 + (part.switch in leaves)].append(part)
    return list(islice(filter(None, chain.from_iterable(zip_longest(*kinds))), most)), len(estimates)


def try_failures(
    before: Routes, parts: list[Part], route: Callable[[Topology], Routes], seed: int
) -> Iterator[Failure]:
    channels = before.channels
    whole = bisection(before, np.arange(len(channels.leaf)), seed).mean * channels.host_gbps.sum()
    for part in parts:
        survives = _surviving_switches(channels, part)
        rest = _without(channels, part, survives)
        share = uniform = 0.0
        if len(rest.hosts) > 1:
            after, members = route(rest), np.arange(len(rest.host_links))
            share, uniform = bisection(after, members, seed).mean, uniform_share(uniform_load(after, members))
        working = {link.a for link in channels.topology.host_links if link.b != part.switch}
        loss = 1 - share * channels.host_gbps[survives[channels.leaf]].sum() / whole
        lost = len(channels.topology.hosts) - len(rest.hosts)
        yield Failure(part, float(loss), lost, len(working) - len(rest.hosts), share, uniform)
