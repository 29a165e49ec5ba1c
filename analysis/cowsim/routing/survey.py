"""What the mapper's routes are like, without simulating a message."""

import json
import os
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeAlias

from cowsim.campaign import run_campaign, write_jobs
from cowsim.errors import InputError
from cowsim.ini.description import (
    Assignments,
    Quantity,
    RunDescription,
    assignments_in,
)
from cowsim.kernels import Kernel
from cowsim.routing.custom import Algorithm, write_route_table
from cowsim.routing.names import Routing, routing_assignments
from cowsim.topology import Topology, load_topology
from cowsim.topology.tuples import Extended

if TYPE_CHECKING:
    import networkx as nx

TopologySource: TypeAlias = "str | os.PathLike[str] | nx.Graph[Any] | Topology"

SURVEYED_CLUSTER = "cowsim.routing.SurveyedCluster"
SURVEYED_INFINIBAND = "cowsim.routing.SurveyedInfinibandCluster"


class _PortTuple(NamedTuple):
    switch: int
    port: int
    to_host: bool
    peer: int
    routing_cycles: int
    out: float
    from_host: float


class PortUse(Extended, _PortTuple):
    """A working port of a switch. Uses are shares of time, at the throughput bound.

    As a tuple it ends at `from_host`.
    """

    peer_port: int
    gbps: float
    """0 on Myrinet."""
    routes: float
    """Pairs of hosts that leave by it. A pair with several routes counts in part on each."""

    def __new__(
        cls,
        switch: int,
        port: int,
        to_host: bool,
        peer: int,
        routing_cycles: int,
        out: float,
        from_host: float,
        peer_port: int = 0,
        gbps: float = 0,
        routes: float = 0,
    ) -> Self:
        use = super().__new__(cls, switch, port, to_host, peer, routing_cycles, out, from_host)
        vars(use).update(peer_port=peer_port, gbps=gbps, routes=routes)
        return use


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
    chosen: str = ""
    """The routing that AUTO chose; empty under any other."""
    lanes_used: int = 1
    mean_wire_bytes: float = field(default=0, repr=False)
    """Of a message, with its trailer or the headers of its packets, but no route."""

    @property
    def has_rates(self) -> bool:
        """Whether packets hold links for their time at each link's rate, as on InfiniBand."""
        return self.ports[0].gbps > 0

    @property
    def busiest_link_routes(self) -> float:
        """Pairs of hosts on one direction of a cable between switches, all lanes together."""
        most = round(max((port.routes for port in self.ports if not port.to_host), default=0), 3)
        return int(most) if most == int(most) else most

    @property
    def idle_links(self) -> int:
        """Cables between switches that no route takes, in either direction."""
        unused = {(port.switch, port.port): port for port in self.ports if not (port.to_host or port.routes)}
        return sum((port.peer, port.peer_port) in unused for port in unused.values()) // 2

    @property
    def switch_link_bound(self) -> float | None:
        """`throughput_bound` with the hosts' links left out; None if no route leaves its switch."""
        busiest = max((port.out for port in self.ports if not port.to_host), default=0)
        return self.throughput_bound / busiest if busiest else None

    @property
    def link_use(self) -> dict[tuple[int, int], float]:
        """By (from, to) switch, for `draw_network`; the busiest of any parallel cables."""
        links = sorted((port for port in self.ports if not port.to_host), key=lambda port: port.out)
        return {(link.switch, link.peer): link.out for link in links}

    def figures(self) -> dict[str, Any]:
        """By the keys of `cowsim routes --json`."""
        names = (
            *("deadlock_free", "mean_hops", "mean_itbs", "minimal_fraction", "throughput_bound", "root"),
            *("lanes_used", "busiest_link_routes", "idle_links", "switch_link_bound"),
        )
        figures = {name: getattr(self, name) for name in names}
        return figures | {"throughput_bound_gbps": 8 * self.throughput_bound}

    def working_part(self, network: Topology) -> Topology:
        """Without the cables that have failed or are cut off. Switches and hosts keep their numbers."""
        working = {(port.switch, port.port) for port in self.ports}
        return replace(
            network,
            links=tuple(link for link in network.links if (link.b, link.b_port) in working),
            host_links=tuple(link for link in network.host_links if (link.b, link.b_port) in working),
        )


def _message_length(size: int | str | None) -> Assignments:
    if size is None:
        return {}
    text = str(size).strip().lower()
    if text == "bimodal":
        return {"**.source.longShare": 0.3}
    if not (text.isascii() and text.isdecimal() and len(text) <= 10):
        raise InputError(f"the message length is {size!r}, but must be a number of bytes or bimodal")
    return {"**.source.bytes": Quantity(int(text), "B")}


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
        run = RunDescription(
            overrides=overrides,
            extra=assignments_in(settings),
            workload=_message_length(bytes),
            routing=routing_assignments(routing),
            seed=seed,
            network=SURVEYED_CLUSTER,
            topology=network.cluster_spec(folder),
        )
        return survey_routes(run, kernel, out)


def run_survey(run: RunDescription, wanted: Assignments, kernel: Kernel) -> tuple[Any, tuple[str, ...]]:
    """The report of the network's submodule `survey`, and the run's warnings."""
    with tempfile.TemporaryDirectory(prefix="cowsim-") as name:
        folder = Path(name).resolve()
        report, ini = folder / "report.json", folder / "routes.ini"
        measurement: Assignments = {
            **run.measurement,
            "**.survey.reportFile": report,
            "**.mapper.allowDeadlock": True,
            **wanted,
        }
        run = replace(run, measurement=measurement, recording={"**.param-recording": False})
        jobs = write_jobs(ini, {"General": run})
        campaign = run_campaign(jobs, folder / "results", kernel, progress=False)
        own_line = re.compile(rf"{re.escape(str(ini))}:\d+")
        if campaign.failures:
            error = campaign.failures[0].error
            message = own_line.sub("command line", str(error))
            raise error if message == str(error) else InputError(message)
        warnings = tuple(own_line.sub("command line", warning) for warning in campaign.warnings)
        return json.loads(report.read_text()), warnings


def survey_routes(run: RunDescription, kernel: Kernel, out: Path | None = None) -> RouteAnalysis:
    """Of a run whose network has a submodule `survey`.

    `out` gets the routes as CSV, or as a forwarding file if its name ends in `.forwarding`.
    """
    is_forwarding = out is not None and Path(out).suffix.lower() == ".forwarding"
    key = "**.mapper.forwardingFile" if is_forwarding else "**.mapper.routeFile"
    wanted = {key: None if out is None else Path(out)}
    found, warnings = run_survey(run, wanted, kernel)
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
        warnings=warnings,
        chosen=found["chosen"],
        lanes_used=found["lanesUsed"],
        mean_wire_bytes=found["meanBody"],
    )
