"""OpenSM's opensm-subnet.lst and ibdiagnet's .lst: a line for each link. Its numbers are hexadecimal."""

import re

from cowsim.topology.draft import Draft
from cowsim.topology.formats.capture import pass_over
from cowsim.topology.formats.fabric import End, Fabric

_HEX = "([0-9a-f]{1,16})"
_END = (
    rf"\{{\s*+(SW|CA|RT)(?:-SM)?\s++Ports:{_HEX}\s++SystemGUID:\w++\s++NodeGUID:{_HEX}\s++PortGUID:{_HEX}\s"
    rf"[^{{}}]*+\{{(.{{0,200}}?)\}}\s++LID:{_HEX}\s++PN:{_HEX}\s*+\}}\s*+"
)
_LINK = re.compile(rf"{_END}{_END}PHY=(\d{{1,2}}(?=x)|\S*)x?\s++LOG=(\S++)(?:\s++SPD=(\S*))?", re.IGNORECASE)
_EXPECTED = "a link, as { SW Ports:24 SystemGUID:... PN:01 } { CA ... PN:01 } PHY=4x LOG=ACT SPD=10"


def read(text: str, draft: Draft) -> None:
    fabric = Fabric(draft)
    for line, row in enumerate(map(str.strip, text.split("\n")), 1):
        link = _LINK.match(row)
        if link is None:
            pass_over(row, line, bool(fabric.nodes) or row.startswith("{"), _EXPECTED, draft)
            continue
        fields = link.groups("")
        ends = _end(fields[:7], fabric, line), _end(fields[7:14], fabric, line)
        width, state, speed = fields[14:]
        if state.upper() in ("DWN", "DOWN"):
            draft.warn("dropped the links that are down", line)
        else:
            fabric.link(*ends, fabric.rate(width, speed, line), line)
    fabric.finish()


def _end(fields: tuple[str, ...], fabric: Fabric, line: int) -> End:
    kind, ports, node_guid, port_guid, description, lid, port = fields
    guid = int(node_guid, 16)
    node = fabric.node(guid, guid, kind.upper() != "SW", description, line)
    node.guid, node.ports = guid, int(ports, 16) or None
    node.set_address(int(port, 16), int(port_guid, 16), int(lid, 16))
    return guid, int(port, 16)
