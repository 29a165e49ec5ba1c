"""A plain cSimpleModule as a host's application, and the log that tells its packets' story."""

import re

import pytest

from omnetpp_support.kernels import COWSIM_RUN, Job, built_example, call, run_omnetpp
from omnetpp_support.records import scalars
from support import ROOT, cowsim

CYCLE = 6.25e-9
NETWORKS = ("Cluster", "InfinibandCluster", "EthernetCluster")


@pytest.fixture(scope="module")
def ini(tmp_path_factory):
    return built_example("request-reply", tmp_path_factory.mktemp("project"))


@pytest.mark.omnetpp
def test_a_round_trip_takes_its_closed_form(ini, tmp_path):
    (file,) = run_omnetpp(Job(ini, "OneClient"), tmp_path)
    app = scalars(file, "host[4].app")
    # A packet joins the queue a cycle after it is sent, and passes two switches.
    one_way = [1 + 2 * (8 + 24) + 8 + 3 + payload - 1 for payload in (64, 1024)]
    assert app["roundTrip:count"] == 100
    assert app["roundTrip:mean"] == pytest.approx(sum(one_way) * CYCLE)


@pytest.mark.omnetpp
@pytest.mark.parametrize("network", NETWORKS)
def test_every_client_gets_its_replies(ini, network, tmp_path):
    (file,) = run_omnetpp(Job(ini, "AllClients").with_lines(f"network=cowsim.networks.{network}"), tmp_path)
    assert {scalars(file, f"host[{host}].app")["roundTrip:count"] for host in range(1, 64)} == {100}
    assert scalars(file, "host[0].gateway")["packetReceived:sum(packetBytes)"] == 63 * 100 * 64


@pytest.mark.omnetpp
@pytest.mark.parametrize("network", NETWORKS)
@pytest.mark.parametrize("line", ["**.requestBytes=0B", "**.replyBytes=20000B", "**.server=4"])
def test_a_packet_may_be_empty_or_long_or_for_its_own_host(ini, network, line, tmp_path):
    job = Job(ini, "OneClient").with_lines(f"network=cowsim.networks.{network}", line)
    (file,) = run_omnetpp(job, tmp_path)
    assert scalars(file, "host[4].app")["roundTrip:count"] == 100


@pytest.mark.omnetpp
def test_a_packet_that_ethernet_drops_is_counted(ini, tmp_path):
    lines = ("network=cowsim.networks.EthernetCluster", "**.portBuffer=2KiB", "**.requestBytes=1500B")
    (file,) = run_omnetpp(Job(ini, "AllClients").with_lines(*lines), tmp_path)
    gateways = [scalars(file, f"host[{host}].gateway") for host in range(64)]
    sent, received, dropped = (
        sum(gateway[f"packet{fate}:count"] for gateway in gateways)
        for fate in ("Sent", "Received", "Dropped")
    )
    assert sent - received == dropped > 0


@pytest.mark.omnetpp
def test_a_run_that_is_cut_short_leaves_no_packet_behind(ini, tmp_path):
    (file,) = run_omnetpp(Job(ini, "AllClients").with_lines("sim-time-limit=50us"), tmp_path)
    assert 0 < scalars(file, "host[0].gateway")["packetSent:count"] < 6300


@pytest.mark.omnetpp
def test_a_host_that_is_not_there_is_refused(ini):
    done = call(COWSIM_RUN, "-u", "Cmdenv", "-c", "OneClient", "--**.server=64", cwd=ini.parent, status=1)
    assert "host 64, which is not in the working network" in done.stderr


@pytest.mark.omnetpp
@pytest.mark.parametrize(("level", "switches"), [("info", 0), ("detail", 4)])
def test_the_log_tells_the_story(ini, level, switches):
    options = ("--*.host[4].app.requests=1", "--cmdenv-express-mode=false", f"--**.cmdenv-log-level={level}")
    log = call(COWSIM_RUN, "-u", "Cmdenv", "-c", "OneClient", *options, cwd=ini.parent).stdout
    assert (log.count("injects packet"), log.count("delivers packet")) == (2, 2)
    assert log.count("gets output") == switches


def test_the_embedded_kernel_sends_it_to_omnetpp(tmp_path):
    ini = ROOT / "examples" / "request-reply" / "omnetpp.ini"
    assert "--kernel omnetpp" in cowsim("run", ini, "-c", "OneClient", "--out", tmp_path, status=2).stderr


def test_each_use_of_the_kernels_own_api_says_why():
    internal = re.compile(
        r"ContextSwitcher|getConfigEx|setArrival\(|cFutureEventSet|public omnetpp::cEventHeap"
    )
    users = [file for file in (ROOT / "src" / "opp").glob("*") if not file.stem.endswith("_m")]
    users = [file for file in users if internal.search(file.read_text())]
    assert sorted(file.name for file in users) == ["InContext.h", "PostingEventSet.h", "RunState.h"]
    assert all("Not model API" in file.read_text() for file in users)
