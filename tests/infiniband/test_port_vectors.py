"""What a port records over time, against closed forms."""

from pathlib import Path

import pytest

from cowsim.results import load

# In ps. A packet is 1,024 bytes on the wire, and its credits are back after a round.
PACKET, CABLE, SWITCH = 81_920, 49_200, 100_000
ROUND = PACKET + 2 * CABLE + SWITCH

KERNELS = ["embedded", pytest.param("omnetpp", marks=pytest.mark.omnetpp)]


def slices(cli, kernel, senders, room, slice_ps):
    """The senders flood host 3. Gives a vector's values in slices 2 to 5, when the buffers have filled."""
    rows = "".join(f"0,{sender},3,998\n" for sender in senders) * 1000
    Path("trace.csv").write_text("cycle,source,destination,bytes\n" + rows)
    Path("ports.ini").write_text(f"""[General]
network = cowsim.networks.InfinibandCluster
*.topology = "full:1"
*.subnet.mtu = 998B
*.switch[*].portBuffer = {room}KiB
*.host[*].source.typename = "TraceSource"
*.host[*].source.file = "trace.csv"
*.monitor.messages = 0
*.monitor.sampleInterval = {slice_ps}ps
""")
    cli(f"run ports.ini --out results --kernel {kernel}")
    vectors = load("results").vectors

    def values(module, name):
        own = vectors[(vectors.module == f"InfinibandCluster.{module}") & (vectors.name == name)]
        assert list(own.time[1:5] * 1e12 / slice_ps) == pytest.approx([2, 3, 4, 5])
        return list(own.value[1:5])

    return values


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_flow_with_room_for_one_packet_sends_once_a_round(cli, kernel):
    values = slices(cli, kernel, [0], 1, 10 * ROUND)
    assert values("host[0].nic", "linkUse[0]") == pytest.approx([PACKET / ROUND] * 4)
    assert values("host[0].nic", "timeStopped[0]") == pytest.approx([1 - PACKET / ROUND] * 4)
    assert values("switch[0]", "linkUse[3]") == pytest.approx([PACKET / ROUND] * 4)
    assert values("switch[0]", "timeStopped[3]") == values("switch[0]", "linkUse[0]") == [0] * 4


@pytest.mark.parametrize("kernel", KERNELS)
def test_two_flows_to_one_host_fill_their_buffers_and_get_half_each(cli, kernel):
    values = slices(cli, kernel, [0, 1], 16, 100 * PACKET)
    assert values("switch[0]", "linkUse[3]") == [1] * 4
    for host in (0, 1):
        for name in ("linkUse[0]", "timeStopped[0]"):
            assert values(f"host[{host}].nic", name) == pytest.approx([0.5] * 4)
        # A round is less than two of a flow's turns, so one or two packets' credits are under way.
        assert set(values("switch[0]", f"bufferFill[{host}]")) <= {14 * 1024, 15 * 1024}
    assert values("switch[0]", "bufferFill[3]") == [0] * 4
