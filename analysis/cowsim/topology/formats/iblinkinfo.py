"""The output of iblinkinfo: ports under their node's heading, or with --line each on a line of its own."""

import re
from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from cowsim.topology.draft import Draft
from cowsim.topology.formats.capture import pass_over
from cowsim.topology.formats.fabric import End, Fabric, FabricNode
from cowsim.topology.subnet import Address

_GUID = r"(?:0x([0-9a-f]{1,16})\s*+)?"
_PORT = r"(\d{1,9})\s++(\d{1,9})\[[\s\d]{0,9}\]\s*+"
_HEADING = re.compile(rf"(Switch|CA|RT|Router)\b:?\s*+{_GUID}(.*):", re.IGNORECASE)
_NEAR = re.compile(rf'{_GUID}(?:"(.{{0,200}}?)"\s*+)?{_PORT}==\((.{{0,200}}?)==>\s*+', re.IGNORECASE)
_FAR = re.compile(rf'{_GUID}{_PORT}"(.{{0,200}})"', re.IGNORECASE)
_RATE = re.compile(r"\s*+(\d{1,2})X\s++(\S++)", re.IGNORECASE)
_EXPECTED = (
    'a heading such as CA: name:, or a port such as 1 2[ ] ==( 4X 10.0 Gbps Active/ LinkUp)==> 3 4[ ] "name"'
)


class _Side(NamedTuple):
    address: Address
    description: str


class _Port(NamedTuple):
    line: int
    heading: tuple[int, bool] | None
    """The line of the node's heading, and whether it is a host."""
    near: _Side
    state: str
    far: _Side | None


def read(text: str, draft: Draft) -> None:
    fabric, ports = Fabric(draft), _ports(text, draft)
    peers = _Peers(fabric, ports)
    ends = [peers.add(port) for port in ports]
    for port, end in zip(ports, ends, strict=True):
        if port.far is not None:
            width, speed = found.groups() if (found := _RATE.match(port.state)) else ("?", "?")
            rate = fabric.rate(width, "FDR10" if "FDR10" in port.state.upper() else speed, port.line)
            fabric.link(end, peers.find(port.far, port.line), rate, port.line)
    fabric.finish()


def _ports(text: str, draft: Draft) -> list[_Port]:
    ports: list[_Port] = []
    heading, node_guid, description = None, "", ""
    for line, row in enumerate(map(str.strip, text.split("\n")), 1):
        if near := _NEAR.match(row):
            guid, own_description, lid, number, state = near.groups()
            if own_description is None and heading is None:
                draft.refuse("this port is under no heading such as Switch: 0x0002c90300000001 name:", line)
            far = _FAR.match(row, near.end())
            if far is None and "down/" not in state.lower():
                draft.refuse("this link's far end is missing; was the line cut short?", line)
            side = _side(guid or node_guid, lid, number, own_description or description)
            peer = _side(*far.groups("")) if far and "down/" not in state.lower() else None
            ports.append(_Port(line, heading if own_description is None else None, side, state, peer))
        elif found := _HEADING.fullmatch(row):
            kind, node_guid, description = found.groups("")
            heading = line, kind.lower() != "switch"
        else:
            pass_over(row, line, bool(ports), _EXPECTED, draft)
    return ports


def _side(guid: str, lid: str, number: str, description: str) -> _Side:
    return _Side(Address(int(number), int(guid or "0", 16), int(lid)), " ".join(description.split()))


class _Peers:
    """A link names its far end by LID and description, and only with --line by GUID."""

    def __init__(self, fabric: Fabric, ports: list[_Port]) -> None:
        self.fabric = fabric
        self.listed: dict[Hashable, set[Hashable]] = defaultdict(set)
        self.under_heading: dict[int, Hashable] = {}
        self.numbers: dict[Hashable, set[int]] = defaultdict(set)
        for side in (side for port in ports for side in (port.near, port.far) if side):
            self.numbers[_name(side)].add(side.address.number)

    def add(self, port: _Port) -> End:
        address, description = port.near
        is_host = port.heading[1] if port.heading else self._seems_a_host(port.near)
        if port.heading and port.heading[0] in self.under_heading:
            key = self.under_heading[port.heading[0]]
            self.fabric.nodes[key].set_address(*address)
        elif not address.guid:
            self.fabric.draft.refuse("this node has no GUID", port.line)
        else:
            key, _ = self.fabric.end(is_host, address, description, port.line)
        if port.heading:
            self.under_heading[port.heading[0]] = key
        for name in (address.guid, (address.lid, description)):
            self.listed[name].add(key)
        return key, address.number

    def find(self, side: _Side, line: int) -> End:
        address, description = side
        draft, keys = self.fabric.draft, self.listed.get(_name(side), set())
        if len(keys) > 1:
            cause = f"several nodes have LID {address.lid} and are called {description!r}"
            draft.refuse(f"{cause}; use iblinkinfo --line, which gives their GUIDs", line)
        if keys:
            return next(iter(keys)), address.number
        draft.warn("some nodes appear only at a link's far end; took those with one link for hosts", line)
        if address.guid:
            return self.fabric.end(self._seems_a_host(side), address, description, line)
        node = FabricNode(f"LID {address.lid}", self._seems_a_host(side), line, description)
        self.fabric.nodes.setdefault(_name(side), node).set_address(*address)
        return _name(side), address.number

    def _seems_a_host(self, side: _Side) -> bool:
        """A switch's ports share one GUID and one LID; an adapter's have their own."""
        return len(self.numbers[_name(side)]) == 1


def _name(side: _Side) -> Hashable:
    return side.address.guid or (side.address.lid, side.description)
