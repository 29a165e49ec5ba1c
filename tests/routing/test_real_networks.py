"""What real networks have and the paper's lack: parallel cables, rails, and roots that leave cables idle."""

from collections import Counter

import networkx as nx
import pytest

from cowsim import api
from cowsim.errors import InputError
from cowsim.routing import ROUTINGS, analyse_routes, lp_bound
from cowsim.routing.names import BY_DESTINATION
from cowsim.topology import load_topology
from routing.route_support import is_deadlock_free, survey, with_hosts

LANES = ["**.mapper.lanes = 15"]


def rails(*hosts_of_rails):
    """Each rail is a ring of five switches, with its hosts dealt out over them."""
    graph = nx.MultiGraph()
    for rail in range(len(hosts_of_rails)):
        nx.add_cycle(graph, range(5 * rail, 5 * rail + 5))
    graph.add_nodes_from((f"h{host}" for host in sorted(set().union(*hosts_of_rails))), type="host")
    for rail, hosts in enumerate(hosts_of_rails):
        graph.add_edges_from((f"h{host}", 5 * rail + (host + rail) % 5) for host in hosts)
    return load_topology(graph)


@pytest.mark.parametrize("routing", [*ROUTINGS, *BY_DESTINATION])
def test_every_routing_fills_four_parallel_cables(routing):
    analysis = analyse_routes(with_hosts(nx.MultiGraph([(0, 1)] * 4), 4), routing, 32)
    assert analysis.busiest_link_routes == 4
    assert analysis.throughput_bound == pytest.approx(0.0859, rel=0.02)  # the LP's


@pytest.mark.parametrize("routing", ["UD", "UD_ITB", "DFS", "SMART", "UD_ITB_QUEUE", "LASH", "DOR"])
def test_a_ring_of_eightfold_cables_is_even_and_safe(tmp_path, routing):
    network = with_hosts(nx.MultiGraph(list(nx.cycle_graph(5).edges) * 8), 8)
    analysis, walks = survey(tmp_path, network, routing, lines=LANES)
    assert is_deadlock_free(walks)
    assert analysis.deadlock_free
    bundles = {}
    for port in analysis.ports:
        if not port.to_host:
            bundles.setdefault((port.switch, port.peer), []).append(port.routes)
    assert all(max(routes) <= 1.25 * min(routes) for routes in bundles.values())


@pytest.mark.parametrize("routing", ["UD", "DFS_ITB", "SMART", "UD_ITB_QUEUE", "UPDN", "MIN", "AUTO"])
def test_routes_stay_on_rails_that_both_hosts_share(tmp_path, routing):
    analysis, walks = survey(tmp_path, rails(range(7), range(5)), routing, lines=LANES)
    assert is_deadlock_free(walks)
    assert analysis.deadlock_free
    assert Counter(walk.switches[0] // 5 for walk in walks) == {0: 7 * 6, 1: 5 * 4}


def test_routes_on_rails_are_read_back_and_bounded(tmp_path):
    network = rails(range(5), range(5))
    both, _ = survey(tmp_path, network, "UD")
    assert analyse_routes(network, tmp_path / "routes.csv", 32).throughput_bound == both.throughput_bound
    assert lp_bound(network) == pytest.approx(2 * lp_bound(rails(range(5))), rel=1e-5)


@pytest.mark.parametrize(("fabric", "load"), [("myrinet", 0.005), ("infiniband", 2)])
def test_rails_simulate_though_no_rail_has_all_hosts(fabric, load):
    network = rails({0, 1, 2, 3}, {2, 3, 4, 5}, {0, 1, 4, 5})
    point = api.simulate(network, "UD", load, messages=2000, fabric=fabric)
    assert point["accepted"].item() == pytest.approx(load, rel=0.1)


def test_a_function_routes_each_rail():
    network = rails(range(7), range(5))
    assert analyse_routes(network, nx.shortest_path).minimal_fraction == pytest.approx(1)


def test_hosts_without_a_common_rail_are_refused():
    network = rails(range(5), range(5))
    cut = " ".join(
        f"{link.b}:{link.b_port}" for link in network.host_links if (link.a, link.b) in ((0, 0), (1, 7))
    )
    with pytest.raises(InputError, match="not connected"):
        analyse_routes(network, overrides=[f'**.mapper.failedLinks = "{cut}"'])


def test_idle_cables_are_named_with_a_cure():
    tree = with_hosts(nx.complete_bipartite_graph(6, 3), [3] * 6 + [0] * 3)
    (warning,) = analyse_routes(tree, "UD").warnings
    assert "leave 12 of the 18 cables between switches idle; --routing AUTO" in warning
    assert not analyse_routes(tree, "AUTO").warnings


def test_cables_that_no_shortest_path_could_use_are_no_cause_for_a_warning():
    analysis = analyse_routes(with_hosts(nx.path_graph(4), [2, 2, 0, 0]), "UD")
    assert (analysis.idle_links, analysis.warnings) == (2, ())


@pytest.mark.parametrize(("side", "size"), [(8, 512), (6, 32), (6, 4096), (5, 65536)])
def test_the_lp_solves_on_tori(side, size):
    """All links can share the load evenly. A packet holds each for its routing, body and route."""
    distances = nx.shortest_path_length(nx.grid_2d_graph(side, side, periodic=True), (0, 0)).values()
    trailer = analyse_routes("ring:3").trailer_bytes
    held = sum(24 + size + trailer + ahead + 1 for links in distances for ahead in range(links))
    cycles_on_each_link = 4 * 4 * held / (4 * side**2 - 1) / 4
    assert lp_bound(f"torus:{side}x{side}", size) == pytest.approx(
        size / cycles_on_each_link / 6.25, rel=1e-5
    )
