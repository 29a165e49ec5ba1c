"""examples/routing, copied elsewhere and used as its README says."""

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
