"""The figures' sections, from short runs of one network size."""

import pandas as pd
import pytest

from cowsim import paths
from cowsim.config import list_runs
from cowsim.report import DataFile, Figure, Note, Table
from cowsim.report.style import styled
from cowsim.reproduction import run_studies
from cowsim.studies import ReadingChoice, Request, load_study


@pytest.fixture
def section(short_simulations, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(paths, "SIMULATIONS", short_simulations)

    def draw(name, run_filter=""):
        request = Request(quick=True, run_filter=run_filter)
        gathered = run_studies([name], request, short_simulations.parent / "figures", workers=1)
        gathered.campaign.check()
        with styled():
            return load_study(name).report(gathered.studies[0].results, request)

    return draw


def blocks(section, kind):
    return [block for block in section.blocks if isinstance(block, kind)]


def data(section, name):
    return pd.concat(block.frame for block in blocks(section, DataFile) if block.name == name)


@pytest.mark.parametrize(
    ("name", "run_filter", "column", "scale"),
    [
        ("figure2", "$bytes==32", "latency_ns", 1),
        ("figure3", "$switches==8", "latency_ns", 1),
        ("figure4", "$switches==16", "latency_ns", 1),
        ("figure5", "$switches==16", "latency_ns", 1),
        ("figure6", "$switches==16", "itbs_per_message", 1000),
    ],
)
def test_every_plotted_point_is_a_listed_run(section, name, run_filter, column, scale):
    drawn = section(name, run_filter)
    listed = data(drawn, "points.csv").astype({"accepted_flits_ns_host": float, column: float})
    assert listed[["run", "seedset", "version", "state", "undelivered"]].notna().all(axis=None)
    parts = listed[["source_queue_ns", "wire_ns", "blocking_ns", "itb_ns"]].sum(axis=1)
    assert parts.tolist() == pytest.approx(listed["total_latency_ns"].tolist())

    (axes,) = blocks(drawn, Figure)[0].figure.axes
    assert "flits/ns/host" in axes.get_xlabel()
    marks = [mark for line in axes.lines if line.get_linestyle() == "None" for mark in line.get_xydata()]
    assert len(marks) > 10
    for accepted, value in marks:
        assert (listed.loc[listed["accepted_flits_ns_host"] == accepted, column] * scale == value).any()
        assert value < axes.get_ylim()[1]
    curves = [line for line in axes.lines if line.get_linestyle() == "-"]
    joined = {accepted for line in curves for accepted in line.get_xdata()}
    assert joined
    assert joined <= set(listed.loc[listed["state"] == "steady", "accepted_flits_ns_host"])
    assert any(claim.holds is not None for claim in drawn.claims)


@pytest.mark.parametrize("number", range(2, 8))
@pytest.mark.parametrize("quick", [False, True])
def test_the_plain_reading_of_a_figure_has_the_same_points(number, quick):
    study = load_study(f"figure{number}")
    default, plain = (study.plan(Request(quick, reading=name)).jobs for name in list(ReadingChoice)[:2])
    for ours, theirs in zip(default, plain, strict=True):
        runs = [list_runs(job.ini, job.config) for job in (ours, theirs)]
        assert [run.itervars for run in runs[0]] == [run.itervars for run in runs[1]]
        assert "Plain" in theirs.config


def test_both_readings_of_the_pulse_run_until_drained(section):
    drawn = section("figure7")
    table = blocks(drawn, Table)[0].frame
    assert table["Pulse (flits/ns/host)"].tolist() == [0.033, 0.033, 0.00825, 0.00825]
    assert set(table["State"]) == {"drained"}
    assert set(table["Undelivered"]) == {0}

    peaks = data(drawn, "figure7-series.csv").groupby(["reading", "routing"])["total_latency_ns"].max()
    ratio = dict(blocks(drawn, Figure)[1].figure.axes[1].lines[0].get_xydata())
    assert len(ratio) == 6
    for height, reading in ((0.033, "loads per host"), (0.00825, "loads per switch")):
        assert ratio[height] == pytest.approx(peaks[reading, "UD"] / peaks[reading, "UD_ITB_DET"])
    assert "Read per switch" in blocks(drawn, Note)[0].text


def test_causes_change_one_choice_for_ud_and_the_other_routing(section):
    means = data(
        section("causes", '$longShare==0 && ($choice=="default" || $choice=="first path")'), "causes.csv"
    )
    latency = means[means["table"] == 4].set_index("choice")["avg"]
    assert latency["first path"] < latency["default"] - 3
    assert set(means["table"]) == {3, 4}


def test_causes_from_the_plain_reading_cover_the_tables_the_detector_and_the_pulse(section):
    drawn = section("causes", '$longShare==0 && $choice=="plain"')
    assert set(data(drawn, "causes.csv")["table"]) == {3, 6}
    middle_loads, pulse = (table.frame.set_index("Choice") for table in blocks(drawn, Table)[-2:])
    assert middle_loads.loc["plain"].iloc[0] < 1
    assert pulse.loc["plain"].item() > 2
