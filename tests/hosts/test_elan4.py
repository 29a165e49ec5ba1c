"""Remote gets on Elan4, against Roweth's pgping figures, and the fit of their constants."""

import re

import pytest
from pytest import approx

from cowsim.errors import InputError
from cowsim.netpipe.curve import timed_rows
from cowsim.studies.hosts import elan4
from cowsim.studies.hosts.measures import values
from hosts.host_support import PAIR, data_file, quick_study, run_jobs, scalar, simulate
from support import cowsim, cowsim_json

GETS = f'{PAIR}**.transport.typename = "ElanNic"\n**.app[0].typename = "GetPingApp"\n'


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return quick_study("elan4", tmp_path_factory.mktemp("elan4"))


def get_times(results, config=None, **itervars):
    return {row.bytes: row.seconds * 1e6 for row in timed_rows(results, "getTime", config, **itervars)}


@pytest.mark.parametrize(("config", "tolerance"), [("Elan4Batches", 0.10), ("Elan4OneRead", 0.20)])
def test_the_published_times(study, config, tolerance):
    blocking = get_times(study[0], config, batch=1)
    assert blocking == approx({4: 2.36, 8: 2.35, 16: 2.38, 32: 2.37, 64: 2.43}, rel=0.03)
    batches = [get_times(study[0], config, batch=batch)[8] for batch in (2, 4, 8, 16, 32)]
    assert batches[-1] == approx(0.79, rel=0.05)
    assert batches[:-1] == approx([1.32, 1.04, 0.84, 0.82], rel=tolerance)


def test_the_report_marks_the_other_batches_as_predicted(study):
    rows = data_file(study[1], "hosts.csv")
    assert rows["published"][~rows["fitted"]].to_list() == [1.32, 1.04, 0.84, 0.82]
    assert [claim.holds for claim in study[1].claims] == [True] * 4


def test_only_long_gets_set_up_a_dma(study):
    assert values(study[0], "dmaSetups", "Elan4Batches").sum() == 0
    assert values(study[0], "dmaSetups", "Elan4Get").sum() == 14 * 10  # 128 B to 1 MiB, ten rounds each
    times = get_times(study[0], "Elan4Get")
    assert times[128] - times[64] == approx(1 + 2 * (times[64] - times[32]), abs=1e-3)
    assert 2**20 / times[2**20] == approx(2048 / (0.03 + 2048 * 0.00094), rel=0.01)  # the pace of PCI-X


def test_a_blocking_get_takes_the_sum_of_its_steps():
    costs = (
        "**.callCost = 1us\n**.busByteTime = 2ns\n**.latency = 3us\n**.readLatency = 5us\n**.datarate = 1Gbps"
    )
    bus, wire = (32 + 2 * 64) * 0.002, (2 * 32 + 64) * 0.008 + 2 * 0.05
    assert get_times(simulate(GETS + costs))[64] == approx(1 + bus + 4 * 3 + wire + 5, abs=1e-3)


@pytest.mark.parametrize("reads", [1, 4])
def test_the_remote_nics_reads_limit_a_long_batch(reads):
    remote = f"*.node[1].transport.readLatency = 2us\n*.node[1].transport.readsInFlight = {reads}"
    results = simulate(f"{GETS}**.batch = 400\n**.rounds = 1\n**.largestSize = 4B\n{remote}")
    assert get_times(results)[4] == approx(2 / reads, rel=0.01)


def test_a_get_costs_the_remote_cpu_nothing():
    results = simulate(GETS + "**.callCost = 1us")
    assert scalar(results, "cpuUse", "node[0]") > 0 == scalar(results, "cpuUse", "node[1]")


def test_gets_need_a_nic_that_has_them():
    with pytest.raises(InputError, match="has no remote get"):
        simulate(f'{PAIR}**.app[0].typename = "GetPingApp"')


def test_a_second_cable_is_refused():
    with pytest.raises(InputError, match="has 2 ports, but an Elan NIC has one"):
        simulate(GETS + "*.links = 2")


def test_pgping_prints_its_table():
    lines = cowsim("pgping").stdout.splitlines()
    rows = [
        re.fullmatch(r"  1: +(\d+) bytes +(\d\.\d\d) uSec +(\d+\.\d\d) MB/s", line).groups() for line in lines
    ]
    assert [int(row[0]) for row in rows] == [4, 8, 16, 32, 64]
    for size, time, rate in rows:
        assert float(rate) == approx(int(size) / float(time), rel=0.005)


def test_pgping_takes_a_batch():
    (row,) = cowsim_json("pgping", "-b", 32, "--smallest", 8, "--largest", 8)
    assert row["seconds"] == approx(0.79e-6, rel=0.05)


def test_pgping_takes_one_long_size():
    assert [row["bytes"] for row in cowsim_json("pgping", "--smallest", 128)] == [128]


def test_more_than_a_gibibyte_in_flight_is_refused():
    with pytest.raises(InputError, match="more than 1 GiB"):
        simulate(GETS + "**.batch = 2000\n**.largestSize = 1MiB")


def test_the_fit_never_runs_the_predicted_batches():
    assert len(elan4.FIT.constants) <= 4  # and readsInFlight
    assert sorted(run_jobs(elan4.FIT.jobs).runs["batch"]) == [1, 32]
