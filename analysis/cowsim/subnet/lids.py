"""How many unicast addresses a network takes, and how many a subnet has."""

from cowsim.topology import Topology

LAST_LID = 0xBFFF


def lids_needed(topology: Topology) -> int:
    others = len(topology.subnet.aggregation_nodes) if topology.subnet else 0
    return len(topology.switches) + len(topology.host_links) + others
