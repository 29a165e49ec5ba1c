"""That the benchmark runs and counts right. It is not timed here."""

import re
import shutil
import subprocess

import networkx as nx
import pytest
from bench.booksim import anynet, packets_in
from bench.contest import Median
from bench.tables import scaling_table, speed_table

from cowsim.errors import CowsimError
from cowsim.topology import load_topology
from omnetpp_support.kernels import call, omnetpp_root
from support import ROOT


def rows(table):
    return list(zip(*(column.cells for column in table.columns), strict=True))


def test_make_bench_prints_our_rate_beside_the_oracles():
    done = subprocess.run(["make", "bench", "QUICK=1"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert re.findall(r"^\| (cowsim run|oracle) +\| +(\d+) ", done.stdout, re.MULTILINE) == [
        ("cowsim run", "32"),
        ("oracle", "32"),
        ("cowsim run", "512"),
        ("oracle", "512"),
    ]
    assert "10 x, in overload" in done.stdout


@pytest.mark.omnetpp
def test_make_bench_takes_omnetpp_and_a_booksim_that_is_on_the_path():
    booksim = shutil.which("booksim")
    peers = [f"OMNETPP={omnetpp_root()}", *([f"BOOKSIM={booksim}"] if booksim else [])]
    table = call("make", "bench", "QUICK=1", *peers, cwd=ROOT).stdout

    def messages(simulator):
        return re.findall(rf"^\| {simulator} +\| +\d+ \| +([\d,]+) ", table, re.MULTILINE)

    assert len(messages("cowsim run")) == 2
    assert messages(r"under OMNeT\+\+") == messages("cowsim run")
    assert len(messages("BookSim 2")) == (2 if booksim else 0)


def test_the_ratios_are_of_rates_and_of_costs_per_hop():
    plain = Median(messages=1000, seconds=2, megabytes=10, visits_per_message=4, loop_seconds=1)
    results = dict.fromkeys(("short", "long", "idle", "short x10", "overload", "overload x10"), plain)
    results |= dict.fromkeys(("oracle short", "oracle long"), Median(10, 4, 1, 0, 0))
    results["large"] = Median(messages=2000, seconds=12, megabytes=50, visits_per_message=8, loop_seconds=10)
    assert rows(speed_table(results))[0] == ("cowsim run", "32", "1,000", "2.00", "500", "200")
    assert rows(scaling_table(results))[0] == ("large network", "12.00", "50", "6", "5", "1.5", "2.5")


def test_booksim_gets_our_network(tmp_path):
    text, hosts = anynet("random:16:1")
    (tmp_path / "network").write_text(text)
    ours, theirs = load_topology("random:16:1"), load_topology(tmp_path / "network")
    assert hosts == 64
    assert theirs.facts() == ours.facts()
    assert nx.utils.edges_equal(theirs.to_networkx().edges(), ours.to_networkx().edges())


def test_booksim_is_credited_with_every_cycle_that_it_ran():
    rate = "Accepted packet rate average"
    output = f"{rate} = 0.5\nTime taken is 100 cycles\n{rate} = 0.25 (1 samples)\n"
    assert packets_in(output, 8) == 200
    with pytest.raises(CowsimError, match="did not finish"):
        packets_in("Simulation unstable, ending ...", 8)
