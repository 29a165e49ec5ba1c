"""When the window opens and closes, and which points are called steady."""

import networkx as nx
import pytest

from cowsim import api
from model.model_runs import by_module, monitor_of, run_lines

SATURATED = 1
# Each host is an M/D/1 queue, which at a load of 0.078 is 90% busy and takes some 50 us to fill.
PAIRS = ["*.hostsPerSwitch = 2", '**.pattern = "local"', "**.localRadius = 0", "**.messages = 60000"]


def point(topology, load, routing="UD", **options):
    return api.simulate(topology, routing, load, **options).iloc[0]


@pytest.mark.parametrize(
    ("topology", "load", "options"),
    [
        ("random:32:7", 0.0045, {"pattern": "permutation"}),
        ("torus:4x4", 0.0102, {"pattern": "hotspot"}),
        ("random:32:1", 0.03, {"routing": "UD_ITB_QUEUE", "bytes": 512, "stop": 8192, "go": 8000}),
    ],
)
def test_queues_that_grow_inside_97_percent_are_not_steady(topology, load, options):
    found = point(topology, load, **options)
    assert found.accepted > 0.97 * found.offered
    assert found.state == "saturated"


def test_a_few_bursts_are_not_taken_for_saturation(tmp_path):
    # At 0.02, 1,500,000 messages leave no backlog; at 0.06 half of the load is refused.
    lines = ['**.pattern = "bursty"', "**.load = ${load=0.02, 0.06}", "*.mapper.firstPath = true"]
    runs = ["**.messages = 5000", "repeat = 6", "seed-set = ${repetition}"]
    found = run_lines(tmp_path, *lines, *runs, topology="ring:4").wide("monitor")
    assert (found.accepted < 0.97 * found.offered)[found.load == 0.02].any()
    assert list(found.state == SATURATED) == list(found.load == 0.06)


def test_the_host_that_falls_behind_is_named(tmp_path):
    # Its link carries 0.0868, and all hosts together lose under 3%.
    lines = ['**.pattern = "local"', "**.localRadius = 0", "*.host[5].source.load = 0.093", "**.load = 0.02"]
    results = run_lines(tmp_path, *lines, "**.messages = 50000")
    found = monitor_of(results)
    assert (found.state, found.hostsBehind) == (SATURATED, 1)
    assert list(by_module(results, "backlogGrowth").index) == ["Cluster.host[5].nic"]


def test_the_warm_up_waits_for_long_cables_and_what_they_hold_is_no_backlog():
    found = point("ring:4", 0.005, cable_cycles=400_000, messages=20_000)
    assert found.state == "steady"
    assert found.accepted == pytest.approx(0.005, rel=0.03)


def test_a_load_that_outlasts_simulated_time_is_not_drained(caplog):
    assert point("ring:4", 1e-11).state == "steady"
    assert "simulated time ran out" in caplog.text


def test_the_warm_up_lasts_while_latency_rises(tmp_path):
    lines = [*PAIRS, "**.warmupFactor = 30", "**.load = ${load=0.02, 0.078}"]
    starts = run_lines(tmp_path, *lines, topology="torus:8x8").wide("monitor").windowStart
    assert starts[0] == 12_000
    assert starts[1] >= 48_000


def test_the_warmup_period_and_the_time_limit_are_obeyed(tmp_path, caplog):
    found = monitor_of(run_lines(tmp_path, "warmup-period = 10us", "sim-time-limit = 100us"))
    assert (found.windowStart, found.windowLength) == (10_006.25, 90_000)
    assert found.delivered == pytest.approx(90_000 * 16 * 0.005 / 32, rel=0.2)
    assert not caplog.text


def test_a_time_limit_shortens_the_warm_up(tmp_path):
    found = monitor_of(run_lines(tmp_path, "sim-time-limit = 100us"))
    assert found.windowStart == 25_000
    assert found.delivered > 100


@pytest.mark.parametrize(
    ("lines", "warning"),
    [
        (["warmup-period = 0s", "**.messages = 100"], "0us is too short: a message needs up to"),
        (["warmup-period = 1ms", "sim-time-limit = 1ms"], "nothing was measured; shorten warmup-period"),
        (["**.stopTime = 100us"], "nothing was measured; set warmup-period, or use DrainMonitor"),
        (["sim-time-limit = 1s"], "ended before sim-time-limit, after 100000 messages"),
        (["sim-time-limit = 1ms", '*.monitor.typename = "SaturationSearch"'], "before its search had found"),
        (
            ["**.messages = 9", "**.precision = 0.001", "**.mostMessages = 5000"],
            "not reached in 5000 messages",
        ),
    ],
)
def test_a_setting_that_cannot_do_what_was_meant_is_reported(tmp_path, caplog, lines, warning):
    run_lines(tmp_path, *lines)
    assert warning in caplog.text


def test_a_warmup_period_that_ends_while_latency_rises_is_reported(tmp_path, caplog):
    run_lines(tmp_path, *PAIRS, "warmup-period = 3us", "**.load = 0.078", topology="torus:8x8")
    assert "warmup-period = 3us is too short: latency was still rising" in caplog.text


def test_precision_runs_until_the_interval_is_that_narrow():
    network = {"topology": nx.empty_graph(1), "hosts_per_switch": 2, "load": 0.05, "messages": 2000}
    rough, fine = point(**network), point(**network, set=["**.precision=0.01"])
    assert rough.total_latency_ci95_ns > 0.02 * rough.total_latency_ns
    assert 0.004 < fine.total_latency_ci95_ns / fine.total_latency_ns <= 0.01
    assert fine.state == "steady"


def test_precision_does_not_prolong_a_saturated_point():
    assert point("ring:4", 0.05, messages=5000, set=["**.precision=0.01"]).delivered < 5010
