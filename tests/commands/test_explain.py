"""`cowsim replay --explain`, on cases whose cycles can be worked out by hand."""

import csv
import re

import pytest

from cowsim.cluster.replay import explain_packet
from support import REPLAY, cowsim

KERNELS = ["embedded", pytest.param("omnetpp", marks=pytest.mark.omnetpp)]


def story(case, packet, **options):
    return explain_packet(REPLAY / case / "links.txt", REPLAY / case / "packets.csv", "UD", options, packet)


def cycles_of(steps, words):
    return [(step.cycle, step.place) for step in steps if words in step.event]


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_story_has_each_switch_and_itb(kernel):
    steps = story("by-hand", 2, kernel=kernel).steps
    cable, routing, itb = 8, 24, 76
    marker = 2000 + 2 * (cable + routing) + cable
    assert cycles_of(steps, "gets output") == [
        (2000 + cable, "switch 3"),
        (marker - cable - routing, "switch 4"),
        (marker + itb + cable, "switch 4"),
        (marker + itb + 2 * cable + routing, "switch 2"),
    ]
    assert cycles_of(steps, "ITB") == [(marker, "host 18"), (marker + itb, "host 18")]
    assert cycles_of(steps, "delivers") == [(2254, "host 8")]


def test_a_story_says_for_whom_a_packet_waits():
    steps = story("by-hand", 5).steps
    assert [
        re.search(r"waits for packet (\d)", step.event)[1] for step in steps if "holds" in step.event
    ] == [
        "3",
        "4",
    ]
    assert cycles_of(story("by-hand", 4).steps, "STOP")[0][1] == "host 1"


@pytest.mark.parametrize("packet", [700, 1400])
def test_telling_moves_no_delivery(packet):
    with (REPLAY / "short-overload" / "expected.csv").open() as file:
        expected = list(csv.DictReader(file))[packet]
    steps = story("short-overload", packet).steps
    assert (steps[0].cycle, steps[-1].cycle) == (int(expected["injected"]), int(expected["delivered"]))


@pytest.mark.parametrize("fabric", ["myrinet", "infiniband", "ethernet"])
def test_a_story_starts_with_the_wait_in_the_hosts_queue(cli, tmp_path, fabric):
    (tmp_path / "trace.csv").write_text("cycle,source,destination,bytes\n0,0,4,1000\n0,0,8,1000\n")
    first, *_, last = cli(f"replay ring:4 trace.csv --fabric {fabric} --explain 1 --json").json
    assert first["event"].endswith(f"after {first['cycle']} cycles in the host's queue")
    assert last["place"] == "host 8"


def test_a_deadlock_ends_the_story():
    case = REPLAY / "deadlock"
    done = cowsim("replay", case / "links.txt", case / "packets.csv", "--explain", 0, status=3)
    assert "waits for packet" in done.stdout
    assert "delivers" not in done.stdout


def test_a_packet_that_is_not_there_is_refused():
    case = REPLAY / "by-hand"
    done = cowsim("replay", case / "links.txt", case / "packets.csv", "--explain", 6, status=2)
    assert "no packet 6" in done.stderr
