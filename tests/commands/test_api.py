"""Each call of the Python API, on networks small enough for closed forms."""

import networkx as nx
import pandas as pd
import pytest

import cowsim
from cowsim.errors import DeadlockError, InputError
from support import REPLAY

ROUGH = {"seeds": 2, "messages": 300, "jobs": 1, "set": ["**.warmupFactor=10", "**.resolution=0.2"]}


def clockwise(graph, first, last):
    return [(first + step) % len(graph) for step in range((last - first) % len(graph) + 1)]


def clockwise_with_itbs(graph, first, last):
    start, *middle, end = clockwise(graph, first, last)
    return [start, *(stop for switch in middle for stop in (switch, cowsim.ITB)), end]


def test_topology_info():
    (facts,) = cowsim.topology_info(nx.petersen_graph(), hosts_per_switch=2).to_dict("records")
    assert facts.items() >= {"switches": 10, "links": 15, "hosts": 20, "diameter": 2}.items()


def test_simulate():
    point = cowsim.simulate(nx.Graph([("a", "b")]), "UD", 1e-4, bytes=10, messages=100, hosts_per_switch=1)
    assert point[["hosts", "delivered", "wire_ns"]].values.tolist() == [[2, 100, (2 * 32 + 8 + 3 + 9) * 6.25]]


def test_replay():
    case = REPLAY / "by-hand"
    found = cowsim.replay(case / "links.txt", pd.read_csv(case / "packets.csv"))
    pd.testing.assert_frame_equal(found, pd.read_csv(case / "expected.csv"))
    with pytest.raises(DeadlockError):
        cowsim.replay(REPLAY / "deadlock" / "links.txt", REPLAY / "deadlock" / "packets.csv")


def test_routes_avoid_failed_links_and_switches():
    def routes(**failures):
        found = cowsim.routes(nx.cycle_graph(4), hosts_per_switch=1, **failures)
        return found.set_index(["source", "destination"])["route"]

    assert routes()[0, 1] == "1 0"
    assert routes(failed_links=[(0, 1)])[0, 1] == "2 2 1 0"
    assert sorted(routes(failed_switches=[1]).index) == [(0, 2), (0, 3), (2, 0), (2, 3), (3, 0), (3, 2)]


def test_bounds_take_names_and_functions():
    found = cowsim.bounds(nx.cycle_graph(5), ["UD", "UD_ITB", clockwise], hosts_per_switch=1)
    assert found["routing"].tolist() == ["UD", "UD_ITB", "clockwise"]
    assert found["deadlock_free"].tolist() == [True, True, False]
    assert found["mean_hops"].tolist() == pytest.approx([1.6, 1.5, 2.5])
    assert found["mean_itbs"].tolist() == pytest.approx([0, 0.1, 0])
    # A link carries 10 of the pairs, at a quarter of a host's load each, with 1 to 4 route bytes left.
    cycles = sum(count * (24 + 35 + left) for left, count in ((1, 4), (2, 3), (3, 2), (4, 1))) / 4
    assert found["throughput_bound"].iloc[2] == pytest.approx(32 / (cycles * 6.25))
    assert (found["throughput_bound"] <= found["lp_bound"]).all()


def test_compare_leaves_out_failed_links():
    options = ROUGH | {"messages": 3000, "pattern": "bursty"}
    found = cowsim.compare(nx.cycle_graph(4), "UD", failed_links=[(3, 0)], root=2, **options)
    (row,) = found.summary.to_dict("records")
    assert found.links[["switch_a", "switch_b"]].values.tolist() == [[0, 1], [1, 2], [2, 3]]
    assert (row["busiest_link"], row["root"]) == ("1-2", 2)
    # 8 hosts send 8/15 of their packets over the middle link, half of them with two switches ahead.
    assert row["route_bound"] == pytest.approx(32 / (8 * 8 / 15 * (24 + 35 + 1.5) * 6.25))
    assert found.searches["saturation"].mean() == pytest.approx(row["saturation"])
    assert found.curves.empty


def test_compare_tells_which_routes_can_deadlock():
    routings = {"plain": clockwise, "buffered": clockwise_with_itbs}
    with pytest.raises(InputError, match="->"):
        cowsim.compare("ring:5", routings, hosts_per_switch=1, **ROUGH)
    found = cowsim.compare("ring:5", routings, bytes=512, hosts_per_switch=1, allow_deadlock=True, **ROUGH)
    summary = found.summary.set_index("routing")
    assert summary["deadlock_free"].to_dict() == {"plain": False, "buffered": True}
    assert summary["deadlocked"].to_dict() == {"plain": True, "buffered": False}
    assert summary["saturation"].isna().tolist() == [True, False]


def test_run(tmp_path):
    ini = tmp_path / "my.ini"
    ini.write_text('[General]\nnetwork = cowsim.networks.Cluster\n*.topology = "ring:${n=3,4}"\n')
    results = cowsim.run(ini, out=tmp_path, set=["**.messages=10", "**.warmupFactor=1"], seed=5, jobs=1)
    assert results.wide("monitor")[["n", "hosts", "seedset"]].values.tolist() == [[3, 12, 5], [4, 16, 5]]
    assert cowsim.run(ini, runs=0, out=tmp_path, set=["**.messages=10"]).runs["n"].tolist() == [3]
    with pytest.raises(InputError, match="matches no run"):
        cowsim.run(ini, runs="$n > 9", out=tmp_path)
    with pytest.raises(InputError, match="-j"):
        cowsim.run(ini, out=tmp_path, jobs=-1)


def test_bad_arguments():
    with pytest.raises(TypeError, match="unknown option 'sede'"):
        cowsim.simulate("ring:4", sede=1)
    with pytest.raises(InputError, match="disconnected"):
        cowsim.simulate(nx.Graph([(0, 1), (2, 3)]))


def test_set_wins_in_the_bounds_as_in_a_simulation(caplog):
    def bounds(*lines, routing="UD", **options):
        return cowsim.bounds("ring:6", routing, set=lines, **options).drop(columns="routing").to_dict()

    assert bounds("*.host[*].source.bytes=512B") == bounds(bytes=512) != bounds()
    assert bounds('*.host[*].routing="UD_ITB"') == bounds(routing="UD_ITB") != bounds()
    assert bounds("**.routingDelay=300ns") == bounds(routing_cycles=48)
    assert not caplog.text
    bounds('*.host[99].routing="UD"')
    assert "matches nothing" in caplog.text


def test_a_routing_that_set_changes_is_named():
    point = cowsim.simulate("ring:4", messages=10, set=['**.routing="DFS"'])
    assert point["routing"].item() == 'UD but **.routing = "DFS"'


def test_a_function_routes_around_failures():
    line = cowsim.bounds("ring:4", nx.shortest_path, hosts_per_switch=1, failed_links=[(0, 1)])
    assert line["mean_hops"].item() == pytest.approx(20 / 12)
    routes = cowsim.routes("ring:4", nx.shortest_path, hosts_per_switch=1, failed_switches=[1])
    assert routes.query("source == 0")["route"].tolist() == ["2 2 0", "2 0"]


def test_a_switch_number_that_is_not_the_files_own_gets_a_warning(caplog):
    cowsim.bounds(nx.cycle_graph(4), failed_links="0:4", root=2)
    assert not caplog.text
    cowsim.bounds(nx.cycle_graph([1, 2, 3, 4]), failed_switches=[2])
    assert caplog.messages == ["--failed-switches: switches count from 0 here, so 2 is the one named 3"]


def test_numbers_may_be_floats_as_a_frame_gives_them():
    assert cowsim.bounds("ring:4", bytes=512.0).equals(cowsim.bounds("ring:4", bytes=512))
    rows = {"cycle": [0, 500], "source": 0, "destination": 1, "bytes": 32, "route": [1, None]}
    assert cowsim.replay("ring:4", pd.DataFrame(rows))["delivered"].tolist() == [74, 574]


def test_a_fault_in_a_frame_names_its_row():
    trace = pd.DataFrame({"cycle": 0, "source": 0, "destination": [1, 99], "bytes": 32}, index=[5, 7])
    with pytest.raises(InputError, match=r"^the trace, row 7: the destination is '99'"):
        cowsim.replay("ring:4", trace)
