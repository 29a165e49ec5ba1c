"""The output of `ibnetdiscover -p`: a line for each port, with the far end if it has a cable."""

import re

from cowsim.topology.draft import Draft
from cowsim.topology.formats.capture import pass_over
from cowsim.topology.formats.fabric import Fabric
from cowsim.topology.subnet import Address

_PORT = r"(SW|CA|RT)\s++(\d{1,9})\s++(\d{1,9})\s++0x([0-9a-f]{16})\s++"
_NEAR = re.compile(rf"{_PORT}(\d{{1,2}}(?=x)|\?++)x?\s++(\S++)\s++", re.IGNORECASE)
_FAR = re.compile(rf"-\s++{_PORT}\(\s*+'(.{{0,200}}?)'\s++-\s++'(.{{0,200}})'\s*+\)", re.IGNORECASE)
_UNLINKED = re.compile(r"'(.*)'")
_EXPECTED = (
    "a port, such as SW 1 21 0x0002c90300000001 4x HDR - CA 11 1 0x0002c90300000002 ( 'leaf' - 'node' )"
)


def read(text: str, draft: Draft) -> None:
    fabric = Fabric(draft)
    for line, row in enumerate(map(str.strip, text.split("\n")), 1):
        near = _NEAR.match(row)
        if near is None:
            pass_over(row, line, bool(fabric.nodes), _EXPECTED, draft)
        elif far := _FAR.fullmatch(row, near.end()):
            ends = fabric.end(*_port(near), far[5], line), fabric.end(*_port(far), far[6], line)
            fabric.link(*ends, fabric.rate(near[5], near[6], line), line)
        elif unlinked := _UNLINKED.fullmatch(row, near.end()):
            if near[1].upper() == "SW":
                fabric.end(*_port(near), unlinked[1], line)
        else:
            draft.refuse(f"this line is cut short; expected {_EXPECTED}", line)
    fabric.finish()


def _port(found: re.Match[str]) -> tuple[bool, Address]:
    """Whether it is a host's, and its address."""
    return found[1].upper() != "SW", Address(int(found[3]), int(found[4], 16), int(found[2]))
