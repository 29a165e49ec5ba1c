"""Every reader, on small files whose networks can be seen at a glance."""

import networkx as nx
import pytest

from cowsim.errors import InputError
from cowsim.topology import load_topology
from support import cowsim, cowsim_json
from topology.samples import DOUBLED, GML, IBNET, TRIANGLE, WITH_HOSTS, pairs

SAVED = {
    "plain": lambda text: text,
    "windows": lambda text: "\ufeff\r\n" + text.replace("\n", " \r\n").replace("\\ ", "\\"),
}


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("kind", WITH_HOSTS)
def test_formats_are_recognised_from_content(read, kind, way):
    text, links = WITH_HOSTS[kind]
    network = read(SAVED[way](text))
    assert pairs(network) == links
    assert sorted((link.a, link.b) for link in network.host_links) == [(0, 0), (1, 1)]
    assert network.hosts_on_switches() == [1, 1, 0]


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("0 1\n0 2\n1 2", TRIANGLE),
        ("0 1\n0 1\n0 2\n1 2\n", DOUBLED),
        ("0 1\n1 0\n0 2\n2 0\n1 2\n2 1\n", TRIANGLE),
        ("# from 1, after counts\n3\n3\n1 2 1050\n1 3 1500\n2 3 600", TRIANGLE),
        ("|V|=3\n|E|=3\n0\t1\n0\t2\n1\t2\n", TRIANGLE),
        ("3 4\n0 1\n0 1\n0 2\n1 2\n", DOUBLED),
        ("0,0 0,1\n0,0 1,1\n0,1 1,1\n", TRIANGLE),
        ("Perth,+WA Darwin,+NT 4\nPerth,+WA Hobart 7\nDarwin,+NT Hobart 5\n", TRIANGLE),
        ("source,target\na,b\na,c\nb,c\n", TRIANGLE),
        ('Our cables;;\n\nCable;From;To\n7;"rack 1";rack 2\n8;rack 1;top\n;;\n9;rack 2;top\n', TRIANGLE),
        ("0.0,1.0\n0.0,2.0\n1.0,2.0\n", TRIANGLE),
        ("0.000e+00 1.000e+00\n0.000e+00 1.200e+01\n1.000e+00 1.200e+01\n", TRIANGLE),
        ("graph {\xa0a\xa0--\xa0b -- c -- a }", TRIANGLE),
        ("0 1 {}\n0 2 {'weight': 3}\n1 2 {}\n", TRIANGLE),
        ("graph { a -- b -- c -- a -- b }", DOUBLED),
        ("STRICT GRAPH { a -- b -- c -- a; b -- a }", TRIANGLE),
        ("graph { a -- b, c; b -- c }", TRIANGLE),
        ("graph { 2 -- 1; 10 -- 1; 2 -- 10; 1 -- 2 }", DOUBLED),
        ('Version 1 graph [ directed 1 node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 ]\n'
         "edge [ source 1 target 0 ] ]", [(0, 1)]),
    ],
)  # fmt: skip
def test_files_without_hosts(read, text, links):
    network = read(text, hosts_per_switch=2)
    assert pairs(network) == links
    assert set(network.hosts_on_switches()) == {2}


def test_four_hosts_a_switch_by_default_unless_the_file_has_its_own(read, caplog):
    assert read("0 1\n").hosts_on_switches() == [4, 4]
    assert read(GML, hosts_per_switch=3).hosts_on_switches() == [1, 1, 0]
    assert "has its own hosts" in caplog.text


@pytest.mark.parametrize("write", [nx.write_gml, nx.write_graphml, nx.write_edgelist])
def test_what_networkx_writes(write, tmp_path):
    graph = nx.gnm_random_graph(12, 30, seed=1)
    write(graph, tmp_path / "graph")
    assert pairs(load_topology(tmp_path / "graph")) == sorted(graph.edges) == pairs(load_topology(graph))


def test_anynet_latencies_on_both_kinds_of_link(read):
    network = read("router 0 node 0 3 node 1 router 1 20\nrouter 1 router 0 20\nnode 2 router 1 5\n")
    assert [link.cycles for link in network.links] == [20]
    assert [link.cycles for link in network.host_links] == [3, 0, 5]


NED_PAIR = (
    "simple Switch { gates: inout p; }\nnetwork N { submodules: a: Switch; b: Switch; connections: %s }"
)


@pytest.mark.parametrize(
    ("text", "length"),
    [
        ("from;to;Length (m)\na;b;2.5\n", (2.5, 0)),
        ("from;to;metres\na;b;2,5\n", (2.5, 0)),
        ("source target cycles\na b 7\n", (0, 7)),
        ("graph { edge [metres=2.5]; a -- b }", (2.5, 0)),
        ("graph [ node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 cycles 7 ] ]", (0, 7)),
        (NED_PAIR % "a.p <--> { delay = 100ns; } <--> b.p;", (0, 16)),
        (NED_PAIR % "a.p <--> cowsim.myrinet.Cable { length = 3m; } <--> b.p;", (3, 0)),
    ],
)
def test_cable_lengths(read, text, length):
    (link,) = read(text).links
    assert (link.metres, link.cycles) == length


def test_infiniband_ports_and_names_are_kept(read):
    network = read(IBNET)
    assert [switch.name for switch in network.switches] == [
        "rack #1 (S-0a)",
        "rack #1 (S-0b)",
        "spine (S-0c)",
    ]
    assert [(link.a_port, link.b_port) for link in network.links] == [(2, 2), (3, 3), (4, 1), (4, 2)]


def test_a_host_with_two_ports(read):
    network = read('Switch 4 "s"\n[1] "h"[1]\n[2] "h"[2]\nHca 2 "h"\n[1] "s"[1]\n[2] "s"[2]\n')
    assert [link[:4] for link in network.host_links] == [(0, 0, 0, 1), (0, 0, 1, 2)]


def test_slurm_host_lists(read):
    network = read("SwitchName=s Nodes=r[1-2]n[09-10,7],login,login")
    names = ["r1n09", "r1n10", "r1n7", "r2n09", "r2n10", "r2n7", "login"]
    assert [host.name for host in network.hosts] == names
    blocks = read("BlockName=b1 Nodes=n[1-4]\nBlockSizes=4\n")
    assert (len(blocks.switches), len(blocks.hosts)) == (0, 4)


def test_ned_types_in_other_folders_of_the_package(tmp_path):
    (tmp_path / "lab/nets").mkdir(parents=True)
    (tmp_path / "lab/Node.ned").write_text("package lab;\nsimple Node { gates: inout port[]; }")
    (tmp_path / "lab/nets/Ring.ned").write_text(
        "package lab.nets;\nimport lab.Node;\nnetwork Ring { parameters: int n = default(3);\n"
        "submodules: node[n]: Node;\nconnections: for i=0..n-1 { node[i].port++ <--> node[(i+1)%n].port++; }}"
    )
    assert pairs(load_topology(tmp_path / "lab/nets/Ring.ned")) == TRIANGLE


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("0 1\n1 1\n", "network:2: dropped 1 self-loop"),
        ("0 1 5\n1 2 5\n", "network:1: ignored the columns after the second"),
        ("0 1\n1 0\n1 2\n", "only some links are listed in both directions"),
        ("source,target,length\na,b,5\n", "network:2: ignored length, whose unit is unknown"),
        ("source,target,count\na,b,2\n", "ignored the column 'count'"),
        ("source,target\na,b,2\n", "network:2: ignored the columns after the second"),
        ("core a\nCore b\na b\n", "network:2: took 'core' and 'Core' for different switches"),
        ("router 0 router 1 4\nrouter 1 router 0 9\n", "longer one way than the other"),
        (WITH_HOSTS["ned"][0], "took the modules of type Machine for hosts"),
    ],
)
def test_a_guess_is_never_silent(read, caplog, text, warning):
    read(text)
    assert warning in caplog.text


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "lists no links"),
        ("0 1\n1 2\n2\n", 3, "expected the two switches"),
        ("0,1\n#REF!,2\n", 2, "spreadsheet's error"),
        ("target,metres\na,5\n", 1, "only one end"),
        ("0 1 0 0 1\n1 0 1 0 0\n", 1, "too many for an edge list"),
        ("0 1 1\n1 0 1\n1 1 0\n", 1, "adjacency matrix"),
        ('{\n  "nodes": [1, 2],\n  "links": [3, 4]\n}\n', 1, "JSON"),
        ("source,target,metres\na,b,-1\n", 2, "metres must be a length"),
        ("source,target,metres\na,b,1\nb,c,1e9\n", 3, "up to 1e8"),
        ('from;to;metres\na;b;1,500\n', 2, "metres must be a length"),
        ("router 0 node 0\nrouter 1 switch 2\n", 2, "expected router or node"),
        ("router 0 node 0\nrouter 1 router 0 0\n", 2, "at least one cycle"),
        ("router 0 node 0\n/* open\n", 2, "no closing"),
        ('Switch 2 "a"\n[1] "b"[1]\n', 2, "b, which is not declared"),
        ('Switch 2 "a"\n[3] "b"[1]\nSwitch 2 "b"\n', 2, "a port of a must be"),
        ('Switch 2 "a"\n[1] "b"[1]\nSwitch 2 "b"\n[1] "a"[2]\n', 4, "port 1 of b has two cables"),
        ('Switch 2 "a"\nSwitch 2 "a"\n', 2, "declared twice"),
        ("graph [\nnode [ id 0 ]\nedge [ source 0 target 9 ]\n]", 3, "9, which is not declared"),
        ("graph [\nnode [ label 0 ]\n]", 2, "has no id"),
        ("graph [\nnode [ id 0 ]\n", 2, "cut short"),
        ('graph [\nnode [ label "a ]\n]', 2, "quote or comment left open"),
        ("<graphml>\n<graph>\n<node id='a'>\n</graph>", 4, "mismatched tag"),
        ("<html>\n</html>", 1, "not GraphML"),
        ('<!DOCTYPE graphml [\n<!ENTITY a "b">]><graphml/>', 2, "entities"),
        ("graph {\na -- ;\n}", 2, "does not allow ';'"),
        ("graph {\na -- b\n", 2, "cut short"),
        ("graph { a -- b }\ngraph { c }", 2, "does not allow 'graph'"),
        ("SwitchName=a Nodes=n[1-2\n", 1, "brackets"),
        ("SwitchName=a Nodes=n[4-2]\n", 1, "rising range"),
        ("SwitchName=a Nodes=n\nSwitchName=b Switches=c\n", 2, "c, which is not declared"),
        ('SwitchName="a Nodes=n"\n', 1, "holds another setting"),
        ("SwitchName=a Hosts=n\n", 1, "not 'Hosts=n'"),
        ("network N {\nsubmodules:\na: Missing;\n}", 3, "Missing"),
        ("import inet.node.inet.Router;\nnetwork N {\nsubmodules:\na: Router;\n}", 1, "INET"),
        ("cowsim-wiring 1\nswitch a\nlink a b\n", 3, "no switch or host b"),
        ("cowsim-wiring 2\n", 1, "reads only"),
    ],
)  # fmt: skip
def test_faults_name_file_line_and_cause(read, text, line, cause):
    with pytest.raises(InputError, match=rf"network:{line}: .*{cause}"):
        read(text)


def group(prefix):
    return "{" + " ".join(f"{prefix}{number}" for number in range(2100)) + "}"


PAST_LIMITS = {
    "host list": lambda: "SwitchName=a Nodes=n[1-999999999999]",
    "product": lambda: "SwitchName=a Nodes=[0-999]-[0-999]-[0-999]",
    "hosts": lambda: "graph { a [hosts=999999999999] }",
    "switches": lambda: "".join(f"{number} {number + 1}\n" for number in range(16384)),
    "links": lambda: f"graph {{ {group('a')} -- {group('b')} }}",
    "dot nesting": lambda: "graph " + "{" * 100_000,
    "gml nesting": lambda: "graph [ " + "a [ " * 100_000,
    "xml nesting": lambda: "<graphml>" + "<a>" * 100_000,
    "ports": lambda: 'Switch 5000 "a"\n',
}


@pytest.mark.parametrize("kind", PAST_LIMITS)
def test_limits_are_stated(read, kind):
    with pytest.raises(InputError, match=r"network:\d+: .*(limit of \d+|from 0 to 4096)"):
        read(PAST_LIMITS[kind]())


def test_parts_are_named_and_the_largest_can_be_kept(read, tmp_path):
    text = "x y\na b\nb c\n"
    with pytest.raises(InputError, match=r"2 parts: 3 of 5 switches \(a, b, c\); 2 of 5 switches \(x, y\)"):
        read(text).cluster_spec(tmp_path)
    largest = read(text, largest_component=True)
    assert (pairs(largest), len(largest.hosts)) == ([(0, 1), (1, 2)], 12)


def test_the_info_command(tmp_path):
    (tmp_path / "fabric").write_text(IBNET)
    facts = cowsim_json("topology", "info", tmp_path / "fabric")
    assert facts.items() >= {"switches": 3, "links": 4, "hosts": 2, "connected": True, "diameter": 1}.items()
    (tmp_path / "fabric").write_text(IBNET + "nonsense\n")
    assert "fabric:25: expected a node" in cowsim("topology", "info", tmp_path / "fabric", status=2).stderr
