"""Files are read for what they are, or refused with the option that settles the doubt."""

from pathlib import Path

import networkx as nx
import pytest

from cowsim.errors import InputError
from cowsim.topology import load_topology
from support import cowsim, cowsim_json
from topology.samples import TRIANGLE, pairs

FILES = Path(__file__).parent / "files"

# Switches, links and hosts; None where the file names no hosts.
COUNTS = {
    "sharp-nodes.ibnet": (3, 2, 4),
    "tabs-lost.ibnet": (3, 2, 4),
    "prompt-at-end.ibnet": (3, 2, 4),
    "one-loop.ibnet": (1, 0, 2),
    "planes.net": (2, 0, 3),
    "iblinkinfo.txt": (2, 1, 2),
    "ibnetdiscover-ports.txt": (2, 1, 2),
    "ns3-rdma.txt": (3, 2, 4),
    "ns3-simai.txt": (3, 2, 4),
    "scontrol-show-topo.txt": (3, 2, 6),
    "slurm-topology.yaml": (3, 2, 6),
    "include.conf": (3, 2, 4),
    "blank.conf": (3, 2, 5),
    "roles.dot": (3, 2, 2),
    "strict.dot": (3, 2, None),
    "subg.dot": (4, 3, None),
    "key-defaults.graphml": (2, 1, 2),
    "bool.graphml": (2, 1, None),
    "dtd.graphml": (2, 1, None),
    "group.gml": (2, 1, None),
    "nan-length.gml": (3, 2, None),
    "oneway.anynet": (3, 2, 3),
    "hdr.csv": (3, 3, None),
    "ports.csv": (3, 3, None),
    "cabling-headed.csv": (4, 3, None),
    "cabling.ndt": (3, 2, None),
    "five-columns.txt": (3, 3, None),
    "two_row_header.csv": (4, 5, None),
    "count-row.txt": (4, 5, None),
    "parallel-cables.txt": (2, 4, None),
    "nx-dict-lengths.txt": (3, 2, None),
    "nx-tuple-grid.txt": (6, 7, None),
    "ned/nets/Three.ned": (3, 3, None),
}


def counts(network):
    return len(network.switches), len(network.links), len(network.hosts)


@pytest.mark.parametrize("name", COUNTS)
def test_counts(name):
    switches, links, hosts = COUNTS[name]
    assert counts(load_topology(FILES / name)) == (switches, links, hosts or 4 * switches)


SAVED = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "empty rows": lambda text: "\n" + text.replace("\n", "\n\n"),
    "title": lambda text: "The cabling of our lab, as it was in May\n" + text,
    "upper case": str.upper,
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_saved_another_way_is_the_same_or_refused(read, way):
    refused = set()
    for name in COUNTS.keys() - {"include.conf", "ned/nets/Three.ned"}:
        try:
            network = read(SAVED[way]((FILES / name).read_text()))
        except InputError:
            refused.add(name)
        else:
            switches, links, hosts = COUNTS[name]
            assert counts(network) == (switches, links, hosts or 4 * switches), name
    # These languages allow no title, and XML minds its case.
    strict = {
        "title": (".dot", ".graphml", ".gml", ".yaml"),
        "upper case": (".graphml", "rdma.txt", "simai.txt"),
    }
    assert all(name.endswith(strict.get(way, ())) for name in refused), refused


@pytest.mark.parametrize(
    ("name", "field", "values"),
    [
        ("nx-dict-lengths.txt", "metres", [200, 200]),
        ("strict.dot", "metres", [50, 0]),
        ("nan-length.gml", "metres", [40, 0]),
        ("two_row_header.csv", "metres", [20.5, 20, 20, 3, 1200]),
        ("ns3-rdma.txt", "gbps", [100, 100]),
        ("ns3-simai.txt", "nanoseconds", [1000, 1000]),
        ("five-columns.txt", "gbps", [0, 0, 0]),
        ("cabling.ndt", "a_port", [21, 21]),
        ("cabling-headed.csv", "b_port", [1, 2, 3]),
        ("ports.csv", "b_port", [6, 6, 6]),
    ],
)
def test_what_the_links_keep(name, field, values):
    assert [getattr(link, field) for link in load_topology(FILES / name).links] == values


@pytest.mark.parametrize(
    ("name", "warning"),
    [
        ("sharp-nodes.ibnet", "3 aggregation node(s) are part of their switch"),
        ("one-loop.ibnet", "dropped 1 self-loop"),
        ("oneway.anynet", "oneway.anynet:2: in BookSim a latency holds one way, and is 1 cycle"),
        ("hdr.csv", "took 'sw_a sw_b' for headings"),
        ("group.gml", "groups of a drawing"),
        ("five-columns.txt", "ignored rate, whose unit is unknown"),
    ],
)
def test_what_is_dropped_or_assumed_is_said(name, warning, caplog):
    assert any(warning in note for note in load_topology(FILES / name).notes)
    assert warning in caplog.text


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("htsim-tiers.topo", "htsim"),
        ("inet-coordinates.txt", "coordinates"),
        ("ibroute.txt", "forwarding table"),
        ("simgrid-cluster.xml", "SimGrid"),
        ("nx-adjlist.txt", "--format adjlist"),
        ("thousands_points.csv", r":6: the point in '1\.200'"),
        ("two-networks.ned", "Ring3, Ring4; choose one with --network"),
    ],
)
def test_other_files_are_named(name, cause):
    with pytest.raises(InputError, match=cause):
        load_topology(FILES / name)


@pytest.mark.parametrize(
    "text",
    [
        "width 4\nheight 4\n",
        "name lab\nnodes 12\nspeed fast\n",
        "colour red\nsize large\n",
        "nodes: 12\nlinks: 20\n",
        "10.0.0.1 head\n10.0.0.2 login\n",
        "1 1.50\n2 1.52\n4 1.61\n",
        "these are some\nlines of prose\n",
        "upper,lower\ncore,rack\nrack,edge\n",
        "Network 1\n0 1\n1 2\n",
        "9 3\n0 1\n1 2\n2 0\n",
        "leaf 21 spine 1\nedge 21 spine 2\n",
        "1 5 2 6\n2 5 3 6\n3 5 1 6\n",
        "0 1 2\n1 2 3\n2 3 0\n3 0 1\n",
        "cycle,source,destination,bytes\n0,1,2,32\n",
        "cable,one,other\n1,7,8\n2,8,9\n",
        "[General]\nnetwork = Net\n",
        "*Vertices 2\n*Edges\n1 2\n",
        "sw_a,sw_b\n",
        "Cabling plan\nSwitch A;Switch B\n",
        "0,1\n1,2\nfrom,to\n2,0\n",
        "from,to\na,b\nb,c\n\nhost,switch\nn1,a\nn2,c\n",
        "from,to\na,b\nb,c\nTotal,2\n",
        '"","V1","V2"\n"1",0,1\n"2",1,2\n"3",2,0\n',
        '"from" "to"\n"1" "a" "b"\n"2" "b" "c"\n"3" "c" "a"\n',
        ",a,b,c\na,0,1,1\nb,1,0,1\nc,1,1,0\n",
        "a b c\n0 1 1\n1 0 1\n1 1 0\n",
        "0 1 0\n0 0 1\n1 0 0\n",
        "size,latency\n1,10\n2,20\n4,35\n",
        "node01 slots=4\nnode02 slots=4\n",
        "from,to\nleaf1:1,spine1:1\nleaf2:1,spine1:2\n",
    ],
)
def test_doubt_is_refused_with_the_option_that_settles_it(read, text):
    with pytest.raises(InputError, match=r"network:\d+: .*--(format|columns)"):
        read(text)


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("core 1\ncore 2\n", [(0, 1), (0, 2)]),
        ("north hub\nsouth hub\n", [(0, 1), (1, 2)]),
        ("left right\nright top\ntop left\n", TRIANGLE),
        ("node1 node2\nnode3 node4\n", [(0, 1), (2, 3)]),
        ("0 1\n2 3\n", [(0, 1), (2, 3)]),
        ("a b\n", [(0, 1)]),
        ("switch1,switch2\n", [(0, 1)]),
        ("rack:1 rack:2\nrack:2 rack:3\nrack:3 rack:1\n", TRIANGLE),
        ("Source,Target\na,b\nsource,target\nb,c\nc,a\n", TRIANGLE),
        ("from to\n1 2 1\n2 3 1\n3 1 1\n", TRIANGLE),
        ("0 1\n1\t2\n2\t0\n", TRIANGLE),
        ("0 1 1\n1 2 1\n2 0 1\n", TRIANGLE),
        ("a -- b\nb -- c\nc -- a\n", TRIANGLE),
        ("```text\n| from | to |\n|---|---|\n| a | b |\n| b | c |\n| c | a |\n```\n", TRIANGLE),
        ("from,to,cycles\n(name),(name),(cycles)\n0,1,5\n1,2,5\n2,0e+00,5\n", TRIANGLE),
        ("Z\u00fcrich b\nb c\nc Zu\u0308rich\n", TRIANGLE),
        ("u v\na b\nb c\nc a\n", TRIANGLE),
        ("from,to\na,b\nfrom,to\nb,c\nc,a\n", TRIANGLE),
        ("# FromNodeId\tToNodeId\n0\t1\n0\t2\n1\t2\n", TRIANGLE),
        ("Local Device;Local Port;Remote Device;Remote Port\na;1;b;1\nb;1;a;1\nb;2;c;1\nc;2;a;2\n", TRIANGLE),
    ],
)
def test_edge_lists_that_leave_no_doubt(read, text, links):
    assert pairs(read(text)) == links


@pytest.mark.parametrize(
    ("text", "choice", "expected"),
    [
        ("upper,lower\ncore,rack\nrack,edge\n", {"format": "edgelist"}, (5, 3)),
        ("upper,lower\ncore,rack\nrack,edge\n", {"columns": "source,target"}, (3, 2)),
        ("cable,one,other\n1,7,8\n2,8,9\n", {"columns": "one,other"}, (3, 2)),
        ("cable,one,other\n1,7,8\n2,8,9\n", {"columns": "2,3"}, (3, 2)),
        ('"from" "to"\n"1" "a" "b"\n"2" "b" "c"\n', {"columns": "2,3"}, (3, 2)),
        ('"","V1","V2"\n"1",0,1\n"2",1,2\n', {"columns": "2,3"}, (3, 2)),
        ("sw_a,sw_b\n", {"format": "edgelist"}, (2, 1)),
        ("1 5 2 6\n2 5 3 6\n3 5 1 6\n", {"columns": "source,source_port,target,target_port"}, (3, 3)),
        ("1 5 2 6\n2 5 3 6\n3 5 1 6\n", {"columns": "1,2,3,4"}, (3, 3)),
        ((FILES / "nx-adjlist.txt").read_text(), {"format": "adjlist"}, (5, 10)),
        ((FILES / "two-networks.ned").read_text(), {"network": "Ring3"}, (3, 3)),
    ],
)
def test_options_settle_it(read, text, choice, expected):
    assert counts(read(text, **choice))[:2] == expected


@pytest.mark.parametrize(
    "choice",
    [{"format": "visio"}, {"columns": "source"}, {"network": "N"}, {"format": "dot", "columns": "1,2"}],
    ids=str,
)
def test_an_option_that_cannot_apply_is_refused(read, choice):
    with pytest.raises(InputError, match=f"--{list(choice)[-1]}"):
        read("0 1\n", **choice)
    with pytest.raises(InputError, match="is for a file"):
        load_topology("ring:4", **choice)


def test_columns_with_units_and_hosts(read):
    network = read(
        "Host,Port,Switch,Port,Length,Speed,Delay\nn1,1,leaf,7,3 m,HDR100,0.5us\nn2,1,leaf,8,,25G,\n"
    )
    assert counts(network) == (1, 0, 2)
    kept = [(*link[3:], link.gbps, link.rate, link.nanoseconds) for link in network.host_links]
    assert kept == [(7, 3, 0, 100, "2xHDR", 500), (8, 0, 0, 25, "", 0)]


@pytest.mark.parametrize(
    ("heading", "gbps"), [("Speed (Gb/s)", 25), ("GBPS", 25), ("Speed (GB/s)", 0), ("GBps", 0)]
)
def test_gigabytes_are_not_taken_for_gigabits(read, heading, gbps):
    network = read(f"from,to,{heading}\na,b,25\nb,c,25\n")
    assert network.links[0].gbps == gbps
    assert any("a capital B means bytes" in note for note in network.notes) == (gbps == 0)


def test_a_delay_without_a_unit_is_named_beside_a_length(read):
    assert "ignored latency" in read("from,to,length,latency\na,b,10m,5\n").notes[0]


def test_networkx_graphs_and_adjacency_lists(tmp_path):
    path = FILES / "key-defaults.graphml"
    network = load_topology(nx.read_graphml(path))
    assert (counts(network), {link.metres for _, _, link in network.cables()}) == ((2, 1, 2), {50})
    nx.write_adjlist(nx.petersen_graph(), tmp_path / "graph")
    assert pairs(load_topology(tmp_path / "graph", format="adjlist")) == sorted(nx.petersen_graph().edges)
    with pytest.raises(InputError, match="adjlist"):
        load_topology(tmp_path / "graph")


def test_slurm_names_and_includes(tmp_path):
    network = load_topology(FILES / "blank.conf")
    assert [host.name for host in network.hosts] == ["a1", "a2", "b1", "b2", "c1"]
    assert load_topology(FILES / "scontrol-show-topo.txt").hosts_on_switches() == [3, 3, 0]
    (tmp_path / "top.conf").write_text("Include part.conf\n")
    for text, cause in (
        ("\nSwitchName=a Hosts=n", "part.conf:2: expected"),
        ("Include top.conf", "by itself"),
    ):
        (tmp_path / "part.conf").write_text(text)
        with pytest.raises(InputError, match=cause):
            load_topology(tmp_path / "top.conf")


def test_a_choice_among_slurms_topologies(read):
    text = (FILES / "slurm-topology.yaml").read_text()
    text += "- topology: racks\n  block:\n    blocks:\n      - block: b1\n        nodes: box[01-02]\n"
    assert counts(read(text)) == (3, 2, 6)
    assert [host.name for host in read(text, network="racks").hosts] == ["box01", "box02"]
    with pytest.raises(InputError, match="--network among: fabric, racks"):
        read(text.replace("true", "false"))


def test_links_of_ns3_are_counted(read):
    text = (FILES / "ns3-rdma.txt").read_text()
    assert "ignored the 1 line(s)" in read(text + "First line: total node #\n").notes[0]
    with pytest.raises(InputError, match="counts 6 links, but 5 follow"):
        read(text.rpartition("5 6 100")[0])


def test_rails_need_only_a_part_for_each_pair_of_hosts(read):
    text = (FILES / "planes.net").read_text()
    read(text).require_connected()
    apart = 'Switch 2 "p"\n[1] "a"[1]\n[2] "b"[1]\nSwitch 2 "q"\n[1] "b"[2]\n[2] "c"[1]\n'
    with pytest.raises(InputError, match="in 2 parts"):
        read(apart + 'Hca 1 "a"\nHca 2 "b"\nHca 1 "c"\n').require_connected()


def test_the_models_refuse_a_row_of_counts():
    from cowsim.topology.kernel import ask_kernel

    with pytest.raises(InputError, match=r"count-row\.txt:1: this row may be a link"):
        ask_kernel(str(FILES / "count-row.txt"), None)


def test_commands_take_the_options_and_say_what_they_understood():
    file = FILES / "nx-adjlist.txt"
    facts = cowsim_json("topology", "info", file, "--format", "adjlist")
    assert (facts["format"], facts["links"]) == ("adjlist", 10)
    said = cowsim("routes", file, "--format", "adjlist").stderr
    assert "as an adjacency list: 5 switch(es), 10 link(s), 20 host(s) (it names none" in said
