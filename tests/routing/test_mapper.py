import re

import networkx as nx
import pytest

from cowsim.errors import InputError
from cowsim.routing import analyse_routes, routing_overrides
from cowsim.topology import load_topology
from routing.route_support import run, survey, with_hosts
from support import cowsim, cowsim_json

RING = with_hosts(nx.cycle_graph(5), 1)
TRACED = ['**.source.typename = "TraceSource"', '**.source.file = "trace.csv"']
DRAINED = ['*.monitor.typename = "DrainMonitor"']


def replay(folder, network, rows, *lines):
    (folder / "trace.csv").write_text("\n".join(["cycle,source,destination,bytes,route", *rows]))
    return run(folder, network, *lines, *TRACED, *DRAINED).wide("monitor").iloc[0]


def test_a_failed_link_makes_a_ring_a_line(tmp_path):
    analysis, walks = survey(tmp_path, RING, "UD_ITB", failed_links="4-0")
    assert (analysis.root, analysis.mean_hops) == (2, pytest.approx(2))
    assert all(len(walk.switches) == abs(walk.source - walk.destination) + 1 for walk in walks)


def test_one_of_two_parallel_cables_fails(tmp_path):
    _, walks = survey(tmp_path, with_hosts([(0, 1), (0, 1)], 1), "UD", failed_links="0:1")
    assert [walk.legs for walk in walks] == [[[(0, 2)]], [[(1, 2)]]]


def test_the_hosts_of_a_failed_switch_fall_silent(tmp_path):
    analysis, walks = survey(tmp_path, RING, "UD", failed_switches="0")
    assert {walk.source for walk in walks} == {1, 2, 3, 4}
    assert analysis.mean_hops == pytest.approx(20 / 12)
    point = run(tmp_path, RING, '*.mapper.failedSwitches = "0"', "*.monitor.messages = 500").wide("monitor")
    assert point["hosts"].item() == 4


def test_a_network_in_parts_is_refused_unless_the_largest_is_wanted(tmp_path):
    with pytest.raises(InputError, match=r"switches 2 3 4, with hosts 2 3 4\s+switches 0 1, with hosts 0 1"):
        survey(tmp_path, RING, "UD", failed_links="1-2, 0-4")
    _, walks = survey(tmp_path, RING, "UD", failed_links="1-2, 0-4", largest_component=True)
    assert {walk.source for walk in walks} == {2, 3, 4}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"failed_links": "0-2"}, "no such cable"),
        ({"failed_links": "0:9"}, "no such cable"),
        ({"failed_links": "0 1"}, "a link is SWITCH-SWITCH"),
        ({"failed_switches": "5"}, "the switches are 0 to 4"),
        ({"failed_switches": "0 1 2 3 4"}, "no host has a working cable"),
        ({"failed_switches": "1", "root": 1}, "has failed"),
        ({"root": 5}, "from -1 to 4"),
        ({"root": 1, "search_root": True}, "choose one"),
    ],
)
def test_bad_options_are_refused(tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        survey(tmp_path, RING, "UD", **options)


@pytest.mark.parametrize(
    ("route", "cause"),
    [
        ("7 0", "port 7 of switch 0, which is missing"),
        ("1", "ends at switch 1"),
        ("0", "ends at host 0, not at host 1"),
        ("1 I 0", "I that does not follow a host's port"),
        ("I 1 0", "I that does not follow a host's port"),
        ("1 0 I", "ends at switch 1"),
        ("0 1 0", "goes on after reaching host 0"),
        ("@1 1 0", "port 1 of host 0"),
    ],
)
def test_a_bad_route_in_a_trace_is_refused_with_its_line(tmp_path, route, cause):
    with pytest.raises(InputError, match=f"trace.csv:2: .*{cause}"):
        replay(tmp_path, RING, [f"0,0,1,32,{route}"])


def test_odd_but_legal_routes(tmp_path):
    rows = ["0,0,0,0,", "1000,0,1,32,0 I 1 0 I 0", "2000,0,1,32,1 1 0 I 1 0"]
    point = replay(tmp_path, RING, rows)
    assert (point["delivered"], point["itbsPerMessage"]) == (3, 1)


def test_the_proof_joins_a_traces_routes_with_the_tables(tmp_path):
    # UD forbids only the turn at switch 3, which the first row takes.
    rows = ["0,2,4,32,2 2 0", *(f"0,{host},0,32," for host in range(5))]
    with pytest.raises(InputError, match="can deadlock") as refusal:
        replay(tmp_path, RING, rows)
    links = re.findall(r"switch (\d) port \d -> switch (\d)", str(refusal.value))
    assert sorted(links) == [("0", "1"), ("1", "2"), ("2", "3"), ("3", "4"), ("4", "0")]
    assert replay(tmp_path, RING, rows, "*.mapper.allowDeadlock = true")["delivered"] == 6
    assert replay(tmp_path, RING, ["0,2,4,32,2 0 I 2 0", *rows[1:]])["delivered"] == 6


def test_the_proof_leaves_out_the_tables_of_hosts_whose_routes_are_all_given(tmp_path):
    assert replay(tmp_path, RING, ["0,2,4,32,2 2 0"])["delivered"] == 1


def test_the_proof_joins_all_tables_of_a_policy(tmp_path):
    lines = ['**.routing = "UD_ITB_50"', '**.selector.itbTable = "DFS"', "*.mapper.root = 0"]
    with pytest.raises(InputError, match="can deadlock"):
        run(tmp_path, RING, *lines)


def test_a_baseline_search_is_proved_apart_from_the_hosts_routing(tmp_path):
    monitor = ['*.monitor.typename = "LowLoadMonitor"', "*.monitor.messages = 2000"]
    results = run(tmp_path, RING, '**.routing = ${"UD", "DFS"}', "*.mapper.root = 0", *monitor)
    assert results.wide("monitor")["saturation"].nunique() == 1


def test_an_unknown_table_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"omnetpp.ini:5: .*no such algorithm"):
        run(tmp_path, RING, '**.selector.table = "^"')


def test_smart_routing_refuses_a_network_past_its_limit():
    with pytest.raises(InputError, match="too large for smart routing"):
        analyse_routes(load_topology("hypercube:7", hosts_per_switch=1), "SMART")


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("ud_itb_5X", ['**.routing = "UD_ITB_5x"']),
        ("UD_ITB_30", ["**.selector.maxlo = 30.0", '**.routing = "UD_ITB_50"']),
        ('/a "b".csv', [r'**.mapper.importFile = "/a \"b\".csv"', '**.routing = "TABLE"']),
    ],
)
def test_routing_names(name, lines):
    assert routing_overrides(name) == lines


@pytest.mark.parametrize(
    ("name", "cause"),
    [("UPDOWN", "there is no routing"), ("UD_ITB_101", "from 0 to 100"), ("absent.csv", "absent.csv")],
)
def test_a_bad_routing_is_refused(name, cause):
    with pytest.raises(InputError, match=cause):
        analyse_routes(RING, name)


def test_a_thousand_switches_are_routed_and_proved(tmp_path):
    lines = ['**.routing = "UD_ITB"', "*.monitor.messages = 1000", "*.monitor.warmupFactor = 0"]
    results = run(tmp_path, "random:1024:1", *lines, "**.statistic-recording = false")
    assert results.wide("mapper")["deadlockFree"].item() == 1
    assert results.wide("monitor")["hosts"].item() == 4096


def test_the_routes_command(tmp_path):
    found = cowsim_json("routes", "ring:5", "--routing", "ud_itb", "--out", "a.csv", "--lp", cwd=tmp_path)
    assert found["deadlock_free"] is True
    assert found["mean_hops"] == pytest.approx(16 * 6 / (4 * 19))
    assert found["mean_itbs"] == pytest.approx(2 * 16 / (20 * 19))
    assert found["minimal_fraction"] == pytest.approx(1)
    assert found["lp_bound"] == pytest.approx(32 * 19 / (16 * 181 * 6.25))
    assert analyse_routes("ring:5", tmp_path / "a.csv").throughput_bound == found["throughput_bound"]


def test_the_routes_command_names_the_option_that_it_refuses():
    assert "--root: " in cowsim("routes", "ring:5", "--root", 5, status=2).stderr
