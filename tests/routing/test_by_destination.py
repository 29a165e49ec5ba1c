"""The routings by destination, followed and proved again with networkx."""

import random
from collections import Counter

import networkx as nx
import pytest

from cowsim.errors import InputError
from cowsim.routing import analyse_routes
from cowsim.topology import load_topology
from routing.route_support import awkward_network, is_deadlock_free, survey, with_hosts

LANES = ["**.mapper.lanes = 15"]


def routed(folder, network, routing, lanes=15, **options):
    analysis, walks = survey(folder, network, routing, lines=[f"**.mapper.lanes = {lanes}"], **options)
    assert analysis.deadlock_free
    assert is_deadlock_free(walks)
    assert analysis.lanes_used == 1 + max(max(walk.lanes) for walk in walks)
    return analysis, walks


def link_loads(walks):
    return Counter((switch, port) for walk in walks for switch, port, *_ in walk.legs[0])


def clos(leaves, spines, hosts, cables=1):
    graph = nx.MultiGraph(list(nx.complete_bipartite_graph(leaves, spines).edges) * cables)
    return with_hosts(graph, [hosts] * leaves + [0] * spines)


def three_levels():
    """The fat tree of 4-port switches: 8 leaves, 8 middle switches, 4 on top."""
    graph = nx.Graph((leaf, 8 + leaf // 2 * 2 + side) for leaf in range(8) for side in range(2))
    graph.add_edges_from((8 + middle, 16 + middle % 2 * 2 + top) for middle in range(8) for top in range(2))
    return with_hosts(graph, [2] * 8 + [0] * 12)


@pytest.mark.parametrize(
    ("seed", "routing"), list(enumerate(["UPDN", "MIN", "LASH", "DFSSSP", "AUTO", "UPDN", "DFSSSP"], 1))
)
def test_awkward_networks_get_safe_routes_that_go_by_destination(tmp_path, seed, routing):
    network = awkward_network(seed)
    analysis, walks = routed(tmp_path, network, routing, lanes=1 if routing == "UPDN" else 15)
    ways_on = {(walk.end, *link[:2]) for walk in walks for link in walk.legs[0]}
    assert len(ways_on) == len({way[:2] for way in ways_on})
    assert analysis.minimal_fraction == pytest.approx(1) or routing == "UPDN"


# OpenSM 3.3.23 on the same fabrics: DFSSSP's busiest link, LASH's lanes, and all routes' links.
@pytest.mark.parametrize(
    ("network", "busiest", "lanes", "links"),
    [
        (load_topology("random:16:1"), 152, 2, 7360),
        (load_topology("torus:4x4", hosts_per_switch=2), 46, 2, 2048),
        (load_topology("ring:5", hosts_per_switch=2), 12, 2, 120),
        (clos(8, 4, 4), 28, 1, 1792),
    ],
    ids=["irregular16", "torus4x4", "ring5", "fattree32"],
)
def test_dfsssp_and_lash_stand_beside_opensm(tmp_path, network, busiest, lanes, links):
    analysis, walks = routed(tmp_path, network, "DFSSSP")
    assert link_loads(walks).total() == links
    assert analysis.busiest_link_routes == max(link_loads(walks).values()) <= 1.05 * busiest
    analysis, walks = routed(tmp_path, network, "LASH")
    assert link_loads(walks).total() == links
    assert analysis.lanes_used <= lanes + 1
    assert all(len(set(walk.lanes)) == 1 for walk in walks)


def test_min_takes_each_link_on_the_next_lane(tmp_path):
    analysis, walks = routed(tmp_path, "ring:7", "MIN")
    assert analysis.lanes_used == 3
    assert all(walk.lanes[:-1] == list(range(len(walk.legs[0]))) for walk in walks)


def test_min_on_a_dragonfly_takes_one_global_cable_and_two_lanes(tmp_path):
    analysis, walks = routed(tmp_path, "dragonfly:1:4:2", "MIN")
    assert analysis.lanes_used == 2
    for walk in walks:
        groups = [switch // 4 for switch in walk.switches]
        assert set(groups) == {groups[0], groups[-1]}
        assert len(groups) <= 4
        assert walk.lanes[:-1] == [int(group != groups[0]) for group in groups[:-1]]


@pytest.mark.parametrize("network", [clos(8, 4, 4), clos(4, 2, 4, cables=2), three_levels()])
def test_ftree_passes_every_shift_of_a_whole_tree_without_sharing_a_link(tmp_path, network):
    analysis, walks = routed(tmp_path, network, "FTREE", lanes=1)
    hosts = 1 + max(walk.source for walk in walks)
    for shift in range(1, hosts):
        shifted = [walk for walk in walks if (walk.destination - walk.source) % hosts == shift]
        assert max(link_loads(shifted).values()) == 1
    assert analysis.busiest_link_routes == hosts - (2 if len(network) == 20 else 4)


def test_ftree_evens_out_a_missing_cable(tmp_path):
    analysis, _ = routed(tmp_path, clos(8, 4, 4), "FTREE", lanes=1, failed_links="0-8")
    assert analysis.busiest_link_routes <= 56  # leaf 0's four hosts, over three cables, at 28 routes each
    assert (analysis.idle_links, analysis.minimal_fraction) == (0, pytest.approx(1))


def test_ftree_and_updn_reach_hosts_on_two_spines(tmp_path):
    network = with_hosts(nx.complete_bipartite_graph(4, 2), [4, 4, 4, 4, 1, 1])
    for routing in ("FTREE", "UPDN"):
        assert len(routed(tmp_path, network, routing)[1]) == 18 * 17


@pytest.mark.parametrize("routing", ["UPDN", "FTREE", "AUTO"])
def test_hosts_on_spines_leave_no_cable_idle_on_one_lane(tmp_path, routing):
    # No switch lies above two top switches, or above the two middle ones of a pod.
    network = with_hosts(three_levels(), [8] * 8 + [1] * 12)
    if routing == "FTREE":
        assert routed(tmp_path, network, routing)[0].lanes_used == 2
    analysis, walks = routed(tmp_path, network, routing, lanes=1)
    assert analysis.idle_links == 0
    distance = dict(nx.all_pairs_shortest_path_length(network))
    for first, *onward in (walk.switches for walk in walks):
        if onward and max(first, onward[-1]) < 8:
            assert len(onward) == distance[first][onward[-1]]


def test_a_host_on_a_top_switch_does_not_make_it_a_leaf(tmp_path):
    network = with_hosts(three_levels(), [4] * 8 + [0] * 11 + [1])
    _, walks = routed(tmp_path, network, "FTREE", lanes=1)
    assert {walk.switches[2] for walk in walks if len(walk.switches) == 5} == {16, 17, 18, 19}


def test_updn_uses_every_spine_unless_it_is_given_a_root(tmp_path):
    assert routed(tmp_path, clos(8, 4, 4), "UPDN", lanes=1)[0].busiest_link_routes == 28
    rooted, _ = routed(tmp_path, clos(8, 4, 4), "UPDN", lanes=1, root=8)
    assert (rooted.root, rooted.idle_links) == (8, 24)


@pytest.mark.parametrize(
    ("spec", "sides", "lanes"),
    [("mesh:3x4", (3, 4), 1), ("torus:5x6", (5, 6), 2), ("torus:4x3", (4, 3), 1), ("hyperx:4x3", (4, 3), 1)],
)
def test_dor_finishes_each_dimension_before_the_next(tmp_path, spec, sides, lanes):
    analysis, walks = routed(tmp_path, load_topology(spec, hosts_per_switch=2), "DOR", lanes=lanes)
    assert (analysis.lanes_used, analysis.minimal_fraction) == (lanes, pytest.approx(1))
    for walk in walks:
        rows = [switch // sides[0] for switch in walk.switches]
        columns = [switch % sides[0] for switch in walk.switches]
        assert all(row == rows[0] or column == columns[-1] for row, column in zip(rows, columns, strict=True))


def test_dor_finds_a_torus_however_it_is_numbered(tmp_path):
    torus = nx.grid_2d_graph(5, 7, periodic=True)
    numbers = dict(zip(torus, random.Random(1).sample(range(35), 35), strict=True))
    analysis, _ = routed(tmp_path, with_hosts(nx.relabel_nodes(torus, numbers), 1), "DOR")
    assert analysis.busiest_link_routes == 5 * (1 + 2 + 3)


@pytest.mark.parametrize(
    ("network", "lanes", "chosen"),
    [(clos(4, 2, 2), 15, "FTREE"), ("ring:7", 2, "DOR"), ("ring:7", 1, "UPDN"), ("random:12:1", 8, "DFSSSP")],
)
def test_auto_says_what_it_chose(tmp_path, network, lanes, chosen):
    assert routed(tmp_path, network, "AUTO", lanes=lanes)[0].chosen == chosen


@pytest.mark.parametrize(
    ("network", "routing", "line", "message"),
    [
        ("ring:9", "MIN", "**.mapper.lanes = 3", "need 4 lanes, but the fabric has 3"),
        ("ring:5", "DFSSSP", "**.mapper.lanes = 1", "need 2 lanes, but the fabric has 1"),
        ("ring:5", "DOR", "**.mapper.lanes = 1", "need 2 lanes"),
        ("torus:6x6", "FTREE", "**.mapper.lanes = 8", "not a fat tree"),
        ("mesh:3x3", "DOR", '**.mapper.failedLinks = "0-1"', "not a whole mesh"),
        ("ring:5", "AUTO", '**.AUTO.candidates = "DOR"', "no routing that suits.*\n.*DOR: .* 2 lanes"),
        ("ring:5", "AUTO", '**.AUTO.candidates = "UD"', "does not go by destination"),
    ],
)
def test_refusals_give_the_cause(network, routing, line, message):
    with pytest.raises(InputError, match=message):
        analyse_routes(network, routing, overrides=[line])


def test_a_root_that_does_nothing_is_named():
    analysis = analyse_routes("ring:5", "LASH", overrides=[*LANES, "**.mapper.root = 1"])
    assert any("have no root" in warning for warning in analysis.warnings)
