"""UD_ITB_STAGED in overload, and on networks that it was not fitted on. The quick study holds the rest."""

import re

import pytest

from cowsim.kernels import Kernel
from cowsim.topology import load_topology
from routing.route_support import awkward_network, is_deadlock_free, run, survey, sweep
from support import CORPUS

OVERLOAD = [
    "**.source.bytes = 512B",
    "**.source.load = 0.09",
    "*.monitor.warmupFactor = 500",
    "**.statistic-recording = false",
]
STAGED = '**.routing = "UD_ITB_STAGED"'


@pytest.mark.parametrize("seed", range(2))
def test_the_three_tables_together_are_free_of_deadlock(tmp_path, seed):
    network = awkward_network(f"staged{seed}")
    walks = []
    for table in ("UD", "BALANCED", "QUEUE"):
        walks += survey(tmp_path, network, "UD", lines=[f'**.selector.table = "{table}"'])[1]
    assert is_deadlock_free(walks)


def test_in_overload_no_host_starves(tmp_path):
    results = run(tmp_path, "random:32:2", STAGED, *OVERLOAD, "*.monitor.messages = 60000")
    sent = results.scalars.query("name == 'messagesSent'")["value"]
    assert len(sent) == 128
    assert sent.min() > 0.15 * sent.mean()


def test_behind_a_hot_host_the_pools_overflow_only_without_the_hold(tmp_path):
    firmware = '**.firmware.typename = "${firmware=HoldingFirmware, ItbFirmware}"'
    lines = [STAGED, firmware, '**.source.pattern = "hotspot"', "*.monitor.messages = 60000"]
    found = run(tmp_path, "random:16:2", *lines, *OVERLOAD).wide("monitor").set_index("firmware")
    assert found["poolPeak"]["HoldingFirmware"] < 128 * 1024
    assert found["itbOverflows"]["ItbFirmware"] > 0


@pytest.mark.omnetpp
def test_both_kernels_hold_back_alike(tmp_path):
    lines = [STAGED, *OVERLOAD, '**.source.pattern = "hotspot"', "*.monitor.messages = 10000"]
    embedded, omnetpp = (
        run(tmp_path, "random:32:2", *lines, kernel=kernel).wide("monitor")["fingerprint"].item()
        for kernel in Kernel
    )
    assert embedded == omnetpp


@pytest.mark.corpus
def test_on_a_real_network_it_carries_what_ud_itb_does(tmp_path):
    lines = [
        sweep(["UD_ITB", "UD_ITB_STAGED"]),
        '*.monitor.typename = "SaturationSearch"',
        "*.monitor.messages = 15000",
        "*.monitor.pointMessages = 1",
        *(line for line in OVERLOAD if not re.match(r"\S*load ", line)),
    ]
    network = load_topology(CORPUS / "ibnet" / "psmn-x5.topofile")
    rival, ours = run(tmp_path, network, *lines).wide("monitor")["saturation"]
    assert ours >= 0.97 * rival
