import math
from pathlib import Path

import pandas as pd
import pytest

from cowsim.cluster.findings import saturation_interval
from cowsim.results import load

QUICK = "--seeds 2 --messages 1500 --set **.warmupFactor=100 --set **.resolution=0.05"
ROUGH = "--seeds 2 --messages 200 --set **.warmupFactor=10 --set **.resolution=0.3 -j 1"


def test_the_interval_is_students_plus_the_open_gap():
    assert saturation_interval([1, 2, 3], [1.1, 2.1, math.inf]) == pytest.approx(4.302653 / 3**0.5 + 0.1)


def test_two_switches_saturate_at_their_link_and_every_point_can_be_traced(cli):
    Path("pair.txt").write_text("0 1\n")
    (row,) = cli(f"compare pair.txt --routing UD --bytes 64 {QUICK} --out out -j 1 --json").json
    # Each of 4 hosts sends 4/7 of its packets over the link, which each holds for 24 + 1 + 3 + 64 cycles.
    bound = 64 / (4 * 4 / 7 * 92 * 6.25)
    assert row["route_bound"] == pytest.approx(bound)
    assert row["lp_bound"] == pytest.approx(bound)
    assert row["saturation"] == pytest.approx(bound, rel=0.1)
    assert (row["deadlock_free"], row["root"], row["busiest_link"]) == (True, 0, "0-1")
    assert row["low_load"] == pytest.approx(0.2 * row["saturation"])
    zero_load = ((1 + 4 / 7) * 32 + 8 + 3 + 63) * 6.25
    assert zero_load < row["low_load_latency_ns"] < 1.15 * zero_load
    assert row["low_load_state"] == "steady"

    runs = load("out/runs").wide("monitor").set_index("config")
    curves, searches = pd.read_csv("out/curves.csv"), pd.read_csv("out/searches.csv")
    assert curves["latency_ns"].iloc[-1] > 1.5 * curves["latency_ns"].iloc[0]
    assert runs.loc[curves["run"], "latency"].tolist() == pytest.approx(curves["latency_ns"].tolist())
    assert runs.loc[searches["run"], "saturation"].mean() == pytest.approx(row["saturation"])
    assert runs.loc[searches["run"], "seedset"].tolist() == searches["seed"].tolist() == [0, 1]
    assert runs.loc[row["low_load_run"], "latency"] == row["low_load_latency_ns"]
    for name in ("curves", "network"):
        assert Path(f"out/{name}.png").read_bytes().startswith(b"\x89PNG")
    assert "UD at saturation, root 0" in Path("out/network.svg").read_text()


def test_the_result_does_not_depend_on_the_workers(cli):
    line = f"compare ring:5 --hosts-per-switch 1 --routing UD_ITB --routing UD {ROUGH} --json"
    alone, together = (cli(f"{line} -j {jobs}") for jobs in (1, 2))
    assert [row["routing"] for row in alone.json] == ["UD_ITB", "UD"]
    assert alone.out == together.out
    assert "matches nothing" not in alone.err


def test_the_table_has_units_and_no_bound_for_an_uneven_pattern(cli):
    text = cli(f"compare ring:3 --routing UD --pattern hotspot {ROUGH}").out
    assert text.splitlines()[1].split()[4:] == ["1", "-", "-", "yes"]
    assert "flits/ns/host" in text
    assert "latency (ns)" in text
    assert "no bounds for this pattern" in text


@pytest.mark.omnetpp
def test_both_kernels_find_the_same(cli):
    line = f"compare ring:4 --routing UD_ITB --preset myrinet-2000 --failed-links 0-1 {ROUGH} --json"
    (embedded,), (omnetpp,) = (cli(f"{line} --kernel {kernel}").json for kernel in ("embedded", "omnetpp"))
    assert omnetpp == embedded
