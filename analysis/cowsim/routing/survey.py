"""What the mapper's routes are like, without simulating a message."""

import json
import os
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from cowsim.campaign import Job, run_campaign
from cowsim.errors import InputError
from cowsim.kernels import Kernel
from cowsim.ned.quoting import ned_string
from cowsim.routing.custom import Algorithm, write_route_table
from cowsim.routing.names import Routing, routing_overrides
from cowsim.topology import Topology, load_topology

if TYPE_CHECKING:
    import networkx as nx

TopologySource: TypeAlias = "str | os.PathLike[str] | nx.Graph[Any] | Topology"


class PortUse(NamedTuple):
    """A working port of a switch. Uses are shares of time, at the throughput bound."""

    switch: int
    port: int
    to_host: bool
    peer: int
    routing_cycles: int
    out: float
    from_host: float


@dataclass(frozen=True)
class RouteAnalysis:
    """Means over all host pairs, of the routes that a saturated network uses."""

    deadlock_free: bool
    mean_hops: float
    """Links between switches."""
    mean_itbs: float
    minimal_fraction: float
    throughput_bound: float
    """The uniform load that fills the busiest link, in payload flits/ns/host."""
    root: int | None
    cycle: tuple[str, ...]
    """Links that can wait on each other, if there are any."""
    ports: tuple[PortUse, ...] = field(repr=False)
    cycle_ns: float = field(repr=False)
    mean_bytes: float = field(repr=False)
    trailer_bytes: int = field(repr=False)
    warnings: tuple[str, ...] = field(repr=False)

    @property
    def link_use(self) -> dict[tuple[int, int], float]:
        """By (from, to) switch, for `draw_network`; the busiest of any parallel cables."""
        links = sorted((port for port in self.ports if not port.to_host), key=lambda port: port.out)
        return {(link.switch, link.peer): link.out for link in links}

    def working_part(self, network: Topology) -> Topology:
        """Without the cables that have failed or are cut off. Switches and hosts keep their numbers."""
        working = {(port.switch, port.port) for port in self.ports}
        return replace(
            network,
            links=tuple(link for link in network.links if (link.b, link.b_port) in working),
            host_links=tuple(link for link in network.host_links if (link.b, link.b_port) in working),
        )


def _length_overrides(size: int | str | None) -> list[str]:
    if size is None:
        return []
    text = str(size).strip().lower()
    if text == "bimodal":
        return ["**.source.longShare = 0.3"]
    if not (text.isascii() and text.isdecimal() and len(text) <= 10):
        raise InputError(f"the message length is {size!r}, but must be a number of bytes or bimodal")
    return [f"**.source.bytes = {int(text)}B"]


def analyse_routes(
    topology: TopologySource,
    routing: Routing | Algorithm = "UD",
    bytes: int | str | None = None,
    *,
    overrides: Sequence[str] = (),
    settings: Sequence[str] = (),
    seed: int = 0,
    kernel: Kernel = Kernel.EMBEDDED,
    out: Path | None = None,
) -> RouteAnalysis:
    """`overrides` are ini lines, such as those of `routing_overrides`. `out` gets the routes as CSV.

    As in a simulation, `overrides` win over `settings`, which win over the other arguments.
    """
    network = load_topology(topology)
    with tempfile.TemporaryDirectory(prefix="cowsim-") as name:
        folder = Path(name).resolve()
        if callable(routing):
            routing = write_route_table(network, routing, folder / "routes.csv")
        report = folder / "report.json"
        lines = [
            "[General]",
            "network = cowsim.routing.SurveyedCluster",
            "**.param-recording = false",
            *settings,
            f"**.survey.reportFile = {ned_string(str(report))}",
            "**.mapper.allowDeadlock = true",
            f"*.topology = {ned_string(network.cluster_spec(folder))}",
            f"seed-set = {seed:d}",
            *routing_overrides(routing),
            *_length_overrides(bytes),
        ]
        if out is not None:
            lines.append(f"**.mapper.routeFile = {ned_string(str(Path(out).absolute()))}")
        ini = folder / "routes.ini"
        ini.write_text("".join(f"{line}\n" for line in dict.fromkeys(lines)), encoding="utf-8")
        campaign = run_campaign([Job(ini, overrides=overrides)], folder / "results", kernel, progress=False)
        own_line = re.compile(rf"{re.escape(str(ini))}:\d+")
        if campaign.failures:
            error = campaign.failures[0].error
            message = own_line.sub("command line", str(error))
            raise error if message == str(error) else InputError(message)
        found = json.loads(report.read_text())
    return RouteAnalysis(
        deadlock_free=not found["cycle"],
        mean_hops=float(found["meanHops"]),
        mean_itbs=float(found["meanItbs"]),
        minimal_fraction=float(found["minimalFraction"]),
        throughput_bound=float(found["throughputBound"]),
        root=found["root"] if found["root"] >= 0 else None,
        cycle=tuple(found["cycle"]),
        ports=tuple(PortUse(*row) for row in found["ports"]),
        cycle_ns=found["cycleNs"],
        mean_bytes=found["meanBytes"],
        trailer_bytes=found["trailerBytes"],
        warnings=tuple(own_line.sub("command line", warning) for warning in campaign.warnings),
    )
