"""Host costs under TCP, and the profiles that are fitted with them."""

import pytest

from omnetpp_support.on_inet import RISING, run, sizes

pytestmark = pytest.mark.inet

LARGE = sizes(1, 2, 16384, 32768, 65536, 131072, 2**21)


def atm(*settings):
    return run("atm", "AtmFreeHosts", LARGE, *settings)


def test_each_cost_adds_to_the_latency_as_often_as_it_is_paid():
    costs = {"callCost": 1, "sendPacketCost": 4, "receivePacketCost": 8, "interruptCost": 16}
    costs |= {"interruptDelay": 32, "busSetupTime": 64, "copyByteCost": 0.01, "busByteTime": 0.1}
    added = atm(*(f"**.{name}={time}us" for name, time in costs.items())).latency_us - atm().latency_us
    # Calls, bus and copies are paid at both ends, for a datagram of 41 bytes.
    assert added == pytest.approx(4 + 8 + 16 + 32 + 2 * (1 + 64 + 41 * (0.01 + 0.1)))


@pytest.mark.parametrize(("cost", "use"), [("copyByteCost", "cpuCopies"), ("busByteTime", "busUse")])
def test_a_slow_core_or_bus_sets_the_peak(cost, use):
    result = atm(f"**.{cost}=200ns")
    # Two segments and an ACK pass through each host.
    assert result.peak == pytest.approx(2 * 9140 * 8 / ((2 * 9180 + 40) * 0.2), rel=0.01)
    assert min(result.values(use)) > 0.9


def test_a_deferred_interrupt_serves_several_packets():
    prompt = atm("**.interruptCost=1ms")
    deferred = atm("**.interruptCost=1ms", "**.interruptDelay=1ms")
    assert prompt.peak == pytest.approx(9140 * 8 / 1000, rel=0.02)
    assert deferred.peak > 1.2 * prompt.peak


def test_a_block_that_takes_over_a_second_does_not_restart_slow_start():
    result = run("atm", "AtmFreeHosts", LARGE, "**.copyByteCost=600ns")
    assert result.curve[-1].seconds > 1
    assert result.curve[-1].mbps == pytest.approx(2 * 9140 * 8 / ((2 * 9180 + 40) * 0.6), rel=0.01)


@pytest.mark.parametrize(
    ("ini", "config", "latencies_us", "peaks"),
    [
        ("ethernet", "Ethernet", [730], [6.8, 8.3]),
        ("fddi", "Fddi", [740], [72.6]),
        ("atm", "Atm", [840], [52.7]),
        ("fast-ethernet", "FastEthernet", [110, 130], [90]),
        ("gigabit-ethernet", "GigabitEthernet", [120], [550]),
    ],
)
def test_fitted_latency_and_peak_are_within_10_percent_of_the_published(ini, config, latencies_us, peaks):
    result = run(ini, config, RISING)
    assert 0.9 * min(latencies_us) <= result.latency_us <= 1.1 * max(latencies_us)
    assert 0.9 * min(peaks) <= result.peak <= 1.1 * max(peaks)
