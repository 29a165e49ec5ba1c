"""A run of applications that gives less than was asked for says so, once."""

import pytest

from cowsim.campaign import Job, run_campaign
from cowsim.kernels import Kernel

CLUSTER = """[General]
network = cowsim.networks.InfinibandCluster
*.topology = "ring:3"
*.monitor.typename = "DrainMonitor"
*.host[*].typename = "ApplicationHost"
"""
PEERS = "*.host[0].app[0].peer = 4\n*.host[1].app[0].peer = 2\n**.largestSize = 64KiB\n"
KERNELS = [Kernel.EMBEDDED, pytest.param(Kernel.OMNETPP, marks=pytest.mark.omnetpp)]


def warnings_of(folder, lines, kernel=Kernel.EMBEDDED):
    (folder / "model.ini").write_text(CLUSTER + lines)
    campaign = run_campaign([Job(folder / "model.ini")], folder / "results", kernel, 1, progress=False)
    campaign.check()
    return list(map(str, campaign.warnings))


@pytest.mark.parametrize("kernel", KERNELS)
def test_nobody_has_a_peer(kernel, tmp_path):
    (warning,) = warnings_of(tmp_path, "", kernel)
    assert "no application has a peer" in warning


def test_hosts_beside_a_job_need_no_peer(tmp_path):
    job = '*.jobs = 1\n*.job[0].collective = "barrier"\n*.job[0].ranks = 2\n'
    assert warnings_of(tmp_path, f'{job}*.host[0..1].app[0].typename = "RankApp"') == []


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("app", ["NetPipeApp", "WindowApp", "GetPingApp"])
def test_a_time_limit_cuts_a_curve(app, kernel, tmp_path):
    lines = f'{PEERS}**.app[0].typename = "{app}"\n**.transport.typename = "ElanNic"\n'
    (warning,) = warnings_of(tmp_path, f"{lines}sim-time-limit = 20us", kernel)
    assert "lacks the sizes from" in warning
    assert warnings_of(tmp_path, lines, kernel) == []
