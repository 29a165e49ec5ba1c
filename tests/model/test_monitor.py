"""What a point says of itself, against its own deliveries and against queueing theory."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from cowsim import api

CYCLE_NS = 6.25
TWO_HOSTS = {"topology": nx.empty_graph(1), "hosts_per_switch": 2}
# A switch input is busy with a packet's route byte, the rest of the routing delay, and its other flits.
SERVICE_CYCLES = 24 + 3 + 32


def point(topology="random:8:1", routing="UD_ITB", load=0.01, **options):
    return api.simulate(topology, routing, load, **options).iloc[0]


def test_a_light_load_is_steady_and_its_latency_parts_add_up():
    found = point(messages=20_000)
    assert found.state == "steady"
    assert found.accepted == pytest.approx(0.01, rel=0.03)
    parts = found[["source_queue_ns", "wire_ns", "blocking_ns", "itb_ns"]]
    assert (parts > 0).all()
    assert parts.sum() == pytest.approx(found.total_latency_ns)
    assert found.total_latency_ns - found.source_queue_ns == pytest.approx(found.latency_ns)
    assert found.wire_ns / CYCLE_NS == pytest.approx(found.switch_visits_per_message * (8 + 24) + 8 + 3 + 31)


def test_means_and_percentiles_are_those_of_the_deliveries_after_the_warm_up(tmp_path):
    found = point(messages=5000, deliveries=tmp_path / "deliveries.csv")
    times = pd.read_csv(tmp_path / "deliveries.csv")
    latencies = (times.delivered - times.injected)[times.delivered >= 1000 * (32 + 32)] * CYCLE_NS
    assert found.delivered == len(latencies) < len(times)
    assert found.latency_ns == pytest.approx(latencies.mean())
    for percent in (50, 95, 99):
        assert found[f"latency_p{percent}_ns"] == np.percentile(latencies, percent, method="inverted_cdf")


def test_the_warm_up_grows_with_the_message_length(tmp_path):
    found = point(bytes=512, messages=500, deliveries=tmp_path / "deliveries.csv")
    assert found.delivered == (pd.read_csv(tmp_path / "deliveries.csv").delivered >= 1000 * (512 + 32)).sum()


def test_one_sender_on_one_switch_is_an_md1_queue():
    use = 0.6
    found = point(**TWO_HOSTS, routing="UD", load=use * 32 / SERVICE_CYCLES / CYCLE_NS, messages=200_000)
    waiting = use * SERVICE_CYCLES / (2 * (1 - use))
    zero_load = 8 + 24 + 8 + 3 + 31
    assert found.total_latency_ns == pytest.approx((zero_load + waiting) * CYCLE_NS, rel=0.015)


def test_the_intervals_cover_the_long_run_mean():
    truth = point(**TWO_HOSTS, load=0.05, messages=1_000_000, seed=99).total_latency_ns
    runs = [point(**TWO_HOSTS, load=0.05, messages=5000, seed=seed) for seed in range(30)]
    errors = np.array([(run.total_latency_ns - truth) / run.total_latency_ci95_ns for run in runs])
    assert (abs(errors) <= 1).sum() >= 25
    assert 0.3 < errors.std() < 0.8


def test_a_saturated_point_gives_the_links_capacity_and_its_backlog():
    found = point(**TWO_HOSTS, load=0.2, messages=20_000)
    assert found.state == "saturated"
    assert found.accepted == pytest.approx(32 / SERVICE_CYCLES / CYCLE_NS, rel=0.001)
    assert found.undelivered > found.delivered


def test_the_search_finds_the_load_of_which_97_percent_is_accepted():
    found = api.compare(TWO_HOSTS["topology"], "UD", hosts_per_switch=2, messages=50_000, seeds=2, jobs=1)
    assert found.summary.saturation[0] == pytest.approx(32 / SERVICE_CYCLES / CYCLE_NS / 0.97, rel=0.015)


def test_deep_overload_ends_at_the_backlog_limit():
    found = point("random:16:1", load=50, messages=10**9)
    assert found.state == "saturated"
    assert 0 < found.accepted < 0.16


def test_a_few_messages_are_too_short():
    assert point(messages=200).state == "too short"


def test_routes_that_wait_on_each_other_are_deadlocked():
    def clockwise(graph, source, destination):
        return [(source + step) % 5 for step in range((destination - source) % 5 + 1)]

    found = point("ring:5", clockwise, 0.05, bytes=512, allow_deadlock=True)
    assert found.state == "deadlocked"
    assert found.deadlock.count(" -> ") == 5
    assert found.undelivered > 0
