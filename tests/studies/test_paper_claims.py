"""The paper's main claims at 32 switches and 32 bytes, as means over the quick study's three topologies."""

import pytest

from cowsim import paths
from cowsim.campaign import Job, run_campaign

INI = """include {paper}
[General]
*.topology = "random:32:${{topology=1..3}}"
[Config Throughput]
extends = QuickSaturation
*.host[*].routing = "${{routing=UD, UD_ITB, UD_ITB_5x, UD_ITB_DET}}"
[Config Latency]
extends = QuickLowLoad
*.host[*].routing = "${{routing=UD, UD_ITB, UD_ITB_50, UD_ITB_DET}}"
"""


@pytest.fixture(scope="module")
def means(tmp_path_factory):
    """Throughput factors and latency overheads, by routing."""
    ini = tmp_path_factory.mktemp("claims") / "omnetpp.ini"
    ini.write_text(INI.format(paper=paths.SIMULATIONS / "paper.ini"))
    campaign = run_campaign(
        [Job(ini, "Throughput"), Job(ini, "Latency")], ini.parent, workers=1, progress=False
    )
    campaign.check()
    points = campaign.load().wide("monitor")

    def against_ud(config, scalar):
        values = points[points["config"] == config].pivot(index="topology", columns="routing", values=scalar)
        return values.div(values["UD"], axis=0).mean()

    return against_ud("Throughput", "saturation"), against_ud("Latency", "latency") - 1


def test_the_four_claims(means):
    factor, overhead = means
    assert factor["UD_ITB"] >= 2

    assert factor["UD_ITB_5x"] >= 2
    assert factor["UD_ITB_5x"] == pytest.approx(factor["UD_ITB"], rel=0.05)

    assert overhead["UD_ITB"] == pytest.approx(0.1678, abs=0.06)
    assert 0.4 <= overhead["UD_ITB_50"] / overhead["UD_ITB"] <= 0.6

    assert overhead["UD_ITB_DET"] < overhead["UD_ITB"] / 3
    assert factor["UD_ITB_DET"] == pytest.approx(factor["UD_ITB"], rel=0.05)
