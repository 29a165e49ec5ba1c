import csv
import itertools
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cowsim.campaign import Job, run_campaign
from cowsim.errors import InputError
from cowsim.fnn import NoDesignFound, Request, design
from cowsim.fnn.export import export_wiring
from cowsim.kernels import Kernel
from cowsim.resultfile import ResultFile
from cowsim.topology import load_topology
from support import cowsim, cowsim_json


def check(switches, nodes, nics, ports):
    met = {pair for switch in switches for pair in itertools.combinations(sorted(switch), 2)}
    assert met == set(itertools.combinations(range(nodes), 2))
    assert all(len(set(switch)) == len(switch) <= ports for switch in switches)
    assert max(Counter(itertools.chain(*switches)).values()) <= nics


@pytest.mark.parametrize(
    ("nodes", "nics", "ports", "fewest"),
    [
        (64, 4, 31, 7),
        (64, 7, 16, 20),
        (8, 7, 2, 28),  # a full mesh
        (7, 3, 3, 7),  # the Fano plane
        (15, 7, 3, 35),  # a Steiner triple system, which is no plane
        (73, 9, 9, 73),  # over the field of 8 elements
        (81, 10, 9, 90),  # over the field of 9 elements
        (5, 1, 8, 1),
    ],
)
def test_designs_reach_the_counting_bound(nodes, nics, ports, fewest):
    switches = design(nodes, nics, ports)
    check(switches, nodes, nics, ports)
    assert len(switches) == fewest == Request(nodes, nics, ports).fewest_switches()


@settings(max_examples=5)
@given(st.integers(2, 14), st.integers(2, 8))
def test_enough_nics_always_give_a_sound_wiring(nodes, ports):
    check(design(nodes, nodes - 1, ports), nodes, nodes - 1, ports)


def test_a_request_that_only_greed_can_meet():
    switches = design(1024, 64, 24)
    check(switches, 1024, 64, 24)
    assert len(switches) <= 2620


def test_the_search_repeats_itself():
    assert design(13, 6, 3) == design(13, 6, 3)


@pytest.mark.parametrize(
    ("asked", "bound"),
    [
        ((64, 4, 16), r"4 x 15 \+ 1 = 61"),
        ((2, 3, 1), "= 1"),
        ((13, 2, 8), "at most 12"),
        ((0, 1, 1), "from 1"),
        ((1024, 1023, 2), "limit of 64"),
    ],
)
def test_an_impossible_request_gets_its_bound(asked, bound):
    with pytest.raises(InputError, match=bound):
        design(*asked)


def test_two_nics_reach_their_bound():
    check(design(12, 2, 8), 12, 2, 8)


def test_none_found_is_another_answer():
    # It would be a projective plane of order 6, which counting allows.
    with pytest.raises(NoDesignFound, match="none found"):
        design(43, 7, 7)
    assert NoDesignFound.exit_status != InputError.exit_status


@pytest.mark.parametrize(
    ("switches", "fault"),
    [
        ([[0, 1], [1, 2]], "nodes 0 and 2 share no switch"),
        ([[0, 1, 2]], "switch 0 has 3 nodes on 2 ports"),
        ([[0, 1], [0, 2], [1, 2], [0, 1]], "node 0 needs 3 NICs"),
        ([[0, 1], [0, 2], [1, 2]], None),
    ],
)
def test_the_check_names_the_fault(switches, fault):
    assert Request(3, 2, 2).fault(switches) == fault


def test_the_command(tmp_path):
    asked = ("fnn", "--nodes", 64, "--nics", 4, "--ports", 31)
    switches = cowsim_json(*asked, "--out", tmp_path / "fnn.txt")["switches"]
    check(switches, 64, 4, 31)
    rows = (tmp_path / "fnn.txt").read_text().splitlines()
    assert [list(map(int, row.split())) for row in rows] == switches
    assert "the fewest possible" in cowsim("fnn", "--nodes", 7, "--nics", 3, "--ports", 3).stdout
    assert "impossible" in cowsim("fnn", "--nodes", 64, "--nics", 4, "--ports", 16, status=2).stderr


def test_the_cabling_list(tmp_path):
    switches = design(7, 3, 3)
    export_wiring(switches, 3, tmp_path / "cables.csv")
    cables = list(csv.DictReader((tmp_path / "cables.csv").read_text().splitlines()))
    assert len({(row["node"], row["nic"]) for row in cables}) == 7 * 3
    assert all(switches[int(row["switch"])][int(row["port"])] == int(row["node"]) for row in cables)


@pytest.mark.parametrize("name", ["fnn.wiring", "fnn.dot", "fnn.graphml"])
def test_exports_read_back_as_topologies(tmp_path, name):
    switches = design(7, 3, 3)
    export_wiring(switches, 3, tmp_path / name)
    cables = load_topology(tmp_path / name).host_links
    assert [[cable.a for cable in cables if cable.b == switch] for switch in range(7)] == switches


def test_a_picture_or_a_ned_file_is_never_a_list_of_numbers(tmp_path):
    export_wiring(design(7, 3, 3), 3, tmp_path / "fnn.svg")
    assert "<svg" in (tmp_path / "fnn.svg").read_text()
    with pytest.raises(InputError, match=r"write a \.wiring file"):
        export_wiring(design(7, 3, 3), 3, tmp_path / "fnn.ned")


def test_an_exported_design_simulates(tmp_path):
    export_wiring(design(7, 3, 3), 3, tmp_path / "fano.wiring")
    (tmp_path / "fano.ini").write_text(
        '[General]\nnetwork = cowsim.networks.FlatNeighborhood\n*.topology = "fano.wiring"\n'
        '*.node[0].app[0].peer = ${peer=1..6}\n**.sizes = "1"\n'
    )
    campaign = run_campaign(
        [Job(tmp_path / "fano.ini")], tmp_path / "results", Kernel.EMBEDDED, 1, progress=False
    )
    campaign.check()
    times = [
        ResultFile(file).runs[0].scalars_of("node[0].app[0]")["oneWayTime[1]"] for file in campaign.files
    ]
    assert times == [pytest.approx(times[0], rel=0.05)] * 6
