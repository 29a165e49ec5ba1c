"""Exported files come back as they were, in cowsim and in other tools."""

from xml.etree import ElementTree

import networkx as nx
import pytest

from cowsim.campaign import Job, run_campaign
from cowsim.config import ned_string
from cowsim.errors import InputError
from cowsim.kernels import Kernel
from cowsim.resultfile import ResultFile
from cowsim.topology import load_topology
from cowsim.topology.export import export_topology
from support import cowsim
from topology.samples import pairs

NAMES = ['a "b" \\', "} ${x} <b>&amp; // */ #", "Zürich $\\frac$", "H-1"]


@pytest.fixture(scope="module")
def awkward():
    """Odd names, parallel cables, lengths, a switch without hosts, and a host with two ports."""
    graph = nx.MultiGraph()
    for number, name in enumerate(NAMES):
        graph.add_node(number, name=name, hosts=2 * (number < 3))
    graph.add_node(4, type="host", name="two\nports")
    graph.add_edges_from([(0, 1), (0, 1, {"metres": 2.5}), (1, 3, {"cycles": 11}), (2, 3), (0, 2)])
    graph.add_edges_from([(4, 0, {"gbps": 12.5}), (4, 2, {"cycles": 3, "gbps": "FDR"})])
    return load_topology(graph)


def again(network, path):
    export_topology(network, path)
    return load_topology(path)


@pytest.mark.parametrize("extension", [".wiring", ".dot", ".graphml"])
def test_round_trip_keeps_everything(awkward, tmp_path, extension):
    assert [switch.name for switch in awkward.switches] == NAMES
    assert again(awkward, tmp_path / f"net{extension}") == awkward


@pytest.mark.parametrize("name", ["lab.ned", "network.ned", "2 racks.NED"])
def test_ned_round_trip_keeps_cables_and_names(awkward, tmp_path, name):
    back = again(awkward, tmp_path / name)
    assert (set(back.links), set(back.host_links)) == (set(awkward.links), set(awkward.host_links))
    assert [node.name for _, _, node in back.nodes()] == [node.name for _, _, node in awkward.nodes()]


def test_names_in_ned_survive_trailing_blanks(awkward, tmp_path):
    file = tmp_path / "Net.ned"
    back = again(awkward, file)
    file.write_text(file.read_text().replace("\n", " \n"))
    assert load_topology(file).switches == back.switches


def test_an_edge_list_gives_the_same_ports(tmp_path):
    network = load_topology("random:16:3")
    assert again(network, tmp_path / "net.txt").links == network.links


def test_an_edge_list_says_what_it_loses(awkward, tmp_path, caplog):
    assert pairs(again(awkward, tmp_path / "net.txt")) == pairs(awkward)
    assert "no hosts, ports or lengths" in caplog.text


def test_networkx_reads_the_graphml(awkward, tmp_path):
    export_topology(awkward, tmp_path / "net.graphml")
    graph = nx.read_graphml(tmp_path / "net.graphml")
    assert [graph.nodes[f"s{number}"]["name"] for number in range(4)] == NAMES
    assert (len(graph), len(graph.edges)) == (4 + 7, 5 + 8)


def test_the_picture_has_a_line_for_each_link(awkward, tmp_path):
    export_topology(awkward, tmp_path / "net.svg")
    lines = ElementTree.parse(tmp_path / "net.svg").find(".//*[@id='LineCollection_1']")
    assert len(lines) == len(awkward.links)


def test_a_refused_export_keeps_the_old_file(tmp_path):
    (tmp_path / "old.txt").write_text("old")
    with pytest.raises(InputError, match="switch without links"):
        export_topology(load_topology("ring:1"), tmp_path / "old.txt")
    assert "must be one of" in cowsim("topology", "export", "ring:4", tmp_path / "net.doc", status=2).stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old.txt", "old")]


def monitor_scalars(folder, kernel, *network):
    folder.mkdir(exist_ok=True)
    lines = ["[General]", *network, '**.routing = "UD_ITB"', "**.load = 0.02", "*.monitor.messages = 2000"]
    (folder / "omnetpp.ini").write_text("\n".join([*lines, ""]))
    campaign = run_campaign([Job(folder / "omnetpp.ini")], folder / "results", kernel, progress=False)
    campaign.check()
    scalars = ResultFile(campaign.files[0]).runs[0].scalars_of("monitor")
    return {name: scalars[name] for name in ("delivered", "accepted", "latency", "itbsPerMessage")}


@pytest.mark.parametrize("kernel", [Kernel.EMBEDDED, pytest.param(Kernel.OMNETPP, marks=pytest.mark.omnetpp)])
def test_the_exported_ned_runs_as_the_network_itself(awkward, tmp_path, kernel):
    cluster = (
        "network = cowsim.networks.Cluster",
        f"*.topology = {ned_string(awkward.cluster_spec(tmp_path))}",
    )
    expected = monitor_scalars(tmp_path / "cluster", Kernel.EMBEDDED, *cluster)
    assert expected["delivered"] >= 2000
    export_topology(awkward, tmp_path / "ned" / "Lab.ned")
    assert monitor_scalars(tmp_path / "ned", kernel, "network = Lab") == expected
    if kernel == Kernel.OMNETPP:
        assert monitor_scalars(tmp_path / "cluster", kernel, *cluster) == expected
