"""What InfiniBand calls the nodes of a topology. A GUID or a LID that the file does not give is 0."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Address(NamedTuple):
    number: int
    """InfiniBand's number for the port."""
    guid: int = 0
    lid: int = 0
    lmc: int = 0
    """The port answers to 2 ** lmc LIDs, from `lid` up."""


class Identity(NamedTuple):
    description: str
    guid: int
    ports: tuple[Address, ...]
    """Of a switch, its port 0 alone. Of a host, one for each cable, at the place of our port number."""
    seat: tuple[int, int] | None = None
    """Of an aggregation node, the GUID of its switch and its port there."""


@dataclass(frozen=True)
class Subnet:
    """`switches` and `hosts` are in the topology's order. A switch's port numbers are InfiniBand's own."""

    switches: tuple[Identity, ...]
    hosts: tuple[Identity, ...]
    aggregation_nodes: tuple[Identity, ...] = ()
    """SHARP's engines inside switches. They are no hosts, but forwarding tables have their LIDs."""

    def restricted(self, switches: Iterable[int], hosts: Iterable[int]) -> "Subnet":
        kept = tuple(self.switches[number] for number in switches)
        return Subnet(kept, tuple(self.hosts[number] for number in hosts), self.aggregation_nodes)
