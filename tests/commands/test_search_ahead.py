"""Trials that spare workers make ahead must leave a search's answer as it is."""

from dataclasses import replace
from pathlib import Path

import pytest

from cowsim.cluster import searching
from cowsim.cluster.experiment import experiment, read_run
from cowsim.cluster.searching import likeliest_trials, with_trials_made
from cowsim.errors import InputError

SHORT = ["**.warmupFactor=150", "**.resolution=0.2"]
SEARCH = {"*.monitor.typename": "SaturationSearch", "*.monitor.messages": 300}
# These count from the start of the run, and so tell how many trials it made itself.
OF_THE_WHOLE_RUN = {"windowStart", "simulatedMessages", "fingerprint"}


@pytest.fixture
def four_cores(monkeypatch):
    monkeypatch.setattr(searching, "_runs_at_once", lambda workers, scheduler: 4)


def search(bench, routing, **measurement):
    own = {f"*.monitor.{name}": value for name, value in measurement.items()}
    return replace(bench.describe(routing), measurement={**SEARCH, **own})


def monitors(bench, *runs):
    campaign = bench.run("searches", {f"Search{index}": run for index, run in enumerate(runs)}, workers=1)
    return [read_run(file).scalars_of("monitor") for file in campaign.files]


def answer(scalars):
    return {name: repr(value) for name, value in scalars.items() if name not in OF_THE_WHOLE_RUN}


def test_trials_are_tried_in_the_order_of_their_chance():
    assert likeliest_trials("AR", 3) == ["AR", "ARA", "ARR"]
    assert likeliest_trials("RR", 4) == ["RR", "RRR", "RRRR", "RRRRR"]
    assert len(set(likeliest_trials("", 100))) == 100


@pytest.mark.parametrize(
    ("routing", "options", "first_load"),
    [
        ("UD_ITB_DET", {}, 0.01),
        ("UGAL", {"fabric": "infiniband"}, 2.0),
        pytest.param("UD_ITB", {"kernel": "omnetpp"}, 0.01, marks=pytest.mark.omnetpp),
    ],
)
def test_a_search_that_is_given_its_verdicts_ends_as_a_whole_one(four_cores, routing, options, first_load):
    with experiment("dragonfly:2:2:1", {"set": SHORT, **options}) as bench:
        run = search(bench, routing, firstLoad=first_load)
        (ahead,) = with_trials_made(bench, [run], 1, None)
        whole, rest = monitors(bench, run, ahead)
    assert len(ahead.measurement["*.monitor.verdicts"]) == whole["trials"] > 3
    assert answer(rest) == answer(whole)
    assert rest["simulatedMessages"] < whole["simulatedMessages"] / 3


@pytest.mark.parametrize(
    ("topology", "options"),
    [
        ("uneven.txt", {"set": SHORT}),
        ("ring:4", {"set": SHORT, "cable_cycles": 2000}),
        ("ring:4", {"set": [*SHORT, "sim-time-limit=10s"]}),
        ("ring:4", {"set": [*SHORT, "**.firstLoad=-1"]}),
        ("ring:4", {"set": [*SHORT, '**.verdict*="RR"']}),
        ("ring:4", {"set": [*SHORT, '**.event*="0-1@3ms"'], "fabric": "infiniband"}),
    ],
)
def test_trials_that_may_feel_earlier_ones_or_fail_are_left_to_the_search(
    four_cores, tmp_path, topology, options
):
    (tmp_path / "uneven.txt").write_text("source,target,metres\n0,1,1\n1,2,100\n")
    with experiment(topology if ":" in topology else tmp_path / topology, options) as bench:
        run = search(bench, bench.fabric.default_routing)
        assert with_trials_made(bench, [run], 1, None)[0].assignments() == run.assignments()


def test_one_doubtful_trial_voids_the_verdicts_before_it():
    search = searching._Search(run=None)
    sound = {"standsAlone": 1, "trialAccepted": 1, "lastTrial": 0, "trials": 1}
    search.follow({"": sound, "R": sound})
    assert (search.verdicts, search.is_open) == ("A", True)
    search.follow({"A": {**sound, "trials": 2}, "AA": {**sound, "trials": 3, "standsAlone": 0}})
    assert (search.verdicts, search.is_open) == ("", False)


def test_nothing_is_run_ahead_without_two_workers_for_each_search(four_cores, monkeypatch):
    monkeypatch.setattr(searching, "plan_runs", None)
    with experiment("ring:4", {}) as bench:
        runs = [replace(search(bench, "UD"), seed=seed) for seed in range(3)]
        assert with_trials_made(bench, runs, None, None) == runs


@pytest.mark.parametrize(("verdicts", "cause"), [("AX", "only the letters"), ("AR" * 9, "more than the")])
def test_verdicts_that_no_search_can_have_are_refused(verdicts, cause):
    with experiment("ring:4", {}) as bench, pytest.raises(InputError, match=cause):
        monitors(bench, search(bench, "UD", verdicts=verdicts))


@pytest.mark.parametrize("cores", [(1, 4), (4, 1)])
def test_compare_answers_alike_and_reuses_its_runs_on_any_number_of_cores(cli, monkeypatch, cores):
    monkeypatch.setattr("cowsim.cluster.figures.write_findings", lambda findings, out: None)
    monkeypatch.setattr("cowsim.cluster.compare.CURVE_SHARES", ())
    line = f"compare ring:4 --routing UD --seeds 2 --messages 300 --set {' --set '.join(SHORT)} -j 1 --json"

    def compare(count, *more):
        monkeypatch.setattr(searching, "_runs_at_once", lambda workers, scheduler: count)
        return cli(line, *more).json

    first = compare(cores[0], "--out", "out")
    stored = sorted(Path("out/runs/results/.cache").glob("*.zip"))
    assert len(list(Path("out/runs/results/.cache").glob("*.verdicts"))) == (2 if cores[0] > 1 else 0)
    monkeypatch.setattr(searching, "_make_round", None)
    assert compare(cores[1], "--out", "out") == first == compare(1)
    assert sorted(Path("out/runs/results/.cache").glob("*.zip")) == stored


@pytest.mark.parametrize(
    ("setting", "cause"),
    [('**.verdicts="RR"', "sets **.verdicts itself"), ('*.failures.events="0-1@3ms"', "stays the same")],
)
def test_compare_refuses_settings_that_would_spoil_its_searches(cli, setting, cause):
    assert cause in cli("compare ring:4 --fabric infiniband --set", setting, status=2).err
