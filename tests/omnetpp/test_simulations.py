"""The studies under simulations/, shortened: under opp_runall, on the embedded kernel, and drawn."""

import re

import pytest

from cowsim import config
from omnetpp_support.charts import charttool, copy_project
from omnetpp_support.kernels import COWSIM_RUN, Job, call, run_embedded, run_omnetpp
from omnetpp_support.records import assert_same_results, records, scalars
from support import ROOT

SIMULATIONS = ROOT / "simulations"
STUDIES = sorted(ini.parent.name for ini in SIMULATIONS.glob("*/omnetpp.ini") if ini.parent.name != "netpipe")
SHARED_BASES = config.config_names(SIMULATIONS / "paper.ini")

# Without quotes or spaces, which opp_runall would lose.
SHORTER = (
    "**.monitor.messages=200",
    "**.monitor.pointMessages=200",
    "**.monitor.warmupFactor=10",
    "**.monitor.resolution=0.5",
    "**.app[*].largestSize=8KiB",
    "**.app[*].rounds=1",
    "**.app[*].messages=2",
)
SHORTER_PULSE = (
    "**.monitor.seriesMessages=5",
    "**.source.pulseStart=20us",
    "**.source.pulseLength=20us",
    "**.source.stopTime=100us",
)


def shortened(ini, name):
    """The first run and the next, with another routing if there is one. Only the lines that fit are set."""
    runs = config.list_runs(ini, name)
    case = runs[0].itervars | {"routing": ""}
    others = [run for run in runs[1:] if run.itervars | {"routing": ""} == case] or runs[1:]
    job = Job(ini, name, ",".join(str(run.number) for run in (runs[0], *others[:1])))
    parameters = config.resolve(runs[0]).text
    lines = [
        line
        for line in SHORTER
        if f"par {line.partition('=')[0].rpartition('.')[2]} " in parameters
        and (" app[0] " if ".app" in line else " monitor ") in parameters
    ]
    if "par pulseLength " in parameters and not re.search(r"par pulseLength double 0(\.0)? ", parameters):
        lines = [line for line in lines if ".monitor." not in line] + list(SHORTER_PULSE)
    if "par collective " in parameters:  # a program has no results until it has ended
        return job
    return job.with_lines(*lines)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return copy_project(tmp_path_factory.mktemp("project"))


@pytest.fixture(scope="module")
def draw():
    with charttool() as function:
        yield function


@pytest.fixture(scope="module", params=STUDIES)
def study(request, project):
    """A copy of the study's folder, in which opp_runall has run each configuration."""
    folder = project / "simulations" / request.param
    ini = folder / "omnetpp.ini"
    # The plain reading's quick forms stand for its full ones.
    names = [name for name in config.config_names(ini) if not re.fullmatch(r"(Table|Figure).*Plain", name)]
    jobs = [shortened(ini, name) for name in names if name not in SHARED_BASES]
    for job in jobs:
        options = job.with_lines(f"result-dir={folder / 'results'}").options()
        call("opp_runall", "-j1", COWSIM_RUN, *options, cwd=folder)
    return folder, jobs


@pytest.mark.omnetpp
def test_each_configuration_runs_under_opp_runall_as_on_the_embedded_kernel(study, tmp_path):
    folder, jobs = study
    for job in jobs:
        files = [folder / "results" / f"{run.file_stem}.sca" for run in job.listed()]
        assert_same_results(files, run_embedded(job, tmp_path), with_header=False)
        assert all(any(kind == "scalar" for kind, _, _ in records(file)) for file in files)


@pytest.mark.omnetpp
def test_opp_charttool_draws_each_chart(study, draw, tmp_path):
    folder, _ = study
    draw(folder / f"{folder.name}.anf", tmp_path)


@pytest.mark.inet
def test_opp_charttool_draws_the_charts_of_the_inet_study(project, draw, tmp_path):
    folder = project / "simulations" / "netpipe"
    job = Job(folder / "fddi.ini", "Fddi", overrides=("**.app[*].largestSize=64B",))
    call(COWSIM_RUN.with_name("cowsim_inet_run"), "-u", "Cmdenv", *job.options(), cwd=folder)
    draw(folder / "netpipe.anf", tmp_path)


@pytest.mark.omnetpp
@pytest.mark.parametrize("name", SHARED_BASES)
def test_the_shared_bases_run_on_their_own(name, tmp_path):
    (file,) = run_omnetpp(shortened(SIMULATIONS / "paper.ini", name), tmp_path)
    assert scalars(file, "monitor")["delivered"] >= 200
