"""A long command says how far it is."""

import re
import time

import pytest

from cowsim import heartbeat
from cowsim.campaign.progress import ProgressLines
from cowsim.cli import output


def test_a_silent_command_says_what_it_is_doing(monkeypatch, capsys):
    monkeypatch.delenv("COWSIM_NO_HEARTBEAT")
    monkeypatch.setattr(heartbeat, "SILENT_SECONDS", 0.01)
    asked = []
    with heartbeat.doing(lambda: asked.append(True) or "reading"), heartbeat.heartbeat():
        while len(asked) < 2:
            time.sleep(0.01)
    lines = capsys.readouterr().err.splitlines()
    assert len(lines) == len(asked)
    assert all(re.fullmatch(r"reading after \d+ s", line) for line in lines)


def test_a_campaigns_lines_count_from_the_commands_start_as_the_heartbeats_do(monkeypatch, capsys):
    monkeypatch.setattr(time, "monotonic", lambda: 100)
    with heartbeat.heartbeat():
        monkeypatch.setattr(time, "monotonic", lambda: 107)
        ProgressLines(3).close()
    ProgressLines(3).close()
    assert capsys.readouterr().err.splitlines() == ["runs 0/3 after 7 s", "runs 0/3 after 0 s"]


@pytest.fixture
def quick_heartbeat(monkeypatch):
    monkeypatch.delenv("COWSIM_NO_HEARTBEAT")
    monkeypatch.setattr(heartbeat, "SILENT_SECONDS", 0.05)


def test_a_single_run_shows_the_kernels_progress(cli, quick_heartbeat):
    # On a slow machine the kernel has more time to speak, so the run is sized for a fast one.
    done = cli("simulate random:64:1 --routing UD_ITB --load 0.005 --messages 600000")
    shown = re.findall(r"runs 0/1 \(\S+ ms simulated, (\d+) of 600000 messages measured\)", done.err)
    assert shown
    assert all(0 < int(count) <= 600_000 for count in shown)


def test_long_work_on_routes_says_which_switch_it_has_reached(cli, quick_heartbeat):
    done = cli("simulate hypercube:9 --hosts-per-switch 2 --fabric infiniband --routing UPDN --messages 10")
    shown = re.findall(r"the routes to switch (\d+) of 512", done.err)
    assert shown
    assert all(int(place) < 512 for place in shown)


class Steps(list):
    """Keeps the name of each step, however short it is."""

    def __init__(self):
        self.names = []

    def remove(self, describe):
        self.names.append(describe())
        super().remove(describe)


@pytest.mark.parametrize(
    ("line", "steps"),
    [
        ("simulate ring:4 --messages 100", ["reading the topology", "resolving the network"]),
        ("topology info ring:4", ["reading the topology", "measuring the distances"]),
        ("app allreduce:ring:64 --ranks 4 --on ring:4", ["reading workload 1 of 1"]),
        (
            "compare ring:4 --routing UD --seeds 2 --messages 300 --set **.resolution=0.5 -j 1",
            ["bounding the routes", "finding the LP bound"],
        ),
    ],
)
def test_the_steps_that_grow_with_the_input_have_names(cli, monkeypatch, line, steps):
    monkeypatch.setattr(heartbeat, "_activities", taken := Steps())
    cli(line)
    assert set(steps) <= set(taken.names)


def test_a_table_that_fits_is_printed_as_rich_would(capsys):
    headings, rows = ["", "value", "unit"], [["  [b]offered", "0.25", ""], ["n", "-", "flits/ns/host"]]
    output.print_table(headings, rows)
    plain = capsys.readouterr().out
    output._print_folded(headings, rows)
    assert plain == capsys.readouterr().out
