"""The cookbook's three effects and the ITB crossing, each against its control. `-rP` shows the figures."""

import pytest

from omnetpp_support.on_inet import RISING, run, sizes

pytestmark = pytest.mark.inet

TO_128_KIB = "**.largestSize=128KiB"


def dropouts(curve):
    return [
        row.bytes for row in curve if any(row.seconds > 2 * other.seconds for other in curve if other > row)
    ]


def waits_for_an_ack(size, segment):
    full, rest = divmod(size, segment)
    return full % 2 == 1 and rest > 0


def test_delayed_acks_cause_dropouts_and_prompt_acks_remove_them():
    delayed = run("delayed-ack", "DelayedAcks", TO_128_KIB)
    prompt = run("delayed-ack", "PromptAcks", TO_128_KIB)
    slow, control = delayed.microseconds, prompt.microseconds
    print(
        f"dropouts among {len(slow)} sizes: {len(dropouts(delayed.curve))}; control {dropouts(prompt.curve)}"
    )
    print(f"8192 bytes take {slow[8192]:.0f} us and 12288 {slow[12288]:.0f} us; control", end=" ")
    print(f"{control[8192]:.0f} and {control[12288]:.0f} us")
    assert slow[8192] > 100 * slow[12288]
    assert control[8192] < control[12288]
    assert dropouts(prompt.curve) == []


@pytest.mark.parametrize(("settings", "segment"), [((), 1460), (("**.pc[*].mtu=1000B",), 960)])
def test_the_dropouts_follow_the_segment_size(settings, segment):
    times = run("delayed-ack", "DelayedAcks", TO_128_KIB, *settings).microseconds
    stalled = [size for size, time in times.items() if time > 100_000]
    print(f"segments of {segment} bytes: stalls at {stalled[1::3]} and 3 bytes either side")
    assert stalled == [size for size in times if waits_for_an_ack(size, segment)]


def test_the_stack_and_its_window_matter_on_gigabit_ethernet():
    configs = ("LinuxLike", "FreeBsdLike", "NtLike", "NtLikeRaisedWindow")
    linux, free_bsd, nt, raised = results = [run("operating-system", each, TO_128_KIB) for each in configs]
    for config, result in zip(configs, results, strict=True):
        print(f"{config}: {result.latency_us:.0f} us, {result.peak:.0f} Mbit/s,", end=" ")
        print(f"{len(dropouts(result.curve))} dropouts")
    assert linux.latency_us < free_bsd.latency_us < nt.latency_us
    assert min(linux.peak, free_bsd.peak) > 1.5 * nt.peak
    assert dropouts(linux.curve)
    assert not dropouts(free_bsd.curve)
    # Only the window differs.
    assert raised.latency_us == nt.latency_us
    assert raised.peak > 1.3 * nt.peak


def test_a_duplex_mismatch_wrecks_throughput():
    configs = ("FullDuplex", "HalfDuplex", "DuplexMismatch")
    blocks = (sizes(1, 1024, 2048, 8192, 32768, 131072), "**.verifyData=true")
    full, half, mismatch = results = [run("duplex-mismatch", config, *blocks) for config in configs]
    harm = ("lateCollision:count", "retransmissionTimeout:count", "fragment:count")
    for config, result in zip(configs, results, strict=True):
        counts = ", ".join(f"{name} {result.total(name):.0f}" for name in harm)
        print(
            f"{config}: {result.latency_us:.1f} us, {result.curve[-1].mbps:.2f} Mbit/s at 128 KiB; {counts}"
        )
    assert mismatch.curve[-1].mbps < min(full.curve[-1].mbps, half.curve[-1].mbps) / 10
    assert all(mismatch.total(name) > 0 for name in harm)
    assert all(control.total(name) == 0 for control in (full, half) for name in harm[:2])
    # A ping shows nothing wrong, and TCP still delivers every byte.
    assert mismatch.latency_us == pytest.approx(full.latency_us, rel=0.01)
    assert mismatch.values("bytesVerified") == full.values("bytesVerified")


def test_a_tcp_transfer_crosses_an_itb_intact():
    itb, control = results = [run("myrinet-ip", each, RISING) for each in ("MyrinetIpItb", "MyrinetIpUpDown")]
    for name, result in zip(("UD_ITB", "UD"), results, strict=True):
        datagrams, itbs, verified = map(
            result.total, ("itbsCrossed:count", "itbsCrossed:sum", "bytesVerified")
        )
        print(f"{name}: {datagrams:.0f} datagrams, {itbs:.0f} ITBs crossed,", end=" ")
        print(f"{verified:.0f} bytes verified, {result.latency_us:.3f} us")
    assert itb.values("bytesVerified") == [1 + 2 + 1024 + 2048 + 8192 + 32768 + 131072 + 524288] * 2
    assert itb.total("itbsCrossed:sum") == itb.total("itbsCrossed:count") > 2 * 524288 / 8960
    assert itb.total("retransmissionTimeout:count") == 0
    assert control.total("itbsCrossed:sum") == 0
    # The host of the middle switch held the packets, and no other did.
    assert [held > 0 for held in itb.values("poolOccupancy:max")] == [False, False, False, True, False]
    # Both paths cross four switches. The ITB adds Td + Tr and a cable, give or take some route bytes.
    assert itb.latency_us - control.latency_us == pytest.approx(0.275 + 0.2 + 0.05, abs=0.03)
