"""`cowsim routes --fabric infiniband`: its keys, the links' own rates, real trees, and scale."""

import networkx as nx
import pytest

from cowsim.topology import load_topology
from support import CORPUS

PAYLOAD_SHARE = 4096 / (4096 + 26)
REAL_TREES = [
    CORPUS / "ibnet" / "psmn-x5.topofile",
    CORPUS.parent / "infiniband" / "real" / "parallel-spines.topo",
    CORPUS.parent / "infiniband" / "real" / "topograph-ndr.out",
]


def routes(cli, topology, options=""):
    return cli(f"routes --fabric infiniband --json {options}", topology).json


def test_the_keys_on_a_whole_tree(cli):
    found = routes(cli, "clos:8:4:4", "--lp")
    assert (found["routing"], found["lanes_used"]) == ("FTREE", 1)
    assert (found["busiest_link_routes"], found["idle_links"]) == (28, 0)
    assert found["mean_hops"] == pytest.approx(2 * 28 / 31)
    assert found["throughput_bound_gbps"] == pytest.approx(100 * PAYLOAD_SHARE)
    assert found["lp_bound"] == pytest.approx(found["throughput_bound"])
    for key in ("switch_link_bound", "lp_switch_link_bound"):
        assert found[key] == pytest.approx(found["throughput_bound"] * 31 / 28)


@pytest.mark.parametrize("routing", ["AUTO", "UD", "SMART_ITB"])
def test_parallel_cables_carry_in_proportion_to_their_rates(cli, tmp_path, routing):
    (tmp_path / "two.csv").write_text("source,target,gbps\n0,1,25\n0,1,75\n")
    found = routes(cli, "two.csv", f"--routing {routing} --lp --gbps 400 --bytes 10000")
    assert found["busiest_link_routes"] == 12
    # Four hosts send 4/7 of their messages, each of three packets, over 100 Gb/s in all.
    assert found["throughput_bound_gbps"] == pytest.approx(100 * 7 / 16 * 10000 / (10000 + 3 * 26))
    assert found["lp_bound"] == pytest.approx(found["throughput_bound"])


def test_routes_avoid_a_slow_link(cli, tmp_path):
    (tmp_path / "square.csv").write_text("source,target,gbps\n0,1,10\n1,2,100\n2,3,100\n3,0,100\n")
    found = routes(cli, "square.csv", "--routing DFSSSP")
    # Only the 16 pairs whose one shortest path it is are left on it.
    assert found["throughput_bound_gbps"] == pytest.approx(10 * 15 / 16 * PAYLOAD_SHARE)


def test_counting_by_switch_agrees_with_following_each_pair(cli):
    by_switch = routes(cli, "dragonfly:2:4:2", "--routing MIN --out min.csv")
    by_pair = routes(cli, "dragonfly:2:4:2", "--routes min.csv")
    assert by_switch["minimal_fraction"] < 1  # two global cables are sometimes the shorter way
    assert by_pair.pop("cycle") == by_switch.pop("cycle") == []
    assert {**by_pair, "routing": "MIN"} == pytest.approx(by_switch)


def test_too_few_lanes_are_refused_with_the_number(cli):
    refusal = cli("simulate ring:9 --fabric infiniband --routing MIN --lanes 2 --load 10%", status=2)
    assert "need 4 lanes, but the fabric has 2" in refusal.err


def test_a_trace_is_proved_with_its_lanes(cli, tmp_path):
    ring = load_topology("ring:4", hosts_per_switch=1)
    port = {(link.a, link.b): link.a_port for link in ring.links}
    port |= {(link.b, link.a): link.b_port for link in ring.links}

    strict = ("--set", "**.mapper.allowDeadlock=false")

    def replay(second_lane, options="", status=0):
        onward = [port[at % 4, (at + 1) % 4] for at in range(5)]
        rows = [f"0,{at},{(at + 2) % 4},64,{onward[at]} {onward[at + 1]}:{second_lane} 0" for at in range(4)]
        (tmp_path / "trace.csv").write_text("\n".join(["cycle,source,destination,bytes,route", *rows]))
        return cli(f"replay ring:4 trace.csv --hosts-per-switch 1 {options}", *strict, status=status)

    assert "can deadlock" in replay(0, "--fabric infiniband", status=2).err
    assert len(replay(1, "--fabric infiniband").out.split()) == 5
    assert "trace.csv:2: the routes need 2 lanes" in replay(1, status=2).err


@pytest.mark.corpus
@pytest.mark.parametrize("file", REAL_TREES, ids=lambda file: file.name)
def test_auto_uses_real_trees_fully(cli, file):
    found = routes(cli, file, "--lp")
    assert found["switch_link_bound"] >= 0.85 * found["lp_switch_link_bound"]
    network = load_topology(file)
    hops = dict(nx.shortest_path_length(nx.Graph((link.a, link.b) for link in network.links)))
    edge = {link.b for link in network.host_links}
    useless = [
        link
        for link in network.links
        if not any(hops[a][link.a] + 1 + hops[link.b][b] == hops[a][b] for a in edge for b in edge)
    ]
    assert found["idle_links"] == len(useless)


@pytest.mark.corpus
@pytest.mark.parametrize("command", ["routes", "simulate --load 0.001 --messages 200"])
def test_the_default_on_a_real_tree_warns_of_idle_cables_and_unused_rates(cli, command):
    warnings = cli(command, REAL_TREES[0]).err
    assert "of the 70 cables between switches idle; --routing AUTO" in warnings
    assert "--fabric infiniband uses the topology's rates" in warnings


def test_routings_by_source_state_their_limit(cli):
    refusal = cli("routes torus:65x64 --hosts-per-switch 1 --routing UD", status=2)
    assert "4160 switches, more than this routing's limit of 4096" in refusal.err


def test_too_many_lanes_lead_to_no_routing_that_the_size_rules_out(cli):
    refusal = cli("routes torus:65x64 --hosts-per-switch 1 --fabric infiniband --routing MIN", status=2)
    assert refusal.err.rstrip().endswith("such as UPDN")


def test_a_csv_file_for_too_many_pairs_of_hosts_is_refused(cli, tmp_path):
    refusal = cli("routes ring:1025 --hosts-per-switch 64 --routing UD --out routes.csv", status=2)
    assert "a limit of 65536 hosts" in refusal.err
    assert not list(tmp_path.glob("*routes.csv*"))
