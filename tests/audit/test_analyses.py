"""The audit's measures, against answers known without it."""

from dataclasses import replace
from math import comb

import numpy as np
import pytest

from audit.audit_support import FAT_TREE, channels_of, shared
from cowsim.audit import cabling, failures, traffic
from cowsim.audit.job import job_members
from cowsim.errors import InputError
from cowsim.subnet.channels import Channels
from cowsim.subnet.importing import load_tables
from cowsim.subnet.listed import ListedRoutes, route_crossings
from cowsim.topology.tiers import tiers_of
from support import CORPUS

HOSTS = np.arange(32)


def fat_tree(engine):
    return load_tables(channels_of(FAT_TREE / "ibnetdiscover.txt"), FAT_TREE / engine / "opensm.fdbs").tracing


def without(source, *pairs):
    network = channels_of(source).topology
    links = list(network.links)
    for pair in pairs:
        links.remove(next(link for link in links if {link.a, link.b} == set(pair)))
    return Channels(replace(network, links=tuple(links), generator=None))


def gaps(channels):
    return cabling.missing_cables(channels, tiers_of(channels.topology))


def test_bisection_through_one_spine_has_a_closed_form():
    # OpenSM's LASH uses one uplink of each leaf, so a pair on two leaves shares it with those other
    # hosts of the two that are not paired inside their leaf.
    def matchings(count):
        return np.prod(np.arange(count - 1, 0, -2, dtype=float))

    def crossing(inner_a, inner_b):
        """Pairings of the other 30 hosts with this many pairs inside each of the two leaves."""
        free_a, free_b = 3 - 2 * inner_a, 3 - 2 * inner_b
        ways = sum(
            comb(free_a, k) * np.prod(np.arange(free_b, free_b - k, -1.0))
            * np.prod(np.arange(24, 24 - (free_a + free_b - 2 * k), -1.0))
            * matchings(24 - (free_a + free_b - 2 * k))
            for k in range(min(free_a, free_b) + 1)
        )  # fmt: skip
        return 3 ** (inner_a + inner_b) * ways / matchings(30)

    share = sum(crossing(a, b) / (4 - 2 * min(a, b)) for a in (0, 1) for b in (0, 1))
    found = traffic.bisection(fat_tree("lash"), HOSTS, seed=0)
    assert found.mean == pytest.approx(3 / 31 + 28 / 31 * share, abs=2 * found.ci95)
    assert found.low < found.mean < found.high and 0 < found.ci95 < 0.005


def test_uniform_and_shift_traffic_on_the_fat_tree():
    assert traffic.uniform_load(fat_tree("ftree"), HOSTS) == pytest.approx(np.full(64, 28 / 31))
    assert traffic.uniform_share(traffic.uniform_load(fat_tree("lash"), HOSTS)) == pytest.approx(31 / 112)
    by_leaf = np.argsort(fat_tree("lash").channels.leaf, kind="stable")
    shift = traffic.worst_shift(fat_tree("lash"), by_leaf)
    assert (shift.distance, shift.share, shift.load.max(), shift.tried) == (4, 0.25, 4, 31)


def test_listed_routes_follow_itbs_and_ignore_lanes():
    channels = channels_of("ring:4")
    link = next(link for link in channels.topology.links if (link.a, link.b) == (0, 1))
    _, crossed = route_crossings(channels, np.array([0]), [f"1 I {link.a_port}:3 2"])
    assert [channels.channel_name(channel) for channel in crossed] == [
        "h0 -> s0 port 0",
        "s0 port 1 -> h1",
        "h1 -> s0 port 1",
        f"s0 port {link.a_port} -> s1 port {link.b_port}",
        "s1 port 2 -> h6",
    ]
    listed = ListedRoutes(channels, np.array([0, 1]), np.array([6, 0]), [f"{link.a_port} 2", "0"])
    assert listed.carried(np.array([0, 6])).sum() == 1 and listed.carried(np.array([0, 1])).sum() == 0


@pytest.mark.parametrize(
    ("source", "counts"),
    [("clos:6:3:2", [6, 3]), ("fattree:4", [8, 8, 4]), ("torus:4x4", None), ("dragonfly:2:4:2", None)],
)
def test_trees_have_tiers_and_whole_networks_lack_no_cable(source, counts):
    tiers = tiers_of(channels_of(source).topology)
    assert (tiers and np.bincount(tiers).tolist()) == counts
    assert not gaps(channels_of(source))


def test_a_cable_missing_from_a_tree_or_a_bundle_is_found():
    assert gaps(without("clos:6:3:2", (2, 7))) == [(2, 7, 0, 1)]
    whole = channels_of("fattree:4").topology
    tiers = tiers_of(whole)
    top = next(link for link in whole.links if tiers[link.a] + tiers[link.b] == 3)
    assert [{gap.a, gap.b} for gap in gaps(without("fattree:4", top[:2]))] == [set(top[:2])]
    ring = channels_of("ring:5").topology
    doubled = tuple(link._replace(a_port=link.a_port + 2, b_port=link.b_port + 2) for link in ring.links[1:])
    assert gaps(Channels(replace(ring, links=ring.links + doubled))) == [(*sorted(ring.links[0][:2]), 1, 2)]


def test_only_the_cables_of_an_empty_leaf_are_detours():
    network = channels_of("clos:3:2:1").topology
    channels = Channels(replace(network, host_links=network.host_links[:2]))
    spared = cabling.detours(channels, list(range(6)))
    assert sorted(sorted(channels.cables[cable][:2]) for cable in spared) == [[2, 3], [2, 4]]


def test_a_link_is_slow_only_beside_its_own_kind():
    network = channels_of("clos:4:2:2").topology
    links = [link._replace(gbps=200, rate="4xHDR") for link in network.links]
    hosts = [link._replace(gbps=100, rate="4xEDR") for link in network.host_links]
    links[3], links[4] = links[3]._replace(gbps=100, rate="4xEDR"), links[4]._replace(gbps=400, rate="4xNDR")
    hosts[0] = hosts[0]._replace(rate="2xHDR")
    channels = Channels(replace(network, links=tuple(links), host_links=tuple(hosts)))
    assert [slow.cable for slow in cabling.slow_links(channels, tiers_of(network))] == [3, 8]
    ratios = [leaf.host_gbps / leaf.uplink_gbps for leaf in cabling.leaves(channels, tiers_of(network))]
    assert ratios == pytest.approx([2 / 3, 1 / 2, 1 / 2, 1 / 3])


@pytest.mark.corpus
def test_the_slow_links_of_psmn_are_its_ddr_host_links():
    channels = channels_of(CORPUS / "ibnet" / "psmn-x5.topofile")
    slow = sorted(slow.cable for slow in cabling.slow_links(channels, tiers_of(channels.topology)))
    assert slow == [cable for cable, link in enumerate(channels.cables) if link.rate == "4xDDR"]
    assert len(slow) == 23 and 2 * slow[0] >= channels.between


def test_the_missing_cable_of_a_real_fabric():
    channels = channels_of(shared("real/parallel-spines.topo"))
    ((a, b, cables, expected),) = gaps(channels)
    names = channels.switch_names
    assert (names[a], names[b], cables, expected) == ("MF0;ib1:SX6036/U1", "MF0;ib8:SX6036/U1", 3, 4)
    assert not cabling.slow_links(channels, tiers_of(channels.topology))


def test_the_estimate_puts_a_leafs_last_cable_and_its_spine_first():
    channels = without("clos:6:3:2", (2, 6), (2, 7))
    tiers = tiers_of(channels.topology)
    (cable, spine), count = failures.likely_worst(channels, tiers, np.full(channels.between, 0.5), 2)
    assert (set(channels.cables[cable.cable][:2]), spine.switch, count) == ({2, 8}, 8, 16 + 9)


def test_a_job_is_a_slurm_host_list():
    channels = channels_of(FAT_TREE / "ibnetdiscover.txt")
    names = [channels.host_port(member) for member in job_members(channels, "H[9-11],h2,h10")]
    assert names == ["h9 HCA-1", "h10 HCA-1", "h11 HCA-1", "h2 HCA-1"]
    for hosts, message in {"h[30-33]": "no host h32, h33", "h1": "two hosts", "h[1-": "brackets"}.items():
        with pytest.raises(InputError, match=f"--hosts: .*{message}"):
            job_members(channels, hosts)
