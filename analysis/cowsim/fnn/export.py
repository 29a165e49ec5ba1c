"""Writing a wiring for the simulator, for graph tools, or as a cabling list."""

from collections import Counter
from pathlib import Path

from cowsim.errors import InputError
from cowsim.files import write_text
from cowsim.fnn.request import Switches
from cowsim.topology import Link, Node, Topology
from cowsim.topology.export import export_topology


def as_topology(switches: Switches, ports: int) -> Topology:
    """Each node is the host of its number, and uses its NICs in the order of the switches."""
    cables, used = [], Counter[int]()
    for number, switch in enumerate(switches):
        for port, node in enumerate(switch):
            cables.append(Link(node, number, used[node], port))
            used[node] += 1
    return Topology(
        tuple(Node(f"s{number}", ports) for number in range(len(switches))),
        tuple(Node(f"h{node}", used[node]) for node in sorted(used)),
        (),
        tuple(cables),
    )


def export_wiring(switches: Switches, ports: int, path: Path) -> None:
    """In the format that the extension names; otherwise a line a switch with the numbers of its nodes."""
    network, extension = as_topology(switches, ports), path.suffix.lower()
    if extension in (".wiring", ".dot", ".graphml", ".svg"):
        export_topology(network, path)
    elif extension == ".ned":
        raise InputError("the NED network is FlatNeighborhood; write a .wiring file for its topology", path)
    elif extension == ".csv":
        rows = (f"{cable.b},{cable.b_port},{cable.a},{cable.a_port}\n" for cable in network.host_links)
        write_text(path, "switch,port,node,nic\n" + "".join(rows))
    else:
        write_text(path, "".join(" ".join(map(str, switch)) + "\n" for switch in switches))
