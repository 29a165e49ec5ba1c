"""StreamApp on a fabric, under the settings that an ini file usually has."""

import pytest
from pytest import approx

from cowsim.kernels import Kernel
from hosts.host_support import scalar, simulate

STREAM = """
    network = cowsim.networks.EthernetCluster
    *.topology = "full:1"
    *.host[*].typename = "ApplicationHost"
    **.app[*].typename = "StreamApp"
    *.host[0].app[0].peer = 1
"""
DRAINED = f'*.monitor.typename = "DrainMonitor"{STREAM}'


@pytest.mark.parametrize("kernel", [Kernel.EMBEDDED, pytest.param(Kernel.OMNETPP, marks=pytest.mark.omnetpp)])
def test_sizes_and_intervals_are_drawn_for_each_message(kernel):
    lines = (
        "**.messageSize = intuniform(100B,900B)\n**.interval = exponential(4us)\n**.app[*].messages = 4000\n"
    )
    results = simulate(lines + DRAINED, kernel=kernel)
    received = scalar(results, "bytesReceived", "host[1]")
    assert received == approx(4000 * 500, rel=0.03)
    assert received % 4000 != 0
    assert scalar(results, "throughput", "host[1]") == approx(500 * 8 / 4, rel=0.06)


def test_the_throughput_leaves_out_the_warmup_period():
    # The first byte takes 100 us, which would halve a rate that is counted from the start.
    lines = "**.routingDelay = 100us\n**.portBuffer = 2MiB\n**.messageSize = 15000B\nwarmup-period = 110us\n"
    assert scalar(simulate(lines + DRAINED), "throughput", "host[1]") == approx(
        100_000 * 1500 / 1538, rel=0.02
    )


@pytest.mark.parametrize(
    ("lines", "warning"),
    [
        (
            "**.messages = 2\n" + DRAINED,
            "model.ini:2: EthernetCluster.monitor.messages ended the run after 2 packets",
        ),
        ("**.backlogLimit = 2\n*.host[2].app[0].peer = 1\n" + STREAM, "backlogLimit ended the run"),
        ("**.app[*].messages = 2\n" + DRAINED, ""),
    ],
)
def test_a_monitor_that_cuts_applications_short_says_so(cli, tmp_path, lines, warning):
    (tmp_path / "model.ini").write_text("[General]\n" + "\n".join(map(str.strip, lines.splitlines())))
    said = cli("run model.ini").err
    assert warning in said if warning else "ended the run" not in said
