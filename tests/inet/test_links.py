"""Each interface and wiring, with hosts that cost nothing, against closed-form times and rates."""

import pytest

from omnetpp_support.on_inet import RISING, run, sizes

pytestmark = pytest.mark.inet

BACK_TO_BACK = "network=cowsim_inet.networks.BackToBack"
SWITCHED = "network=cowsim_inet.networks.Switched"
SECOND_STREAM = ("*.pcs=4", '*.pc[2].app[0].peer="^.^.pc[3].app[0]"')

# A full Ethernet segment is 1,460 bytes in 1,538 on the wire, and an ACK takes 84.
ETHERNET = 1460 / 1538
SHARED_ETHERNET = 2 * 1460 / (2 * 1538 + 84)


def rates_of_streams(result):
    return result.values("throughput[524288]")


@pytest.mark.parametrize(
    ("ini", "config", "settings", "mbps"),
    [
        ("ethernet", "EthernetFreeHosts", ("**.rounds=1",), 10 * SHARED_ETHERNET),
        ("ethernet", "EthernetBackToBackFreeHosts", (), 10 * ETHERNET),
        ("fast-ethernet", "FastEthernetFreeHosts", (), 100 * ETHERNET),
        ("gigabit-ethernet", "GigabitEthernetFreeHosts", (), 1000 * SHARED_ETHERNET),
        ("gigabit-ethernet", "GigabitEthernetBackToBackFreeHosts", (), 1000 * ETHERNET),
        ("fddi", "FddiFreeHosts", (), 100 * (4352 - 40) / (4352 + 36)),
        ("atm", "AtmFreeHosts", (), 155.52 * 26 / 27 * (9180 - 40) / (192 * 53)),
        ("myrinet-ip", "MyrinetIpFreeHosts", (), 8 / 6.25e-3 * (9000 - 40) / (9000 + 16 + 1 + 3)),
    ],
)
def test_peak_is_within_2_percent_of_the_closed_form(ini, config, settings, mbps):
    assert run(ini, config, RISING, *settings).peak == pytest.approx(mbps, rel=0.02)


@pytest.mark.parametrize(
    ("ini", "config", "settings", "microseconds"),
    [
        # The shortest frame takes 576 bit times, and a cable 50 ns. On a hub, a reply waits for the gap.
        ("ethernet", "EthernetFreeHosts", ("**.rounds=1",), 57.6 + 2 * 0.05 + 9.6),
        ("ethernet", "EthernetBackToBackFreeHosts", (), 57.6 + 0.05),
        ("fast-ethernet", "FastEthernetFreeHosts", (), 2 * (5.76 + 0.05)),
        ("gigabit-ethernet", "GigabitEthernetFreeHosts", (), 2 * (0.576 + 0.05)),
        # The token, which follows the last frame; then 78 bytes and one hop.
        ("fddi", "FddiFreeHosts", (), 0.88 + 78 * 0.08 + 1.1),
        # Two cells, one of them stored in the switch.
        ("atm", "AtmFreeHosts", (), 3 * 53 * 8 / 149.76 + 10 + 2 * 0.05),
    ],
)
def test_time_of_two_bytes(ini, config, settings, microseconds):
    assert run(ini, config, RISING, *settings).microseconds[2] == pytest.approx(microseconds, rel=1e-4)


def test_aal5_pads_to_whole_cells():
    # With TCP/IP, LLC/SNAP and the trailer, 40 bytes fill two cells and 88 fill three.
    times = run("atm", "AtmFreeHosts", sizes(1, 40, 41, 88, 89)).microseconds
    cells = [(time - times[1]) / (53 * 8 / 149.76) for time in times.values()]
    assert cells == pytest.approx([0, 0, 1, 1, 2], abs=1e-4)


def test_fddi_splits_a_block_at_its_mtu():
    times = run("fddi", "FddiFreeHosts", sizes(1, 2, 4311, 4312, 4313)).microseconds
    assert times[4312] - times[4311] == pytest.approx(0.08)
    assert times[4313] - times[4312] >= (1 + 40 + 36) * 0.08


def test_the_window_holds_a_long_link_to_a_window_a_round_trip():
    blocks = sizes(1, 2, 16384, 32768, 65536, 8 * 2**20)
    result = run("atm", "AtmFreeHosts", blocks, "**.channel.length=1000km", "**.window=36560B")
    # Four segments take 20 ms of fibre, and an ACK waits for two segments of 0.54 ms.
    assert result.curve[-1].mbps == pytest.approx(36560 * 8 / (20_000 + 2 * 543.6 + 37), rel=0.01)


def test_the_timed_token_shares_the_ring():
    result = run("fddi", "FddiFreeHosts", RISING, *SECOND_STREAM, "*.ring.targetRotationTime=2ms")
    assert rates_of_streams(result) == pytest.approx([97.4 / 2] * 2, rel=0.05)
    # A window takes 5 ms to send, so only the holding timer keeps the rotation this short.
    assert 2e-3 < result.total("tokenRotation:max") <= 2 * 2e-3


def test_a_repeater_shares_one_link_without_loss_and_a_switch_does_not_share():
    repeated = run("gigabit-ethernet", "GigabitEthernetFreeHosts", RISING, *SECOND_STREAM)
    switched = run("gigabit-ethernet", "GigabitEthernetFreeHosts", RISING, *SECOND_STREAM, SWITCHED)
    assert rates_of_streams(repeated) == pytest.approx([1000 * SHARED_ETHERNET / 2] * 2, rel=0.05)
    assert rates_of_streams(switched) == pytest.approx([1000 * ETHERNET] * 2, rel=0.02)
    assert repeated.total("pauseSent:count") > 0
    assert repeated.total("packetDropped:count", "repeater.bus") == 0


def test_a_pause_that_comes_after_a_blocks_last_frame_is_lifted():
    # A slow bus fills the FIFO. If the last full segment passes the mark, the PAUSE reaches the sender in
    # the gap after the one-byte frame that follows. Left standing, it stops the next block for 33.5 ms.
    blocks = {segments * 1460 + 1: segments for segments in range(5, 10)}
    settings = (
        "**.bus.bitrate=100Mbps",
        "**.tcp.delayedAcksEnabled=false",
        "**.warmupRounds=4",
        "**.rounds=2",
    )
    result = run("gigabit-ethernet", "GigabitEthernetFreeHosts", sizes(*blocks), *settings)
    assert result.total("pauseSent:count") > 0
    # The bus carries the segments, the short frame, and an ACK for each.
    on_bus = {size: (full * 1538 + 84 + (full + 1) * 84) * 8 / 100 for size, full in blocks.items()}
    assert result.microseconds == pytest.approx(on_bus, rel=0.1)


def test_a_pause_is_lifted_even_if_it_ends_before_the_last_frame_is_in():
    marks = ("**.bus.pauseMark=1000B", "**.bus.resumeMark=0B")
    paused, free = (
        run("gigabit-ethernet", "GigabitEthernetFreeHosts", sizes(1461), "**.rounds=4", *settings)
        for settings in (marks, ())
    )
    assert paused.total("pauseSent:count") > 0
    assert paused.microseconds == pytest.approx(free.microseconds, rel=0.1)


@pytest.mark.parametrize(("ini", "config"), [("fddi", "FddiFreeHosts"), ("atm", "AtmFreeHosts")])
def test_tcp_repairs_damaged_frames(ini, config):
    result = run(ini, config, RISING, "**.channel.per=0.02", "**.verifyData=true")
    assert result.total("packetDropped:count", ".mac") > 0
    assert result.values("bytesVerified") == [sum(result.microseconds)] * 2


def test_collisions_take_a_hub_from_its_hump_to_its_plateau():
    hub, cable = (run("ethernet", "Ethernet", RISING, *wiring) for wiring in ((), (BACK_TO_BACK,)))
    assert hub.total("collisions") > 0
    assert hub.curve[-1].mbps < 0.9 * hub.peak
    assert cable.curve[-1].mbps == cable.peak == pytest.approx(10 * ETHERNET, rel=0.01)
