"""Our future event set gives out the events as OMNeT++'s own does."""

import re
import shutil
from pathlib import Path

import pytest

from omnetpp_support.cases import PARITY_INI
from omnetpp_support.kernels import COWSIM_RUN, Job, built_example, call
from omnetpp_support.records import scalars

pytestmark = pytest.mark.omnetpp

THEIRS = "futureeventset-class=omnetpp::cEventHeap"


@pytest.fixture(scope="module")
def gateway_ini(tmp_path_factory):
    return built_example("request-reply", tmp_path_factory.mktemp("project"))


def order_of_events(job, folder):
    """OMNeT++'s hash of every event's number, time and module."""
    options = job.with_lines("fingerprint=0000-0000/etp").into(folder).options()
    output = call(COWSIM_RUN, "-u", "Cmdenv", *options, cwd=job.ini.parent).stdout
    assert "undisposed object" not in output
    (fingerprint,) = re.findall(r"calculated: (\S+),", output)
    return fingerprint


@pytest.mark.parametrize("lines", [(), ("sim-time-limit=30us",)])
def test_the_models_events_keep_their_order(lines, tmp_path):
    job = Job(PARITY_INI, "Routings", "13", ("*.monitor.messages=2000", "*.monitor.warmupFactor=10", *lines))
    assert order_of_events(job, tmp_path) == order_of_events(job.with_lines(THEIRS), tmp_path)


@pytest.mark.parametrize("network", ["Cluster", "InfinibandCluster", "EthernetCluster"])
def test_they_keep_it_among_the_events_of_other_modules(gateway_ini, network, tmp_path):
    job = Job(gateway_ini, "AllClients").with_lines(f"network=cowsim.networks.{network}")
    assert order_of_events(job, tmp_path) == order_of_events(job.with_lines(THEIRS), tmp_path)


def test_a_module_sees_all_future_events_and_its_look_changes_no_result(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("event_set"), tmp_path / "project")
    call("opp_makemake", "--make-so", "-o", "lister", cwd=folder)
    call("make", "MODE=release", cwd=folder)
    ours = Job(folder / "omnetpp.ini", "General")
    seen = []
    for job, name in ((ours, "PostingEventSet"), (ours.with_lines(THEIRS), "cEventHeap")):
        options = job.into(tmp_path / name).options()
        output = call(COWSIM_RUN, "-u", "Cmdenv", "-l", "./lister", *options, cwd=folder).stdout
        assert re.search(rf"class \S+::{name}$", output, re.MULTILINE)
        monitor = scalars(tmp_path / name / "General-0.sca", "monitor")
        seen.append((re.findall(r"listed (.*)", output), monitor["fingerprint"]))
    assert seen[0] == seen[1]
    assert len(seen[0][0]) > 24  # each host waits for its next message
