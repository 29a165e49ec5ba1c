"""A topology as arrays, and its parts by name."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cowsim.topology import Topology
from cowsim.topology.model import Node

Numbers: TypeAlias = NDArray[np.integer[Any]]
Reals: TypeAlias = NDArray[np.floating[Any]]
Flags: TypeAlias = NDArray[np.bool_]


def totals(places: Numbers, weights: Reals, length: int = 0) -> Reals:
    """The sum of the weights at each place."""
    return np.bincount(places, weights, length).astype(float)


class Channels:
    """A channel is one direction of a cable. The cables are `links`, then `host_links`.

    Cable c has channel 2c from its end `a` to its end `b`, and channel 2c + 1 back. Each cabled port of a
    host sends and receives for itself, and is known by its place in `host_links`.
    """

    def __init__(self, topology: Topology, gbps: Sequence[float] | None = None) -> None:
        self.topology = topology
        self.cables = (*topology.links, *topology.host_links)
        self.between = 2 * len(topology.links)
        """The channels below this number join two switches."""
        ends = np.array([link[:4] for link in self.cables], dtype=np.int32).reshape(-1, 4)
        ends[len(topology.links) :, 0] = -1
        self.tail, self.head = ends[:, [0, 1]].ravel(), ends[:, [1, 0]].ravel()
        """The switches at which each channel starts and ends; -1 for a host."""
        self.tail_port, self.head_port = ends[:, [2, 3]].ravel(), ends[:, [3, 2]].ravel()
        self.gbps = np.repeat(gbps or [link.gbps or 1 for link in self.cables], 2).astype(float)
        self.injection = np.arange(self.between, len(self.head), 2)
        self.delivery = self.injection + 1
        self.leaf = self.head[self.injection]
        self.host_gbps = self.gbps[self.injection]
        (outputs,) = np.nonzero(self.tail >= 0)
        self.ports = int(self.tail_port[outputs].max(initial=0)) + 1
        self._leaving = np.full((len(topology.switches), self.ports + 1), -1, np.int32)
        self._leaving[self.tail[outputs], self.tail_port[outputs]] = outputs

    def leaving(self, switches: Numbers, ports: Numbers) -> Numbers:
        """The channel that starts at each port; -1 where there is no such port or it has no cable."""
        return self._leaving[switches, np.clip(ports, -1, self.ports)]

    @cached_property
    def switch_names(self) -> list[str]:
        return self._short_names(self.topology.switches)

    @cached_property
    def host_names(self) -> list[str]:
        return self._short_names(self.topology.hosts)

    def _short_names(self, nodes: Sequence[Node]) -> list[str]:
        """A node of a real fabric is its description, with its GUID only where that is shared."""
        if not self.topology.subnet:
            return [node.name for node in nodes]
        short = [node.name.rpartition(" (")[0].strip() or node.name for node in nodes]
        uses = Counter(short)
        return [name if uses[name] == 1 else node.name for name, node in zip(short, nodes, strict=True)]

    @cached_property
    def _cables_of_host(self) -> Counter[int]:
        return Counter(link.a for link in self.topology.host_links)

    def host_port_number(self, host_link: int) -> int:
        link, subnet = self.topology.host_links[host_link], self.topology.subnet
        return subnet.hosts[link.a].ports[link.a_port or 0].number if subnet else link.a_port or 0

    def host_port(self, host_link: int) -> str:
        host = self.topology.host_links[host_link].a
        port = f" port {self.host_port_number(host_link)}" if self._cables_of_host[host] > 1 else ""
        return self.host_names[host] + port

    def start_of(self, channel: int) -> str:
        if self.tail[channel] < 0:
            return self.host_port((channel - self.between) // 2)
        return f"{self.switch_names[self.tail[channel]]} port {self.tail_port[channel]}"

    def channel_name(self, channel: int) -> str:
        return f"{self.start_of(channel)} -> {self.start_of(channel ^ 1)}"

    def cable_name(self, cable: int) -> str:
        return f"{self.start_of(2 * cable)} <-> {self.start_of(2 * cable + 1)}"

    def rate_name(self, cable: int) -> str:
        """Empty where the topology gives no rate."""
        link = self.cables[cable]
        return link.rate or (f"{link.gbps:g} Gb/s" if link.gbps else "")
