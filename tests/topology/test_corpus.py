"""Real users' files against facts that were computed without cowsim."""

import csv

import pytest

from cowsim import simulate
from cowsim.errors import InputError
from cowsim.topology import load_topology
from support import CORPUS

pytestmark = pytest.mark.corpus

INDEX = CORPUS / "topologies.csv"
FACTS = list(csv.DictReader(INDEX.read_text().splitlines())) if INDEX.exists() else []


def facts(keep=lambda row: True):
    return pytest.mark.parametrize("row", [pytest.param(row, id=row["file"]) for row in FACTS if keep(row)])


@facts()
def test_file_matches_its_facts(row, caplog):
    network = load_topology(CORPUS / row["file"])
    assert len(network.switches) == int(row["switches"])
    assert len(network.links) == int(row["links"])
    assert len(network.hosts) == int(row["hosts"] or 4 * len(network.switches))
    assert network.connected == (row["connected"] == "yes")
    assert str(network.diameter() or "") == row["diameter"]
    assert (f"dropped {row['self_loops']} self-loop" in caplog.text) == (row["self_loops"] != "0")


@facts(lambda row: row["connected"] == "no")
def test_unusable_network_is_refused_for_simulation(row, tmp_path):
    network = load_topology(CORPUS / row["file"])
    with pytest.raises(InputError, match="no switches" if row["switches"] == "0" else r"in \d+ parts: "):
        network.cluster_spec(tmp_path)
    if network.switches:
        assert load_topology(network.largest_component().cluster_spec(tmp_path)).connected


@facts(lambda row: row["connected"] == "yes")
@pytest.mark.parametrize("routing", ["UD", "UD_ITB"])
def test_connected_network_simulates_without_deadlock(row, routing):
    # The routes are proved before the run. The load lies past the saturation of the large networks.
    short = ["*.monitor.warmupFactor = 10"]
    (point,) = simulate(CORPUS / row["file"], routing, 0.01, messages=2000, set=short).itertuples()
    assert point.state != "deadlocked"
    assert point.delivered >= 2000
