"""--precision, --flows, and the hosts that fall behind."""

from pathlib import Path

import pytest

from cowsim.cluster.figures import _latency_curves
from cowsim.cluster.findings import Findings

FLOWS = "source,destination,rate,size\n0,1,0.12,1000\n2,1,0.09,1000\n4,5,160Mbps,1000\n"


def test_precision_is_a_share_or_a_percentage(cli):
    line = "simulate ring:4 --load 0.012 --messages 1000 --json --precision"
    point = cli(f"{line} 1%").json
    assert point == cli(f"{line} 0.01").json
    assert point["total_latency_ci95_ns"] <= 0.01 * point["total_latency_ns"]
    assert point["delivered"] > 5000


@pytest.mark.parametrize("text", ["2", "0%", "nan", "fine"])
def test_a_precision_that_is_no_share_is_refused(cli, text):
    assert "--precision" in cli(f"simulate ring:4 --precision {text}", status=2).err


@pytest.mark.parametrize(("fabric", "behind"), [("myrinet", [0, 2]), ("infiniband", [])])
def test_each_flow_is_reported_and_so_are_the_hosts_that_fall_behind(cli, fabric, behind):
    Path("flows.csv").write_text(FLOWS)
    point = cli(f"simulate ring:4 --flows flows.csv --messages 20000 --fabric {fabric} --json").json
    assert point["hosts_behind"] == behind
    assert [(flow["source"], flow["destination"]) for flow in point["flows"]] == [(0, 1), (2, 1), (4, 5)]
    assert point["flows"][2]["throughput_gbps"] == pytest.approx(0.16, rel=0.06)


def test_the_table_names_them_too(cli):
    Path("flows.csv").write_text(FLOWS)
    text = cli("simulate ring:4 --flows flows.csv --messages 20000").out
    assert "Hosts that fall behind (2 of 16, the worst first): 0, 2" in text
    assert "throughput (flits/ns)" in text
    assert "not both" in cli("simulate ring:4 --flows flows.csv --load 0.01", status=2).err


def test_the_bound_of_random_sizes_is_that_of_their_mean(cli):
    drawn = cli("routes ring:4 --json --set **.bytes=intuniform(60B,68B)").json
    assert drawn["throughput_bound"] == cli("routes ring:4 --json --bytes 64").json["throughput_bound"]


def test_points_that_are_not_steady_are_hollow_and_not_joined():
    states = ["steady", "steady", "too short", "steady", "saturated"]
    curve = [
        {"routing": "UD", "state": state, "accepted": place, "latency_ns": 9, "latency_ci95_ns": 1}
        for place, state in enumerate(states)
    ]
    summary = [{"routing": "UD", "route_bound": 5, "lp_bound": 6}]
    lines = _latency_curves(Findings(None, summary, [], curve, [], [])).axes[0].lines
    assert [str(x) for x in lines[0].get_xdata()] == ["0", "1", "nan", "3", "nan"]
    (hollow,) = (line for line in lines if line.get_markerfacecolor() == "white")
    assert (list(hollow.get_xdata()), hollow.get_linestyle()) == ([2, 4], "None")
