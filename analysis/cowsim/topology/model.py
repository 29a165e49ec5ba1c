"""A network's switches, hosts and cables."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from cowsim.errors import InputError
from cowsim.files import write_text
from cowsim.topology.subnet import Subnet
from cowsim.topology.tuples import Extended

if TYPE_CHECKING:
    import networkx as nx

_PARTS_NAMED = 6
_SWITCHES_NAMED = 3
_MOST_ROUNDS = 300
_SEARCHES_AT_ONCE = 256


class Node(NamedTuple):
    name: str
    ports: int | None = None
    """None only while a file is being read."""
    x: int = 0
    y: int = 0


class _LinkTuple(NamedTuple):
    a: int
    b: int
    a_port: int | None = None
    b_port: int | None = None
    metres: float = 0
    cycles: int = 0


class Link(Extended, _LinkTuple):
    """A cable. In a host link `a` is the host. What the source does not give is 0 or empty.

    The delay is `nanoseconds` if given, else `cycles`, else that of `metres`. As a tuple it ends at `cycles`.
    """

    gbps: float
    """The data rate, after encoding."""
    rate: str
    """The rate's name, such as "4xHDR"."""
    nanoseconds: float

    def __new__(
        cls,
        a: int,
        b: int,
        a_port: int | None = None,
        b_port: int | None = None,
        metres: float = 0,
        cycles: int = 0,
        gbps: float = 0,
        rate: str = "",
        nanoseconds: float = 0,
    ) -> Self:
        link = super().__new__(cls, a, b, a_port, b_port, metres, cycles)
        vars(link).update(gbps=gbps, rate=rate, nanoseconds=nanoseconds)
        return link


@dataclass(frozen=True)
class Topology:
    """Switches and hosts are numbered from 0, each by its place in its tuple."""

    switches: tuple[Node, ...] = field(repr=False)
    hosts: tuple[Node, ...] = field(repr=False)
    links: tuple[Link, ...] = field(repr=False)
    host_links: tuple[Link, ...] = field(repr=False)
    source: str = field(default="", compare=False)
    """The generator or file, for messages."""
    generator: str | None = field(default=None, compare=False)
    """The spec that alone gives this very network, if there is one."""
    subnet: Subnet | None = field(default=None, compare=False, repr=False)
    """GUIDs and LIDs, if the source is an InfiniBand fabric."""
    format: str | None = field(default=None, compare=False)
    """Of a file, as --format names it."""
    notes: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """What was dropped or assumed in reading it."""

    def infiniband_port(self, switch_port: int) -> int:
        """InfiniBand counts cabled ports from 1. A fabric that was read from its tools already does."""
        return switch_port if self.subnet else switch_port + 1

    def rates(self) -> Counter[str]:
        """How many cables run at each rate that the source gives, by its name or as "100 Gb/s"."""
        links = (*self.links, *self.host_links)
        return Counter(link.rate or f"{link.gbps:g} Gb/s" for link in links if link.gbps)

    def hosts_on_switches(self) -> list[int]:
        """How many hosts each switch has a cable to."""
        counts = Counter(switch for _, switch in {(link.a, link.b) for link in self.host_links})
        return [counts[switch] for switch in range(len(self.switches))]

    def parts(self) -> list[list[int]]:
        """The sets of switches that cables between switches join, largest first."""
        neighbours: list[list[int]] = [[] for _ in self.switches]
        for link in self.links:
            neighbours[link.a].append(link.b)
            neighbours[link.b].append(link.a)
        parts, seen = [], set()
        for first in range(len(self.switches)):
            if first in seen:
                continue
            part = [first]
            seen.add(first)
            for switch in part:
                found = set(neighbours[switch]) - seen
                seen |= found
                part += found
            parts.append(sorted(part))
        return sorted(parts, key=len, reverse=True)

    @property
    def connected(self) -> bool:
        return len(self.parts()) == 1

    def diameter(self) -> int | None:
        """The most links on a shortest path between switches; None unless connected."""
        if not self.connected:
            return None
        # One bit for each switch in reach, so that a round advances every search at once.
        pairs = {(link.a, link.b) for link in self.links}
        reach = [1 << switch for switch in range(len(self.switches))]
        rounds = 0
        while rounds < _MOST_ROUNDS:
            wider = reach.copy()
            for a, b in pairs:
                wider[a] |= reach[b]
                wider[b] |= reach[a]
            if wider == reach:
                return rounds
            reach, rounds = wider, rounds + 1
        return _diameter_by_searches(pairs, len(self.switches))

    def facts(self) -> dict[str, int | None]:
        """What `cowsim topology info` prints."""
        return {
            "switches": len(self.switches),
            "links": len(self.links),
            "hosts": len(self.hosts),
            "connected": self.connected,
            "diameter": self.diameter(),
            "parts": len(self.parts()),
            "host_links": len(self.host_links),
            "switches_without_hosts": self.hosts_on_switches().count(0),
        }

    def largest_component(self) -> "Topology":
        """The largest part with the hosts on it, renumbered in the same order."""
        kept = {old: new for new, old in enumerate(next(iter(self.parts()), []))}
        cabled = sorted({link.a for link in self.host_links if link.b in kept})
        if not kept or (len(kept), len(cabled)) == (len(self.switches), len(self.hosts)):
            return self
        hosts = {old: new for new, old in enumerate(cabled)}
        return Topology(
            tuple(self.switches[old] for old in kept),
            tuple(self.hosts[old] for old in hosts),
            tuple(link._replace(a=kept[link.a], b=kept[link.b]) for link in self.links if link.b in kept),
            tuple(
                link._replace(a=hosts[link.a], b=kept[link.b]) for link in self.host_links if link.b in kept
            ),
            self.source,
            subnet=self.subnet and self.subnet.restricted(kept, cabled),
            format=self.format,
            notes=self.notes,
        )

    def require_connected(self) -> None:
        """Refuses a network in which some host could not reach another."""
        if not self.switches:
            raise InputError("it has no switches, so there is nothing to simulate", self.source)
        remedy = "give --largest-component to use the largest part alone"
        parts = self.parts()
        if len(parts) > 1 and not self._hosts_share(parts):
            named = [
                f"{len(part)} of {len(self.switches)} switches ({_some(self.switches, part)})"
                for part in parts[:_PARTS_NAMED]
            ]
            listing = "; ".join(named + ["..."] * (len(parts) > _PARTS_NAMED))
            raise InputError(f"it is disconnected, in {len(parts)} parts: {listing}; {remedy}", self.source)
        if loose := sorted(set(range(len(self.hosts))) - {link.a for link in self.host_links}):
            cause = f"it is disconnected: some hosts have no cable ({_some(self.hosts, loose)}); {remedy}"
            raise InputError(cause, self.source)

    def _hosts_share(self, parts: list[list[int]]) -> bool:
        """Whether every two cabled hosts have a part in common, as on rails that meet only at hosts."""
        part_of = {switch: number for number, part in enumerate(parts) for switch in part}
        reached: dict[int, set[int]] = defaultdict(set)
        for link in self.host_links:
            reached[link.a].add(part_of[link.b])
        kinds = set(map(frozenset, reached.values()))
        members = [0] * len(parts)
        for bit, kind in enumerate(kinds):
            for part in kind:
                members[part] |= 1 << bit
        everyone = (1 << len(kinds)) - 1
        return all(reduce(or_, (members[part] for part in kind)) == everyone for kind in kinds)

    def cluster_spec(self, folder: Path) -> str:
        """The value for `Cluster.topology`: the generator, or a wiring file written into `folder`."""
        self.require_connected()
        if self.generator is not None:
            return self.generator
        text = self.wiring_text()
        path = folder.resolve() / f"network-{hashlib.sha256(text.encode()).hexdigest()[:12]}.wiring"
        write_text(path, text)
        return str(path)

    def cables(self) -> Iterator[tuple[str, str, Link]]:
        """Every link, after the identifiers that its ends have in exported files."""
        for prefix, links in (("s", self.links), ("h", self.host_links)):
            for link in links:
                yield f"{prefix}{link.a}", f"s{link.b}", link

    def nodes(self) -> Iterator[tuple[str, str, Node]]:
        """Every node, after its kind and its identifier in exported files."""
        for kind, nodes in (("switch", self.switches), ("host", self.hosts)):
            for number, node in enumerate(nodes):
                yield kind, f"{kind[0]}{number}", node

    def wiring_text(self) -> str:
        """The wiring file: a line for each of `nodes()`, then for each of `cables()`."""
        lines = ["cowsim-wiring 1"]
        for kind, identifier, node in self.nodes():
            ports = "" if node.ports is None else f" ports={node.ports}"
            name = "" if node.name == identifier else f" name={quoted(node.name)}"
            lines.append(f"{kind} {identifier}{ports}{name}")
        for a, b, link in self.cables():
            ends = (
                end if port is None else f"{end}:{port}" for end, port in ((a, link.a_port), (b, link.b_port))
            )
            given = (f"{name}={value}" for name, value in given_properties(link).items())
            lines.append(" ".join(["link", *ends, *given]))
        return "\n".join(lines) + "\n"

    def to_networkx(self) -> "nx.MultiGraph[int]":
        """The switches by number, with `name` and a count of `hosts`. Edge keys index `links`."""
        import networkx as nx

        graph: nx.MultiGraph[int] = nx.MultiGraph()
        for number, hosts in enumerate(self.hosts_on_switches()):
            graph.add_node(number, name=self.switches[number].name, hosts=hosts)
        for number, link in enumerate(self.links):
            graph.add_edge(link.a, link.b, number, **given_properties(link))
        return graph


def _diameter_by_searches(pairs: set[tuple[int, int]], count: int) -> int:
    """Faster than rounds on a long, thin network."""
    from scipy.sparse import csgraph, csr_array

    graph = csr_array(([1] * len(pairs), tuple(zip(*pairs, strict=True))), shape=(count, count))
    starts = (range(count)[first : first + _SEARCHES_AT_ONCE] for first in range(0, count, _SEARCHES_AT_ONCE))
    return int(max(csgraph.dijkstra(graph, directed=False, indices=list(some)).max() for some in starts))


def given_lengths(link: Link) -> dict[str, float]:
    lengths = {"metres": link.metres, "cycles": link.cycles, "nanoseconds": link.nanoseconds}
    return {unit: value for unit, value in lengths.items() if value}


def given_properties(link: Link) -> dict[str, float | str]:
    """The lengths and the rate, by the names that they have in exported files."""
    rate: dict[str, float | str] = {"gbps": link.gbps, "rate": link.rate}
    return {**given_lengths(link), **{name: value for name, value in rate.items() if value}}


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _some(nodes: Sequence[Node], numbers: Sequence[int]) -> str:
    names = [nodes[number].name for number in numbers[:_SWITCHES_NAMED]]
    return ", ".join(names + ["..."] * (len(numbers) > _SWITCHES_NAMED))
