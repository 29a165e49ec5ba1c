import shutil
from pathlib import Path

import pandas as pd
import pytest

from support import REPLAY, cowsim

CASES = sorted(case.parent.name for case in REPLAY.glob("*/expected.csv"))
KERNELS = ["embedded", pytest.param("omnetpp", marks=pytest.mark.omnetpp)]


def arguments_of(name):
    case = REPLAY / name
    options = (case / "options.txt").read_text().split() if (case / "options.txt").exists() else []
    return [case / "links.txt", case / "packets.csv", *options]


def write_trace(*rows):
    Path("trace.csv").write_text("\n".join(["cycle,source,destination,bytes", *rows, ""]))


def latencies(cli, line):
    return [row["delivered"] - row["injected"] for row in cli(f"replay {line} --json").json]


def zero_load(visits, itbs=0, payload=32, cable=8, routing=24, transit=76):
    return visits * (cable + routing) + itbs * (cable + transit) + cable + 3 + payload - 1


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("name", CASES)
def test_every_case_gives_its_expected_output(cli, name, kernel):
    done = cli(f"replay --kernel {kernel}", *arguments_of(name))
    assert done.out == (REPLAY / name / "expected.csv").read_text()


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_deadlock_case_ends_with_status_3_and_names_the_links(kernel):
    done = cowsim("replay", *arguments_of("deadlock"), "--kernel", kernel, status=3)
    assert done.stdout == ""
    assert "deadlock" in done.stderr
    assert done.stderr.count("->") >= 5


def test_a_trace_without_routes_takes_the_routing(cli):
    # On a ring of 6 with root 0, the short way from switch 2 to 4 goes down and then up.
    write_trace("0,8,16,32")
    assert latencies(cli, "ring:6 trace.csv") == [zero_load(visits=5)]
    assert latencies(cli, "ring:6 trace.csv --routing ud_itb") == [zero_load(visits=4, itbs=1)]
    assert latencies(cli, "ring:6 trace.csv --root 3") == [zero_load(visits=3)]


def test_failed_links_and_switches_send_packets_the_long_way(cli):
    write_trace("0,0,8,32")
    assert latencies(cli, "ring:6 trace.csv") == [zero_load(visits=3)]
    for failure in ("--failed-links 1-2", "--failed-links 0:4", "--failed-switches 1"):
        assert latencies(cli, f"ring:6 trace.csv {failure}") == [zero_load(visits=5)]
    assert "parts" in cli("replay ring:6 trace.csv --failed-links 1-2 --failed-links 3-4", status=2).err


def test_the_myrinet_2000_preset_counts_in_cycles_of_4_ns(cli):
    write_trace("0,8,16,100")
    # 49.2 ns, 150 ns and 475 ns, rounded up
    expected = zero_load(visits=4, itbs=1, payload=100, cable=13, routing=38, transit=119)
    assert latencies(cli, "ring:6 trace.csv --routing UD_ITB --preset myrinet-2000") == [expected]
    with_cycles = latencies(cli, "ring:6 trace.csv --preset Myrinet-2000 --cable-cycles 5 --routing-cycles 7")
    assert with_cycles == [zero_load(visits=5, payload=100, cable=5, routing=7)]


def test_routes_can_come_from_a_table(cli):
    write_trace("0,8,16,32")
    cli("routes ring:6 --routing UD_ITB --out routes.csv")
    assert latencies(cli, "ring:6 trace.csv --routes routes.csv") == [zero_load(visits=4, itbs=1)]


@pytest.mark.parametrize("routing", ["UD_ITB_50", "UD_ITB_DET"])
def test_a_recorded_run_replays_to_the_same_cycles(cli, routing):
    traffic = "--load 0.03 --bytes bimodal --messages 500 --set **.warmupFactor=5"
    cli(f"simulate random:8:1 --routing {routing} {traffic} --record trace.csv --deliveries seen.csv")
    seen = pd.read_csv("seen.csv").set_index("packet")
    replayed = pd.DataFrame(cli("replay random:8:1 trace.csv --json").json).set_index("packet")
    assert len(seen) >= 500
    assert pd.read_csv("trace.csv")["route"].str.contains("I").any()
    pd.testing.assert_frame_equal(replayed.loc[seen.index], seen)


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_bad_trace_is_refused_with_its_line(cli, kernel):
    write_trace("5,0,1,32", "4,0,1,32")
    assert "trace.csv:3: " in cli(f"replay ring:4 trace.csv --kernel {kernel}", status=2).err
    assert "absent.csv: no such file" in cli("replay ring:4 absent.csv", status=2).err


@pytest.mark.parametrize("kernel", KERNELS)
def test_odd_file_names_stay_text(cli, kernel):
    folder = Path('a "b" #c ${d=1,2} \\é;$(e)')
    shutil.copytree(REPLAY / "by-hand", folder)
    done = cli(f"replay --kernel {kernel}", folder / "links.txt", folder / "packets.csv")
    assert done.out == (folder / "expected.csv").read_text()


def test_a_table_may_have_the_name_of_a_routing(cli):
    cli("routes ring:5 --routing UD_ITB --out DFS")
    assert cli("routes ring:5 --routes DFS --json").json["mean_itbs"] > 0
