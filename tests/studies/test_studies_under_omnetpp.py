"""The paper's ini files under real OMNeT++."""

import pandas as pd
import pytest

from cowsim.config import list_runs, run_listing
from cowsim.studies import PAPER_STUDIES, Request, load_study
from omnetpp_support.kernels import COWSIM_RUN, call

pytestmark = pytest.mark.omnetpp

FEW = "$switches==8 && $topology<3"


@pytest.mark.parametrize("study", [*PAPER_STUDIES, "causes"])
def test_a_run_finishes_under_cmdenv_and_is_exported(study, tmp_path):
    job = load_study(study).plan(Request(quick=True)).jobs[-1 if study == "figure7" else 0]
    command = [COWSIM_RUN, "-u", "Cmdenv", "-c", job.config, job.ini, f"--result-dir={tmp_path}"]
    assert (
        run_listing(list_runs(job.ini, job.config)).strip()
        == call(*command, "-s", "-q", "runs").stdout.strip()
    )
    call(*command, "-r", 0)
    call(
        "opp_scavetool",
        "export",
        "-o",
        tmp_path / "all.csv",
        *tmp_path.glob("*.sca"),
        *tmp_path.glob("*.vec"),
    )
    exported = pd.read_csv(tmp_path / "all.csv")
    scalars = exported[exported["type"] == "scalar"].set_index("name")["value"]
    assert float(scalars["delivered"]) >= 2000
    assert float(scalars["latency"]) > 600
    if study == "figure7":
        series = exported[(exported["type"] == "vector") & (exported["name"] == "seriesLatency:vector")]
        assert max(map(float, series["vecvalue"].item().split())) == pytest.approx(
            float(scalars["peakSeriesLatency"])
        )


def test_the_plain_reading_and_its_experiments_run_alike_on_both_kernels(reproduce, tmp_path):
    for kernel in ("omnetpp", "embedded"):
        options = ("--quick", "--kernel", kernel, "--out", tmp_path / kernel)
        reproduce("table4", "--reading", "plain", "-r", "$switches==16 && $topology==1", *options)
        changed = '$choice=="grown networks" || $choice=="first ITB host" || $choice=="delay from creation"'
        reproduce("causes", "-r", f"$longShare==0 && ({changed})", *options)
    for name in ("readings.csv", "causes.csv"):
        assert len({(tmp_path / kernel / name).read_text() for kernel in ("omnetpp", "embedded")}) == 1


def test_an_opp_runall_campaign_gives_the_same_tables(reproduce, short_simulations, tmp_path):
    ini = short_simulations / "table4" / "omnetpp.ini"
    command = [COWSIM_RUN, "-c", "Table4Quick", "-r", FEW, ini, f"--result-dir={tmp_path / 'runall'}"]
    call("opp_runall", "-j1", *command, cwd=tmp_path)
    reproduce("--from", tmp_path / "runall", "--out", tmp_path / "drawn")
    reproduce("table4", "--quick", "-r", FEW, "--out", tmp_path / "embedded")
    drawn, embedded = (pd.read_csv(tmp_path / name / "tables.csv") for name in ("drawn", "embedded"))
    assert drawn["avg"].count() == 2
    assert drawn.equals(embedded)


def test_both_kernels_give_the_same_tables_for_a_seed(reproduce, tmp_path):
    for kernel in ("omnetpp", "embedded"):
        reproduce("table3", "--quick", "-r", FEW, "--seed", 7, "--kernel", kernel, "--out", tmp_path / kernel)
        assert pd.read_csv(tmp_path / kernel / "points.csv")["kernel"].str.startswith(kernel).all()
    assert len({(tmp_path / kernel / "tables.csv").read_text() for kernel in ("omnetpp", "embedded")}) == 1
