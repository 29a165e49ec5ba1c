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
        ("full:1", nx.complete_graph(1)),
        ("full:6", nx.complete_graph(6)),
        ("clos:5:3:2", nx.complete_bipartite_graph(5, 3)),
        ("hyperx:3x4", nx.cartesian_product(nx.complete_graph(3), nx.complete_graph(4))),
        ("dragonfly:1:2:1", nx.cycle_graph(6)),
    ],
    ids=str,
)
def test_shapes(spec, graph):
    network = load_topology(spec)
    assert nx.is_isomorphic(network.to_networkx(), nx.MultiGraph(graph))
    assert network.diameter() == nx.diameter(graph)


@pytest.mark.parametrize("q", [3, 4, 5, 7, 8, 9, 11, 13, 16, 27])
def test_a_slim_fly_has_its_published_degree_and_diameter_two(q):
    network = load_topology(f"slimfly:{q}", hosts_per_switch=1)
    degree = (3 * q - {0: 0, 1: 1, 3: -1}[q % 4]) // 2
    assert len(network.switches) == 2 * q * q
    assert {switch.ports for switch in network.switches} == {degree + 1}
    assert len(set(pairs(network))) == q * q * degree
    assert network.diameter() == 2


def test_a_dragonfly_is_numbered_as_the_manual_says():
    hosts, size, each = 3, 4, 2
    network, groups = load_topology(f"dragonfly:{hosts}:{size}:{each}"), size * each + 1
    expected = {(g * size + a, g * size + b) for g in range(groups) for b in range(size) for a in range(b)}
    for g in range(groups):
        for k in range(size * each):
            far = (g + k + 1) % groups * size + (size * each - 1 - k) // each
            expected.add(tuple(sorted((g * size + k // each, far))))
    assert pairs(network) == sorted(expected)
    assert [link.b for link in network.host_links] == [h // hosts for h in range(groups * size * hosts)]
    assert {switch.ports for switch in network.switches} == {hosts + size - 1 + each}


def test_only_the_leaves_of_a_clos_have_hosts():
    assert load_topology("clos:3:2:5").hosts_on_switches() == [5, 5, 5, 0, 0]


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


@pytest.mark.parametrize("switches", [2, 3, 8, 33])
def test_a_grown_network_begins_as_a_tree_and_leaves_no_two_ports_that_could_be_joined(switches):
    network = load_topology(f"grown:{switches}:1")
    graph = nx.Graph(pairs(network))
    assert len(graph.edges) == len(network.links)
    assert all(min(graph[at]) < at for at in range(1, switches))
    assert max(count for _, count in graph.degree) <= 4
    spare = [at for at, count in graph.degree if count < 4]
    assert all(graph.has_edge(a, b) for a in spare for b in spare if a < b)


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
        ("torus:4096x4096x4096", "limit of 16384 switches"),
        ("hypercube:40", "limit of 14"),
        ("fattree:128", "limit of 16384 switches"),
        ("regular:4096:2000:1", "limit of 2097152 links"),
        ("full:4000", "limit of 2097152 links"),
        ("clos:4096:4096:1", "limit of 2097152 links"),
        ("dragonfly:4096:4096:4096", "limit of 16384 switches"),
        ("dragonfly:32:24:12", "limit of 131072 hosts"),
        ("slimfly:6", "a prime or a power of one"),
        ("tours:4x4", "no such file, and not a generator"),
    ],
)
def test_bad_specs(spec, cause):
    with pytest.raises(InputError, match=f"{spec}: .*{cause}"):
        load_topology(spec)


def test_the_diameter_of_a_long_network():
    assert load_topology("mesh:330x2", hosts_per_switch=1).diameter() == 330
