"""InfiniBand's tools print one fabric in four ways; each must give the same cables, rates and addresses."""

import pytest

from cowsim.errors import InputError
from cowsim.topology import load_topology
from cowsim.topology.subnet import Address, Identity
from support import CORPUS
from topology.test_recognition import FILES, counts

FABRICS = CORPUS.parent / "infiniband"
shared = pytest.mark.skipif(not FABRICS.exists(), reason="the real InfiniBand fabrics are absent")


def cables(network):
    """Each as its two ends, by description, port GUID, LID and InfiniBand's port number, and its rate."""

    def at_switch(number, port):
        switch = network.subnet.switches[number]
        return switch.description, switch.ports[0].guid, switch.ports[0].lid, network.infiniband_port(port)

    def at_host(number, port):
        host = network.subnet.hosts[number]
        return host.description, host.ports[port].guid, host.ports[port].lid, host.ports[port].number

    return {
        (frozenset((near(link.a, link.a_port), at_switch(link.b, link.b_port))), link.rate, link.gbps)
        for near, links in ((at_switch, network.links), (at_host, network.host_links))
        for link in links
    }


@pytest.mark.parametrize(
    "name", ["iblinkinfo.txt", "iblinkinfo-lines.txt", "ibnetdiscover-ports.txt", "subnet.lst"]
)
def test_each_listing_of_two_leaves(read, name):
    text = (FILES / name).read_text()
    a, b = ("leaf-a", 0xAA000000000001, 1), ("leaf-b", 0xAA000000000002, 2)
    ends = [
        ((*a, 21), (*b, 21)),
        ((*a, 1), ("box1 HCA-1", 0xBB000000000001, 11, 1)),
        ((*b, 1), ("box2 HCA-1", 0xBB000000000002, 12, 1)),
    ]
    assert cables(read(text)) == {(frozenset(pair), "4xHDR", 200) for pair in ends}
    with pytest.raises(InputError, match=r"network:\d+: "):
        read(text[: text.rindex("box2") - 8])


def test_addresses_follow_our_port_numbers(read):
    network = read(
        'Switch 8 "S-00000000000000a0" # "top" enhanced port 0 lid 1 lmc 0\n'
        '[5] "H-00000000000000b0"[2](b2) # "n lid 9 1xSDR" lid 12 4xFDR10\n'
        'Ca 2 "H-00000000000000b0" # "n lid 9 1xSDR"\n'
        '[2](b2) "S-00000000000000a0"[5] # lid 12 lmc 2 "top" lid 1 4xFDR10\n'
    )
    assert network.subnet.hosts == (Identity("n lid 9 1xSDR", 0xB0, (Address(2, 0xB2, 12, 2),)),)
    assert network.subnet.switches == (Identity("top", 0xA0, (Address(0, 0xA0, 1, 0),)),)
    assert (network.host_links[0][:4], network.rates()) == ((0, 0, 0, 5), {"4xFDR10": 1})
    assert load_topology("ring:3").infiniband_port(0) == 1


def test_aggregation_nodes_keep_their_lids():
    subnet = load_topology(FILES / "sharp-nodes.ibnet").subnet
    assert [node.ports[0].lid for node in subnet.aggregation_nodes] == [139, 140, 141]


def test_the_ports_of_one_adapter_are_one_host(read):
    row = "CA %d %d 0x00000000000000b%d 4x EDR - SW 1 %d 0x00000000000000a0 ( 'twin' - 'top' )\n"
    assert counts(read(row % (2, 1, 1, 1) + row % (3, 2, 2, 2) + row % (4, 1, 5, 3))) == (1, 0, 2)


def test_iblinkinfo_of_the_switches_alone(read):
    text = (FILES / "iblinkinfo.txt").read_text()
    network = read(text[text.index("Switch") :])
    assert counts(network) == (2, 1, 2)
    assert "only at a link's far end" in network.notes[0]


@shared
@pytest.mark.parametrize("fabric", ["ring5", "torus4x4", "irregular16", "fattree32"])
def test_the_tools_agree_on_a_fabric(fabric):
    folder = FABRICS / "opensm" / fabric
    first, *others = (
        load_topology(folder / name) for name in ("ibnetdiscover.txt", "iblinkinfo.txt", "opensm-subnet.lst")
    )
    assert counts(first) == counts(load_topology(folder / "fabric.wiring"))
    assert [cables(other) for other in others] == [cables(first)] * 2


@shared
@pytest.mark.parametrize(
    ("name", "expected", "diameter", "aggregation_nodes", "rates"),
    [
        ("selene-compute.txt", (666, 8511, 3675), 6, 666, {"4xHDR"}),
        ("topograph-ndr.out", (40, 532, 542), 3, 40, {"4xNDR"}),
        ("parallel-spines.topo", (8, 47, 144), 2, 0, {"4xFDR10", "4xQDR"}),
        ("ports-listing.out", (4, 1, 3), None, 0, {"4xEDR"}),
    ],
)
def test_real_fabrics(name, expected, diameter, aggregation_nodes, rates):
    network = load_topology(FABRICS / "real" / name)
    assert (counts(network), network.diameter(), set(network.rates())) == (expected, diameter, rates)
    assert len(network.subnet.aggregation_nodes) == aggregation_nodes
