"""Under `--kernel omnetpp` an option takes effect or is refused."""

import re
from pathlib import Path

import pytest

from omnetpp_support.kernels import call

pytestmark = pytest.mark.omnetpp

RING = """\
[General]
network = cowsim.networks.Cluster
*.topology = "ring:3"
*.monitor.messages = 20
*.monitor.warmupFactor = 1
"""
PAIR = """\
import cowsim.myrinet.*;
network Pair extends cowsim.networks.MyrinetBase {
    submodules: sw[2]: Switch; host[2]: Host;
    connections:
        sw[0].port++ <--> ned.DatarateChannel { delay = 49.2ns; } <--> sw[1].port++;
        for i=0..1 { host[i].port++ <--> Cable <--> sw[i].port++; }
}
"""


@pytest.fixture
def run(cli):
    def with_lines(lines, *more, status=0, base=RING):
        Path("own.ini").write_text(f"{base}{lines}\n")
        return cli("run own.ini --kernel omnetpp --out out --json", *more, status=status)

    return with_lines


def test_a_fingerprint_mismatch_fails_and_the_right_one_passes(run):
    told = run("fingerprint = 0000-0000/tplx", status=1).err
    assert not list(Path("out").glob("*.sca"))
    assert run(f"fingerprint = {re.search(r'calculated: (.+?),', told)[1]}").json["simulated"] == 1


@pytest.mark.parametrize(
    "line",
    [
        'outputscalarmanager-class = "omnetpp::envir::SqliteOutputScalarManager"',
        'outputvectormanager-class = "omnetpp::envir::SqliteOutputVectorManager"',
        "output-scalar-file-append = true",
    ],
)
def test_other_forms_of_result_files_are_refused(run, line):
    assert f"own.ini:6: {line.split()[0]}" in run(line, status=2).err


def test_logs_and_results_are_in_the_folder_under_the_runs_name(run):
    def files():
        return sorted(file.name for file in Path("out").glob("[!.]*"))

    lines = "record-eventlog = true\ncmdenv-redirect-output = true\nfname-append-host = true"
    assert "own.ini:8: fname-append-host has no effect" in run(lines).err
    assert files() == ["General-#0.elog", "General-#0.out", "General-#0.sca"]
    assert "\nE # 1 " in Path("out/General-#0.elog").read_text()
    assert not Path("results").exists()
    assert "has no effect" in run("", "--set", "output-scalar-file=mine.sca").err
    assert files() == ["General-#0.sca"]


@pytest.mark.parametrize(
    ("setting", "cause"),
    [("**.laod=1", "matches no parameter"), ("*.host[99].source.load=1", "matches no parameter"),
     ("**.sw[0].port$o[0].channel.delay=1us", "has no effect"), ("*.host[1].source.load=0.01", "")],
)  # fmt: skip
def test_a_set_is_checked_in_a_model_that_only_omnetpp_reads(run, setting, cause):
    Path("Pair.ned").write_text(PAIR)
    base = RING.replace("cowsim.networks.Cluster", "Pair").replace('*.topology = "ring:3"', "")
    assert cause in run("", "--set", setting, base=base, status=2 if cause else 0).err


@pytest.mark.parametrize("setting", ["datarate = 10Mbps", "per = 0.5", "ber = 0.01"])
def test_a_channels_rate_and_errors_are_refused(run, setting):
    Path("Pair.ned").write_text(PAIR.replace("49.2ns;", f"49.2ns; {setting};"))
    told = run("", base="[General]\nnetwork = Pair\n", status=2).err
    assert f"{setting.split()[0]} would have no effect" in told


def test_a_change_in_a_library_that_another_loads_is_a_new_run(run):
    def build(name, source, *more):
        Path(f"{name}.c").write_text(source)
        call("cc", "-shared", "-fPIC", "-o", f"lib{name}.so", f"{name}.c", *more)

    build("inner", "int constant(void) { return 1; }")
    build(
        "outer",
        "int constant(void); int used(void) { return constant(); }",
        "-L.",
        "-linner",
        "-Wl,-rpath,$ORIGIN",
    )
    assert [run("load-libs = outer").json["simulated"] for _ in range(2)] == [1, 0]
    build("inner", "int constant(void) { return 2; }")
    assert run("load-libs = outer").json["simulated"] == 1


def test_another_project_below_the_ini_files_folder_does_no_harm(run):
    Path("Pair.ned").write_text(PAIR)
    Path("other/lib").mkdir(parents=True)
    Path("other/lib/Mine.ned").write_text("network Mine {}")
    assert run("").json["simulated"] == 1
    assert "does not match expected package" in run("network = Mine", base="", status=2).err
