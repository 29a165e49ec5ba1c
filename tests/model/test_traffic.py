"""Synthetic traffic, read back from the trace that a run records."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from cowsim import api
from cowsim.errors import InputError

CYCLE_NS = 6.25
RING = "ring:4"  # 16 hosts
HOSTS = 16


@pytest.fixture
def traffic(tmp_path):
    def record(pattern="uniform", topology=RING, routing="UD", messages=4000, seed=0, size=32, **source):
        file = tmp_path / "trace.csv"
        lines = ["*.monitor.warmupFactor=0", *(f"**.source.{key}={value}" for key, value in source.items())]
        options = {"messages": messages, "pattern": pattern, "record": file, "seed": seed, "set": lines}
        api.simulate(topology, routing, 0.002, bytes=size, **options)
        return pd.read_csv(file)

    return record


def partners(trace):
    pairs = trace[["source", "destination"]].drop_duplicates()
    assert pairs.source.is_unique
    return dict(zip(pairs.source, pairs.destination, strict=True))


def load_between(trace, start, end):
    return trace[trace.cycle.between(start, end)].bytes.sum() / ((end - start) * CYCLE_NS * HOSTS)


def test_uniform_traffic_is_poisson_and_reaches_every_other_host_equally(traffic):
    trace = traffic()
    assert not (trace.source == trace.destination).any()
    pair_counts = trace.groupby(["source", "destination"]).size()
    assert len(pair_counts) == HOSTS * (HOSTS - 1)
    assert stats.chisquare(pair_counts).pvalue > 0.001
    gaps = trace.groupby("source").cycle.diff().dropna()
    assert stats.kstest(gaps, "expon", args=(0, 32 / 0.002 / CYCLE_NS)).pvalue > 0.001


def test_bimodal_traffic_has_the_papers_mix_at_the_load_asked_for(traffic):
    trace = traffic(size="bimodal")
    assert set(trace.bytes) == {32, 512}
    assert (trace.bytes == 512).mean() == pytest.approx(0.3, abs=0.025)
    assert load_between(trace, 0, trace.cycle.max()) == pytest.approx(0.002, rel=0.08)


def test_a_hotspot_gets_its_share_and_its_part_of_the_rest(traffic):
    trace = traffic("hotspot", hotspot=5, hotspotShare=0.25)
    others = trace[trace.source != 5]
    assert (others.destination == 5).mean() == pytest.approx(0.25 + 0.75 / 15, abs=0.025)
    assert not (trace.source == trace.destination).any()


def test_bit_reversal(traffic):
    mirror = {host: int(f"{host:04b}"[::-1], 2) for host in range(HOSTS)}
    assert partners(traffic("bit-reversal", messages=300)) == {a: b for a, b in mirror.items() if a != b}


def test_transpose(traffic):
    mirror = dict(enumerate(np.arange(HOSTS).reshape(4, 4).T.flat))
    assert partners(traffic("transpose", messages=300)) == {a: b for a, b in mirror.items() if a != b}


def test_a_permutation_moves_every_host_and_changes_with_the_seed(traffic):
    first, second = (partners(traffic("permutation", messages=300, seed=seed)) for seed in (0, 1))
    assert sorted(first) == sorted(first.values()) == list(range(HOSTS))
    assert all(source != destination for source, destination in first.items())
    assert first != second


@pytest.mark.parametrize("radius", [0, 1])
def test_local_traffic_reaches_just_the_hosts_within_its_radius(traffic, radius):
    trace = traffic("local", localRadius=radius)
    distance = dict(nx.all_pairs_shortest_path_length(nx.cycle_graph(4)))
    near = {
        (a, b) for a in range(HOSTS) for b in range(HOSTS) if a != b and distance[a // 4][b // 4] <= radius
    }
    assert set(zip(trace.source, trace.destination, strict=True)) == near


@pytest.mark.parametrize("steps", [1, 21, -3])
def test_a_shift_sends_that_many_hosts_on(traffic, steps):
    assert partners(traffic(f"shift:{steps}", messages=300)) == {h: (h + steps) % HOSTS for h in range(HOSTS)}


def test_all_to_all_visits_the_others_in_turn(traffic):
    for source, rows in traffic("all-to-all", messages=600).groupby("source"):
        turn = [(source + step) % HOSTS for step in range(1, HOSTS)]
        assert list(rows.destination) == (turn * 10)[: len(rows)]


def test_bursts_keep_the_mean_load_and_have_the_variance_of_an_interrupted_poisson_process(traffic):
    duty, on = 0.25, 20_000 / CYCLE_NS
    trace = traffic("bursty", messages=30_000)
    assert load_between(trace, 0, trace.cycle.max()) == pytest.approx(0.002, rel=0.05)
    gaps = trace.groupby("source").cycle.diff().dropna()
    peak_rate = 0.002 * CYCLE_NS / 32 / duty
    squared_variation = 1 + 2 * peak_rate * on * (1 - duty) ** 2
    assert gaps.var() / gaps.mean() ** 2 == pytest.approx(squared_variation, rel=0.1)


def test_a_pulse_has_its_own_load_and_the_run_drains_after_the_stop(traffic):
    pulse = {"pulseStart": "2ms", "pulseLength": "1ms", "pulseLoad": 0.01, "stopTime": "5ms"}
    trace = traffic(messages=10**6, **pulse)
    ms = 1e6 / CYCLE_NS
    loads = [load_between(trace, start * ms, end * ms) for start, end in ((0, 2), (2, 3), (3, 5))]
    assert loads == pytest.approx([0.002, 0.01, 0.002], rel=0.07)
    assert trace.cycle.max() < 5 * ms


def test_the_routing_does_not_change_the_arrivals(traffic):
    plain, mixed = (
        traffic(topology="random:8:1", routing=name, messages=500) for name in ("UD", "UD_ITB_50")
    )
    assert plain.drop(columns="route").head(450).equals(mixed.drop(columns="route").head(450))
    assert not plain.route.head(450).equals(mixed.route.head(450))


@pytest.mark.parametrize(
    ("pattern", "source", "cause"),
    [
        ("bit-reversal", {}, "needs a power of two of hosts, but 12 take part"),
        ("transpose", {}, "needs a square number of hosts"),
        ("hotspot", {"hotspot": 12}, "no such host"),
        ("shift", {}, "the patterns are .*shift:K"),
        ("shift:x", {}, "needs a whole number after the colon"),
        ("shift:12", {}, "send to itself"),
        ("tornado", {}, "the patterns are uniform, hotspot"),
    ],
)
def test_a_pattern_that_does_not_fit_is_refused(traffic, pattern, source, cause):
    with pytest.raises(InputError, match=cause):
        traffic(pattern, "ring:3", **source)
