"""What a graphical front end shows, and Qtenv itself on a display of its own."""

import os
import re
import shutil
import subprocess
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import pytest

from omnetpp_support.cases import PARITY_INI
from omnetpp_support.kernels import COWSIM_RUN, Job, call, omnetpp_root, run_embedded, run_omnetpp
from omnetpp_support.records import assert_same_results

pytestmark = pytest.mark.omnetpp

PROBE = Path(__file__).with_name("probe")
SHORT_RUN = Job(PARITY_INI, "Routings", "13", ("*.monitor.messages=300", "*.monitor.warmupFactor=10"))


@pytest.fixture(scope="module")
def inspect(tmp_path_factory):
    folder = shutil.copytree(PROBE, tmp_path_factory.mktemp("graphics") / "probe")
    call("opp_makemake", "--make-so", "-o", "probe", cwd=folder)
    call("make", "MODE=release", cwd=folder)

    def facts(config):
        shown = defaultdict(list)
        for line in call(COWSIM_RUN, "-u", "Cmdenv", "-l", "./probe", "-c", config, cwd=folder).stdout.split(
            "\n"
        ):
            if line.count("\t") == 2:
                kind, name, text = line.split("\t")
                shown[kind].append((name.removeprefix("ProbedCluster."), text))
        return shown

    return {config: facts(config) for config in ("Idle", "Overload")}


def test_watches_show_buffers_and_the_detector(inspect):
    idle, overload = (dict(inspect[config]["watch"]) for config in ("Idle", "Overload"))
    assert idle["switch[0].crossbar.input3"] == "0 of 80 B"
    assert idle["host[0].firmware.pool"] == "0 of 524288 B"
    assert float(idle["host[0].selector.detector.coefficient"]) == 1
    assert idle["host[0].selector.detector.congested"] == "false"
    stopping = [int(text.split()[0]) for text in overload.values() if "said STOP" in text]
    assert stopping
    assert all(40 <= fill <= 80 for fill in stopping)


def test_stopped_links_are_red(inspect):
    assert not any("red" in text for _, text in inspect["Idle"]["channel"])
    red = {name for name, text in inspect["Overload"]["channel"] if "ls=red" in text}
    stopped_hosts = {
        name.partition(".")[0] for name, text in inspect["Overload"]["watch"] if text.endswith(", stopped")
    }
    assert {name.partition(".")[0] for name in red if name.startswith("host")} == stopped_hosts != set()
    assert any(name.startswith("switch") for name in red)


def test_hosts_that_use_itbs_are_orange(inspect):
    assert not any("orange" in text for _, text in inspect["Idle"]["module"])
    marked = {name for name, text in inspect["Overload"]["module"] if "orange" in text}
    congested = {name.partition(".")[0] for name, text in inspect["Overload"]["watch"] if text == "true"}
    assert marked == congested != set()


def test_heads_have_the_fields_of_their_packets(inspect):
    heads = [
        dict(re.findall("(.*?)=(.*?);", text))
        for name, text in inspect["Overload"]["message"]
        if name == "head"
    ]
    assert heads
    for head in heads:
        assert head["payloadBytes"] == "32"
        assert 32 + 3 <= int(head["value"]) <= 32 + 3 + len(head["route"].split())
        assert f"host {head['source']} to {head['destination']}," in head["contents"]


@pytest.mark.parametrize(
    "option", ["cmdenv-fake-gui=true", "record-eventlog=true", "cmdenv-express-mode=false"]
)
def test_being_watched_changes_no_result(option, tmp_path):
    watched = run_omnetpp(
        SHORT_RUN.with_lines(
            option,
            "cmdenv-fake-gui-after-event-probability=0.01",
            "cmdenv-fake-gui-before-event-probability=0",
            "cmdenv-fake-gui-on-hold-probability=0",
            "cmdenv-fake-gui-on-simtime-probability=0",
        ),
        tmp_path / "watched",
    )
    assert_same_results(watched, run_embedded(SHORT_RUN, tmp_path / "plain"), with_header=False)


def wait_for(condition, what):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.2)
    return found


@pytest.fixture
def display(tmp_path):
    """The environment of a private X server, with a home folder for Qtenv's preferences."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool") and any(omnetpp_root().glob("lib/*oppqtenv*"))):
        pytest.skip("Qtenv's test needs Xvfb, xdotool and an OMNeT++ built with Qtenv")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}", "HOME": str(tmp_path)}
        finally:
            server.terminate()


def test_qtenv_runs_to_the_end_with_the_same_results(display, tmp_path):
    def xdotool(*arguments):
        return subprocess.run(["xdotool", *arguments], env=display, capture_output=True, text=True).stdout

    def window(title):
        assert qtenv.poll() is None
        return xdotool("search", "--onlyvisible", "--name", title).split()

    def run_express_until_a_dialog_opens():
        xdotool("mousemove", "--window", main, "400", "400", "key", "F7")
        return window("^Confirm$")

    job = replace(SHORT_RUN, ini=Path(shutil.copy(PARITY_INI, tmp_path)))
    (scalar_file,) = job.files_in(tmp_path / "qtenv")
    command = [COWSIM_RUN, "-u", "Qtenv", *job.into(tmp_path / "qtenv").options()]
    with subprocess.Popen(command, cwd=tmp_path, env=display) as qtenv:
        try:
            main = wait_for(lambda: window("Routings #13"), "the main window")[0]
            dialog = wait_for(run_express_until_a_dialog_opens, "the end of the run")[0]
            xdotool("mousemove", "--window", dialog, "20", "20", "key", "Return")
            wait_for(lambda: scalar_file.exists() and scalar_file.read_text().endswith("\n\n"), "the results")
        finally:
            qtenv.kill()
    assert_same_results([scalar_file], run_embedded(job, tmp_path / "plain"), with_header=False)
