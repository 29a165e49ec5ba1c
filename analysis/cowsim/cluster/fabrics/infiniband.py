"""InfiniBand, as the commands' options describe it."""

import logging
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

from cowsim.building.queries import ned_defaults
from cowsim.cluster import settings
from cowsim.cluster.fabrics.base import Fabric
from cowsim.cluster.settings import Options
from cowsim.errors import InputError
from cowsim.ini.description import Assignments, Quantity, RunDescription
from cowsim.routing.names import Routing
from cowsim.topology import Link, Topology
from cowsim.topology.rates import parse_rate

MOST_LANES = 15

_log = logging.getLogger("cowsim")


def _whole(option: str, value: object, least: int = 1, most: int = 2**31 - 1) -> int | None:
    return None if value is None else settings.whole_number(option, value, least, most)


def _picoseconds(option: str, value: int | None) -> Quantity | None:
    return None if value is None else Quantity(settings.whole_number(option, value, 1, 10**15), "ps")


def _size(option: str, value: int | str | None) -> Quantity | None:
    if value is None:
        return None
    if scaled := re.fullmatch(r"([0-9]{1,10}) ?(B|KiB|MiB)", str(value).strip()):
        value = int(scaled[1]) * {"B": 1, "KiB": 2**10, "MiB": 2**20}[scaled[2]]
    return Quantity(settings.whole_number(option, value, least=1, others="a size such as 64KiB, or "), "B")


class Infiniband(Fabric):
    own_options = (
        *("cable_cycles", "routing_cycles", "itb_cycles"),
        *("gbps", "lanes", "port_buffer", "mtu", "queueing", "high_weights", "low_weights", "high_limit"),
        *("tables", "path_sls", "sl2vl"),
    )
    option_of_parameter: ClassVar[Mapping[str, str]] = {
        "gbps": "--gbps",
        "highLimit": "--high-limit",
        "highWeights": "--high-weights",
        "itbDelay": "--itb-cycles",
        "lanes": "--lanes",
        "lowWeights": "--low-weights",
        "mtu": "--mtu",
        "portBuffer": "--port-buffer",
        "queueing": "--queueing",
    }
    default_routing = "AUTO"
    usual_routings = ("AUTO", "UPDN", "MIN", "UD_ITB")
    baseline = None
    port_recording = "*.switch[*].recordPorts"

    def __init__(self, options: Options, topology: Topology) -> None:
        super().__init__(options, topology)
        gbps = options.get("gbps")
        try:
            self._gbps = None if gbps is None else parse_rate(str(gbps)).gbps
        except ValueError as error:
            raise InputError(f"--gbps: {error}") from None
        cables = (*topology.links, *topology.host_links)
        if self._gbps and all(cable.gbps for cable in cables):
            _log.warning("--gbps has no effect: the topology gives every cable a rate of its own")
        if options.get("cable_cycles") is None and any(cable.cycles for cable in cables):
            _log.warning("the topology gives delays in cycles, and a cycle of InfiniBand is one picosecond")

    @property
    def network(self) -> str:
        return "cowsim.networks.InfinibandCluster"

    def host_link_gbps(self) -> Counter[float]:
        return Counter(self.gbps_of(self.topology.host_links))

    def gbps_of(self, cables: Sequence[Link]) -> list[float]:
        usual = self._gbps or float(ned_defaults("cowsim.infiniband.Subnet")["gbps"])
        return [link.gbps or usual for link in cables]

    def hardware(self) -> Assignments:
        given = self.options
        return {
            "*.dataLanes": _whole("--lanes", given.get("lanes"), most=MOST_LANES),
            "*.subnet.gbps": self._gbps,
            "*.subnet.mtu": _size("--mtu", given.get("mtu")),
            "**.channel.delay": _picoseconds("--cable-cycles", given.get("cable_cycles")),
            "**.nic.itbDelay": _picoseconds("--itb-cycles", given.get("itb_cycles")),
            "*.switch[*].routingDelay": _picoseconds("--routing-cycles", given.get("routing_cycles")),
            "*.switch[*].portBuffer": _size("--port-buffer", given.get("port_buffer")),
            "*.switch[*].queueing": given.get("queueing"),
            "*.switch[*].highWeights": given.get("high_weights"),
            "*.switch[*].lowWeights": given.get("low_weights"),
            "*.switch[*].highLimit": _whole("--high-limit", given.get("high_limit"), 0, 255),
        }

    def routing(self, routing: Routing) -> Assignments:
        return settings.mapper_assignments(routing, self.options)

    def surveyed(self, run: RunDescription) -> RunDescription:
        return replace(run, network="cowsim.routing.SurveyedInfinibandCluster")
