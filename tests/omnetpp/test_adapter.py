"""What an OMNeT++ user meets around the models: errors, channels of other classes, and its own options."""

import re

import pytest

from omnetpp_support.cases import PARITY_INI, REPLAYS
from omnetpp_support.kernels import COWSIM_RUN, Job, call, run_embedded, run_omnetpp
from omnetpp_support.records import assert_same_results, scalars

pytestmark = pytest.mark.omnetpp

SHORT_RUN = Job(PARITY_INI, "Pulse")
PAIR = """
import cowsim.myrinet.Host;
import cowsim.myrinet.Switch;
import cowsim.networks.MyrinetBase;

channel Counted extends ned.DelayChannel
{
    @statistic[symbols](source=messageSent; record=count);
}

network Pair extends MyrinetBase
{
    submodules:
        switch: Switch;
        host[2]: Host;
    connections:
        host[0].port++ <--> Counted { delay = 49ns; } <--> switch.port++;
        host[1].port++ <--> ned.DatarateChannel { delay = 50ns; } <--> switch.port++;
}
"""


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('*.topology = "torus:0"', "torus"),
        ('*.topology = "absent.txt"', "absent.txt"),
        ("**.goMark = 70B", "above the STOP mark"),
        ('**.pattern = "spiral"', "spiral"),
        ("*.cycle = 0s", "from 1ps to 1s"),
    ],
)
def test_a_bad_value_is_refused_with_its_line(line, cause, tmp_path):
    (tmp_path / "omnetpp.ini").write_text(f"[General]\nnetwork = cowsim.networks.Cluster\n{line}\n")
    message = call(COWSIM_RUN, "-u", "Cmdenv", cwd=tmp_path, status=1).stderr
    assert "omnetpp.ini:3" in message
    assert cause in message
    assert not list(tmp_path.glob("results/*.sca"))


def test_a_deadlock_names_its_links(tmp_path):
    options = REPLAYS["deadlock"].into(tmp_path).options()
    assert re.search(
        "<!> deadlock .*switch",
        call(COWSIM_RUN, "-u", "Cmdenv", *options, cwd=PARITY_INI.parent).stdout,
        re.DOTALL,
    )


def test_omnetpps_channels_carry_and_count_the_symbols(tmp_path):
    (tmp_path / "Pair.ned").write_text(PAIR)
    (tmp_path / "trace.csv").write_text("cycle,source,destination,bytes\n0,0,1,32\n100,0,1,32\n200,1,0,32\n")
    (tmp_path / "omnetpp.ini").write_text(
        "[General]\nned-path = .\nnetwork = Pair\n"
        '*.monitor.typename = "DrainMonitor"\n**.source.typename = "TraceSource"\n**.file = "trace.csv"\n'
    )
    (file,) = run_omnetpp(Job(tmp_path / "omnetpp.ini", "General"), tmp_path)
    assert scalars(file, "host[0].port$o[0].channel")["symbols:count"] == 2
    assert scalars(file, "monitor")["latency"] == (8 + 24 + 8 + 32 + 3 - 1) * 6.25


def test_a_finer_simtime_resolution_changes_nothing(tmp_path):
    finer = run_omnetpp(SHORT_RUN.with_lines("simtime-resolution=fs"), tmp_path / "finer")
    assert_same_results(finer, run_embedded(SHORT_RUN, tmp_path / "plain"), with_header=False)


def test_omnetpps_own_fingerprint_is_the_same_with_and_without_express_mode(tmp_path):
    def fingerprint(express):
        job = SHORT_RUN.into(tmp_path).with_lines(
            "fingerprint=0000-0000/tpl", f"cmdenv-express-mode={express}"
        )
        command = [COWSIM_RUN, "-u", "Cmdenv", "--cmdenv-event-banners=false", *job.options()]
        done = call(*command, cwd=PARITY_INI.parent)
        return re.search(r"calculated: (\S+)", done.stdout + done.stderr)[1]

    assert fingerprint("true") == fingerprint("false")
