"""Lone packets of 32 bytes through odd networks, against the zero-load formula.

One takes 74 cycles through one switch and 32 more for each further one, with cables of 8 cycles.
"""

import pandas as pd
import pytest

import cowsim
from cowsim.errors import InputError


def cycles(network, *messages, routing="UD", **options):
    """The messages, each a source and a destination, all start at once."""
    trace = pd.DataFrame(
        [(0, *ends, 32) for ends in messages], columns=["cycle", "source", "destination", "bytes"]
    )
    times = cowsim.replay(network, trace, routing, **options)
    return list(times["delivered"] - times["injected"])


def through(switches):
    return 74 + 32 * (switches - 1)


def test_each_cable_has_its_own_length(read):
    # 20 m at 4.92 ns a metre are 16 cycles, and 1 m is one.
    network = read("source,target,metres\n0,1,20\n1,2,1\n2,3,\n", hosts_per_switch=1)
    assert cycles(network, (0, 1), (1, 2), (2, 3)) == [through(2) + 8, through(2) - 7, through(2)]


def test_anynet_latencies_are_cycles(read):
    network = read("router 0 node 0 1 router 1 12\nrouter 1 node 1 3\n")
    assert cycles(network, (0, 1)) == [through(2) - 3 * 8 + 1 + 12 + 3]


def test_a_switch_of_300_ports(read):
    assert cycles(read("SwitchName=big Nodes=n[1-300]"), (0, 299), (299, 1)) == [through(1)] * 2


def test_parallel_cables_carry_packets_side_by_side(read):
    network = read("0 1\n0 1\n", hosts_per_switch=2)

    def delivered(second_route):
        rows = [(0, 0, 2, 32, "2 0"), (0, 1, 3, 32, second_route)]
        trace = pd.DataFrame(rows, columns=["cycle", "source", "destination", "bytes", "route"])
        return list(cowsim.replay(network, trace)["delivered"])

    assert delivered("3 1") == [through(2)] * 2
    assert delivered("2 1")[1] > through(2) + 32


TWO_PORTS = "graph { node [type=host]; x y z; node [type=switch]; a -- b -- c; x -- a; y -- {a c}; z -- c }"


def test_a_host_with_two_ports_uses_both_and_forwards_nothing(read):
    network = read(TWO_PORTS)
    assert cycles(network, (0, 1), (2, 1)) == [through(1)] * 2
    assert cycles(network, (1, 0), (1, 2)) == [through(1)] * 2
    assert cycles(network, (0, 2)) == [through(3)]


def test_it_outlives_the_failure_of_one_of_its_switches(read):
    assert cycles(read(TWO_PORTS), (1, 2), failed_switches="0") == [through(1)]


def test_a_turn_on_a_switch_without_hosts_is_avoided(read):
    # From 2 to 4 with root 0, the short way turns from down to up at switch 3.
    def ring(hosts_on_3):
        return read(f"graph {{ node [hosts=1]; 0 -- 1 -- 2 -- 3 -- 4 -- 5 -- 0; 3 [hosts={hosts_on_3}] }}")

    assert cycles(ring(0), (2, 3), routing="UD_ITB", root=0) == [through(5)]
    routes = cowsim.routes(ring(1), "UD_ITB", root=0).set_index(["source", "destination"])["route"]
    assert routes[2, 4] == "2 0 I 2 0"


@pytest.mark.parametrize(
    ("failure", "switches"), [({}, 3), ({"failed_links": "0-1"}, 4), ({"failed_switches": "1"}, 4)]
)
def test_a_failure_sends_packets_the_long_way(failure, switches):
    assert cycles("ring:5", (0, 2), hosts_per_switch=1, root=0, **failure) == [through(switches)]


def test_failures_that_split_the_network_are_refused():
    with pytest.raises(InputError, match="parts"):
        cycles("ring:5", (0, 1), failed_links="1-2 3-4")
