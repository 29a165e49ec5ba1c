"""Results stay whole, and a setting that would do nothing is named."""

import errno
import os
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import cowsim
from cowsim.campaign import holding
from cowsim.errors import CowsimError
from support import COWSIM

ROUGH = "--seeds 2 --messages 200 --set **.warmupFactor=10 --set **.resolution=0.3 -j 1"
RING = """\
[General]
network = cowsim.networks.Cluster
*.topology = "ring:4"
*.monitor.messages = 100
*.monitor.warmupFactor = 2
"""


def test_two_comparisons_with_one_folder_each_print_their_own_figures(cli, tmp_path):
    lines = [f"compare ring:3 --routing UD --bytes {size} {ROUGH} --json" for size in (32, 512)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with holding(tmp_path / "both" / "runs"):
        commands = [subprocess.Popen([COWSIM, *line.split(), "--out", "both"], **pipes) for line in lines]
        for command in commands:
            assert "another command is using" in command.stderr.readline()
        assert not list(tmp_path.glob("both/runs/*.ini"))
    printed = [command.communicate()[0] for command in commands]
    assert printed == [cli(line).out for line in lines]
    assert printed[0] != printed[1]


def test_a_programs_report_waits_for_its_folder(tmp_path):
    (tmp_path / "one.goal").write_text(
        "num_ranks 2\nrank 0 {\na: send 8b to 1\n}\nrank 1 {\na: recv 8b from 0\n}\n"
    )
    with holding(tmp_path / "out"):
        line = [COWSIM, "app", "one.goal", "--out", "out"]
        command = subprocess.Popen(
            line, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )
        assert any("another command is using" in said for said in command.stderr)
        assert not (tmp_path / "out" / "report.html").exists()
    command.communicate()
    assert command.returncode == 0 and (tmp_path / "out" / "report.html").exists()


def test_a_failed_bound_or_picture_costs_no_result(cli, monkeypatch, tmp_path):
    def fail(*_):
        raise CowsimError("it broke")

    for module in ("cluster.compare", "cli.routes", "api"):
        monkeypatch.setattr(f"cowsim.{module}.concurrent_flow", fail)
    monkeypatch.setattr("cowsim.cluster.figures.draw_network", fail)
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "network.png").write_text("of an earlier comparison")

    done = cli(f"compare ring:3 --routing UD {ROUGH} --json --out out")
    assert done.json[0]["lp_bound"] is None
    assert pd.read_csv("out/summary.csv")["saturation"][0] == pytest.approx(done.json[0]["saturation"])
    assert "the LP bound is left out: it broke" in done.err and "network.png is left out" in done.err
    assert [picture.name for picture in tmp_path.glob("out/*.png")] == ["curves.png"]

    routes = cli("routes ring:3 --lp --json").json
    assert routes["lp_bound"] is None
    assert cowsim.bounds("ring:3")["throughput_bound"][0] == routes["throughput_bound"] > 0


def test_a_hot_spots_own_link_is_the_bottleneck_and_a_name_stays_text(cli):
    cli("routes ring:4 --routing UD_ITB --out", "=x.csv")
    hot = "--pattern hotspot --set **.hotspot=5 --set **.hotspotShare=0.5"
    cli(f"compare ring:4 --routing UD --bytes 512 {hot} {ROUGH} --out out --routes", "=x.csv")
    summary = pd.read_csv("out/summary.csv")
    assert summary["routing"].tolist() == ["UD", "'=x.csv"]
    assert summary["busiest_link"].tolist() == ["1-host 5"] * 2


@pytest.mark.parametrize(
    ("line", "option"),
    [
        ("simulate ring:4 --load 0.01 --set **.load=0.02", "--load"),
        ("simulate ring:4 --bytes 64 --set *.host[*].source.bytes=32B", "--bytes"),
        ('simulate ring:4 --routing DFS --set **.routing="UD"', "--routing"),
        ("simulate ring:4 --seed 3 --set seed-set=4", "--seed"),
        ("compare ring:4 --messages 100 --set **.messages=200", "--messages"),
        ("routes ring:4 --routing-cycles 1 --set **.routingDelay=300ns", "--routing-cycles"),
        ("netpipe myrinet --largest 64 --set **.app[*].largestSize=1KiB", "--largest"),
        ("run any.ini --seed 1 --set seed-set=2", "--seed"),
    ],
)
def test_a_set_that_contradicts_an_option_is_refused(cli, line, option):
    assert f"contradicts {option}" in cli(line, status=2).err


def test_a_set_may_repeat_an_option_or_change_it_for_some_modules(cli):
    line = "simulate ring:4 --messages 100 --set **.warmupFactor=2 --load 0.001 --bytes 1024 --json"
    plain = cli(line).json["offered"]
    assert cli(f"{line} --set **.bytes=1KiB").json["offered"] == plain
    assert cli(f"{line} --set *.host[0..7].source.load=0.004").json["offered"] > 2 * plain


@pytest.mark.parametrize(
    ("lines", "warning"),
    [
        ("**.source.hotspot = 5", '6: **.source.hotspot has no effect; pattern is "uniform", not hotspot'),
        ("**.longBytes = 64B", "6: **.longBytes has no effect; longShare is 0"),
        ('**.hotspot = 5\n*.host[3].source.pattern = "Hotspot"', ""),
        ('**.hotspot = 5\n**.pattern = ${"uniform", "hotspot"}', ""),
        ('**.hotspot = 5\n[Config Hot]\n**.pattern = "hotspot"', ""),
        ("fname-append-host = true", "6: fname-append-host has no effect"),
    ],
)
def test_a_setting_that_the_model_does_not_read_is_named(cli, lines, warning):
    Path("ring.ini").write_text(RING + lines)
    told = cli("run ring.ini -j 1").err
    assert warning in told and ("no effect" in told) == bool(warning)


def test_options_of_later_omnetpp_releases(cli, tmp_path):
    lines = "**.monitor.latency.result-recording-modes = +vector\ncmdenv-progress-updates = false\n"
    for wanted in ("true", "false"):
        Path("ring.ini").write_text(f"{RING}{lines}record-vector-results = {wanted}")
        cli("run ring.ini")
        assert any(tmp_path.glob("results/*.vec")) == (wanted == "true")


@pytest.mark.parametrize("kernel", ["embedded", pytest.param("omnetpp", marks=pytest.mark.omnetpp)])
def test_a_change_on_nedpath_is_a_new_run(kernel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NEDPATH", "lib")
    for folder in ("lib", "sim"):
        Path(folder).mkdir()
    Path("sim/omnetpp.ini").write_text("[General]\nnetwork = Mine\n**.messages = 50\n**.warmupFactor = 2\n")
    for switches in (4, 8):
        Path("lib/Mine.ned").write_text(
            f'network Mine extends cowsim.networks.Cluster {{ topology = "ring:{switches}"; }}'
        )
        assert cowsim.run("sim/omnetpp.ini", kernel=kernel).wide("monitor")["hosts"][0] == 4 * switches


@pytest.mark.parametrize(
    "line",
    [
        "simulate ring:4 --messages 50 --set **.warmupFactor=1 --record",
        "routes ring:4 --out",
        "topology export ring:4",
    ],
)
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_not_bad_input(cli, line):
    Path("full.txt").symlink_to("/dev/full")
    assert "No space left" in cli(line, "full.txt", status=1).err


def test_a_read_only_folder_is_reported_under_the_users_name(cli, monkeypatch, tmp_path):
    def refusing(method):
        def call(path, *arguments, **options):
            if path.absolute().parent == tmp_path / "fixed":
                raise OSError(errno.EROFS, os.strerror(errno.EROFS), str(path))
            return method(path, *arguments, **options)

        return call

    for name in ("open", "write_text", "unlink"):
        monkeypatch.setattr(Path, name, refusing(getattr(Path, name)))
    assert "cowsim: fixed/ring.txt: Read-only" in cli("topology export ring:4 fixed/ring.txt", status=2).err
