"""Link rates and delays, from a file to the kernel and back out."""

import pytest

from cowsim.errors import InputError
from cowsim.kernels import Kernel
from cowsim.topology import load_topology
from cowsim.topology.export import export_topology
from cowsim.topology.rates import parse_rate
from topology.samples import IBNET
from topology.test_export import monitor_scalars


@pytest.mark.parametrize(
    ("text", "gbps", "name"),
    [
        ("SDR", 8, "4xSDR"),
        ("1xddr", 4, "1xDDR"),
        ("12X QDR", 96, "12xQDR"),
        ("4xFDR10", 40, "4xFDR10"),
        ("FDR", 54.5454545, "4xFDR"),
        ("EDR", 100, "4xEDR"),
        ("HDR100", 100, "2xHDR"),
        ("8xNDR", 800, "8xNDR"),
        ("XDR", 800, "4xXDR"),
        ("12.5", 12.5, ""),
        ("400G", 400, ""),
        ("100 Mb/s", 0.1, ""),
        ("1e9bps", 1, ""),
    ],
)
def test_rates_by_name_and_number(text, gbps, name):
    assert parse_rate(text) == (pytest.approx(gbps), name)


@pytest.mark.parametrize("text", ["", "0", "-1", "nan", "3xHDR", "fast", "100GB/s", "1e99"])
def test_what_is_no_rate(text):
    with pytest.raises(ValueError, match="such as 4xHDR"):
        parse_rate(text)


@pytest.mark.parametrize("extension", [".wiring", ".dot", ".graphml", ".ned", ".txt"])
def test_exports_keep_rates(read, tmp_path, extension):
    network = read("source,target,gbps\n0,1,32\n1,2,FDR\n0,2,\n")
    assert [(link.gbps, link.rate) for link in network.links] == [(32, ""), (600 / 11, "4xFDR"), (0, "")]
    export_topology(network, tmp_path / f"Net{extension}")
    assert set(load_topology(tmp_path / f"Net{extension}").links) == set(network.links)


def test_a_cable_runs_at_the_slower_of_its_two_ends(read, caplog):
    network = read(IBNET.replace('"rack #1" lid 1 4xQDR', '"rack #1" lid 1 1xQDR'))
    assert network.rates() == {"4xQDR": 3, "1xQDR": 1}
    assert "1 link(s) are slower one way" in caplog.text


@pytest.mark.parametrize(
    "options", ["gbps=0", "gbps=fast", "rate=4xHDR", 'gbps=1 rate="a b"', "nanoseconds=-1"]
)
def test_bad_rates_in_a_wiring_file(read, options):
    with pytest.raises(InputError, match=r"network:4: .*(gbps|nanoseconds)"):
        read(f"cowsim-wiring 1\nswitch a\nswitch b\nlink a b {options}\n")


@pytest.mark.parametrize("kernel", [Kernel.EMBEDDED, pytest.param(Kernel.OMNETPP, marks=pytest.mark.omnetpp)])
def test_a_delay_in_time_comes_before_cycles_and_metres(tmp_path, kernel):
    def run(name, cable, kernel):
        (tmp_path / f"{name}.wiring").write_text(f"cowsim-wiring 1\nswitch a\nswitch b\nlink a b {cable}\n")
        topology = f'*.topology = "../{name}.wiring"'
        return monitor_scalars(tmp_path / name, kernel, "network = cowsim.networks.Cluster", topology)

    timed = run("timed", "nanoseconds=100 cycles=3 metres=1 gbps=200 rate=4xHDR", kernel)
    assert timed == run("counted", "cycles=16", Kernel.EMBEDDED) != run("short", "cycles=3", Kernel.EMBEDDED)
