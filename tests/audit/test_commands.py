"""`cowsim audit`, `--tables` and `--out FILE.lfts`, as a user meets them."""

import re
import shlex
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from audit.audit_support import EXAMPLE, FAT_TREE, OPENSM, RING, channels_of
from audit.pairings import simulated_shares
from cowsim import api
from cowsim.audit import traffic
from cowsim.errors import InputError
from cowsim.subnet.channels import Channels
from cowsim.subnet.exporting import require_addressable
from cowsim.subnet.importing import load_tables

NETWORK = RING / "ibnetdiscover.txt"
MINHOP, UPDN, LASH = (RING / engine / "opensm-lfts.dump" for engine in ("minhop", "updn", "lash"))
LASH_LANES = ("--path-sls", RING / "lash" / "paths.psl", "--sl2vl", RING / "opensm-sl2vl.dump")


def test_the_sample_fabric(cli):
    tables = ("--tables", EXAMPLE / "tables.txt", "--hosts", "node[01-06]")
    found = cli("audit --json --failures 3", EXAMPLE / "fabric.txt", *tables).json
    assert (found["deadlock_free"], found["unreachable_pairs"], found["idle_links"]) == (True, 0, 0)
    assert [(slow["link"], slow["rate"]) for slow in found["slow_links"]] == [
        ("node14 HCA-1 <-> leaf3 port 2", "1xEDR")
    ]
    assert found["missing_cables"] == [{"switches": ["leaf3", "spine2"], "cables": 1, "expected": 2}]
    assert found["leaves"][0] == {"switch": "leaf3", "hosts": 6, "oversubscription": 1.75}
    assert found["job"]["bisection"] == 1 > found["bisection"]
    assert found["failures"][0]["name"] == "spine1"
    order = ["fault", "warning", "note", "ok"]
    severities = [finding["severity"] for finding in found["verdict"]]
    assert severities == sorted(severities, key=order.index)

    # The command that the verdict gives writes tables that gain what it says.
    cli("", *shlex.split(found["alternative"]["command"])[1:])
    ours = cli("audit --json --failures 0 --tables routes.lfts", EXAMPLE / "fabric.txt").json
    assert ours["bisection"] == found["alternative"]["bisection"]
    assert ours["uniform"] == found["alternative"]["uniform"] > 1.5 * found["uniform"]


def test_the_suggested_command_reads_the_file_as_the_audit_did(cli, tmp_path):
    ring = (RING / "ibnetdiscover.txt", "--format", "ibnet", "--tables", RING / "minhop/opensm-lfts.dump")
    command = shlex.split(cli("audit --json --failures 0", *ring).json["alternative"]["command"])
    assert "--format=ibnet" in command
    cli("", *command[1:])
    assert (tmp_path / "routes.lfts").exists()


def test_one_switch_has_full_bisection_and_the_verdict_says_whose_routing_it_is(cli):
    found = cli("audit full:1 --hosts-per-switch 5 --json").json
    assert (found["bisection"], found["bisection_ci95"], found["failures"][0]["loss"]) == (1, 0, 1)
    assert "not the cluster's" in cli("audit full:1").out


def test_a_long_audit_shows_its_progress(cli, monkeypatch):
    monkeypatch.delenv("COWSIM_NO_HEARTBEAT")
    monkeypatch.setattr("cowsim.heartbeat.SILENT_SECONDS", 0.005)
    monkeypatch.setattr("cowsim.heartbeat.MOST_SILENT_SECONDS", 0.005)
    assert re.search(r"routing round failure \d of 3", cli("audit clos:2:2:2 --failures 3 --json").err)


def test_a_credit_loop_comes_first_with_its_links_and_routes(cli):
    lines = cli("audit --failures 0", NETWORK, "--tables", MINHOP).out.splitlines()
    assert lines[1].startswith("FAULT    Credit loop in the tables") and "5 links" in lines[1]
    assert all(", lane 0, on the route from h" in line for line in lines[2:7])


def test_incomplete_tables_are_a_finding_of_the_audit_and_refused_by_the_rest(cli):
    tables = ("--tables", RING / "torus-2QoS-incomplete" / "opensm-lfts.dump")
    found = cli("audit --json --failures 0", NETWORK, *tables).json
    assert found["unreachable_pairs"] == 60 and found["table_faults"][0]["fault"] == "no_entry"
    for command in ("routes", "simulate", "compare"):
        assert "has no entry for LID" in cli(command, NETWORK, *tables, status=2).err


def test_a_bridge_is_the_costliest_cable_and_a_loose_part_is_unreachable(cli, tmp_path):
    (tmp_path / "net.txt").write_text("a b\nb c\nc a\nc d\nd e\ne f\nf d\nf g\ng e\nx y\n")
    found = cli("audit net.txt --hosts-per-switch 1 --failures 2 --json").json
    assert found["unreachable_pairs"] == 2 * 2 * 7
    cable = next(failure for failure in found["failures"] if failure["kind"] == "cable")
    assert sorted(end[0] for end in cable["name"].split(" <-> ")) == ["c", "d"]
    assert (cable["hosts_lost"], cable["hosts_cut_off"]) == (3, 3)


@pytest.mark.parametrize("choice", ["--fabric myrinet --routing UD_ITB", "--routing MIN", "--routing DOR"])
def test_the_audit_counts_any_routing_as_the_mapper_does(cli, choice):
    fabric = "" if "myrinet" in choice else "--fabric infiniband"
    audit = cli(f"audit torus:4x4 --failures 1 --json {choice}").json
    routes = cli(f"routes torus:4x4 --json {choice} {fabric}").json
    assert audit["mean_hops"] == pytest.approx(routes["mean_hops"])
    assert audit["deadlock_free"] and len(audit["failures"]) == 1
    if fabric:
        for key in ("lanes_used", "busiest_link_routes", "idle_links"):
            assert audit[key] == routes[key]


def test_tables_on_more_lanes_than_the_fabric_has_are_refused(cli):
    refusal = cli("audit --lanes 1", NETWORK, "--tables", LASH, *LASH_LANES, status=2)
    assert "need 2 lanes, but the fabric has 1" in refusal.err


def test_the_verdict_names_the_routing_that_stood_in_after_a_failure(cli):
    assert "routed again by DOR, or else by AUTO)" in cli("audit torus:3x3 --routing DOR --failures 1").out
    assert "routed again by UPDN)" in cli("audit torus:3x3 --routing UPDN --failures 1").out


def test_the_mapper_takes_the_tables_routes_and_lanes(cli):
    folder = OPENSM / "torus4x4" / "torus-2QoS"
    files = {"tables": "opensm-lfts.dump", "path-sls": "paths.psl", "sl2vl": "opensm-sl2vl.dump"}
    options = [word for option, name in files.items() for word in (f"--{option}", folder / name)]
    found = cli("routes --json", folder.parent / NETWORK.name, *options).json
    assert (found["deadlock_free"], found["lanes_used"], found["busiest_link_routes"]) == (True, 2, 48)
    assert found["mean_hops"] == pytest.approx(2048 / 992)


@pytest.mark.parametrize("kernel", ["embedded", pytest.param("omnetpp", marks=pytest.mark.omnetpp)])
@pytest.mark.parametrize(
    ("tables", "status"),
    [((MINHOP,), 3), ((UPDN,), 0), ((LASH,), 3), ((LASH, *LASH_LANES), 0)],
    ids=["minhop", "updn", "lash on one lane", "lash"],
)
def test_tables_with_a_credit_loop_deadlock_and_their_safe_siblings_do_not(cli, tables, status, kernel):
    line = f"simulate --load 100% --port-buffer 16KiB --messages 3000 --kernel {kernel} --json"
    done = cli(line, NETWORK, "--tables", *tables, status=status)
    assert bool(done.json["deadlock"]) == ("has a credit loop" in done.err) == bool(status)


def test_compare_sets_the_tables_beside_a_routing(cli):
    line = "compare --routing DFSSSP --seeds 2 --messages 300 --set **.warmupFactor=20 -j 1 --json --tables"
    rows = cli(line, UPDN, NETWORK).json
    assert [row["routing"] for row in rows] == [str(UPDN), "DFSSSP"]
    assert rows[0]["route_bound"] / rows[1]["route_bound"] == pytest.approx(12 / 16)


def test_a_program_runs_on_the_tables_routes(cli):
    line = (
        "app alltoall:pairwise:1048576 --ranks 32 --json --on",
        FAT_TREE / "ibnetdiscover.txt",
        "--tables",
    )
    spread, one_spine = (cli(*line, FAT_TREE / name / "opensm.fdbs").json for name in ("ftree", "lash"))
    assert one_spine["seconds"] > 2 * spread["seconds"]


def test_the_api_takes_tables():
    routes = api.routes(NETWORK, tables=UPDN)
    assert isinstance(routes, pd.DataFrame) and routes["route"].str.count(" ").sum() == 128


def test_bisection_is_within_five_points_of_a_packet_simulation():
    network, tables = FAT_TREE / "ibnetdiscover.txt", FAT_TREE / "ftree" / "opensm.fdbs"
    tracing = load_tables(channels_of(network), tables).tracing
    sources, destinations = (rows[:10] for rows in traffic.random_pairings(np.arange(32), seed=0))
    simulated = simulated_shares(tracing.channels, sources, destinations, tables=tables)
    assert traffic.shares(tracing, sources, destinations).mean() == pytest.approx(simulated.mean(), abs=0.05)
    assert simulated.mean() < 0.8


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("--routing UD_ITB", "in-transit buffers"),
        ("--routing UD", "does not go by destination"),
        ("--routing LASH", "LASH needs 2 lanes"),
    ],
)
def test_what_opensm_cannot_load_is_refused_with_a_routing_that_it_can(cli, tmp_path, arguments, reason):
    error = cli(f"routes --fabric infiniband --out ours.lfts {arguments}", NETWORK, status=2).err
    assert reason in error and "--routing UPDN" in error and not list(tmp_path.iterdir())


def test_a_subnet_has_49151_lids():
    network = channels_of("full:1").topology
    require_addressable(Channels(replace(network, switches=network.switches * 49147)))
    with pytest.raises(InputError, match="needs 49,152 LIDs"):
        require_addressable(Channels(replace(network, switches=network.switches * 49148)))


def test_exported_tables_lead_to_aggregation_nodes(cli, tmp_path):
    (tmp_path / "net.txt").write_text(NETWORK.read_text().replace("h6 HCA-1", "Mellanox Aggregation Node"))
    cli("routes net.txt --fabric infiniband --routing UPDN --out ours.lfts")
    first, *others = (tmp_path / "ours.lfts").read_text().split("Unicast")[1:]
    assert "0x000c 001" in first and all("0x000c 00" in table for table in others) and len(others) == 4


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("routes NET --tables UPDN --routing UPDN", "in place of --routing"),
        ("simulate NET --tables UPDN --fabric myrinet", "option of --fabric infiniband"),
        ("audit NET --sl2vl UPDN", "lanes of --tables"),
        ("audit NET --tables absent", "there is no file absent"),
        ("audit NET --out UPDN", "give a folder"),
        ("routes NET --tables UPDN --out UPDN", "already uses"),
        ("audit full:1 --hosts-per-switch 1", "two hosts or more"),
    ],
)
def test_options_that_do_not_fit(cli, line, message):
    words = [{"NET": NETWORK, "UPDN": UPDN}.get(word, word) for word in line.split()]
    assert message in cli("", *words, status=2).err
