"""Cores, bus, NICs and switches, against closed-form sums and rates."""

import pytest
from pytest import approx

from cowsim.errors import InputError
from hosts.host_support import PAIR, STREAM, microseconds, scalar, scalars, simulate

PAYLOAD = 1480  # of a full GAMMA frame
ON_WIRE = 8 + 14 + 1500 + 4 + 12
ON_BUS = 14 + 1500
FULL_FRAMES = f"{STREAM}**.messageSize = {1000 * PAYLOAD}B\n**.messages = 4\n"
CABLE_US = 0.05

COSTS = """
    **.callCost = 1us
    **.sendPacketCost = 2us
    **.receivePacketCost = 3us
    **.interruptCost = 5us
    **.copyByteCost = 7ns
    **.busSetupTime = 0.11us
    **.busByteTime = 1.3ns
    **.nic[*].latency = 0.17us
    **.nicCheckCost = 0.19us
"""
STAR = "cowsim-wiring 1\nswitch s ports=3\n" + "".join(f"host h{n}\nlink h{n}:0 s:{n}\n" for n in range(3))
ON_STAR = 'network = cowsim.networks.FlatNeighborhood\n*.topology = "net.wiring"\n'


@pytest.mark.parametrize(
    ("setting", "difference"),
    [
        ("", 0),
        ("**.polling = true", -5),
        ("**.sendCopies = 2", 14),
        ("**.receiveCopies = 0", -7),
        ("*.links = 3", 0.38),
    ],
)
def test_a_frame_takes_the_sum_of_its_costs(setting, difference):
    bus = 0.11 + (14 + 20 + 1000) * 0.0013
    wire = (8 + 14 + 20 + 1000 + 4) * 0.008 + CABLE_US
    expected = 1 + 2 + bus + 0.17 + wire + 0.17 + bus + 5 + 0.19 + 3 + 7 + 1
    results = simulate(f'{PAIR}{COSTS}**.sizes = "1000"\n{setting}')
    assert microseconds(results)[1000] == approx(expected + difference, abs=1e-3)


def test_a_short_frame_is_padded_to_64_bytes():
    times = microseconds(simulate(f'{PAIR}**.sizes = "1 26 27"'))
    assert times == approx(
        {1: 72 * 0.008 + CABLE_US, 26: 72 * 0.008 + CABLE_US, 27: 73 * 0.008 + CABLE_US}, abs=1e-3
    )


@pytest.mark.parametrize(
    ("settings", "mbps"),
    [
        ("", 1000 * PAYLOAD / ON_WIRE),
        ("*.links = 3", 3000 * PAYLOAD / ON_WIRE),
        ("*.links = 3\n**.busByteTime = 10ns", 800 * PAYLOAD / ON_BUS),
        ("*.links = 3\n**.copyByteCost = 16ns", 500),
        ("*.links = 2\n**.copyByteCost = 16ns\n**.cores = 2", 1000),
        ("*.links = 2\n**.copyByteCost = 16ns\n**.cores = 2\n**.protocol.core = 1", 500),
        ("**.window = 1\n**.nic[*].latency = 25us", 8 * PAYLOAD / (100 + (1526 + 72) * 0.008 + 2 * CABLE_US)),
        ("**.nic[*].otherLoad = 0.3", 700 * PAYLOAD / ON_WIRE),
    ],
    ids=["wire", "striped", "one bus", "one core", "two cores", "pinned", "window", "loaded wire"],
)
def test_a_stream_goes_at_the_pace_of_its_bottleneck(settings, mbps):
    assert scalar(simulate(PAIR + FULL_FRAMES + settings), "throughput") == approx(mbps, rel=0.015)


def test_both_directions_share_the_bus():
    results = simulate(f"{PAIR}{FULL_FRAMES}*.node[1].app[0].peer = 0\n**.busByteTime = 10ns")
    assert scalars(results, "throughput") == approx([400 * PAYLOAD / ON_BUS] * 2, rel=0.01)
    assert scalars(results, "busUse") == approx([1, 1], abs=0.01)


def test_cpu_use_is_split_by_cause():
    costs = "**.cores = 2\n**.receivePacketCost = 1us\n**.interruptCost = 2us\n**.copyByteCost = 3ns"
    results = simulate(PAIR + FULL_FRAMES + costs)
    available = 2 * ON_WIRE * 0.008
    expected = {
        "cpuProtocol": 1,
        "cpuInterrupts": 2,
        "cpuCopies": 0.003 * PAYLOAD,
        "cpuCalls": 0,
        "cpuPolling": 0,
    }
    expected["cpuUse"] = sum(expected.values())
    for name, busy in expected.items():
        assert scalar(results, name, "node[1]") == approx(busy / available, rel=0.005), name


def test_a_polling_core_is_always_busy():
    results = simulate(f"{PAIR}{FULL_FRAMES}**.cores = 4\n**.polling = true\n**.copyByteCost = 3ns")
    assert scalar(results, "cpuUse", "node[1]") == approx(1 / 4)


def test_one_interrupt_serves_the_frames_of_a_gap():
    results = simulate(f"{PAIR}{FULL_FRAMES}**.interruptCost = 2us\n**.interruptGap = 100us")
    assert scalar(results, "cpuInterrupts", "node[1]") == approx(2 / 100, rel=0.01)


def test_the_warmup_period_is_left_out_of_cpu_use():
    two_calls = f"{PAIR}{STREAM}**.messageSize = 1B\n**.messages = 2\n**.interval = 9ms\n**.callCost = 1ms\n"
    # The sender works in the 1st and the 10th millisecond, and the run ends after the 11th.
    assert scalar(simulate(two_calls), "cpuUse", "node[0]") == approx(2 / 11, rel=0.001)
    assert scalar(simulate(two_calls + "warmup-period = 3ms"), "cpuUse", "node[0]") == approx(
        1 / 8, rel=0.001
    )


def test_a_switch_stores_each_frame_and_then_forwards_it():
    results = simulate(
        f'{ON_STAR}*.node[0].app[0].peer = 2\n**.sizes = "1000"\n**.forwardingDelay = 7us', STAR
    )
    assert microseconds(results)[1000] == approx(2 * (1046 * 0.008 + CABLE_US) + 7, abs=1e-3)


def test_what_a_full_switch_drops_is_sent_again():
    incast = "*.node[1..2].app[0].peer = 0\n*.switch[*].bufferSize = 8KiB"
    results = simulate(ON_STAR + FULL_FRAMES + incast, STAR)
    assert scalar(results, "framesDropped", ".switch[0]") > 0
    assert scalar(results, "bytesReceived", "node[0].app") == 2 * 4000 * PAYLOAD
    assert scalar(results, "misplacedFragments", "node[0].transport") == 0


def test_the_ip_nic_contends_with_the_others_for_the_bus():
    streams = (
        "*.node[0].app[0].peer = 1\n*.node[0].fileClient.peer = 3\n*.node[0].resources.busByteTime = 10ns"
    )
    results = simulate(ON_STAR + FULL_FRAMES + streams, STAR)
    main, files = scalar(results, "throughput", "node[1]"), scalar(results, "throughput", "server")
    assert main == approx(files, rel=0.05)
    assert main + files == approx(800 * PAYLOAD / ON_BUS, rel=0.04)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("**.cores = 0", "cores is 0"),
        ("**.callCost = -1us", "callCost is -1e-06"),
        ("**.datarate = 0bps", "datarate is 0"),
        ("**.lossRate = 1", "lossRate is 1"),
        ("**.headerBytes = 1500B", "headerBytes is 1500"),
        ("**.resendTimeout = 1us", "must be longer than acknowledgeDelay"),
        ("*.node[1].app[0].peer = 1", "not a host that this one reaches"),
        ('**.sizes = "8 4"', "must rise"),
        ('**.sizes = "1k"', "not a size"),
    ],
)
def test_a_bad_value_is_refused_with_its_line(line, cause):
    with pytest.raises(InputError, match=rf"model\.ini:4: .*{cause}"):
        simulate(PAIR + line)


def test_linked_switches_are_no_flat_neighborhood():
    linked = STAR.replace("ports=3", "ports=4") + "switch t ports=1\nlink s:3 t:0\n"
    with pytest.raises(InputError, match="only Ethernet NICs can be plugged in"):
        simulate(ON_STAR, linked)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("**.acknowledgeDelay = 0s\n**.resendTimeout = 1ps", "resendTimeout is 1e-12, but must be from"),
        ("**.callCost = 1000s\n**.rounds = 1000000", "53 days of simulated time"),
    ],
)
def test_times_that_the_clock_cannot_serve_are_refused(lines, cause):
    with pytest.raises(InputError, match=cause):
        simulate(PAIR + lines)
