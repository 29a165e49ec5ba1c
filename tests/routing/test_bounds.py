import networkx as nx
import pytest

from cowsim.routing import ROUTINGS, analyse_routes, lp_bound
from cowsim.topology import load_topology
from routing.route_support import awkward_network, run, sweep, with_hosts


def load_that_fills(messages, cycles, size=32):
    """A link that carries so many messages for each that a host sends, and is held so long by each."""
    return size / (messages * cycles * 6.25)


def test_one_switch_is_bound_by_its_host_links():
    assert lp_bound(with_hosts(nx.empty_graph(1), 4), 512) == pytest.approx(load_that_fills(1, 24 + 515, 512))


@pytest.mark.parametrize(("size", "mean"), [(32, 32), ("bimodal", 176)])
def test_two_switches_are_bound_by_the_link_between(size, mean):
    expected = load_that_fills(16 / 7, 24 + 1 + 3 + mean, mean)
    assert lp_bound(with_hosts([(0, 1)], 4), size) == pytest.approx(expected)
    assert analyse_routes(with_hosts([(0, 1)], 4), "UD", size).throughput_bound == pytest.approx(expected)
    assert lp_bound(with_hosts([(0, 1), (0, 1)], 4), size) == pytest.approx(2 * expected)


def test_a_ring_and_the_line_that_a_failure_leaves():
    # A link of the ring carries three switch pairs, one of which has a further switch ahead.
    assert lp_bound("ring:5") == pytest.approx(load_that_fills(16 / 19, 3 * 60 + 1))
    failed = ['**.mapper.failedLinks = "0-4"']
    line = load_that_fills(16 / 19, 6 * 60 + 2 * (1 + 2))
    assert lp_bound("ring:5", overrides=failed) == pytest.approx(line)
    assert analyse_routes("ring:5", "UD", overrides=failed).throughput_bound == pytest.approx(line)


def test_a_second_port_doubles_what_a_host_can_send():
    graph = nx.MultiGraph([("a", 0), ("a", 0), ("b", 0), ("b", 0)])
    graph.add_nodes_from("ab", type="host")
    assert lp_bound(graph) == pytest.approx(load_that_fills(1 / 2, 24 + 35))
    assert analyse_routes(graph).throughput_bound == pytest.approx(lp_bound(graph))


def test_port_uses_at_the_bound():
    # Each host sends one message for the link's 16/7, and 4/7 of its messages have one more route byte.
    host, *_, link = analyse_routes(with_hosts([(0, 1)], 4)).ports[:5]
    assert (link.out, link.from_host) == (1, 0)
    assert (host.out, host.from_host) == pytest.approx((59 / (60 * 16 / 7), (59 + 4 / 7) / (60 * 16 / 7)))


def test_no_bound_is_given_past_the_limit():
    assert lp_bound(load_topology("torus:12x12", hosts_per_switch=1)) is None


@pytest.mark.parametrize(
    ("network", "size", "routings"),
    [
        ("random:10:3", 32, ROUTINGS),
        ("ring:5", 512, ["UD", "UD_ITB_DET", "UD_ITB_QUEUE"]),
        *((seed, 100, [*ROUTINGS[seed:-2:4], "UD_ITB_QUEUE"]) for seed in range(4)),
    ],
)
def test_saturation_stays_under_the_bounds(tmp_path, network, size, routings):
    network = awkward_network(network) if isinstance(network, int) else network
    lines = [sweep(dict.fromkeys(routings)), f"**.source.bytes = {size}B", "*.monitor.messages = 3000"]
    search = ['*.monitor.typename = "SaturationSearch"', "*.monitor.resolution = 0.05"]
    points = run(tmp_path, network, *lines, *search, "*.monitor.warmupFactor = 200").wide("monitor")
    any_routing = lp_bound(network, size)
    assert set(points["routing"]) == set(routings)
    for point in points.itertuples():
        bound = analyse_routes(network, point.routing, size).throughput_bound
        assert 0.3 * bound < 0.97 * point.saturation <= bound + point.saturationAbove - point.saturation
        assert bound <= any_routing * (1 + 1e-6)
