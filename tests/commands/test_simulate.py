import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

SHORT = "--messages 2000 --set **.warmupFactor=100"
TINY = "--messages 50 --set **.warmupFactor=1"


def test_a_light_load_has_the_zero_load_latency_and_its_parts_add_up(cli):
    Path("pair.txt").write_text("0 1\n")
    line = f"simulate pair.txt --hosts-per-switch 1 --routing UD --load 0.0001 --bytes 64 {SHORT} --json"
    point = cli(line).json
    assert (point["state"], point["saturated"], point["delivered"]) == ("steady", False, 2000)
    expected = (2 * (8 + 24) + 8 + 3 + 64 - 1) * 6.25
    assert point["wire_ns"] == expected
    assert [point[f"latency_p{share}_ns"] for share in (50, 95, 99)] == [expected] * 3
    assert point["latency_ns"] == pytest.approx(expected, rel=1e-3)
    parts = sum(point[f"{part}_ns"] for part in ("source_queue", "wire", "blocking", "itb"))
    assert point["total_latency_ns"] == pytest.approx(parts)
    assert point["offered"] == pytest.approx(0.0001, rel=0.1)
    assert abs(point["accepted"] - 0.0001) < 2 * point["accepted_ci95"] < 0.00002
    assert point["itbs_per_message"] == 0


def test_an_overload_is_saturated_and_still_gives_its_throughput(cli):
    Path("pair.txt").write_text("0 1\n")
    point = cli(
        f"simulate pair.txt --load 0.5 --pattern bit-reversal --hosts-per-switch 2 {SHORT} --json"
    ).json
    assert (point["state"], point["saturated"]) == ("saturated", True)
    assert point["undelivered"] > point["delivered"]
    # Hosts 1 and 2 of the four send, and a packet holds the link between the switches for 24 + 36 cycles.
    assert point["accepted"] == pytest.approx(32 / ((24 + 36 + 1) * 6.25) / 2, rel=0.02)


def test_the_table_shows_state_intervals_and_units(cli):
    text = cli(f"simulate ring:4 --routing UD_ITB --seed 3 {TINY}").out
    assert text.startswith("UD_ITB on 16 hosts, seed 3: too short\n")
    assert "give more --messages" in text
    assert re.search(r"^accepted .* flits/ns/host", text, re.MULTILINE)
    assert re.search(r"^undelivered +\d+ +messages", text, re.MULTILINE)
    assert re.search(r"^  99th percentile +[\d.]+ +ns", text, re.MULTILINE)


def test_the_seed_alone_decides_the_result(cli):
    first, again, other = (cli(f"simulate ring:4 {TINY} --json --seed {seed}").json for seed in (1, 1, 2))
    assert first == again
    assert (other["seed"], other["latency_ns"] == first["latency_ns"]) == (2, False)


def test_cyclic_routes_are_refused_unless_allowed_and_then_deadlock(cli):
    rows = (
        f"{source},{target},{' '.join('1' if at in (0, 4) else '2' for at in way)} 0"
        for source in range(5)
        for target in range(5)
        if (way := [(source + step) % 5 for step in range((target - source) % 5)])
    )
    Path("clockwise.csv").write_text("\n".join(["source,destination,route", *rows, ""]))
    line = (
        f"simulate ring:5 --hosts-per-switch 1 --routes clockwise.csv --load 0.1 --bytes 512 {SHORT} --json"
    )
    assert "->" in cli(line, status=2).err
    done = cli(f"{line} --allow-deadlock", status=3)
    assert done.json["state"] == "deadlocked"
    assert done.json["deadlock"] in done.err


def recorded(cli, pattern):
    cli(f"simulate mesh:2x2 --messages 800 --set **.warmupFactor=1 --record trace.csv --pattern {pattern}")
    return pd.read_csv("trace.csv")


@pytest.mark.parametrize(
    ("pattern", "holds"),
    [
        ("bit_reversal", lambda t: t.destination.eq(t.source.map(lambda s: int(f"{s:04b}"[::-1], 2))).all()),
        ("Transpose", lambda t: t.destination.eq(t.source % 4 * 4 + t.source // 4).all()),
        ("random-permutation", lambda t: len(t.value_counts(["source", "destination"])) == 16),
        (
            "hotspot --set **.hotspot=5 --set **.hotspotShare=1",
            lambda t: {*t[t.source != 5].destination} == {5},
        ),
        ("local --set **.localRadius=0", lambda t: (t.source // 4).eq(t.destination // 4).all()),
        ("all-to-all", lambda t: t[t.source == 0].destination.tolist()[:15] == list(range(1, 16))),
        ("bursty", lambda t: (gaps := t.groupby("source").cycle.diff()).std() > 1.5 * gaps.mean()),
    ],
)
def test_every_pattern_can_be_reached(cli, pattern, holds):
    assert holds(recorded(cli, pattern))


def test_bimodal_traffic_has_the_papers_lengths(cli):
    lengths = recorded(cli, "uniform --bytes bimodal")["bytes"].value_counts(normalize=True)
    assert lengths.to_dict() == pytest.approx({32: 0.7, 512: 0.3}, abs=0.05)


def test_the_hosts_of_a_failed_switch_fall_silent(cli):
    assert cli(f"simulate torus:3x3 --failed-switches 2,5 {TINY} --json").json["hosts"] == 28


def test_the_myrinet_2000_preset_carries_250_megabytes_a_second(cli):
    Path("pair.txt").write_text("0 1\n")
    line = "simulate pair.txt --preset myrinet-2000 --load 1 --bytes 100000 --messages 100 --json"
    point = cli(f"{line} --hosts-per-switch 1 --set **.warmupFactor=5").json
    assert point["accepted"] == pytest.approx(0.25, rel=0.02)
    assert "16 ports" in cli(f"simulate ring:3 --hosts-per-switch 15 --preset myrinet-2000 {TINY}").err


@pytest.mark.omnetpp
def test_both_kernels_give_the_same_point(cli):
    line = f"simulate torus:3x3 --routing UD_ITB_DET --load 0.02 --failed-links 0-1 --seed 4 {SHORT} --json"
    embedded, omnetpp = (cli(f"{line} --kernel {kernel}").json for kernel in ("embedded", "omnetpp"))
    assert omnetpp.pop("kernel").startswith("omnetpp-")
    assert embedded.pop("kernel").startswith("embedded-")
    assert omnetpp == embedded


def test_running_an_ini_file_imports_no_topology_and_no_fabric():
    program = "import sys, cowsim.cli.run; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "cowsim.campaign" in loaded
    assert not loaded & {"cowsim.topology", "cowsim.cluster.fabrics", "cowsim.routing.survey"}


def test_a_short_command_imports_nothing_heavy():
    program = f"""
import atexit, sys
from cowsim.cli import main
heavy = {{"pandas", "numpy", "scipy", "matplotlib", "networkx", "distributed", "rich", "multiprocessing"}}
heavy |= {{"decimal", "cowsim.topology.draft", "cowsim.routing.bound"}}
atexit.register(lambda: print(sorted(heavy & set(sys.modules)), file=sys.stderr))
import cowsim.cli.run, cowsim.cli.replay
sys.argv = "cowsim simulate ring:3 {TINY} --json".split()
main()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stderr == "[]\n"
