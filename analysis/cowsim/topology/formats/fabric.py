"""What the readers of InfiniBand's tools share: nodes with addresses, and cables listed from either end."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, field

from cowsim.topology.draft import Cable, Device, Draft
from cowsim.topology.rates import LANES, WIDTHS, Rate, named_rate, speed_of_lane
from cowsim.topology.subnet import Address, Identity

_AGGREGATION = re.compile(r"aggregation node", re.IGNORECASE)

End = tuple[Hashable, int]
"""A node's key, and a port."""


@dataclass(slots=True)
class FabricNode:
    label: str
    """As ibnetdiscover names it, such as S-0002c90300000001."""
    is_host: bool
    line: int
    description: str = ""
    guid: int = 0
    ports: int | None = None
    addresses: dict[int, Address] = field(default_factory=dict)
    aggregates: bool = False

    def set_address(self, port: int, guid: int = 0, lid: int = 0, lmc: int = 0) -> None:
        """What is known of the port already stays. All ports of a switch have the address of port 0."""
        port = port if self.is_host else 0
        old = self.addresses.get(port, Address(port))
        self.addresses[port] = Address(port, old.guid or guid, old.lid or lid, old.lmc or lmc)

    def identity(self) -> Identity:
        return Identity(self.description, self.guid, tuple(sorted(self.addresses.values())))


class Fabric:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.nodes: dict[Hashable, FabricNode] = {}
        self._arcs: dict[tuple[End, End], Cable] = {}

    def node(self, key: Hashable, guid: int, is_host: bool, description: str, line: int) -> FabricNode:
        """The node of this key, which is made if it is new."""
        if key not in self.nodes:
            self.draft.check_device_count(len(self.nodes) + 1, line)
            label = f"{'H' if is_host else 'S'}-{guid:016x}"
            self.nodes[key] = FabricNode(label, is_host, line, description.strip(), 0 if is_host else guid)
        elif self.nodes[key].is_host != is_host:
            self.draft.refuse(f"{guid:#x} is listed both as a switch and as a host", line)
        return self.nodes[key]

    def end(self, is_host: bool, port: Address, description: str, line: int) -> End:
        """For listings with port GUIDs alone: those of one adapter rise with its port numbers."""
        key = (*description.split(), port.guid - port.number) if is_host else port.guid
        self.node(key, port.guid, is_host, description, line).set_address(*port)
        return key, port.number

    def link(self, near: End, far: End, rate: Rate, line: int) -> None:
        """A line that is repeated names the same cable."""
        self._arcs.setdefault(
            (near, far), Cable(near[0], far[0], line, near[1], far[1], directed=True, rate=rate)
        )

    def rate(self, width: str, speed: str, line: int) -> Rate:
        """`speed` is a name, or the Gb/s of one lane."""
        name = speed_of_lane(float(speed)) if re.fullmatch(r"\d{1,9}(\.\d*)?", speed) else speed.upper()
        if name in LANES and width in map(str, WIDTHS):
            return named_rate(int(width), name)
        self.draft.warn(f"the rate {width[:9]}x {speed[:20]} is not known, so such links have none", line)
        return Rate()

    def finish(self) -> None:
        for end in (end for ends in self._arcs for end in ends if end[0] in self.nodes):
            self.nodes[end[0]].set_address(end[1])
        inside = {
            key: node
            for key, node in self.nodes.items()
            if node.is_host and (node.aggregates or _AGGREGATION.search(node.description))
        }
        if inside:
            text = f"{len(inside)} aggregation node(s) are part of their switch, and do not count as hosts"
            self.draft.warn(text, next(iter(inside.values())).line)
        seats = {
            own[0]: (self.nodes[other[0]].guid, other[1])
            for ends in self._arcs
            for own, other in (ends, ends[::-1])
            if own[0] in inside and other[0] in self.nodes
        }
        for key, node in self.nodes.items():
            if not node.is_host:
                node.set_address(0, node.guid)
            if key in inside:
                self.draft.aggregation_nodes.append(node.identity()._replace(seat=seats.get(key)))
                continue
            # Descriptions repeat, so the GUID stays in the name. Ports count from 1.
            name = f"{node.description} ({node.label})" if node.description else node.label
            ports = None if node.ports is None else node.ports + 1
            self.draft.add_device(key, Device(name, node.is_host, node.line, ports, identity=node.identity()))
        for arc in self._arcs.values():
            if arc.a not in inside and arc.b not in inside:
                self.draft.add_cable(arc)
