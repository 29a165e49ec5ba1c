"""A Python function as a routing algorithm."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Final, Literal, TypeAlias

from cowsim.errors import InputError
from cowsim.files import replacing
from cowsim.topology import Link, Topology

if TYPE_CHECKING:
    import networkx as nx

ITB: Final = "I"

Algorithm: TypeAlias = Callable[["nx.MultiGraph[int]", int, int], Iterable[int | Literal["I"]]]
"""Given `Topology.to_networkx()` and two switches with hosts, it lists the switches from the first to the
second, with `ITB` after each one at which a host buffers the packet."""

# For each port of a route, the equivalent ones that host pairs are dealt out over.
_Choices = list[Sequence[str]]


class _Ports:
    def __init__(self, topology: Topology) -> None:
        self.between: dict[tuple[object, object], list[str]] = defaultdict(list)
        for link in topology.links:
            self.between[link.a, link.b].append(str(link.a_port))
            self.between[link.b, link.a].append(str(link.b_port))
        for link in topology.host_links:
            self.between[link.b, ITB].append(f"{link.b_port} {ITB}")

    def along(self, path: Sequence[object], first: int, last: int) -> _Choices:
        def refuse(cause: str) -> InputError:
            return InputError(f"the path {list(path)} from switch {first} to switch {last} {cause}")

        switches = [stop for stop in path if stop != ITB]
        if not switches or path[0] != first or switches[-1] != last:
            raise refuse("must start at the one and end at the other")
        at: object = first
        choices: _Choices = []
        for stop in path[1:]:
            if (at, stop) not in self.between:
                missing = "host for an ITB" if stop == ITB else f"link to switch {stop!r}"
                raise refuse(f"is impossible: switch {at} has no {missing}")
            choices.append(self.between[at, stop])
            at = at if stop == ITB else stop
        return choices


def write_route_table(topology: Topology, algorithm: Algorithm, path: Path) -> Path:
    """Writes the routes of all host pairs as CSV, and returns the path, which serves as a routing's name."""
    graph = topology.to_networkx()
    ports = _Ports(topology)
    cables: dict[int, list[Link]] = defaultdict(list)
    for link in sorted(topology.host_links):
        cables[link.a].append(link)
    edge = sorted({link.b for link in topology.host_links})
    rail = {switch: number for number, part in enumerate(topology.parts()) for switch in part}
    paths = {
        (first, last): ports.along(list(algorithm(graph, first, last)), first, last) if first != last else []
        for first in edge
        for last in edge
        if rail[first] == rail[last]
    }

    def ends(start: Link, destination: int) -> list[Link]:
        return [cable for cable in cables[destination] if rail[cable.b] == rail[start.b]]

    def route(start: Link, destination: int) -> str:
        end = min(ends(start, destination), key=lambda cable: len(paths[start.b, cable.b]))
        words = [choices[(start.a + destination) % len(choices)] for choices in paths[start.b, end.b]]
        return " ".join([f"@{start.a_port}"] * bool(start.a_port) + words + [str(end.b_port)])

    with replacing(Path(path)) as partial, partial.open("w") as csv:
        csv.write("source,destination,route\n")
        for source, starts in cables.items():
            others = (host for host in cables if host != source)
            csv.writelines(
                f"{source},{host},{route(start, host)}\n"
                for host in others
                for start in starts
                if ends(start, host)
            )
    return Path(path)
