"""The output of ibnetdiscover, and ibsim's net files."""

import re

from cowsim.topology.draft import Draft
from cowsim.topology.formats.capture import pass_over
from cowsim.topology.formats.fabric import Fabric, FabricNode
from cowsim.topology.rates import Rate

# A terminal's log may have lost the tabs.
_NODE = re.compile(r'(switch|ca|hca|rt)\s*(\d{1,9})\s*"([^"]+)"\s*(?:#[^"]*"(.*)")?', re.IGNORECASE)
_PORT = r"\[(\d{1,9})\](?:\[ext \d+\])?\s*+(?:\((\w+)\))?"
_CABLE = re.compile(rf'{_PORT}\s*+"([^"]+)"\s*{_PORT}', re.IGNORECASE)
_PORT_LINE = re.compile(r"\[\d")
_OWN_LID = re.compile(r"\blid (\d{1,9}) lmc (\d)\b", re.IGNORECASE)
_PEER_LID = re.compile(r"\blid (\d{1,9})\b", re.IGNORECASE)
_RATE = re.compile(r"\b(\d{1,2})x([a-z]DR\w*|\?+)", re.IGNORECASE)
_GUID = re.compile(r"(?:[SHR]-)?([0-9a-f]{1,16})", re.IGNORECASE)
_SETTING = re.compile(r"(devid|(?:switch|ca|rt)guid)=0x([0-9a-f]{1,16})", re.IGNORECASE)
# GUID lines, the headings of `ibnetdiscover -g`, and ibsim's console commands.
_SKIPPED = re.compile(r"\w+=|(?:non-)?chassis\b|hostname:|do\s", re.IGNORECASE)
_EXPECTED = 'a node such as Switch 8 "name", or under it [1] "other"[2]'
_SHARP_DEVICE = 0xCF09


def read(text: str, draft: Draft) -> None:
    fabric = Fabric(draft)
    current = None
    settings: dict[str, int] = {}
    peers: list[tuple[str, int, int, int]] = []
    for line, row in enumerate(map(str.strip, text.split("\n")), 1):
        if node := _NODE.match(row):
            current = node[3]
            if current in fabric.nodes:
                draft.refuse(f"{current} is declared twice", line)
            draft.check_device_count(len(fabric.nodes) + 1, line)
            fabric.nodes[current] = _node(node, settings, line)
            settings = {}
        elif (cable := _CABLE.match(row)) and current is not None:
            # The peer's description stands in quotes between this port's details and the link's.
            before, _, rest = row[cable.end() :].partition('"')
            after = rest.rpartition('"')[2] if rest else before
            rate = fabric.rate(found[1], found[2], line) if (found := _RATE.search(after)) else Rate()
            fabric.link((current, int(cable[1])), (cable[3], int(cable[4])), rate, line)
            if fabric.nodes[current].is_host:
                fabric.nodes[current].set_address(int(cable[1]), _guid(cable[2]), *_lid_and_lmc(before))
            lid = _PEER_LID.search(after) if rest else None
            peers.append((cable[3], int(cable[4]), _guid(cable[5]), int(lid[1]) if lid else 0))
        elif setting := _SETTING.match(row):
            settings["devid" if setting[1].lower() == "devid" else "guid"] = int(setting[2], 16)
        elif not _SKIPPED.match(row):
            pass_over(row, line, current is not None or bool(_PORT_LINE.match(row)), _EXPECTED, draft)
    for key, port, guid, peer_lid in peers:
        if key in fabric.nodes:
            fabric.nodes[key].set_address(port, guid, peer_lid)
    fabric.finish()


def _node(header: re.Match[str], settings: dict[str, int], line: int) -> FabricNode:
    kind, ports, label, description = header.groups("")
    guid = _guid(label) if label[1:2] == "-" and len(label) == 18 else settings.get("guid", 0)
    node = FabricNode(label, kind.lower() != "switch", line, description, guid, int(ports))
    node.aggregates = settings.get("devid") == _SHARP_DEVICE
    if not node.is_host:
        node.set_address(0, guid, *_lid_and_lmc(header.string[header.end() :]))
    return node


def _guid(text: str | None) -> int:
    return int(digits[1], 16) if (digits := _GUID.fullmatch(text or "")) else 0


def _lid_and_lmc(text: str) -> tuple[int, int]:
    return (int(found[1]), int(found[2])) if (found := _OWN_LID.search(text)) else (0, 0)
