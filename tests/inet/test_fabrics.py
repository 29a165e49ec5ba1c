"""INET's TCP over the packet port of the other fabrics. The applications check every byte."""

import pytest
from pytest import approx

from omnetpp_support.on_inet import run, sizes

pytestmark = pytest.mark.inet

SLOW_MIDDLE = """cowsim-wiring 1
switch left ports=3
switch right ports=2
host h0
host h1
host h2
link h0:0 left:0
link h1:0 left:1
link h2:0 right:0
link left:2 right:1 gbps=0.1
"""


@pytest.mark.parametrize(("config", "switch_us"), [("InfinibandIp", 0.1), ("EthernetClusterIp", 1)])
def test_a_second_switch_adds_its_delay(config, switch_us):
    far = run("myrinet-ip", config, sizes(1, 65536))
    near = run("myrinet-ip", config, sizes(1, 65536), "*.receiverHost=1")
    assert far.latency_us - near.latency_us == approx(switch_us + 0.0492, abs=0.01)
    assert far.total("dropped", "monitor") == 0


def test_tcp_resends_what_ethernet_drops(tmp_path):
    (tmp_path / "net.wiring").write_text(SLOW_MIDDLE)
    topology = f'*.topology="{tmp_path / "net.wiring"}"'
    lossy = run("myrinet-ip", "EthernetClusterIp", sizes(200000), topology, "**.portBuffer=8KiB")
    assert lossy.total("framesDropped") > 0
    assert [row.bytes for row in lossy.curve] == [200000]
