from collections import Counter
from itertools import pairwise

import networkx as nx
import pytest
from scipy import stats

from cowsim.errors import InputError
from cowsim.routing import ROUTINGS, analyse_routes, routing_overrides
from cowsim.topology import load_topology
from routing.route_support import awkward_network, is_deadlock_free, read_walks, survey, with_hosts

TABLES = ["UD", "UD_MITB", "UD_ITB", "UD_ITB_QUEUE", "DFS", "DFS_ITB", "SMART", "SMART_ITB"]


def up_down_turns(graph, root, path):
    """The switches at which a path turns from down to up."""
    depth = nx.shortest_path_length(graph, root)
    up = [(depth[b], b) < (depth[a], a) for a, b in pairwise(path)]
    return [at for at, (before, after) in zip(path[1:], pairwise(up), strict=False) if after and not before]


def centre(graph):
    return min(graph, key=lambda at: (sum(nx.shortest_path_length(graph, at).values()), at))


@pytest.mark.parametrize("routing", TABLES)
def test_connected_and_deadlock_free_on_random_graphs(tmp_path, routing):
    for seed in range(6):
        topology = awkward_network(f"{routing}{seed}")
        options = {"balance": seed % 2 == 1, "search_root": seed % 3 == 1}
        analysis, walks = survey(tmp_path, topology, routing, seed=seed, **options)
        hosts = range(len(topology.hosts))
        expected = Counter((link.a, host) for link in topology.host_links for host in hosts if host != link.a)
        assert Counter((walk.source, walk.destination) for walk in walks) == expected
        assert is_deadlock_free(walks)
        assert analysis.deadlock_free
        if "ITB" not in routing:
            assert not any(walk.itbs for walk in walks)


@pytest.mark.parametrize("routing", ["UD_MITB", "UD_ITB", "UD_ITB_QUEUE"])
def test_tables_that_policies_mix_are_deadlock_free_together_with_ud(tmp_path, routing):
    for seed in range(3):
        topology = awkward_network(seed)
        assert is_deadlock_free(survey(tmp_path, topology, "UD")[1] + survey(tmp_path, topology, routing)[1])


@pytest.mark.parametrize("seed", [1, 2])
def test_the_papers_tables_against_listing_every_path(tmp_path, seed):
    topology = load_topology(f"random:12:{seed}", hosts_per_switch=1)
    graph = nx.Graph(topology.to_networkx())
    root = centre(graph)

    analysis, walks = survey(tmp_path, topology, "UD")
    assert analysis.root == root
    for walk in walks:
        paths = nx.shortest_simple_paths(graph, walk.source, walk.destination)
        shortest_legal = next(path for path in paths if not up_down_turns(graph, root, path))
        assert not up_down_turns(graph, root, walk.switches)
        assert len(walk.switches) == len(shortest_legal)

    for routing in ("UD_ITB", "UD_MITB"):
        analysis, walks = survey(tmp_path, topology, routing)
        for walk in walks:
            shortest = list(nx.all_shortest_paths(graph, walk.source, walk.destination))
            assert walk.switches in shortest
            assert [at for at, _ in walk.itbs] == up_down_turns(graph, root, walk.switches)
            if routing == "UD_MITB":
                assert len(walk.itbs) == min(len(up_down_turns(graph, root, path)) for path in shortest)
        assert analysis.minimal_fraction == pytest.approx(1)
        assert analysis.mean_hops == pytest.approx(nx.average_shortest_path_length(graph))
        assert analysis.mean_itbs == pytest.approx(sum(len(walk.itbs) for walk in walks) / len(walks))


def test_paths_are_drawn_uniformly_and_not_hop_by_hop(tmp_path):
    # From each of 20 switches to each of 20 others there are four paths: three through 2, one through 3.
    graph = nx.MultiGraph([(0, 2), (2, 1), (2, 1), (2, 1), (0, 3), (3, 1)])
    graph.add_edges_from((leaf, leaf % 2) for leaf in range(4, 44))
    _, walks = survey(tmp_path, with_hosts(graph, [0] * 4 + [1] * 40), "UD", root=0)
    drawn = Counter(tuple(walk.legs[0][1:3]) for walk in walks if walk.switches[1:4:2] == [0, 1])
    assert (len(drawn), drawn.total()) == (4, 400)
    assert stats.chisquare(list(drawn.values())).pvalue > 0.001


def test_itb_hosts_are_drawn_uniformly_for_each_host_pair(tmp_path):
    _, walks = survey(tmp_path, load_topology("ring:5", hosts_per_switch=12), "UD_ITB")
    hosts = Counter(host for walk in walks for _, host in walk.itbs)
    assert (len(hosts), hosts.total()) == (12, 2 * 12 * 12)
    assert stats.chisquare(list(hosts.values())).pvalue > 0.001


@pytest.mark.parametrize("rule", ["first", "link"])
def test_itb_hosts_by_rule(tmp_path, rule):
    lines = [f'**.mapper.itbHost = "{rule}"']
    _, walks = survey(tmp_path, "random:16:3", "UD_ITB", lines=lines)
    # Each switch has four hosts, and then its four links.
    ranks = {
        (host - 4 * at, leg[0][1] - 4)
        for walk in walks
        for (at, host), leg in zip(walk.itbs, walk.legs[1:], strict=True)
    }
    assert ranks == {(link if rule == "link" else 0, link) for link in range(4)}


def test_an_unknown_rule_for_itb_hosts_is_refused(tmp_path):
    with pytest.raises(InputError, match="must be drawn, first or link"):
        survey(tmp_path, "ring:5", "UD_ITB", lines=['**.mapper.itbHost = "last"'])


@pytest.mark.parametrize("network", ["random:16:1", "random:32:2", "mesh:4x3"])
def test_the_shallow_root_is_the_first_of_the_graphs_centre(network):
    analysis = analyse_routes(network, "UD", overrides=["**.mapper.shallowRoot = true"])
    assert analysis.root == min(nx.center(nx.Graph(load_topology(network).to_networkx())))


def test_first_path_takes_the_lowest_ports(tmp_path):
    topology, out = load_topology("random:12:3", hosts_per_switch=1), tmp_path / "routes.csv"
    analyse_routes(topology, "UD_ITB", overrides=["**.mapper.firstPath = true"], out=out)
    graph = nx.Graph(topology.to_networkx())
    for walk in read_walks(topology, out):
        assert walk.switches == min(nx.all_shortest_paths(graph, walk.source, walk.destination))


def test_a_turn_on_a_switch_without_hosts_takes_the_shortest_path_that_can_be_built(tmp_path):
    def from_2_to_4(graph, hosts):
        _, walks = survey(tmp_path, with_hosts(graph, hosts), "UD_ITB", root=0)
        return next(walk for walk in walks if (walk.switches[0], walk.switches[-1]) == (2, 4))

    assert from_2_to_4(nx.cycle_graph(5), [1, 1, 1, 1, 1]).switches == [2, 3, 4]
    assert from_2_to_4(nx.cycle_graph(5), [1, 1, 1, 0, 1]).switches == [2, 1, 0, 4]


def test_a_host_with_two_ports_is_reached_by_the_nearer_and_never_forwards(tmp_path):
    graph = nx.path_graph(4)
    graph.add_nodes_from(["a", "b", "c"], type="host")
    graph.add_edges_from([("a", 0), ("b", 0), ("b", 3), ("c", 3)])
    _, walks = survey(tmp_path, graph, "UD_ITB")
    assert sorted((walk.source, walk.destination, len(walk.switches)) for walk in walks) == [
        (0, 1, 1), (0, 2, 4), (1, 0, 1), (1, 0, 4), (1, 2, 1), (1, 2, 4), (2, 0, 4), (2, 1, 1),
    ]  # fmt: skip


@pytest.mark.parametrize("routing", ROUTINGS)
def test_a_single_switch(routing):
    analysis = analyse_routes(with_hosts(nx.empty_graph(1), 3), routing)
    assert (analysis.mean_hops, analysis.mean_itbs, analysis.deadlock_free) == (0, 0, True)
    assert analysis.throughput_bound == pytest.approx(32 / (24 + 35) / 6.25)


def test_depth_first_labels_by_hand(tmp_path):
    # The main branch from 0 is 0 1 2 3 4, so 4 is highest, and the only forbidden turn is at 0.
    _, walks = survey(tmp_path, "ring:5", "DFS_ITB", root=0)
    assert {at for walk in walks for at, _ in walk.itbs} == {0}


def test_root_search_finds_the_best_root():
    def bound(**options):
        return analyse_routes("random:10:2", "UD", overrides=routing_overrides("UD", **options))

    bounds = [bound(root=root).throughput_bound for root in range(10)]
    assert max(bounds) > 1.05 * min(bounds)
    assert bounds[bound(search_root=True).root] == pytest.approx(max(bounds), rel=0.02)


def test_balancing_evens_out_a_torus():
    analysis = analyse_routes("torus:6x6", "UD_ITB", overrides=routing_overrides("UD_ITB", balance=True))
    uses = analysis.link_use.values()
    assert min(uses) > 0.85
    assert min(analyse_routes("torus:6x6", "UD_ITB").link_use.values()) < 0.6


def test_the_other_routings_beat_ud_on_the_papers_networks():
    found = {routing: analyse_routes("random:32:1", routing) for routing in TABLES}
    assert all(found[name].minimal_fraction == pytest.approx(1) for name in TABLES if name.endswith("ITB"))
    for routing in ("DFS", "SMART"):
        assert found[routing].throughput_bound > 1.5 * found["UD"].throughput_bound
        assert found[routing].mean_hops < found["UD"].mean_hops
    assert found["SMART"].throughput_bound > found["DFS"].throughput_bound


def test_a_table_is_the_same_whichever_routing_asks(tmp_path):
    def routes(routing, size=32):
        return survey(tmp_path, "random:8:1", routing, size)[1]

    assert routes("UD_ITB") == routes("UD_ITB_5x") == routes("UD_ITB_DET") == routes("UD_ITB_ML", 64)
    assert routes("UD_ITB_ML", 63) == routes("UD_MITB") != routes("UD_ITB")
    assert routes("ud_itb_0") == routes("UD")
