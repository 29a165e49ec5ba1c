"""Volatile sizes and intervals, against scipy's distributions and against OMNeT++."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from cowsim.errors import InputError
from model.model_runs import CYCLE_NS, monitor_of, run_lines
from omnetpp_support.cases import PARITY_INI
from omnetpp_support.kernels import Job, run_embedded, run_omnetpp
from omnetpp_support.records import assert_same_results

# One for each host of ring:4, in microseconds.
INTERVALS = {
    "exponential(20us)": stats.expon(scale=20),
    "uniform(10us, 0.03ms)": stats.uniform(10, 20),
    "normal(20us, 3us)": stats.norm(20, 3),
    "truncnormal(10us, 20us)": stats.truncnorm(-0.5, np.inf, 10, 20),
    "lognormal(3, 0.5) * 1us": stats.lognorm(0.5, scale=np.exp(3)),
    "erlang_k(3, 20us)": stats.erlang(3, scale=20 / 3),
    "triang(10us, 15us, 30us)": stats.triang(0.25, 10, 20),
    "weibull(20us, 2us)": stats.weibull_min(2, scale=20),
    "pareto_shifted(3, 30us, 25us)": stats.pareto(3, -25, 30),
    "5000ns + exponential(15us)": stats.expon(5, 15),
    "(40us - uniform(0us, 20us)) / 2": stats.uniform(10, 10),
    "max(uniform(0us, 30us), uniform(0us, 30us))": stats.powerlaw(2, scale=30),
}
SIZES = {
    "intuniform(32B, 39B)": stats.randint(32, 40),
    "int(uniform(10B, 20B))": stats.randint(10, 20),
    "binomial(8, 0.5) * 1B + 1B": stats.binom(8, 0.5, loc=1),
    "(1 + geometric(0.25)) * 1B": stats.geom(0.25),
    "uniform(0, 1) >= 0.3 ? 32B : 33B": stats.bernoulli(0.3, loc=32),
    "bernoulli(0.3) == 1 ? 1KiB : 1023B": stats.bernoulli(0.3, loc=1023),
    "intuniform(1B, 2B + parent.index * 1B)": stats.randint(1, 9),
}
LINES = [
    *(f"*.host[{host}].source.interval={text}" for host, text in enumerate(INTERVALS)),
    *(f"*.host[{host}].source.bytes={text}" for host, text in enumerate(SIZES)),
]


def trace_of(folder, *lines, messages=3000):
    settings = [f"*.monitor.messages = {messages}", '*.monitor.recordFile = "trace.csv"']
    return monitor_of(run_lines(folder, *lines, *settings)), pd.read_csv(folder / "trace.csv")


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    return trace_of(tmp_path_factory.mktemp("drawn"), *LINES, "**.load = 0.001", messages=30_000)[1]


@pytest.mark.parametrize(("host", "text"), list(enumerate(INTERVALS)))
def test_intervals_follow_their_distribution(trace, host, text):
    gaps = trace[trace.source == host].cycle.diff().dropna() * CYCLE_NS / 1000
    assert len(gaps) > 1000
    assert stats.kstest(gaps, INTERVALS[text].cdf).pvalue > 0.001


@pytest.mark.parametrize(("host", "text"), list(enumerate(SIZES)))
def test_sizes_follow_their_distribution(trace, host, text):
    shares = trace[trace.source == host].bytes.value_counts(normalize=True)
    assert list(shares) == pytest.approx(list(SIZES[text].pmf(shares.index)), abs=0.04)


def test_random_sizes_keep_the_load(tmp_path):
    point, trace = trace_of(tmp_path, "**.source.bytes = intuniform(32B,512B)", messages=20_000)
    assert (trace.bytes.min(), trace.bytes.max()) == (32, 512)
    assert point.offered == pytest.approx(0.005, rel=0.025)


def test_a_fixed_interval_is_kept_and_hosts_do_not_start_together(tmp_path, caplog):
    point, trace = trace_of(tmp_path, "**.interval = 10us", "**.load = 0.001", messages=500)
    assert set(trace.groupby("source").cycle.diff().dropna()) == {10_000 / CYCLE_NS}
    assert trace.groupby("source").cycle.min().nunique() > 12
    assert point.offered == pytest.approx(32 / 10_000, rel=0.02)
    assert "omnetpp.ini:5: Cluster.host[0].source.load has no effect" in caplog.text


def test_a_search_stretches_the_intervals(tmp_path):
    search = ['*.monitor.typename = "SaturationSearch"', "**.messages = 2000", "**.pointShare = 0.5"]
    point = monitor_of(run_lines(tmp_path, *search, "**.resolution = 0.3", "**.interval = uniform(0s, 1ms)"))
    assert point.offered == pytest.approx(point.pointLoad, rel=0.05)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("**.bytes = poisson(40) * 1B", r"does not support the function poisson\(\); use --kernel omnetpp"),
        ("**.bytes = intuniform(1B, 9B, 1)", "does not support the rng argument"),
        ("**.bytes = intuniform(1B, 9B) % 2B", "does not support the operator %"),
        ("**.bytes = exponential(32B)", r"put int\(\) around it"),
        ("**.bytes = intuniform(32B, 1KiB)", "same unit"),
        ("**.bytes = intuniform(9B, 1B)", "intuniform has no value"),
        ("**.bytes = int(normal(32B, 32B))", "has drawn -.*truncnormal"),
        ("**.bytes = int(pareto_shifted(0.1, 1B, 0B))", "has drawn .*min"),
        ("**.interval = exponential(1)", "needs a unit"),
        ("**.interval = truncnormal(-1s, 1us)", "truncnormal has no value"),
        ("**.interval = uniform(0s, 0s)", "is so short"),
        ("**.load = uniform(0.001, 0.002)", r"does not support the function uniform\(\)"),
    ],
)
def test_what_cannot_be_drawn_is_refused_with_its_line(tmp_path, line, cause):
    with pytest.raises(InputError, match=rf"omnetpp.ini:4: .*{cause}"):
        run_lines(tmp_path, line)


@pytest.mark.omnetpp
def test_both_kernels_draw_the_same(tmp_path):
    job = Job(PARITY_INI, "General").with_lines('*.topology="ring:4"', *LINES)
    assert_same_results(run_omnetpp(job, tmp_path / "omnetpp"), run_embedded(job, tmp_path / "embedded"))
