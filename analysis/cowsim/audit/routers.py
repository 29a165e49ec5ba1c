"""Where an audit gets routes: from the subnet manager's files, or from the mapper."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from cowsim.audit.traffic import Routes
from cowsim.cluster.experiment import Experiment
from cowsim.errors import InputError
from cowsim.routing.export import NotByDestinationError, forwarding_of
from cowsim.routing.names import Routing, routing_name
from cowsim.routing.subnet import traced
from cowsim.routing.survey import survey_routes
from cowsim.subnet.channels import Channels
from cowsim.subnet.listed import ListedRoutes
from cowsim.topology import Topology

MOST_HOSTS_IN_PAIRS = 1500


class Routed(NamedTuple):
    name: str
    routes: Routes
    lanes_used: int | None = None
    """None where `routes` is a `Tracing` that knows its lanes."""
    cycle: tuple[str, ...] = ()
    """The mapper's words for a credit loop, where `lanes_used` is given."""


class Router:
    def __init__(self, bench: Experiment) -> None:
        self._bench = bench

    def channels_of(self, network: Topology) -> Channels:
        return Channels(network, self._bench.fabric.gbps_of((*network.links, *network.host_links)))

    def route(self, channels: Channels, routing: Routing, lanes: int | None = None) -> Routed:
        bench = self._bench
        run = replace(bench.describe(routing), topology=channels.topology.cluster_spec(bench.folder))
        if lanes:
            run = replace(run, fabric={**run.fabric, "*.dataLanes": lanes})
        run = bench.fabric.surveyed(run)
        with bench.naming_options():
            try:
                forwarding = forwarding_of(run, routing, bench.kernel)
            except NotByDestinationError:
                if len(channels.leaf) > MOST_HOSTS_IN_PAIRS:
                    raise InputError(
                        f"--routing: {routing} has a route for each pair of hosts, and is audited up to "
                        f"{MOST_HOSTS_IN_PAIRS:,} hosts; give one that goes by destination, such as AUTO"
                    ) from None
                file = bench.folder / "routes.csv"
                survey = survey_routes(run, bench.kernel, file)
                return Routed(routing_name(routing), _listed(channels, file), survey.lanes_used, survey.cycle)
        tracing = traced(channels, forwarding)
        if not forwarding.rising_lanes:
            return Routed(forwarding.routing, tracing)
        # A packet never returns to a lane, so there is no loop to look for.
        hosts = np.unique(channels.leaf, return_index=True)[1]
        return Routed(forwarding.routing, tracing, max(1, int(tracing.hops(hosts[:, None], hosts).max())))

    def route_again(self, network: Topology, routing: str) -> tuple[str, Routes]:
        """A routing that needs a whole torus or tree, or more lanes, gives way to the fabric's default."""
        channels = self.channels_of(network)
        try:
            return routing, self.route(channels, routing).routes
        except InputError:
            default = self._bench.fabric.default_routing
            return default, self.route(channels, default).routes


def _listed(channels: Channels, file: Path) -> ListedRoutes:
    rows = pd.read_csv(file, dtype={"route": str})
    return ListedRoutes(channels, rows["source"].to_numpy(), rows["destination"].to_numpy(), rows["route"])
