"""A user's own NED and ini on the embedded kernel, and our files against real OMNeT++."""

from pathlib import Path

import pytest

from cowsim import config
from omnetpp_support.kernels import Job, call, run_embedded, run_omnetpp
from omnetpp_support.records import assert_same_results, scalars
from support import ROOT, cowsim

LAB = Path(__file__).with_name("lab.ini")
OUR_FILES = sorted([*ROOT.glob("simulations/**/*.ini"), *ROOT.glob("examples/**/*.ini")])


def test_a_hand_wired_network_and_subtypes_run_on_the_embedded_kernel(tmp_path):
    files = run_embedded(Job(LAB, "Timing"), tmp_path)
    plain, slow, long, _ = (scalars(file, "monitor")["wireTime"] for file in files)
    assert slow - plain == pytest.approx(2 * 100)  # two switches, each 100 ns slower
    assert long - plain == pytest.approx(8 * 6.25)  # 16 cycles of cable instead of 8


def test_the_command_lists_runs_as_omnetpp_prints_them():
    assert cowsim("run", LAB, "-c", "Limits", "-q", "runs", "-r", "$limit > 150us").stdout == (
        "Run 4: $limit=0.2ms, $warmup=0s, $repetition=0\nRun 5: $limit=0.2ms, $warmup=50us, $repetition=0\n"
    )


@pytest.mark.omnetpp
@pytest.mark.parametrize("name", config.config_names(LAB)[1:])
def test_options_have_the_same_effect_on_both_kernels(name, tmp_path):
    job = Job(LAB, name)
    assert_same_results(run_embedded(job, tmp_path / "embedded"), run_omnetpp(job, tmp_path / "omnetpp"))


@pytest.mark.omnetpp
@pytest.mark.parametrize("ini", OUR_FILES, ids=lambda ini: f"{ini.parent.name}/{ini.name}")
def test_our_files_have_the_same_runs_under_omnetpp(ini, tmp_path):
    text = ini.read_text(encoding="utf-8")
    if "load-libs" in text:  # listing runs needs no library, so none is built
        ini = tmp_path / ini.name
        ini.write_text(text.replace("load-libs", "# load-libs"), encoding="utf-8")
    for name in config.config_names(ini):
        listed = call("opp_run", "-u", "Cmdenv", "-s", "-q", "runs", "-c", name, ini.name, cwd=ini.parent)
        assert config.run_listing(config.list_runs(ini, name)) == listed.stdout
