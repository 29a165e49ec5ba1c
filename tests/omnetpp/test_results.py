"""The statistics that are recorded, and OMNeT++'s tools on the files of both kernels."""

import io

import pandas as pd
import pytest

from omnetpp_support.cases import PARITY_INI
from omnetpp_support.kernels import Job, call, run_embedded, run_omnetpp
from omnetpp_support.records import records, scalars

JOB = Job(PARITY_INI, "Vectors")
LATENCY_PARTS = ("sourceQueueTime", "wireTime", "blockingTime", "itbTime")
KERNELS = [run_embedded, pytest.param(run_omnetpp, marks=pytest.mark.omnetpp)]


@pytest.fixture(scope="module", params=KERNELS)
def result(request, tmp_path_factory):
    return request.param(JOB, tmp_path_factory.mktemp("results"))[0]


@pytest.fixture(scope="module")
def vectors(result):
    """A row a value."""
    rows = [
        (module, name.removesuffix(":vector"), *map(float, line.split()))
        for (kind, module, name), lines in records(result.with_suffix(".vec")).items()
        for line in lines
        if kind == "vector" and not line.startswith("attr")
    ]
    return pd.DataFrame(rows, columns=["module", "name", "time", "value"])


def values(vectors, name, module=""):
    return vectors.loc[(vectors["name"] == name) & vectors["module"].str.endswith(module), "value"].to_numpy()


def test_latency_and_its_parts_have_a_value_a_message(result, vectors):
    monitor = scalars(result, "monitor")
    for name in ("latency", "totalLatency", *LATENCY_PARTS):
        assert len(values(vectors, name)) == monitor["delivered"]
        assert values(vectors, name).mean() == pytest.approx(monitor[name])
        assert monitor[name] > 0
        assert "attr unit ns" in records(result)["scalar", "Cluster.monitor", f"{name}:max"]
    parts = sum(values(vectors, name) for name in LATENCY_PARTS)
    assert parts == pytest.approx(values(vectors, "totalLatency"))


def test_throughput_and_itbs(result, vectors):
    monitor = scalars(result, "monitor")
    assert values(vectors, "throughput").mean() == pytest.approx(monitor["accepted"], rel=0.1)
    assert values(vectors, "itbsUsed").mean() == pytest.approx(monitor["itbsPerMessage"])
    assert monitor["itbsUsed:sum"] > 0


def test_pool_occupancy(result, vectors):
    assert values(vectors, "poolOccupancy").max() == scalars(result, "monitor")["poolPeak"] > 0


def test_the_contention_coefficient_switches_the_detector(vectors):
    coefficient, congested = values(vectors, "coefficient"), values(vectors, "congested")
    assert coefficient.min() >= 1
    assert set(congested[coefficient > 1.5]) == {1}
    assert set(congested[coefficient < 1.1]) == {0}


def test_link_use_and_time_stopped(result, vectors):
    assert values(vectors, "linkUse", ".nic").mean() == pytest.approx(
        scalars(result, "monitor")["hostLinkUse"]
    )
    for sender, links in ((".nic", 18), (".crossbar", 6 * 5)):
        use, stopped = values(vectors, "linkUse", sender), values(vectors, "timeStopped", sender)
        assert len(use) == len(stopped) == links
        assert min(use) > 0
        assert max(stopped) > 0
        assert max(use + stopped) <= 1 + 1e-12


def test_vectors_are_off_by_default(tmp_path):
    (file,) = run_embedded(Job(PARITY_INI, "Limits"), tmp_path)
    assert not file.with_suffix(".vec").exists()
    recorded = {name.partition(":")[0] for kind, _, name in records(file) if kind == "scalar" and ":" in name}
    expected = {"latency", "throughput", "itbsUsed", "poolOccupancy", "coefficient", "linkUse", "timeStopped"}
    assert recorded >= expected | set(LATENCY_PARTS)


@pytest.mark.omnetpp
def test_opp_scavetool_queries(result):
    listing = call("opp_scavetool", "query", "-l", "-f", "name =~ accepted", result).stdout.split()
    assert float(listing[listing.index("accepted") + 1]) == pytest.approx(
        scalars(result, "monitor")["accepted"], rel=1e-5
    )
    summary = call("opp_scavetool", "query", "-s", result, result.with_suffix(".vec")).stdout
    vector_count = sum(kind == "vector" for kind, _, _ in records(result.with_suffix(".vec")))
    assert "runs: 1 " in summary
    assert f"vectors: {vector_count} " in summary


@pytest.mark.omnetpp
def test_opp_scavetool_exports_scalars_parameters_and_vectors(result, vectors):
    command = ["export", "-F", "CSV-R", "-o", "-", "-f", "module =~ *.monitor"]
    exported = call("opp_scavetool", *command, result, result.with_suffix(".vec")).stdout
    rows = {(row.type, row.name): row for row in pd.read_csv(io.StringIO(exported)).itertuples()}
    assert float(rows["scalar", "latency"].value) == scalars(result, "monitor")["latency"]
    assert rows["param", "messages"].value == "0"
    latencies = rows["vector", "latency:vector"].vecvalue
    assert list(map(float, latencies.split())) == list(values(vectors, "latency"))
