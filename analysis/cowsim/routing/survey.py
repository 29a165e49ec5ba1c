"""What the mapper's routes are like, without simulating a message."""

import json
import os
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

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

if TYPE_CHECKING:
    import networkx as nx

TopologySource: TypeAlias = "str | os.PathLike[str] | nx.Graph[Any] | Topology"

SURVEYED_CLUSTER = "cowsim.routing.SurveyedCluster"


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


def survey_routes(run: RunDescription, kernel: Kernel, out: Path | None = None) -> RouteAnalysis:
    """Of a run whose network has a submodule `survey`. `out` gets the routes as CSV."""
    with tempfile.TemporaryDirectory(prefix="cowsim-") as name:
        folder = Path(name).resolve()
        report, ini = folder / "report.json", folder / "routes.ini"
        measurement: Assignments = {
            **run.measurement,
            "**.survey.reportFile": report,
            "**.mapper.allowDeadlock": True,
            "**.mapper.routeFile": None if out is None else Path(out),
        }
        run = replace(run, measurement=measurement, recording={"**.param-recording": False})
        jobs = write_jobs(ini, {"General": run})
        campaign = run_campaign(jobs, folder / "results", kernel, progress=False)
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
