"""Jobs give the same results on both kernels, and whatever the order of simultaneous events."""

import subprocess

import pytest

from cowsim import config
from cowsim.errors import DeadlockError
from cowsim.paths import kernel_executable
from omnetpp_support.records import records
from support import ROOT
from workloads.app_support import CASES, program, run, written

JOBS = [CASES / "goal" / "own_wildcards_8.goal", "alltoall:linear:1MiB", "halo:2x2x2:4096:3us"]


@pytest.mark.parametrize(
    ("network", "transport"), [("Cluster", "MyrinetTransport"), ("InfinibandCluster", "RdmaTransport")]
)
def test_shuffled_ties_change_nothing(network, transport, tmp_path):
    ini = f"""[General]
        network = cowsim.networks.{network}
        *.topology = "ring:4"
        *.monitor.typename = "DrainMonitor"
        *.host[*].typename = "ApplicationHost"
        *.host[*].transport.typename = "{transport}"
        *.host[*].resources.callCost = 100ns
        *.host[*].processes = 2
        *.host[*].app[0].typename = "BackgroundApp"
        *.host[*].app[0].load = 0.002
        *.host[*].app[1].typename = "RankApp"
        *.host[*].app[1].eagerLimit = 2000B
        *.launcher.ranksPerHost = 2
        *.launcher.placement = "random"
        *.jobs = 2
        *.job[0].file = "{ROOT}/simulations/applications/hpccg_8.calls"
        *.job[1].collective = "alltoall:linear"
        *.job[1].ranks = 16
        *.job[1].bytes = 64KiB
    """.replace("    ", "")
    (only,) = config.list_runs(written(tmp_path, ini, "omnetpp.ini"), "General")
    manifest = written(tmp_path, config.resolve(only).text, "manifest")
    found = []
    for ties in ((), ("--shuffle-ties", "1"), ("--shuffle-ties", "2")):
        command = [kernel_executable(), "run", manifest, "--scalars", tmp_path / "out.sca", *ties]
        subprocess.run(command, check=True, capture_output=True)
        found.append(records(tmp_path / "out.sca"))
    assert any(name == "pathContention" for _, _, name in found[0])
    assert found[0] == found[1] == found[2]


@pytest.mark.omnetpp
@pytest.mark.parametrize(
    "machine",
    [
        {"loggops": "default"},
        {"on": "torus:3x3", "host": "marenostrum5", "background": "10%", "placement": "random"},
        {"on": "torus:3x3", "fabric": "myrinet", "routing": "UD_ITB", "ranks_per_host": 2},
        {"on": "torus:3x3", "host": "gamma"},
    ],
    ids=["loggops", "infiniband", "myrinet", "ethernet"],
)
def test_omnetpp_gives_the_same_answer(machine):
    assert run(JOBS, ranks=8, kernel="omnetpp", **machine) == run(JOBS, ranks=8, **machine)


@pytest.mark.omnetpp
@pytest.mark.parametrize("machine", [{}, {"loggops": "default"}])
def test_omnetpp_names_who_waits_and_warns_of_a_lost_message(machine, caplog):
    with pytest.raises(DeadlockError, match="rank 1 waits for a message from rank 0"):
        run(program(lambda rank: rank.recv(1), lambda rank: rank.recv(0)), kernel="omnetpp", **machine)
    run(program(lambda rank: rank.send(1, 8), lambda rank: None), kernel="omnetpp", **machine)
    assert "never received" in caplog.text
