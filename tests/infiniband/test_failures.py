from pathlib import Path

import pytest

US = 1_000_000
KERNELS = ["embedded", pytest.param("omnetpp", marks=pytest.mark.omnetpp)]


def latencies(cli, rows, options):
    """By row, of the messages that arrive. Each is sent at a whole microsecond."""
    lines = (f"{time * US},{source},{destination},{size}\n" for time, source, destination, size in rows)
    Path("trace.csv").write_text("".join(["cycle,source,destination,bytes\n", *lines]))
    found = cli(f"replay ring:5 trace.csv --fabric infiniband {options} --json").json
    return {row["packet"]: row["delivered"] - row["injected"] for row in found}


def alone(visits):
    return visits * 149_200 + 49_200 + 8000


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("link", ["0-1", "0:4"])
def test_packets_are_dropped_until_new_routes_lead_the_long_way(cli, link, kernel):
    rows = [(time, 0, 4, 74) for time in (0, 10, 20, 30, 31)]
    found = latencies(cli, rows, f"--fail {link}@5us --reroute-after 25us --kernel {kernel}")
    assert found == {0: alone(2), 4: alone(5)}


def test_a_message_that_loses_a_packet_is_lost_whole(cli):
    rows = [(0, 0, 4, 40_960), (0, 8, 12, 40_960)]
    assert set(latencies(cli, rows, "--fail 0-1@1us")) == {1}


def test_the_hosts_of_a_failed_switch_neither_send_nor_receive(cli):
    pairs = [(0, 8), (0, 4), (4, 0), (4, 5), (12, 16)]
    rows = [(time, *pair, 74) for time in (10, 200) for pair in pairs]
    assert latencies(cli, rows, "--routing MIN --fail 1@5us") == {4: alone(2), 5: alone(4), 9: alone(2)}


def test_adaptive_avoids_a_failed_cable_at_once(cli):
    command = "simulate clos:2:2:2 --fabric infiniband --load 20% --messages 2000 --fail 0-2@1us --json"
    fixed, adaptive = (cli(f"{command} --routing {name}").json for name in ("FTREE", "ADAPTIVE"))
    # Only the leaf beside the cable can see it, so half of the traffic still runs into it.
    assert adaptive["dropped"] == pytest.approx(fixed["dropped"] / 2, rel=0.35)


def test_drops_are_counted(cli):
    options = (
        "--load 40% --bytes 8192 --messages 3000 --fail 0:0@0us --reroute-after 1s --set warmup-period=0s"
    )
    point = cli(f"simulate full:1 --fabric infiniband {options} --json").json
    # Host 0 sends a quarter of all messages, and is sent another quarter.
    assert point["dropped"] == pytest.approx(point["delivered"], rel=0.08)
    assert point["dropped_packets"] == pytest.approx(2 * point["dropped"], abs=4)
    assert point["failures"] == [{"link": "0:0", "time_ns": 0, "rerouted_ns": None}]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (
            "simulate ring:5 --fail 0-1",
            "--fail: InfinibandCluster.failures.events has '0-1', but a failure is",
        ),
        ("simulate ring:5 --fail 0-1@5", "as in 0-1@50us"),
        ("simulate ring:5 --fail 0-2@5us", "there is no such cable"),
        ("simulate ring:5 --fail 9@5us", "switch"),
        ("simulate ring:5 --fail 1@5us --fail 1@6us", "no working cable by then"),
        ("simulate torus:4x4 --routing DOR --fail 0-1@5us", "leaves no routes after the failure of 0-1"),
        ("simulate ring:5 --reroute-after 5us", "nothing fails"),
        ("simulate ring:5 --fail 1@5us --reroute-after soon", "is not a time"),
        ("compare ring:5 --fail 1@5us", "use --failed-links"),
    ],
)
def test_bad_failures_are_refused_before_the_run(cli, command, message):
    assert message in " ".join(cli(f"{command} --fabric infiniband", status=2).err.split())


@pytest.mark.parametrize(
    ("place", "link"),
    [("leaf-1", "0"), ("leaf-1:4", "0:4"), ("leaf-1-MF0;top:SX/U1", "0-1"), ("leaf 2", "2")],
)
def test_a_failure_takes_the_switches_own_names(cli, place, link):
    Path("net.csv").write_text("source,target\nleaf-1,MF0;top:SX/U1\nMF0;top:SX/U1,leaf 2\nleaf 2,leaf-1\n")
    done = cli("simulate net.csv --fabric infiniband --messages 100 --json --fail", f"{place}@0us")
    assert [failure["link"] for failure in done.json["failures"]] == [link]


def test_a_name_must_mean_one_thing(cli):
    Path("net.csv").write_text("source,target\na,b\nb,a-b\n")
    for place, message in [("a-b", "can mean 2 or 0-1"), ("c", "names such as 'a'")]:
        assert message in cli(f"simulate net.csv --fabric infiniband --fail {place}@1us", status=2).err


def test_a_failure_that_comes_too_late_is_named(cli):
    done = cli("simulate ring:5 --fabric infiniband --messages 100 --fail 0-1@1s")
    assert "the run ended before the failure of 0-1" in done.err
