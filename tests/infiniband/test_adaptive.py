import subprocess

import pytest

from cowsim import api, config, paths
from cowsim.errors import InputError

DRAGONFLY = "dragonfly:4:8:4"
PAYLOAD_GBPS = 100 * 4096 / 4122


def overloaded(topology, routing, pattern="uniform", messages=10_000, warmup="40us", **options):
    """What each host gets through when it offers all that its link can take, as a share of that."""
    options |= {"fabric": "infiniband", "set": [f"warmup-period={warmup}"]}
    point = api.simulate(topology, routing, "99%", pattern=pattern, messages=messages, **options).iloc[0]
    assert point["state"] != "deadlocked"
    return point["accepted_gbps"] / PAYLOAD_GBPS


def test_min_carries_one_global_link_when_each_group_sends_to_the_next():
    assert overloaded(DRAGONFLY, "MIN", "shift:32") == pytest.approx(1 / 32, rel=0.02)


@pytest.mark.parametrize("routing", ["VALIANT", "UGAL"])
def test_detours_carry_40_percent_when_each_group_sends_to_the_next(routing):
    assert 0.40 <= overloaded(DRAGONFLY, routing, "shift:32") <= 0.53


def test_ugal_keeps_up_with_min_under_uniform_traffic():
    assert overloaded(DRAGONFLY, "UGAL", warmup="25us") >= 0.9 * overloaded(DRAGONFLY, "MIN", warmup="25us")


def test_adaptive_does_not_collapse_in_overload():
    # Half of all messages cross the 12 links that cut this torus in two, each way.
    assert overloaded("torus:6x6", "ADAPTIVE", warmup="200us") > 0.9 * 12 / 36


def test_adaptive_finds_the_spines_that_fixed_routes_leave_idle():
    fixed, adaptive = (overloaded("clos:8:8:8", name, "permutation") for name in ("FTREE", "ADAPTIVE"))
    assert adaptive > 0.9 > 0.8 > fixed


@pytest.mark.parametrize("queueing", ["voq", "fifo"])
@pytest.mark.parametrize(
    ("routing", "topology", "lanes"),
    [
        ("ADAPTIVE", "random:16:1", 2),
        ("ADAPTIVE", "ring:7", 3),
        ("VALIANT", "ring:7", 6),
        ("UGAL", "slimfly:5", 4),
        ("UGAL", "dragonfly:2:2:1", 3),
    ],
)
def test_room_for_one_packet_a_lane_never_deadlocks(routing, topology, lanes, queueing):
    options = {"lanes": lanes, "port_buffer": lanes * 4160, "queueing": queueing}
    assert overloaded(topology, routing, messages=5000, **options) > 0.01


def test_at_low_load_only_valiant_leaves_the_shortest_ways():
    options = {"messages": 4000, "fabric": "infiniband", "set": ["**.warmupFactor=5"]}
    visits = {
        name: api.simulate("ring:5", name, "1%", **options)["switch_visits_per_message"][0]
        for name in ("MIN", "ADAPTIVE", "UGAL", "VALIANT")
    }
    assert visits["ADAPTIVE"] == visits["UGAL"] == pytest.approx(visits["MIN"], rel=0.001)
    # 16 of the 19 other hosts are on another switch, and each leg is 6/5 links long on average.
    assert visits["VALIANT"] == pytest.approx(1 + 16 / 19 * 2 * 6 / 5, rel=0.02)


@pytest.mark.parametrize(
    ("routing", "options", "message"),
    [
        ("ADAPTIVE", {"lanes": 1}, "need 2 lanes"),
        ("VALIANT", {"lanes": 5}, "need 6 lanes"),
        ("UGAL", {"fabric": "myrinet"}, "--fabric infiniband"),
        ("ADAPTIVE", {"set": ['*.host[0].selector.typename="MIN"']}, "all hosts or of none"),
    ],
)
def test_what_cannot_be_proved_is_refused(routing, options, message):
    with pytest.raises(InputError, match=message):
        api.simulate("ring:7", routing, **{"fabric": "infiniband", **options})


def test_there_are_no_routes_to_list(cli):
    assert "no routes to list" in cli("routes ring:5 --fabric infiniband --routing UGAL", status=2).err


@pytest.mark.parametrize("routing", ["ADAPTIVE", "UGAL"])
def test_results_do_not_depend_on_the_order_of_ties(routing, tmp_path):
    (tmp_path / "run.ini").write_text(
        f"""[General]
        network = cowsim.networks.InfinibandCluster
        *.topology = "torus:4x4"
        *.host[*].routing = "{routing}"
        *.failures.events = "0-1@10us 5@15us"
        *.failures.rerouteDelay = 3us
        *.dataLanes = 10
        *.monitor.typename = "DrainMonitor"
        **.source.typename = "TraceSource"
        **.source.file = "trace.csv"
        """.replace("\n        ", "\n")
    )
    rows = (f"0,{n % 64},{(n * 7 + n // 64) % 64},8192\n" for n in range(3000))
    (tmp_path / "trace.csv").write_text("".join(["cycle,source,destination,bytes\n", *rows]))
    (run,) = config.list_runs(tmp_path / "run.ini", "General")
    (tmp_path / "manifest").write_text(config.resolve(run).text)
    results = set()
    for ties in ([], ["--shuffle-ties", "1"], ["--shuffle-ties", "2"]):
        command = [paths.kernel_executable(), "run", "manifest", "--scalars", "out.sca", *ties]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
        results.add((tmp_path / "out.sca").read_text())
    assert len(results) == 1


@pytest.mark.omnetpp
@pytest.mark.parametrize("routing", ["ADAPTIVE", "VALIANT", "UGAL"])
def test_both_kernels_agree(routing):
    options = {"messages": 2000, "fabric": "infiniband", "set": ["**.warmupFactor=20"]}
    ours, theirs = (
        api.simulate("dragonfly:2:2:1", routing, "80%", kernel=kernel, **options).iloc[0]
        for kernel in ("embedded", "omnetpp")
    )
    assert (ours["latency_ns"], ours["accepted"]) == (theirs["latency_ns"], theirs["accepted"])
