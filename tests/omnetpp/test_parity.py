"""Both kernels write the same: headers, `par` lines, scalars, vectors and each packet's delivery time."""

from dataclasses import replace

import pytest

from omnetpp_support.cases import REPLAYS, SYNTHETIC
from omnetpp_support.kernels import run_embedded, run_omnetpp
from omnetpp_support.records import assert_same_results, records, scalars
from support import REPLAY

pytestmark = pytest.mark.omnetpp

DELIVERIES = '*.monitor.deliveryFile="${resultdir}/${configname}-${runnumber}.csv"'
SATURATED, DEADLOCKED = 1, 2


def deliveries(files):
    return [file.with_suffix(".csv").read_text() for file in files]


def run_on_both(job, folder):
    job = job.with_lines(DELIVERIES)
    omnetpp, embedded = run_omnetpp(job, folder / "omnetpp"), run_embedded(job, folder / "embedded")
    assert_same_results(omnetpp, embedded)
    assert deliveries(omnetpp) == deliveries(embedded)
    return omnetpp


def test_the_seven_routings_at_light_load_and_in_overload(tmp_path):
    files = run_on_both(SYNTHETIC["Routings"], tmp_path)
    saturated = [scalars(file, "monitor")["state"] == SATURATED for file in files]
    assert saturated == [False, True] * 7
    assert records(files[-1])["par", "Cluster.host[63]", "routing"] == ['"UD_ITB_DET"']


@pytest.mark.parametrize("case", [name for name in SYNTHETIC if name not in ("Routings", "Searches")])
def test_other_routings_traffic_and_monitors(case, tmp_path):
    for text in deliveries(run_on_both(SYNTHETIC[case], tmp_path)):
        assert text.count("\n") > 1000


def test_searches(tmp_path):
    files = run_omnetpp(SYNTHETIC["Searches"], tmp_path / "omnetpp")
    assert_same_results(files, run_embedded(SYNTHETIC["Searches"], tmp_path / "embedded"))
    assert all(scalars(file, "monitor")["trials"] > 3 for file in files)


@pytest.mark.parametrize("case", REPLAYS)
def test_replay(case, tmp_path):
    files = run_on_both(REPLAYS[case], tmp_path)
    if case == "deadlock":
        assert scalars(files[0], "monitor")["state"] == DEADLOCKED
    else:
        assert deliveries(files) == [(REPLAY / case / "expected.csv").read_text()]


@pytest.mark.parametrize(("case", "runs"), [("Routings", "13,10,12,5"), ("Searches", "1,0")])
def test_several_runs_in_one_process_equal_one_process_each(case, runs, tmp_path):
    job = replace(SYNTHETIC[case], runs=runs)
    together = run_omnetpp(job, tmp_path / "together")
    apart = [run_omnetpp(replace(job, runs=run), tmp_path / "apart")[0] for run in runs.split(",")]
    assert_same_results(together, apart)
