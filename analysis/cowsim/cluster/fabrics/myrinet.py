"""Myrinet, as the commands' options describe it."""

import logging
import re
from collections import Counter
from dataclasses import replace
from functools import cached_property

from cowsim.building.queries import ned_defaults
from cowsim.cluster import settings
from cowsim.cluster.fabrics.base import Fabric
from cowsim.cluster.settings import Options
from cowsim.errors import InputError
from cowsim.ini.description import Assignments, Quantity, RunDescription
from cowsim.routing.names import Routing
from cowsim.routing.survey import SURVEYED_CLUSTER
from cowsim.topology import Topology


class Myrinet(Fabric):
    own_options = ("preset", "cable_cycles", "routing_cycles", "itb_cycles", "stop", "go")

    def __init__(self, options: Options, topology: Topology) -> None:
        super().__init__(options, topology)
        self._preset = settings.preset_of(options)
        ports = max((switch.ports or 0 for switch in topology.switches), default=0)
        if self._preset.ports and ports > self._preset.ports:
            logging.getLogger("cowsim").warning(
                "--preset: this hardware has %d ports, and a switch here has %d", self._preset.ports, ports
            )
        if topology.rates():
            logging.getLogger("cowsim").warning(
                "Myrinet runs every cable at its own one rate; --fabric infiniband uses the topology's rates"
            )

    @property
    def network(self) -> str:
        return self._preset.network

    @cached_property
    def _cycle_ps(self) -> int:
        """0 where no option depends on it, which spares reading the NED types."""
        if not (settings.counts_cycles(self.options) or self._preset.ports):
            return 0
        if any(re.match(r"\S*\.cycle ", line) for line in settings.user_lines(self.options.get("set", ()))):
            raise InputError("--set: to change the cycle, give times with --set too, and no preset")
        return round(float(ned_defaults(self.network)["cycle"]) * 1e12)

    def host_link_gbps(self) -> Counter[float]:
        gbps = 8 / (float(ned_defaults(self.network)["cycle"]) * 1e9)
        return Counter({gbps: len(self.topology.host_links)})

    def hardware(self) -> Assignments:
        return settings.timing_assignments(self.options, self._cycle_ps)

    def routing(self, routing: Routing) -> Assignments:
        return settings.mapper_assignments(routing, self.options)

    def surveyed(self, run: RunDescription) -> RunDescription:
        cycle = Quantity(self._cycle_ps, "ps") if self._cycle_ps else None
        return replace(run, network=SURVEYED_CLUSTER, fabric={"*.cycle": cycle, **run.fabric})
