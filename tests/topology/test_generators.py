"""The generators against networkx's graphs and closed forms."""

from collections import Counter

import networkx as nx
import pytest

from cowsim.errors import InputError
from cowsim.topology import load_topology
from topology.samples import pairs


@pytest.mark.parametrize(
    ("spec", "graph"),
    [
        ("ring:7", nx.cycle_graph(7)),
        ("ring:2", nx.path_graph(2)),
        ("mesh:4x3", nx.grid_graph([4, 3])),
        ("Torus:4X5", nx.grid_graph([4, 5], periodic=True)),
        ("torus:3x3x2", nx.grid_graph([3, 3, 2], periodic=True)),
        ("hypercube:4", nx.hypercube_graph(4)),
        ("fattree:6:2", nx.complete_bipartite_graph(6, 3)),
        ("regular:7:6:1", nx.complete_graph(7)),
    ],
    ids=str,
)
def test_shapes(spec, graph):
    network = load_topology(spec)
    assert nx.is_isomorphic(nx.MultiGraph(pairs(network)), nx.MultiGraph(graph))
    assert network.diameter() == nx.diameter(graph)


@pytest.mark.parametrize(("ports", "levels"), [(4, 3), (8, 3), (4, 4)])
def test_a_fat_tree_uses_every_port_and_has_full_bisection(ports, levels):
    network, half = load_topology(f"fattree:{ports}:{levels}"), ports // 2
    top = half ** (levels - 1)
    assert (len(network.switches), len(network.hosts)) == ((2 * levels - 1) * top, 2 * half * top)
    assert {switch.ports for switch in network.switches} == {ports}
    assert network.hosts_on_switches() == [half] * 2 * top + [0] * (2 * levels - 3) * top
    assert len(list(nx.all_shortest_paths(nx.Graph(pairs(network)), 0, 2 * top - 1))) == top


@pytest.mark.parametrize(("spec", "degree"), [("random:32", 4), ("regular:20:3", 3), ("regular:30:9", 9)])
def test_random_networks_are_simple_connected_regular_and_seeded(spec, degree):
    networks = [load_topology(f"{spec}:{seed}") for seed in (1, 2, 3, 1)]
    assert networks[0] == networks[3]
    assert len(set(networks)) == 3
    for network in networks:
        graph = nx.Graph(pairs(network))
        assert nx.is_connected(graph)
        assert len(graph.edges) == len(network.links)
        assert {count for _, count in graph.degree} == {degree}
        assert {switch.ports for switch in network.switches} == {4 + degree}


def test_every_regular_graph_is_as_likely():
    # Of the 70 labelled cubic graphs on six nodes, 10 are bipartite and 60 are prisms.
    kinds = Counter(nx.is_bipartite(nx.Graph(pairs(load_topology(f"regular:6:3:{n}")))) for n in range(140))
    assert 10 <= kinds[True] <= 30


def test_hosts_take_the_first_ports_and_neighbours_follow_in_order():
    network = load_topology("ring:4", hosts_per_switch=2)
    assert [(link.a, link.b, link.b_port) for link in network.host_links[:3]] == [
        (0, 0, 0),
        (1, 0, 1),
        (2, 1, 0),
    ]
    assert sorted((link.b, link.a_port) for link in network.links if link.a == 0) == [(1, 2), (3, 3)]


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("torus:8x", "expected torus:SIZExSIZE"),
        ("random:32", "expected random:SWITCHES:SEED"),
        ("random:4:1", "must be from 5"),
        ("regular:5:3:1", "must be even"),
        ("fattree:5", "must be even"),
        ("ring:0", "must be from 1"),
        ("torus:4096x4096x4096", "limit of 4096 switches"),
        ("hypercube:40", "limit of 12"),
        ("fattree:64", "limit of 4096 switches"),
        ("regular:4096:1000:1", "limit of 1048576 links"),
        ("tours:4x4", "no such file, and not a generator"),
    ],
)
def test_bad_specs(spec, cause):
    with pytest.raises(InputError, match=f"{spec}: .*{cause}"):
        load_topology(spec)
