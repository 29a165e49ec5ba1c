"""Lanes in the proof, and the forwarding file in both directions."""

from dataclasses import replace

import numpy as np
import pytest

from cowsim.errors import InputError
from cowsim.routing import analyse_routes
from cowsim.routing.export import NotByDestinationError, compute_forwarding
from cowsim.routing.forwarding import NO_ENTRY, Forwarding
from cowsim.topology import load_topology
from routing.route_support import survey

LANES = ["**.mapper.lanes = 15"]
RING = load_topology("ring:5", hosts_per_switch=1)


def clockwise():
    """Tables for RING whose packets all go one way round."""
    ports = np.zeros((5, 5), np.int16)
    for link in RING.links:
        rising = (link.a + 1) % 5 == link.b
        ports[link.a if rising else link.b] = link.a_port if rising else link.b_port
    for link in RING.host_links:
        ports[link.b, link.a] = link.b_port
    return Forwarding(np.array([(host, 0) for host in range(5)], np.int32), ports)


@pytest.mark.parametrize(
    ("network", "routing"), [("random:10:1", "DFSSSP"), ("torus:5x5", "DOR"), ("ring:7", "MIN")]
)
def test_exported_tables_give_the_same_routes_and_bytes(tmp_path, network, routing):
    network = load_topology(network, hosts_per_switch=2)
    tables = compute_forwarding(network, routing)
    file = tables.write(tmp_path / "first.forwarding")
    assert tables.routing == routing
    assert (
        survey(tmp_path, network, file, lines=LANES)[1] == survey(tmp_path, network, routing, lines=LANES)[1]
    )
    analyse_routes(network, file, overrides=LANES, out=tmp_path / "second.forwarding")
    assert (tmp_path / "second.forwarding").read_bytes() == file.read_bytes()


def test_failures_leave_no_entries():
    tables = compute_forwarding(RING, failed_switches="2")
    assert tables.ends[:, 0].tolist() == [0, 1, 3, 4]
    assert (tables.ports == NO_ENTRY).all(axis=1).tolist() == [False, False, True, False, False]
    assert tables.routing in ("FTREE", "DFSSSP")


def test_a_routing_by_source_has_no_tables(tmp_path):
    with pytest.raises(NotByDestinationError):
        compute_forwarding(RING, "UD_ITB")
    with pytest.raises(InputError, match="do not go by destination"):
        analyse_routes(RING, "UD", out=tmp_path / "ud.forwarding")
    assert not list(tmp_path.iterdir())


def test_the_proof_tells_lanes_apart(tmp_path):
    def analysed(**fields):
        return analyse_routes(RING, replace(clockwise(), **fields).write(tmp_path / "t"), overrides=LANES)

    assert len(analysed().cycle) == 5
    on_lane_3 = analysed(levels=np.full((5, 5), 3, np.uint8))
    assert on_lane_3.lanes_used == 4
    assert [link.endswith("on lane 3") for link in on_lane_3.cycle] == [True] * 5
    # A level for each destination leaves each lane a chain. Tables that merge the levels close it again.
    levels = np.tile(np.arange(5, dtype=np.uint8), (5, 1))
    assert analysed(levels=levels).deadlock_free
    assert not analysed(levels=levels, lanes=np.zeros((5, 3, 3, 16), np.uint8)).deadlock_free
    assert analysed(rising_lanes=True).deadlock_free
    # A cycle may change its lane on the way.
    lanes = np.zeros((5, 3, 3, 16), np.uint8)
    lanes[2] = 1
    assert sum("lane 1" in link for link in analysed(lanes=lanes).cycle) == 1


def test_a_route_file_keeps_its_lanes_and_needs_them(tmp_path):
    analysis, walks = survey(tmp_path, RING, "MIN", lines=LANES)
    file = (tmp_path / "routes.csv").rename(tmp_path / "min.csv")
    again, same = survey(tmp_path, RING, file, lines=LANES)
    assert (again.deadlock_free, again.lanes_used, same) == (True, analysis.lanes_used, walks)
    with pytest.raises(InputError, match="need 2 lanes, but the fabric has 1"):
        analyse_routes(RING, file)


def with_port(switch, end, port):
    tables = clockwise()
    tables.ports[switch, end] = port
    return tables


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        (with_port(1, 3, NO_ENTRY), "from host 0 to host 3 finds no entry at switch 1"),
        (with_port(1, 3, 0), "takes port 0, which leads elsewhere"),
        (with_port(1, 3, 77), "takes port 77, which has no working cable"),
        (with_port(1, 3, 3 - clockwise().ports[1, 3]), "runs in a circle"),
        (replace(clockwise(), levels=np.full((5, 5), 15, np.uint8)), "lane 15, which carries no data"),
        (replace(clockwise(), ports=clockwise().ports[:4]), "for 4 switches, but the network has 5"),
        (Forwarding(clockwise().ends[:4], clockwise().ports[:, :4]), "lack host 4"),
    ],
)
def test_faulty_tables_are_refused(tmp_path, tables, message):
    with pytest.raises(InputError, match=message):
        analyse_routes(RING, tables.write(tmp_path / "t.forwarding"), overrides=LANES)


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-1], lambda data: data.replace(b" 1 ", b" 2 ", 1), lambda data: data[:30]],
)
def test_both_readers_refuse_a_damaged_file(tmp_path, damage):
    file = clockwise().write(tmp_path / "t.forwarding")
    file.write_bytes(damage(file.read_bytes()))
    for read in (Forwarding.read, lambda path: analyse_routes(RING, path)):
        with pytest.raises(InputError, match=r"t\.forwarding"):
            read(file)
