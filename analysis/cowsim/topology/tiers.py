"""Whether a network is a tree of leaves and spines, and the tier of each switch."""

from cowsim.topology.model import Topology

_HOSTS_ON_LEAVES = 0.75
_LINKS_WITHIN_TIERS = 0.1


def tiers_of(topology: Topology) -> list[int] | None:
    """0 for a leaf, and else the distance from the leaves; None if this is no tree.

    Real trees have a few hosts on their spines, some empty leaves, and the odd cable within a tier.
    """
    hosts = topology.hosts_on_switches()
    neighbours: list[set[int]] = [set() for _ in hosts]
    for link in topology.links:
        neighbours[link.a].add(link.b)
        neighbours[link.b].add(link.a)
    leaves: set[int] = set()
    for switch in sorted(range(len(hosts)), key=lambda switch: (-hosts[switch], len(neighbours[switch]))):
        if hosts[switch] and not neighbours[switch] & leaves:
            leaves.add(switch)
    if not leaves or sum(hosts[leaf] for leaf in leaves) < _HOSTS_ON_LEAVES * sum(hosts):
        return None
    tiers = _distances(leaves, neighbours)
    # A switch above the spines joins spines that no leaf joins; one that does not is an empty leaf.
    leaves |= {
        switch
        for switch, around in enumerate(neighbours)
        if tiers[switch] == 2 and any(around <= neighbours[leaf] for leaf in neighbours[min(around)] & leaves)
    }
    tiers = _distances(leaves, neighbours)
    level = sum(tiers[link.a] == tiers[link.b] for link in topology.links)
    return tiers if level <= max(1, _LINKS_WITHIN_TIERS * len(topology.links)) else None


def _distances(leaves: set[int], neighbours: list[set[int]]) -> list[int]:
    tiers = dict.fromkeys(leaves, 0)
    queue = list(leaves)
    for switch in queue:
        for other in [other for other in neighbours[switch] if other not in tiers]:
            tiers[other] = tiers[switch] + 1
            queue.append(other)
    return [tiers.get(switch, 0) for switch in range(len(neighbours))]
