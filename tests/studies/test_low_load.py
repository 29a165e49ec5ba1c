import pytest

from cowsim import paths
from cowsim.campaign import Job, run_campaign

INI = """include {paper}
[General]
*.topology = "random:16:1"
*.host[*].routing = "${{routing=UD_ITB_DET, UD_ITB_50}}"
[Config Searched]
extends = QuickLowLoad
*.monitor.pointMessages = 3000
[Config Direct]
*.monitor.warmupFactor = 150
*.monitor.messages = 3000
"""


def test_the_search_leaves_no_trace_in_the_point_that_follows(tmp_path):
    ini = tmp_path / "omnetpp.ini"
    ini.write_text(INI.format(paper=paths.SIMULATIONS / "paper.ini"))

    def points(*job):
        return run_campaign([Job(ini, *job)], tmp_path, workers=1, progress=False).load().wide("monitor")

    searched = points("Searched")
    direct = points("Direct", "", [f"**.load = {searched['pointLoad'][0]}"])
    assert searched["pointLoad"].tolist() == pytest.approx(0.2 * searched["saturation"])
    for scalar in ("itbsPerMessage", "latency"):
        assert searched[scalar].tolist() == pytest.approx(direct[scalar].tolist(), rel=1e-3)
