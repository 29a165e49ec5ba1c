"""What is asked of a wiring, and what counting alone says about it."""

from collections import Counter
from typing import NamedTuple

MAX_NODES = 1024
MAX_NICS = 64
MAX_PORTS = 4096

Switches = list[list[int]]
"""For each switch, the numbers of the nodes on it."""


def divide_up(total: int, each: int) -> int:
    return -(-total // each)


def bits_of(nodes: list[int]) -> int:
    return sum(1 << node for node in set(nodes))


class Request(NamedTuple):
    nodes: int
    nics: int
    ports: int

    def broken_bound(self) -> str | None:
        """Why no wiring can exist, if a known bound says so."""
        nodes, nics, ports = self
        if nodes > (most := nics * (ports - 1) + 1):
            return (
                f"a node meets at most {ports - 1} others on each NIC, so "
                f"nodes <= nics x (ports - 1) + 1 = {nics} x {ports - 1} + 1 = {most}"
            )
        # The nodes' sets of switches intersect pairwise, which crowds some switch.
        if nodes > (most := ports * (nics * nics - nics + 1) // nics):
            return (
                "some switch would need more ports: by Furedi's bound on intersecting sets, "
                f"nodes <= ports x (nics - 1 + 1/nics), which is at most {most}"
            )
        return None

    def fewest_switches(self) -> int:
        """Schonheim's bound: the NICs that the nodes need to meet all others, over the ports of a switch."""
        if self.nodes <= self.ports:
            return 1
        return divide_up(self.nodes * divide_up(self.nodes - 1, self.ports - 1), self.ports)

    def fault(self, switches: Switches) -> str | None:
        """The first way in which a wiring fails this request."""
        met = [1 << node for node in range(self.nodes)]
        for number, switch in enumerate(switches):
            if len(switch) > self.ports:
                return f"switch {number} has {len(switch)} nodes on {self.ports} ports"
            if not all(0 <= node < self.nodes for node in switch):
                return f"switch {number} has a node outside 0 to {self.nodes - 1}"
            members = bits_of(switch)
            for node in switch:
                met[node] |= members
        for node, nics in nics_in_use(switches).items():
            if nics > self.nics:
                return f"node {node} needs {nics} NICs"
        for node, others in enumerate(met):
            if strangers := others ^ ((1 << self.nodes) - 1):
                return f"nodes {node} and {strangers.bit_length() - 1} share no switch"
        return None


def nics_in_use(switches: Switches) -> Counter[int]:
    return Counter(node for switch in switches for node in switch)
