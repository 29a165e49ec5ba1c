"""What a campaign simulates, what it reuses, and what it reports."""

from types import SimpleNamespace

import pytest

import cowsim
from cowsim.campaign import Job, run_campaign
from cowsim.errors import CowsimError, InputError
from cowsim.results import load

ALL = [0, 1, 2, 3, 4, 5]
SLOW_SWITCH = """\
import cowsim.contract.ISwitch;
import cowsim.myrinet.Switch;
module Slow extends Switch like ISwitch { parameters: crossbar.routingDelay = default(%dns); }
"""


def wire_time(campaign):
    return campaign.load(vectors=False).wide("monitor")["wireTime"].iloc[0]


def test_results_do_not_depend_on_the_number_of_workers(sweep, undisturbed):
    campaign = sweep.run(workers=3)
    assert sweep.tables() == undisturbed
    assert [file.name for file in campaign.files][:3] == [
        "General-load=0.01-#0.sca",
        "General-load=0.01-#1.sca",
        "General-load=0.02-#0.sca",
    ]


def test_only_missing_runs_are_simulated(sweep, undisturbed):
    sweep.run(runs="1,4")
    assert sweep.started() == [1, 4]
    campaign = sweep.run()
    assert sweep.started() == [0, 2, 3, 5]
    assert (campaign.simulated, campaign.reused, campaign.outdated) == (4, 2, [])
    assert sweep.tables() == undisturbed


def test_equal_runs_are_simulated_once_and_keep_their_own_headers(sweep):
    campaign = sweep.run("seed-set = 7")
    assert sweep.started() == [0, 2, 4]
    runs = campaign.load().runs
    assert runs["repetition"].tolist() == [0, 1] * 3
    assert runs["run"].is_unique


def test_a_changed_parameter_is_simulated_and_the_old_one_is_still_stored(sweep):
    first = wire_time(sweep.run(runs="0"))
    assert wire_time(sweep.run("**.routingDelay = 300ns", runs="0")) > first + 150
    assert sweep.started() == [0, 0]
    assert wire_time(sweep.run(runs="0")) == first
    assert sweep.started() == []


def test_a_changed_ini_file_is_simulated_but_a_comment_is_not(sweep):
    sweep.run(runs="0")
    sweep.ini.write_text("# a remark\n" + sweep.ini.read_text())
    assert sweep.run(runs="0").reused == 1
    sweep.ini.write_text(sweep.ini.read_text().replace("= 300", "= 400"))
    assert sweep.run(runs="0").load().wide("monitor")["delivered"].iloc[0] >= 400


def test_a_changed_input_file_is_simulated(sweep):
    sweep.run(runs="0")
    sweep.links.write_text("0 1\n0 2\n")  # as long as before, and within the same second
    assert sweep.run(runs="0").simulated == 1


def test_a_changed_kernel_is_simulated(sweep):
    before = sweep.run(runs="0").load().runs["kernel"].iloc[0]
    sweep.kernel.write_text(sweep.kernel.read_text() + "# rebuilt\n")
    campaign = sweep.run(runs="0")
    assert campaign.simulated == 1
    assert campaign.load().runs["kernel"].iloc[0] != before


def test_a_changed_ned_default_is_simulated(sweep):
    times = []
    for delay in (200, 400):
        (sweep.folder / "Slow.ned").write_text(SLOW_SWITCH % delay)
        times.append(wire_time(sweep.run('*.switch[*].typename = "Slow"', runs="0")))
    assert times[1] > times[0] + 200


def test_an_input_that_changes_during_a_run_is_not_stored(sweep):
    sweep.before(0, f'echo "2 3" >> "{sweep.links}"')
    (failure,) = sweep.run(runs="0").failures
    assert "links.txt changed during the run" in str(failure)
    sweep.links.write_text("0 1\n1 2\n")
    assert sweep.run(runs="0").load().wide("monitor")["hosts"].tolist() == [6]


def test_damaged_files_are_restored_or_simulated_again(sweep, undisturbed):
    first, second, *_ = sweep.run().files
    first.write_text(first.read_text()[:-200])
    second.with_suffix(".vec").unlink()
    bundle = next((sweep.out / ".cache").glob("*.zip"))
    bundle.write_bytes(bundle.read_bytes()[:-50])
    assert sweep.run().simulated == 1
    assert sweep.tables() == undisturbed


def test_a_crashed_run_does_not_stop_the_others(sweep, undisturbed):
    sweep.before(2, "kill -KILL $$")
    campaign = sweep.run(workers=2)
    assert len(campaign.files) == sweep.finished() == 5
    with pytest.raises(
        CowsimError, match=r"1 of 6 runs failed\n  General run 2 \(\$load=0.02\).*signal"
    ) as told:
        campaign.check()
    assert told.value.exit_status == 1
    sweep.started()
    sweep.run().check()
    assert sweep.started() == [2]
    assert sweep.tables() == undisturbed


def test_a_bad_value_in_some_runs_is_bad_input_and_spares_the_others(sweep):
    campaign = sweep.run("**.goMark = ${load} > 0.025 ? 0B : 40B")
    assert [failure.number for failure in campaign.failures] == [4, 5]
    assert sweep.finished() == 4
    with pytest.raises(InputError, match=r"run 4 .* and 1 more: .*goMark"):
        campaign.check()


def test_files_of_earlier_settings_are_named_and_never_loaded(sweep, caplog):
    sweep.run()
    sweep.ini.write_text(sweep.ini.read_text().replace(", 0.03", "") + "**.stopMark = 60B\n")
    sweep.before(0, "exit 1")
    campaign = sweep.run()
    assert [file.name for file in campaign.outdated] == [
        "General-load=0.01-#0.sca",
        "General-load=0.03-#0.sca",
        "General-load=0.03-#1.sca",
    ]
    assert campaign.load().runs["number"].tolist() == [1, 2, 3]
    results = load(sweep.out)
    assert results.runs["number"].tolist() == [1, 2, 3]
    assert set(results.vectors["run"]) == set(results.runs["run"])
    assert "left out 3 runs from earlier settings" in caplog.text
    assert load(campaign.outdated).runs["number"].tolist() == [0, 4, 5]


def test_a_filter_outdates_other_runs_only_after_a_change(sweep):
    def numbers():
        return load(sweep.out).runs["number"].tolist()

    sweep.run(runs="0,1")
    assert sweep.run(runs="2").outdated == []
    assert numbers() == [0, 1, 2]
    sweep.links.write_text("0 1\n0 2\n")
    assert len(sweep.run(runs="3").outdated) == 3
    assert numbers() == [3]
    sweep.links.write_text("0 1\n1 2\n")
    assert sweep.run(runs="0..2").reused == 3
    assert numbers() == [0, 1, 2]


def test_a_campaign_without_results_outdates_nothing(sweep):
    sweep.run(runs="0,1")
    assert len(sweep.run("**.stopMrak = 60B").failures) == 6
    assert len(load(sweep.out).runs) == 2


def test_an_interrupted_change_is_not_mixed_with_earlier_results(sweep, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    sweep.run(runs="0..2")
    progress = SimpleNamespace(advance=interrupt, close=lambda: None)
    monkeypatch.setattr("cowsim.campaign.driver.start_progress", lambda _: progress)
    with pytest.raises(KeyboardInterrupt):
        run_campaign([Job(sweep.ini, overrides=["**.stopMark = 60B"])], sweep.out, workers=1)
    assert load(sweep.out).runs["number"].tolist() == [0]


def test_every_result_names_its_run_seed_and_version(sweep):
    runs = sweep.run(runs="3").load().runs
    (run,) = runs.to_dict("records")
    assert (run["config"], run["number"], run["seedset"], run["load"]) == ("General", 3, 3, 0.02)
    assert run["version"].startswith(cowsim.__version__)
    assert run["kernel"].startswith("embedded-")
    assert f"run {run['run']}\n" in (sweep.out / "General-load=0.02-#1.vec").read_text()


def test_an_output_file_comes_back_with_reused_results(sweep):
    line = '*.monitor.deliveryFile = "' + str(deliveries := sweep.folder / "deliveries.csv") + '"'
    sweep.run(line, runs="0")
    text = deliveries.read_text()
    deliveries.unlink()
    assert sweep.run(line, runs="0").reused == 1
    assert deliveries.read_text() == text


def test_runs_of_two_ini_files_do_not_overwrite_each_other(sweep):
    other = sweep.folder / "other.ini"
    other.write_text(sweep.ini.read_text() + "**.bytes = 64B\n")
    jobs = [Job(ini, run_filter="0") for ini in (sweep.ini, other)]
    results = run_campaign(jobs, sweep.out, workers=1, progress=False).load()
    assert results.wide("monitor")["latency"].nunique() == 2
