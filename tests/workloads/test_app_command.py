"""`cowsim app` as a user runs it."""

import json
import random

import pandas as pd
import pytest
from pytest import approx

from cowsim.errors import InputError
from cowsim.workloads.placement import read_placement
from workloads.app_support import CASES, program, run, written

RING = "app allreduce:ring:4096 --ranks 8"


def test_the_keys_that_scripts_rely_on(cli):
    found = cli("app allreduce:ring:1048576 --ranks 64 --on clos:8:4:8 --host marenostrum5 --json").json
    assert (found["ranks"], found["p2p_messages"], found["p2p_bytes"]) == (64, 0, 0)
    assert found["seconds"] == max(found["rank_seconds"]) == approx(sum(found["critical_path"].values()))
    assert found["collective_messages"] == 2 * 63 * 64
    assert 1e-3 < found["seconds"] < 2e-3


def test_a_host_brings_its_link_rate_unless_told_otherwise(cli):
    line = "app bcast:binomial:64MiB --ranks 2 --host marenostrum5 --json"
    own, given = (8 * 2**26 / cli(line, *more).json["seconds"] / 1e9 for more in ((), ("--gbps", 50)))
    assert 175 < own < 200
    assert given == approx(50, rel=0.01)


def test_a_calibrated_profile_gives_its_own_times_as_a_host(cli, tmp_path):
    sizes = [2**power for power in range(23)]
    seconds = {size: 2e-6 + size / 5e9 for size in sizes}
    written(tmp_path, "".join(f"{n} {8 * n / t / 2**20:.6f} {t:.9f}\n" for n, t in seconds.items()), "np.out")
    cli("calibrate np.out --out mine.ini")
    for size in (8, 2**17):
        found = cli(f"app bcast:binomial:{size} --ranks 2 --host mine.ini --json").json
        assert found["seconds"] == approx(seconds[size], abs=0.4e-6)


def test_cases_are_compared_and_written_out(cli, tmp_path):
    line = (
        f"{RING} --on ring:4 --on mesh:2x2 --routing UD,UD_ITB --placement in-order,random --baseline default"
    )
    cases = cli(f"{line} --out out --json").json
    assert [case["fabric"] for case in cases] == ["infiniband"] * 8 + ["loggops"]
    assert len({(case["topology"], case["routing"], case["placement"]) for case in cases}) == 9
    assert cases[0]["rank_hosts"] == list(range(8)) != cases[1]["rank_hosts"]
    assert pd.read_csv(tmp_path / "out" / "jobs.csv")["seconds"].to_list() == approx(
        [c["seconds"] for c in cases]
    )
    assert len(pd.read_csv(tmp_path / "out" / "ranks.csv")) == 72
    assert "Busiest links" in (tmp_path / "out" / "report.html").read_text()
    events = json.loads((tmp_path / "out" / "timeline.json").read_text())["traceEvents"]
    sent, received = (
        {e["bind_id"]: e["ts"] for e in events if e.get(end)} for end in ("flow_out", "flow_in")
    )
    assert len(sent) == cases[0]["collective_messages"]
    assert all(received[message] > time for message, time in sent.items())
    assert max(received.values()) == approx(cases[0]["seconds"] * 1e6, rel=1e-4)


def test_the_tables_are_readable(cli):
    assert "of the critical path" in cli(RING).out
    assert "slowdown" in cli("app barrier halo:2d:1KiB:1us --ranks 4,6").out


def test_a_traces_algorithms_go_by_size_and_can_be_changed():
    def messages(size, **options):
        both = program(*[lambda rank: rank.allreduce(size)] * 8)
        return run(both, loggops="default", **options)["collective_messages"]

    assert [messages(16383), messages(16384)] == [8 * 3, 8 * 6]
    rule = "allreduce=rabenseifner, 100:Ring"
    assert [messages(99, algorithm=rule), messages(100, algorithm=rule)] == [8 * 6, 8 * 14]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("app allreduce:ring:8", "--ranks"),
        ("app allreduce:ring --ranks 2", "COLLECTIVE:ALGORITHM:BYTES"),
        ("app allreduce:ring:8kg --ranks 2", "is not a size"),
        (
            "app allreduce:star:8 --ranks 2",
            "allreduce:star:8: allreduce has no algorithm 'star'; it has ring",
        ),
        ("app gossip:8 --ranks 2 --loggops default", "there is no collective 'gossip'"),
        ("app allreduce:8 --ranks 2 --algorithm allreduce", "--algorithm: 'allreduce' is not a rule"),
        ("app halo:2x2:8:5", "needs a unit"),
        ("app halo:2x2:8 --ranks 5", "has 4 ranks, not 5"),
        ("app missing.goal", "missing.goal: no such file"),
        ("app barrier --ranks 0", "--ranks"),
        (f"{RING} --on full:1", "8 ranks need 8 hosts"),
        (f"{RING} --placement nowhere", "--placement"),
        (f"{RING} --background lots", "--background"),
        (f"{RING} --host nothing", "no profile"),
        (f"{RING} --save file", "needs no file"),
    ],
)
def test_bad_input_is_status_2(line, cause, cli):
    assert cause in cli(line, status=2).err


def test_the_statuses_of_a_bad_schedule_and_of_a_stuck_one(cli, tmp_path):
    written(tmp_path, "num_ranks 1\nrank 0 {\na requires b\n}\n", "bad.goal")
    assert "bad.goal:3: this rank has no label 'a'" in cli("app bad.goal", status=2).err
    written(tmp_path, "num_ranks 1\nrank 0 {\nrecv 1b from -1\n}\n", "stuck.goal")
    assert "rank 0 waits for a message from any rank" in cli("app stuck.goal --out out", status=3).err
    assert not (tmp_path / "out").exists()
    written(tmp_path, random.Random(1).randbytes(500), "noise")
    assert "noise:1: this is not a GOAL schedule" in cli("app noise", status=2).err


def test_an_option_without_effect_is_named(cli):
    warned = cli("app --loggops default --on ring:4 --iterations 3", CASES / "goal" / "gather_16.goal").err
    assert "has no effect: --on" in warned
    assert "--iterations has no effect" in warned


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("halo:2:8 halo:3:8 --ranks 4 --loggops default", "--ranks has no effect"),
        ("halo:2:8 --save calls --on ring:4 --eager-limit 0", "not in the file: --on, --eager-limit"),
        ("reduce:8 --ranks 2 --loggops default --algorithm bcast=binary", "for bcast; the collectives"),
        ("barrier --ranks 2 --background 20", "20 is 160 Gb/s, and a host's link has 100"),
    ],
)
def test_a_setting_that_misses_its_aim_is_named(line, warning, cli):
    assert warning in cli(f"app {line}").err


def test_a_rule_takes_units_and_is_named_only_if_the_trace_lacks_its_collective(caplog):
    workload = program(*[lambda rank: rank.allreduce(4096)] * 4)
    rules = ["allreduce=recursive-doubling,4KiB:ring", "alltoall=linear"]
    assert run(workload, loggops="default", algorithm=rules)["collective_messages"] == 2 * 3 * 4
    assert caplog.messages == [
        "--algorithm has no effect for alltoall; the collectives that it can change here are: allreduce"
    ]


def test_loggops_and_a_baseline_contradict_each_other(cli):
    assert "not both" in cli(f"{RING} --loggops default --baseline default", status=2).err


def test_a_repeated_fabric_is_compared(cli):
    cases = cli(f"{RING} --fabric ethernet --fabric myrinet,infiniband --json").json
    assert [case["fabric"] for case in cases] == ["ethernet", "myrinet", "infiniband"]


def test_a_list_of_all_ranks_is_the_whole_job():
    workload = program(lambda rank: rank.send(1, 8, group=[0, 1]), lambda rank: rank.recv(0))
    assert run(workload, loggops="default")["unreceived_messages"] == 0


@pytest.mark.parametrize(
    "text",
    [
        "2\n2\n0\n",
        "\ufeffrank,host\r\n2,0\r\n\r\n0,2\r\n1,c\r\n",
        "c slots=2  # two\na slots=8\n",
        "c:2\na\nb\n",
        "My placement;\nrank;host\n0;c\n1;c\n2;a\n",
        "Host;Rank;Remarks\na;2;last\nc;0;\nc;1;\n",
        "rank 0=c slot=0\nrank 1=c slot=1\nrank 2=a slot=0\n",
    ],
)
def test_placement_files_of_each_kind(text, tmp_path):
    assert read_placement(written(tmp_path, text), 3, ["a HCA-1", "b", "c"]) == [2, 2, 0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0\n3\n", "2: there is no host '3'"),
        ("rank,host\n0,\n1,\n", "2: this row lacks"),
        ("0\n", "1: rank 1 has no host"),
        ("0,1\n0,2\n", "2: rank 0 is placed twice"),
        ("0,1\n2\n", "2: give a rank with its host on every line"),
    ],
)
def test_a_bad_placement_is_refused(text, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read_placement(written(tmp_path, text), 2, ["a", "b", "c"])


def test_a_subnet_managers_tables_route_a_program_on_a_file_of_a_named_format(cli, tmp_path):
    written(tmp_path, "0 1\n1 2\n2 3\n3 0\n", "ring.dat")
    network = "ring.dat --format edgelist"
    cli(f"routes {network} --fabric infiniband --routing UPDN --out ring.lfts")
    line = f"app alltoall:linear:64KiB --ranks 16 --on {network} --routing UPDN --tables ring.lfts --json"
    computed, loaded = cli(line).json
    assert (loaded["routing"], loaded["rank_seconds"]) == ("ring.lfts", computed["rank_seconds"])


def test_a_timeline_at_its_limit_is_whole_json_and_a_warning(cli, tmp_path):
    assert "timeline ends early" in cli(f"{RING} --out out --set **.timelineEvents=20").err
    events = json.loads((tmp_path / "out" / "timeline.json").read_text())["traceEvents"]
    assert sum(event["ph"] == "X" and not event.get("flow_in") for event in events) == 20
