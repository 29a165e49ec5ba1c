"""What a run records of hosts, ports and pairs, against its own packets."""

import numpy as np
import pandas as pd
import pytest

from model.model_runs import CYCLE_NS, by_module, monitor_of, run_lines


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """The results, and a row for each packet that was delivered."""
    folder = tmp_path_factory.mktemp("recording")
    results = run_lines(
        folder,
        '*.monitor.typename = "DrainMonitor"',
        '*.monitor.recordFile = "trace.csv"',
        '*.monitor.deliveryFile = "times.csv"',
        '*.monitor.pairFile = "pairs.csv"',
        "*.monitor.sampleInterval = 10us",
        "*.monitor.{^s}*.result-recording-modes = +histogram",
        "**.recordPorts = true",
        "**.load = 0.02",
        "**.bytes = 100B",
        "**.stopTime = 500us",
    )
    packets = pd.read_csv(folder / "trace.csv").join(pd.read_csv(folder / "times.csv"))
    packets["latency"] = (packets.delivered - packets.injected) * CYCLE_NS
    return results, packets, pd.read_csv(folder / "pairs.csv")


@pytest.mark.parametrize("modes", ["+stats", "+stats,+vector"])
@pytest.mark.parametrize("warmup_ns", [0, 100_000])
def test_a_summary_is_that_of_the_packets_whatever_else_is_recorded(tmp_path, modes, warmup_ns):
    results = run_lines(
        tmp_path,
        '*.monitor.typename = "DrainMonitor"',
        '*.monitor.deliveryFile = "times.csv"',
        f"*.monitor.latency.result-recording-modes = +count,+min,{modes}",
        f"warmup-period = {warmup_ns}ns",
        "**.stopTime = 500us",
    )
    times = pd.read_csv(tmp_path / "times.csv") * CYCLE_NS
    latency = (times.delivered - times.injected)[times.delivered > warmup_ns]
    found = monitor_of(results)[["latency:count", "latency:min", "latency:max"]]
    assert list(found) == [len(latency), latency.min(), latency.max()]


def test_each_host_records_what_it_sent_and_received(run):
    results, packets, _ = run
    received = packets.groupby("destination")
    assert list(by_module(results, "messagesSent")) == list(packets.groupby("source").size())
    assert list(by_module(results, "messagesReceived")) == list(received.size())
    assert list(by_module(results, "receivedBytes")) == list(received.bytes.sum())
    assert list(by_module(results, "receivedLatency")) == pytest.approx(list(received.latency.mean()))


def test_the_vectors_of_a_port_average_to_its_scalars(run):
    results = run[0]
    end = monitor_of(results).windowLength * 1e-9
    scalars = results.scalars.set_index(["module", "name"]).value
    shares = results.vectors[results.vectors.name.str.match(r"(linkUse|timeStopped)\[")]
    ports = shares[shares.module.str.endswith("crossbar")].groupby(["module", "name"])
    assert len(ports) == 4 * 6 * 2
    for port, vector in ports:
        assert np.diff(vector.time, prepend=0) @ vector.value / end == pytest.approx(scalars[port], abs=1e-4)
    assert shares[shares.name.str.startswith("timeStopped")].value.max() > 0.1
    assert 56 < results.vectors[results.vectors.name.str.startswith("bufferFill")].value.max() <= 80


def test_the_pair_file_has_each_slices_deliveries(run):
    _, packets, pairs = run
    groups = packets.groupby([packets.delivered // 1600 * 10_000, "source", "destination"])
    assert list(groups.groups) == list(zip(pairs.start_ns, pairs.source, pairs.destination, strict=True))
    assert list(pairs.messages) == list(groups.size())
    assert list(pairs.latency_ns) == pytest.approx(list(groups.latency.mean()))
    assert list(pairs.route) == list(groups.route.first())


def test_a_histogram_counts_the_values_in_its_bins(run):
    results, packets, _ = run
    bins = results.histograms[results.histograms.name == "latency:histogram"]
    assert 50 <= len(bins) <= 102
    assert list(bins["count"]) == list(np.histogram(packets.latency, [*bins.lower, np.inf])[0])
    none_used = results.histograms[results.histograms.name == "itbsUsed:histogram"]
    assert list(zip(none_used.lower, none_used["count"], strict=True)) == [
        (-np.inf, 0),
        (0, len(packets)),
        (1, 0),
    ]


def test_one_packet_fills_its_slices_and_idle_time_is_one_value(tmp_path):
    (tmp_path / "trace.csv").write_text("cycle,source,destination,bytes\n1000050,0,1,196\n")
    trace = [
        '**.source.typename = "TraceSource"',
        '**.file = "trace.csv"',
        '*.monitor.typename = "DrainMonitor"',
    ]
    vectors = run_lines(tmp_path, *trace, "**.sampleInterval = 625ns").vectors
    sent = vectors[(vectors.module == "Cluster.host[0].nic") & (vectors.name == "linkUse[0]")]
    assert list(sent.value) == [0, 0.5, 1, pytest.approx(50 / 89)]
    assert list(sent.time[:3] / CYCLE_NS * 1e9) == pytest.approx([1_000_000, 1_000_100, 1_000_200])
