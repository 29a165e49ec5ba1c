"""Without INET, everything that needs it says what to install."""

import os
import subprocess

import pytest

from cowsim import paths
from cowsim.errors import InputError
from cowsim.netpipe import find_profile, run_profile
from cowsim.netpipe.extension import inet_extension
from omnetpp_support.on_inet import FOLDER, LAUNCHER
from support import ROOT, cowsim, cowsim_json

ON_TCP = ["ethernet", "fast-ethernet", "gigabit-ethernet", "fddi", "atm", "myrinet-ip"]


@pytest.fixture(autouse=True)
def no_inet(monkeypatch):
    monkeypatch.delenv("INET_ROOT", raising=False)


@pytest.mark.parametrize("profile", ON_TCP)
def test_a_profile_says_what_to_install(profile):
    with pytest.raises(InputError, match=r"INET 4\.5 \(https://inet\.omnetpp\.org\).*make inet"):
        run_profile(find_profile(profile))


def test_the_command_gives_status_2_and_writes_nothing(tmp_path):
    assert "INET 4.5" in cowsim("netpipe", "fddi", "--out", "np.out", status=2, cwd=tmp_path).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.omnetpp
def test_cowsim_run_says_what_to_install(tmp_path):
    arguments = ("-c", "Fddi", "--kernel", "omnetpp", "--out", tmp_path)
    assert "INET 4.5" in cowsim("run", FOLDER / "fddi.ini", *arguments, status=2).stderr


def test_each_missing_part_is_named(monkeypatch, tmp_path):
    def refused(cause):
        with pytest.raises(InputError, match=cause):
            inet_extension()

    monkeypatch.setattr(paths, "ROOT", tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    refused("opp_run is not on the PATH")
    (tmp_path / "opp_run").touch(0o755)
    refused("INET_ROOT is not set")
    monkeypatch.setenv("INET_ROOT", str(tmp_path))
    (tmp_path / "src" / "inet").mkdir(parents=True)
    (tmp_path / "src" / "libINET_dbg.so").touch()
    refused("no release build of INET")
    (tmp_path / "src" / "libINET.so").touch()
    refused("not built; run make inet")


@pytest.mark.parametrize("command", [["make", "inet"], ["make", "test-inet"], [LAUNCHER]])
def test_make_and_the_launcher_say_what_to_install(command):
    environment = {"PATH": os.environ["PATH"]}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.returncode != 0
    assert "INET 4.5" in done.stderr


def test_the_report_draws_raw_myrinet_and_lists_the_rest_as_not_run(tmp_path):
    (study,) = cowsim_json("reproduce", "netpipe", "--quick", "-j", 1, "--out", tmp_path)["studies"]
    (reason,) = study["not_run"]
    assert all(f"`{profile}`" in reason for profile in ON_TCP)
    assert "INET 4.5" in reason
    assert [claim["holds"] for claim in study["claims"]] == [True, True, None, None, None, None]
    page = (tmp_path / "report.html").read_text()
    assert "Not run" in page
    assert page.count(">not run<") == 2 * len(ON_TCP)
    drawn = {file.stem for file in tmp_path.glob("figures/*.png")}
    assert drawn == {"netpipe-throughput", "netpipe-signature", "netpipe-saturation"}
