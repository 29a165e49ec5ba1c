"""What the fabrics share that count in picoseconds and give each cable a rate."""

import logging
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import ClassVar

from cowsim.building.queries import ned_defaults
from cowsim.cluster import settings
from cowsim.cluster.fabrics.base import Fabric
from cowsim.cluster.settings import Options
from cowsim.errors import InputError
from cowsim.ini.description import Assignments, Quantity
from cowsim.routing.names import Routing
from cowsim.topology import Link, Topology
from cowsim.topology.rates import parse_rate

_log = logging.getLogger("cowsim")


def picoseconds(option: str, value: int | None) -> Quantity | None:
    return None if value is None else Quantity(settings.whole_number(option, value, 1, 10**15), "ps")


def _size(option: str, value: int | str | None) -> Quantity | None:
    if value is None:
        return None
    if scaled := re.fullmatch(r"([0-9]{1,10}) ?(B|KiB|MiB)", str(value).strip()):
        value = int(scaled[1]) * {"B": 1, "KiB": 2**10, "MiB": 2**20}[scaled[2]]
    return Quantity(settings.whole_number(option, value, least=1, others="a size such as 64KiB, or "), "B")


class RatedFabric(Fabric):
    own_options: ClassVar[tuple[str, ...]] = ("cable_cycles", "routing_cycles", "gbps", "port_buffer", "mtu")
    option_of_parameter: ClassVar[Mapping[str, str]] = {
        "gbps": "--gbps",
        "mtu": "--mtu",
        "portBuffer": "--port-buffer",
    }
    baseline = None
    port_recording = "*.switch[*].recordPorts"
    title: ClassVar[str]
    subnet_type: ClassVar[str]  # of its network's submodule `subnet`

    def __init__(self, options: Options, topology: Topology) -> None:
        super().__init__(options, topology)
        gbps = options.get("gbps")
        try:
            self._gbps = None if gbps is None else parse_rate(str(gbps)).gbps
        except ValueError as error:
            raise InputError(f"--gbps: {error}") from None
        cables = (*topology.links, *topology.host_links)
        if self._gbps and all(cable.gbps for cable in cables):
            _log.warning("--gbps has no effect, nor a profile's rate: the topology gives every cable its own")
        if options.get("cable_cycles") is None and any(cable.cycles for cable in cables):
            _log.warning(
                "the topology gives delays in cycles, and a cycle of %s is one picosecond", self.title
            )

    def host_link_gbps(self) -> Counter[float]:
        return Counter(self.gbps_of(self.topology.host_links))

    def gbps_of(self, cables: Sequence[Link]) -> list[float]:
        usual = self._gbps or float(ned_defaults(self.subnet_type)["gbps"])
        return [link.gbps or usual for link in cables]

    def hardware(self) -> Assignments:
        given = self.options
        return {
            "*.subnet.gbps": self._gbps,
            "*.subnet.mtu": _size("--mtu", given.get("mtu")),
            "**.channel.delay": picoseconds("--cable-cycles", given.get("cable_cycles")),
            "*.switch[*].routingDelay": picoseconds("--routing-cycles", given.get("routing_cycles")),
            "*.switch[*].portBuffer": _size("--port-buffer", given.get("port_buffer")),
        }

    def routing(self, routing: Routing) -> Assignments:
        return settings.mapper_assignments(routing, self.options)
