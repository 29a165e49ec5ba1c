"""That the benchmark runs and counts right. It is not timed here."""

import re
import shutil
import subprocess
import sys

import networkx as nx
import pytest
from bench.booksim import anynet, packets_in
from bench.contest import Median
from bench.measure import measure
from bench.parts import Part, by_rounds, chosen
from bench.released import released_table
from bench.sizes import size_table
from bench.tables import scaling_table, speed_table
from bench.torus import caminos_packets_in, cnsim_packets_in

from cowsim.errors import CowsimError, InputError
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
    assert re.search(r"^\| 72 hosts +\| +720 ", done.stdout, re.MULTILINE)
    assert "70 ranks" in done.stdout


def test_only_the_part_that_sets_a_checkout_beside_another():
    command = [sys.executable, "-m", "bench", "--quick", "--only", "released", "--released", ROOT]
    table = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    counts = re.findall(r"^\| [^|]+\| +([\d,]+) \| +[\d.]+ \| +([\d,]+) ", table, re.MULTILINE)
    assert len(counts) == 3
    assert all(ours == theirs for ours, theirs in counts)
    assert "oracle" not in table


def test_parts_are_chosen_by_name_and_slow_ones_run_once():
    fast, slow = Part({"a": print}, speed_table), Part({"b": print}, speed_table, most_rounds=1)
    parts = {"fast": fast, "slow": slow, "absent": "PEER=PROGRAM"}
    assert chosen(parts, "") == [fast, slow]
    assert chosen(parts, "Slow") == [slow]
    assert by_rounds([fast, slow], 3) == {3: fast.field, 1: slow.field}
    with pytest.raises(InputError, match="needs PEER=PROGRAM"):
        chosen(parts, "fast,absent")
    with pytest.raises(InputError, match="the parts are fast, slow, absent"):
        chosen(parts, "fest")


def test_rows_are_set_against_the_released_one_or_the_smaller_one():
    small, large = Median(100, 2, 10, 0, 0), Median(1000, 16, 50, 0, 0)
    assert rows(released_table("Runs", {"x": small, "x, released": large})) == [
        ("x", "100", "2.00", "1,000", "16.00", "0.125")
    ]
    assert rows(size_table("", {"a": small, "b": large}))[1] == ("b", "1,000", "16.00", "50", "8", "5")


def test_cnsim_is_ended_after_its_first_load_and_credited_with_its_warm_up():
    script = "echo 'Injected:100    Arrived:  98    Timeout:  0'; echo Average; exec sleep 600"
    assert cnsim_packets_in(measure(["sh", "-c", script], until="Average").output) == 147
    with pytest.raises(CowsimError, match="did not carry"):
        cnsim_packets_in("Injected:100    Arrived:  50    Timeout:  0")


def test_caminos_is_credited_with_the_load_that_it_accepted():
    result = "Result\n{\n\tcycle:\n\t38000,\n\tinjected_load:\n\t0.06,\n"
    result += "\taccepted_load:\n\t%s,\n\tlast_cycle:\n\t7,\n}"
    assert caminos_packets_in(result % 0.05) == pytest.approx(64 * 50)
    for output in (result % 0.04, result % "5e-7", "Got error: no such router"):
        with pytest.raises(CowsimError, match="did not carry"):
            caminos_packets_in(output)


@pytest.mark.omnetpp
def test_make_bench_takes_omnetpp_and_a_booksim_that_is_on_the_path():
    booksim = shutil.which("booksim")
    peers = [f"OMNETPP={omnetpp_root()}", *([f"BOOKSIM={booksim}"] if booksim else [])]
    table = call("make", "bench", "QUICK=1", "ONLY=speed", *peers, cwd=ROOT).stdout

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
