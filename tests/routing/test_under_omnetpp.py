"""The routings by destination under OMNeT++, and examples/routing used as its README says."""

import subprocess
from itertools import pairwise

import pytest

from cowsim.topology import load_topology
from omnetpp_support.kernels import COWSIM_RUN, built_example, call
from routing.route_support import read_walks


@pytest.mark.omnetpp
def test_a_routing_of_ones_own_runs_on_a_mesh_and_is_refused_on_a_torus(tmp_path):
    folder = built_example("routing", tmp_path).parent
    call(COWSIM_RUN, "-u", "Cmdenv", "-c", "Mesh", cwd=folder)
    walks = read_walks(load_topology("mesh:4x4"), folder / "results" / "routes.csv")
    rises = [[a < b for a, b in pairwise(walk.switches)] for walk in walks]
    assert len(rises) == 64 * 63
    assert all(steps == sorted(steps) for steps in rises)
    command = [COWSIM_RUN, "-u", "Cmdenv", "-c", "Torus"]
    refused = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert "can deadlock" in refused.stdout + refused.stderr


@pytest.mark.omnetpp
@pytest.mark.parametrize(
    "case", ["torus:5x5 AUTO", "dragonfly:1:4:2 MIN", "random:12:1 DFSSSP", "clos:4:2:3 FTREE"]
)
def test_both_kernels_give_the_same_routes(cli, tmp_path, case):
    topology, routing = case.split()
    line = f"routes {topology} --fabric infiniband --routing {routing} --json"
    found = [
        cli(f"{line} --kernel {kernel} --out {kernel}.forwarding").json for kernel in ("embedded", "omnetpp")
    ]
    assert found[0] == found[1]
    assert (tmp_path / "embedded.forwarding").read_bytes() == (tmp_path / "omnetpp.forwarding").read_bytes()
