"""MultiEdge, against its abstract and against closed forms."""

import random

import pytest
from pytest import approx

from cowsim.studies.hosts.measures import values
from hosts.host_support import PAIR, STREAM, data_file, quick_study, scalars, simulate

LINK_MBPS = 1000 * (9000 - 32) / (9000 + 38)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return quick_study("multiedge", tmp_path_factory.mktemp("multiedge"))


@pytest.fixture(scope="module")
def runs(study):
    return data_file(study[1], "multiedge.csv").set_index(["links", "link_gbps", "protocol"]).sort_index()


def test_the_abstracts_figures_at_8_links(study, runs):
    share = runs["mbps"][8, 1] / 80
    assert share["base"] == approx(65, abs=5)
    assert share["polling"] == approx(80, abs=1)
    assert share["no copies"] == approx(100, abs=2)
    assert 100 * (share["no copies"] / share["base"] - 1) == approx(66, abs=5)
    assert [claim.holds for claim in study[1].claims] == [True] * 7


def test_polling_matters_only_with_several_links(runs):
    gain = runs["percent_of_nominal"].unstack().eval("polling - base")
    assert gain[1, 1] == approx(0, abs=0.1)
    assert 0 < gain[1, 10] < 5
    assert gain[8, 1] > 15


def test_without_copies_the_links_are_full(runs):
    for (links, gbps), mbps in runs["mbps"].unstack()["no copies"].items():
        assert mbps == approx(links * gbps * LINK_MBPS, rel=0.005)


def test_cpu_use_by_cause_follows_from_the_throughput(runs):
    for (_, _, protocol), run in runs.iterrows():
        copied = 0 if "no copies" in protocol else 2 * run["mbps"] / 8 * 0.491e-3  # seconds a second
        assert run["cpu_copies"] == approx(100 * copied / 2, rel=0.01)
        assert (run["cpu_interrupts"] == 0) == (run["cpu_polling"] > 0) == ("polling" in protocol)
    assert runs.loc[8, 1, "base"].filter(like="cpu_").sum() == approx(50, abs=0.5)


@pytest.mark.parametrize(
    ("config", "capacities"), [("MultiEdgeUnequal", [0.1, 1, 1, 1]), ("MultiEdgeLoaded", [0.4, 0.4, 1, 1])]
)
def test_round_robin_gets_the_slowest_link_and_dynamic_gets_all(study, config, capacities):
    def mbps(scheduler):
        return values(study[0], "throughput", config, scheduler=scheduler).item()

    assert mbps("RoundRobinScheduler") == approx(4 * min(capacities) * LINK_MBPS, rel=0.05)
    assert mbps("DynamicScheduler") == approx(sum(capacities) * LINK_MBPS, rel=0.03)


def test_reordering_across_links_is_not_taken_for_loss(study):
    for config in ("MultiEdgeLinks", "MultiEdgeUnequal", "MultiEdgeLoaded"):
        assert values(study[0], "framesResent", config).sum() == 0


@pytest.mark.parametrize("seed", range(12))
def test_every_byte_arrives_once_and_in_order_whatever_is_lost(seed):
    choose = random.Random(seed).choice
    size = choose([1, 8968, 8969, 100_000])
    results = simulate(
        f"""{PAIR}{STREAM}
        seed-set = {seed}
        *.node[1].app[0].peer = 0
        **.transport.typename = "{choose(["MultiEdgeStack", "GammaStack", "IpStack"])}"
        **.scheduler.typename = "{choose(["RoundRobinScheduler", "DynamicScheduler"])}"
        *.links = {choose([1, 2, 5, 8])}
        **.window = {choose([1, 3, 64])}
        **.messages = 60
        **.messageSize = {size}B
        **.nic[0].datarate = {choose([10, 1000])}Mbps
        **.lossRate = {choose([0.05, 0.2, 0.5])}
        """
    )
    assert sum(scalars(results, "framesLost")) > 0
    assert scalars(results, "bytesDelivered") == scalars(results, "bytesReceived") == [60 * size] * 2
    assert scalars(results, "misplacedFragments") == scalars(results, "misorderedMessages") == [0, 0]
