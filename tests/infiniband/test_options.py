from pathlib import Path

import pytest

from cowsim import api

QUICK = "--messages 3000 --set **.warmupFactor=20"


@pytest.mark.parametrize(
    ("options", "gbps"),
    [
        ("--fabric infiniband --load 40%", 40),
        ("--fabric infiniband --load 40% --gbps 4xHDR", 80),
        ("--fabric infiniband --load 80Gbps --gbps ndr", 80),
        ("--fabric infiniband --load 2.5", 20),
        ("--load 10%", 0.128),
        ("--load 10% --preset myrinet-2000", 0.2),
    ],
)
def test_loads_have_three_forms(cli, options, gbps):
    point = cli(f"simulate full:1 {options} {QUICK} --json").json
    assert point["offered_gbps"] == pytest.approx(gbps, rel=0.06)
    assert point["accepted_gbps"] == pytest.approx(8 * point["accepted"])


@pytest.mark.parametrize("kernel", ["embedded", pytest.param("omnetpp", marks=pytest.mark.omnetpp)])
def test_a_cable_has_its_own_rate_and_a_faster_link_waits_for_the_tail(cli, kernel):
    Path("links.csv").write_text("source,target,gbps\n0,1,4xFDR\n")
    Path("trace.csv").write_text("cycle,source,destination,bytes\n0,0,4,274\n")
    (row,) = cli(f"replay links.csv trace.csv --fabric infiniband --kernel {kernel} --json").json
    assert row["delivered"] == 3 * 49_200 + 2 * 100_000 + 300 * 8000 * 11 // 600


def test_a_lone_message_is_never_blocked():
    options = {"fabric": "infiniband", "set": ["**.warmupFactor=0"]}
    point = api.simulate("ring:6", "UD_ITB", 1e-5, bytes=8192, messages=100, **options).iloc[0]
    assert point["itbs_per_message"] > 0
    assert point["itb_ns"] == pytest.approx(point["itbs_per_message"] * (49.2 + 475))
    assert point["wire_ns"] == pytest.approx(point["switch_visits_per_message"] * 149.2 + 49.2 + 2 * 329.76)
    assert point["blocking_ns"] == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--lanes 2", "--lanes: this is an option of --fabric infiniband"),
        ("--gbps 100", "--gbps: this is an option of --fabric infiniband"),
        ("--fabric infiniband --stop 60", "--stop: this is an option of --fabric myrinet"),
        ("--fabric infiniband --lanes 16", "--lanes: '16' is not a whole number from 1 to 15"),
        ("--fabric infiniband --lanes 4 --port-buffer 16KiB", "in each of 4 lanes needs 16640 B"),
        ("--fabric infiniband --routing-cycles 0", "--routing-cycles: '0' is not"),
        ("--fabric infiniband --queueing lifo", "must be voq or fifo"),
        ("--fabric infiniband --gbps 5xHDR", "--gbps: a rate is"),
        ("--fabric infiniband --load fast", "such as 80Gbps or 40%"),
        ("--fabric infiniband --low-weights 0:300", "is not LANE:WEIGHT"),
        ("--fabric infiniband --low-weights 1:3", "give lane 0 no weight"),
        ("--fabric infiniband --high-limit 3", "no lane has a high weight"),
        ("--fabric infiniband --routing UD_ITB_DET", "STOP signal"),
    ],
)
def test_what_cannot_apply_is_refused(cli, options, message):
    assert message in " ".join(cli(f"simulate ring:4 {options}", status=2).err.split())


def test_a_rate_without_effect_is_named(cli):
    Path("links.csv").write_text("source,target,gbps\n0,1,200\n")
    assert "--fabric infiniband uses the topology's rates" in cli("routes links.csv").err


def test_compare_ranks_the_routings_and_says_what_auto_chose(cli):
    quick = "--seeds 4 --messages 1000 --set **.warmupFactor=100 --set **.resolution=0.05 -j 1"
    rows = cli(f"compare ring:8 --fabric infiniband --routing AUTO,UPDN,ADAPTIVE {quick} --json").json
    found = {row["routing"]: row for row in rows}
    assert found["AUTO"]["chosen_routing"] in ("DOR", "DFSSSP", "MIN", "LASH")
    assert found["UPDN"]["rank"] > found["ADAPTIVE"]["rank"]
    assert found["ADAPTIVE"]["route_bound"] is None
    assert all(row["saturation_gbps"] == pytest.approx(8 * row["saturation"]) for row in rows)
