"""Throughputs that are known without a simulator, as shares of a link's rate."""

import random

import networkx as nx
import pandas as pd
import pytest

from cowsim import api

PAYLOAD = 998  # 1,024 bytes on the wire: 16 blocks
PACKET_TIME, CABLE, SWITCH = 81_920, 49_200, 100_000


def shares(topology, rows, **options):
    """Of each sender, once the queues have filled and until the first runs out of messages."""
    trace = pd.DataFrame(rows, columns=["source", "destination", "route"]).assign(cycle=0, bytes=PAYLOAD)
    times = api.replay(topology, trace, fabric="infiniband", mtu=PAYLOAD, **options)
    end = times.groupby(trace["source"])["injected"].max().min()
    inside = times["delivered"].between(end / 4, end)
    return list(inside.groupby(trace["source"]).sum() * PACKET_TIME / (end * 3 / 4))


def one_switch(ports, **options):
    draw = random.Random(ports)
    targets = [(source, draw.randrange(ports)) for source in range(ports) for _ in range(24_000 // ports)]
    rows = [(source, target, str(target)) for source, target in targets]
    return sum(shares("full:1", rows, hosts_per_switch=ports, **options)) / ports


@pytest.mark.parametrize(("ports", "limit"), [(2, 0.75), (4, 0.6553), (8, 0.6184)])
def test_fifo_meets_the_head_of_line_limit(ports, limit):
    assert one_switch(ports, queueing="fifo") == pytest.approx(limit, rel=0.02)


def test_voq_carries_nearly_all():
    assert one_switch(4, port_buffer="1MiB") == pytest.approx(1, rel=0.02)


@pytest.mark.parametrize("room", [1, 2, 3, 4])
def test_one_flow_is_limited_by_its_credits(room):
    found = shares("full:1", [(0, 1, "1")] * 400, port_buffer=room * 1024)
    expected = min(1, room * PACKET_TIME / (PACKET_TIME + 2 * CABLE + SWITCH))
    assert found == pytest.approx([expected], rel=0.02)


def test_senders_on_a_chain_get_halves():
    # Two hosts a switch; port 2 leads on from the first switch, and port 3 from the others.
    routes = {0: "2 3 3 1", 2: "3 3 1", 4: "3 1", 6: "1"}
    rows = [(source, 7, route) for source, route in routes.items()] * 1500
    found = shares(nx.path_graph(4), rows, hosts_per_switch=2, port_buffer=8192)
    assert found == pytest.approx([1 / 8, 1 / 8, 1 / 4, 1 / 2], rel=0.02)


@pytest.mark.parametrize(("lane", "victim"), [(0, 1 / 6), (1, 2 / 3)])
def test_a_victim_of_a_hot_spot_escapes_on_another_lane(lane, victim):
    # Host 7 is hot: hosts 4 and 5 beside it get a third each, and hosts 0 and 1 share the last third.
    hot = [(0, 7, "4 3"), (1, 7, "4 3"), (4, 7, "3"), (5, 7, "3")]
    found = shares("full:2", [*hot, (2, 6, f"4:{lane} 2")] * 1500, lanes=2, port_buffer=16384)
    assert found == pytest.approx([1 / 6, 1 / 6, victim, 1 / 3, 1 / 3], rel=0.02)


@pytest.mark.parametrize(
    ("tables", "expected"),
    [
        ({}, [1 / 3] * 3),
        ({"low_weights": "0:16,1:32,2:80"}, [1 / 8, 2 / 8, 5 / 8]),
        ({"high_weights": "0:4", "low_weights": "1:4,2:4"}, [1 / 2, 1 / 4, 1 / 4]),
        ({"high_weights": "0:4", "low_weights": "1:4,2:4", "high_limit": 1}, [4 / 5, 1 / 10, 1 / 10]),
    ],
)
def test_lanes_share_a_link_by_weight(tables, expected):
    rows = [(lane, 3, f"3:{lane}") for lane in range(3)] * 1500
    assert shares("full:1", rows, **tables) == pytest.approx(expected, rel=0.02)
