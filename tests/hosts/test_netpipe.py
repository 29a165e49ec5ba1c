"""The NetPIPE application, `cowsim netpipe`, and raw Myrinet."""

import os
import re
from dataclasses import replace

import pytest
from pytest import approx

from cowsim.errors import InputError
from cowsim.ini.reading import load_ini
from cowsim.netpipe import PROFILES, Row, curve_of, find_profile, np_out_text, peak_mbps, run_profile
from cowsim.netpipe.graphs import netpipe_figure
from hosts.host_support import PAIR, microseconds, run_jobs, scalar, simulate
from support import cowsim, cowsim_json


@pytest.fixture(scope="module")
def myrinet(tmp_path_factory):
    """The rows that the command prints, and the folder of its files."""
    folder = tmp_path_factory.mktemp("myrinet")
    return cowsim_json("netpipe", "myrinet", "--out", folder / "np.out", "--graphs", folder), folder


def test_the_sizes_are_those_of_netpipe(myrinet):
    sizes = [row["bytes"] for row in myrinet[0]]
    assert sizes[:18] == [1, 2, 3, 4, 6, 8, 12, 13, 16, 19, 21, 24, 27, 29, 32, 35, 45, 48]
    # NetPIPE numbers its lines, and those of the GAMMA slides are 62 to 84.
    assert (sizes[62], sizes[64], sizes[74], sizes[84]) == (8192, 12285, 32768, 98307)
    assert sizes[-3:] == [2**23 - 3, 2**23, 2**23 + 3]


def test_rates_are_in_millions_of_bits(myrinet):
    for row in myrinet[0]:
        assert row["mbps"] == approx(8 * row["bytes"] / row["seconds"] / 1e6)


def test_np_out_has_the_layout_of_netpipe_3(myrinet):
    rows, folder = myrinet
    lines = (folder / "np.out").read_text().splitlines()
    assert lines[0] == "       1 0.476837   0.00001600"  # 8 bits in 16 us, in 2^20 bit/s
    for row, line in zip(rows, lines, strict=True):
        assert re.fullmatch(r"[ \d]{8} \d+\.\d{6} [ \d]{3}\.\d{8}", line)
        assert float(line.split()[1]) == approx(row["mbps"] / 1.048576, abs=1e-6)


def test_the_application_writes_the_same_np_out(myrinet, tmp_path):
    written = tmp_path / "np.out"
    results = run_jobs([PROFILES["myrinet"].job([f'**.outputFile = "{written}"'])])
    assert written.read_text() == np_out_text(curve_of(results)) == (myrinet[1] / "np.out").read_text()


def test_the_three_graphs_are_drawn(myrinet):
    for name in ("throughput", "signature", "saturation"):
        assert (myrinet[1] / f"{name}.png").read_bytes().startswith(b"\x89PNG")
    panels = netpipe_figure({"a $ b": [Row(1000, 0.002)]}).axes
    assert [axes.lines[0].get_xydata().tolist() for axes in panels] == [
        [[1000, 4]],
        [[0.002, 4]],
        [[0.002, 1000]],
    ]
    assert {axes.get_xscale() for axes in panels} == {"log"}


def test_a_narrow_range_of_times_is_shown_in_whole_decades():
    (axes,) = netpipe_figure({"a": [Row(1, 16e-6), Row(8, 16.2e-6)]}, ["signature"]).axes
    assert axes.get_xlim() == approx((1e-5, 1e-4))


def test_myrinet_has_the_latency_and_peak_of_gm(myrinet):
    assert myrinet[0][0]["seconds"] == approx(16e-6, rel=0.01)
    assert max(row["mbps"] for row in myrinet[0]) == approx(800, rel=0.01)


def test_tcp_over_myrinet_has_the_bus_of_raw_myrinet():
    def bus(profile):
        entries = load_ini(profile.file).entries(profile.config)
        return {entry.key: entry.value for entry in reversed(entries) if ".bus" in entry.key}

    assert bus(PROFILES["myrinet-ip"]) == bus(PROFILES["myrinet"]) != {}


def test_myrinet_with_free_hosts_fills_the_wire():
    curve = run_profile(replace(PROFILES["myrinet"], config="MyrinetFreeHosts"))
    closed_form = 1280 * 4096 / (4096 + 16 + 4)  # our header; then a route byte, the type and the CRC
    assert 0.98 * closed_form < peak_mbps(curve) <= closed_form


@pytest.mark.parametrize("name", [name for name, profile in PROFILES.items() if not profile.extension])
def test_each_profile_takes_longer_for_more_bytes(name):
    small, large = run_profile(find_profile(name.upper()), overrides=['**.sizes = "1 65536"'])
    assert (small.bytes, large.bytes) == (1, 65536)
    assert 0 < 3 * small.seconds < large.seconds


def test_simultaneous_streams_are_averaged():
    pairs = """
        network = cowsim.networks.FullMesh
        *.nodes = 4
        *.node[0].app[0].peer = 1
        *.node[2].app[0].peer = 3
        *.node[0..1].resources.callCost = 10us
        *.node[2..3].resources.callCost = 20us
        **.sizes = "1"
    """
    results = simulate(pairs)
    assert scalar(results, "streams") == 2
    assert microseconds(results)[1] == approx((20 + 40) / 2 + 0.626, abs=1e-3)


def test_a_range_without_a_size_is_refused():
    with pytest.raises(InputError, match="no size from 9 to 10 bytes"):
        simulate(f"{PAIR}**.smallestSize = 9B\n**.largestSize = 10B")


def test_an_unknown_profile_lists_the_known_ones():
    assert "fast-ethernet" in cowsim("netpipe", "token-ring", status=2).stderr


def test_a_failed_run_keeps_the_earlier_np_out(tmp_path):
    out = tmp_path / "np.out"
    out.write_text("earlier")
    assert "cors" in cowsim("netpipe", "gamma", "--set", "**.cors = 2", "--out", out, status=2).stderr
    assert out.read_text() == "earlier"


PROFILE = "[General]\nnetwork = cowsim.networks.NodePair\n*.node[0].app[0].peer = 1\n**.largestSize = 2B\n"


def test_np_out_never_replaces_the_profile(tmp_path):
    (tmp_path / "mine.ini").write_text(PROFILE)
    (tmp_path / "link").symlink_to("mine.ini")
    done = cowsim("netpipe", "mine.ini", "--out", "link", cwd=tmp_path, status=2)
    assert "--out: this command already uses" in done.stderr
    assert (tmp_path / "mine.ini").read_text() == PROFILE


def test_graphs_that_cannot_be_written_keep_the_earlier_np_out(tmp_path):
    (tmp_path / "np.out").write_text("earlier")
    (tmp_path / "file").touch()
    cowsim(
        "netpipe", "elan4", "--largest", 2, "--out", "np.out", "--graphs", "file/a", cwd=tmp_path, status=2
    )
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"np.out": "earlier", "file": ""}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PROFILE + "*.links = ${links=1,2}", r"sweeps \$links"),
        (PROFILE + "sim-time-limit = 1ns", r"measured no size in \[General\]"),
    ],
    ids=["sweep", "no time"],
)
def test_a_profile_must_give_one_curve(tmp_path, text, cause):
    (tmp_path / "mine.ini").write_text(text)
    with pytest.raises(InputError, match=f"mine.ini: .*{cause}"):
        run_profile(find_profile(str(tmp_path / "mine.ini")))


def test_without_inet_a_tcp_profile_says_what_to_install():
    environment = {name: value for name, value in os.environ.items() if name != "INET_ROOT"}
    assert "INET 4.5" in cowsim("netpipe", "fddi", status=2, env=environment).stderr
