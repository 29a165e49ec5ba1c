"""The projects in examples/, copied elsewhere and used as their READMEs say."""

import pandas as pd
import pytest

from omnetpp_support.kernels import COWSIM_RUN, Job, built_example, call, run_embedded, run_omnetpp
from omnetpp_support.records import assert_same_results, records, scalars
from support import ROOT, cowsim

NED_ONLY = ROOT / "examples" / "ned-only" / "omnetpp.ini"
CYCLE_NS = 6.25


@pytest.fixture(scope="module")
def extension(tmp_path_factory):
    return built_example("extension", tmp_path_factory.mktemp("project"))


@pytest.mark.omnetpp
def test_a_fabric_of_ones_own_carries_traffic_and_applications(tmp_path):
    ini = built_example("fabric", tmp_path)
    (file,) = run_omnetpp(Job(ini, "Torus"), tmp_path / "torus")
    monitor = scalars(file, "monitor")
    assert monitor["accepted"] == pytest.approx(0.02, rel=0.03)
    link = 8 + 32 + 50  # header, payload and cable, in ns
    assert monitor["wireTime"] == pytest.approx(link + monitor["switchVisitsPerMessage"] * (100 + link))
    (file,) = run_omnetpp(Job(ini, "NetPipe"), tmp_path / "netpipe")
    times = scalars(file, "host[0].app[0]")
    assert times["oneWayTime[4096]"] - times["oneWayTime[1024]"] == pytest.approx(2 * 3072e-9)


@pytest.mark.omnetpp
def test_a_firmware_of_ones_own_changes_the_priority(tmp_path):
    folder = built_example("firmware", tmp_path).parent
    call(COWSIM_RUN, "-u", "Cmdenv", cwd=folder)
    paper, fair = (pd.read_csv(folder / f"{name}.csv") for name in ("ItbFirmware", "FairFirmware"))
    assert list(paper.sort_values("delivered").packet) == [0, 1, 2, 3, 4]
    assert list(fair.sort_values("delivered").packet) == [0, 1, 4, 2, 3]


@pytest.mark.omnetpp
def test_the_subclassed_switches_count_what_the_monitor_sees(extension, tmp_path):
    job = Job(extension, "Chain").with_lines('*.monitor.typename="DrainMonitor"', "**.stopTime=1ms")
    (file,) = run_omnetpp(job, tmp_path)
    monitor = scalars(file, "monitor")
    left, middle, right = (scalars(file, f"{name}.crossbar") for name in ("left", "middle", "right"))
    visits = sum(switch["forwarded:count"] for switch in (left, middle, right))
    assert visits == pytest.approx(monitor["delivered"] * monitor["switchVisitsPerMessage"])
    # In a row of three, every message between two hosts passes the middle.
    assert middle["forwarded:count"] == monitor["delivered"] > 500
    assert middle["forwarded:sum"] == 32 * monitor["delivered"]


@pytest.mark.omnetpp
def test_the_selector_lies_between_ud_itb_and_ud(extension, tmp_path):
    job = Job(extension, "Distances")
    always, far, never = (scalars(file, "monitor") for file in run_omnetpp(job, tmp_path))
    assert always["itbsPerMessage"] > far["itbsPerMessage"] > never["itbsPerMessage"] == 0
    for routing, ours in (("UD_ITB", always), ("UD", never)):
        built_in = Job(extension, "Distances", "0", (f'*.host[*].routing="{routing}"',))
        (file,) = run_omnetpp(built_in, tmp_path / routing)
        assert scalars(file, "monitor")["fingerprint"] == ours["fingerprint"]


@pytest.mark.omnetpp
def test_a_pattern_of_ones_own_chooses_the_destinations(extension, tmp_path):
    run_omnetpp(Job(extension, "Tornado").with_lines(f'*.monitor.pairFile="{tmp_path}/pairs.csv"'), tmp_path)
    pairs = pd.read_csv(tmp_path / "pairs.csv")
    assert list(pairs.destination) == [(host + 7) % 16 for host in range(16)]


@pytest.mark.omnetpp
def test_the_extension_runs_from_the_commands_of_its_readme(extension):
    call(COWSIM_RUN, "-u", "Cmdenv", "-c", "Chain", cwd=extension.parent)
    files = extension.parent.glob("results/Chain-*.sca")
    listing = call("opp_scavetool", "query", "-l", "-f", "name =~ forwarded:count", *files).stdout
    assert listing.count("forwarded:count") == 3
    out = extension.parent / "campaign"
    cowsim("run", extension, "-c", "Distances", "--kernel", "omnetpp", "--out", out, "-j", 1)
    assert len(list(out.glob("*.sca"))) == 3


def test_the_embedded_kernel_sends_the_extension_to_omnetpp(tmp_path):
    ini = ROOT / "examples" / "extension" / "omnetpp.ini"
    assert "--kernel omnetpp" in cowsim("run", ini, "-c", "Chain", "--out", tmp_path, status=2).stderr


def test_ned_subtypes_set_the_timing_on_the_embedded_kernel(tmp_path):
    trace = tmp_path / "trace.csv"
    trace.write_text("cycle,source,destination,bytes\n0,0,4,32\n")
    job = Job(NED_ONLY, "Triangle", "0").with_lines(
        '*.monitor.typename="DrainMonitor"', '**.source.typename="TraceSource"', f'**.source.file="{trace}"'
    )
    (file,) = run_embedded(job, tmp_path)
    cables = 8 + 20 + 2  # 10, 25 and 2 m at 4.92 ns/m, in whole cycles
    switches = 24 + 8
    behind_the_head = 32 + 3 - 1
    assert scalars(file, "monitor")["latency"] == (cables + switches + behind_the_head) * CYCLE_NS


@pytest.mark.omnetpp
@pytest.mark.parametrize("config", ["Triangle", "Subtypes"])
def test_ned_only_types_run_alike_on_both_kernels(config, tmp_path):
    job = Job(NED_ONLY, config)
    files = run_omnetpp(job, tmp_path / "omnetpp")
    assert_same_results(files, run_embedded(job, tmp_path / "embedded"))
    assert scalars(files[0], "monitor")["delivered"] >= 10000
    if config == "Subtypes":
        assert records(files[0])["par", "Cluster.host[0].selector", "maxlo"] == ["25"]
