"""A network's switches, hosts and cables."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cowsim.errors import InputError
from cowsim.files import write_text

if TYPE_CHECKING:
    import networkx as nx

_PARTS_NAMED = 6
_SWITCHES_NAMED = 3


class Node(NamedTuple):
    name: str
    ports: int | None = None
    """None only while a file is being read."""
    x: int = 0
    y: int = 0


class Link(NamedTuple):
    """A cable. In a host link `a` is the host. `metres` and `cycles` are 0 where not given."""

    a: int
    b: int
    a_port: int | None = None
    b_port: int | None = None
    metres: float = 0
    cycles: int = 0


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
        while True:
            wider = reach.copy()
            for a, b in pairs:
                wider[a] |= reach[b]
                wider[b] |= reach[a]
            if wider == reach:
                return rounds
            reach, rounds = wider, rounds + 1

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
        )

    def require_connected(self) -> None:
        """Refuses a network in which some host could not reach another."""
        if not self.switches:
            raise InputError("it has no switches, so there is nothing to simulate", self.source)
        remedy = "give --largest-component to use the largest part alone"
        parts = self.parts()
        if len(parts) > 1:
            named = [
                f"{len(part)} of {len(self.switches)} switches ({_some(self.switches, part)})"
                for part in parts[:_PARTS_NAMED]
            ]
            listing = "; ".join(named + ["..."] * (len(parts) > _PARTS_NAMED))
            raise InputError(f"it is disconnected, in {len(parts)} parts: {listing}; {remedy}", self.source)
        if loose := sorted(set(range(len(self.hosts))) - {link.a for link in self.host_links}):
            cause = f"it is disconnected: some hosts have no cable ({_some(self.hosts, loose)}); {remedy}"
            raise InputError(cause, self.source)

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
            lengths = (f"{unit}={value}" for unit, value in given_lengths(link).items())
            lines.append(" ".join(["link", *ends, *lengths]))
        return "\n".join(lines) + "\n"

    def to_networkx(self) -> "nx.MultiGraph[int]":
        """The switches by number, with `name` and a count of `hosts`. Edge keys index `links`."""
        import networkx as nx

        graph: nx.MultiGraph[int] = nx.MultiGraph()
        for number, hosts in enumerate(self.hosts_on_switches()):
            graph.add_node(number, name=self.switches[number].name, hosts=hosts)
        for number, link in enumerate(self.links):
            graph.add_edge(link.a, link.b, number, **given_lengths(link))
        return graph


def given_lengths(link: Link) -> dict[str, float]:
    return {unit: value for unit, value in (("metres", link.metres), ("cycles", link.cycles)) if value}


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _some(nodes: Sequence[Node], numbers: Sequence[int]) -> str:
    names = [nodes[number].name for number in numbers[:_SWITCHES_NAMED]]
    return ", ".join(names + ["..."] * (len(numbers) > _SWITCHES_NAMED))
