from pathlib import Path

import pytest

from cowsim.results import load
from support import REPLAY

KERNELS = ["embedded", pytest.param("omnetpp", marks=pytest.mark.omnetpp)]
INI = f"""\
[General]
network = cowsim.networks.Cluster

[Config Sweep]
*.topology = "links.txt"
*.monitor.messages = 100
*.monitor.warmupFactor = 1
**.routing = ${{routing="UD", "UD_ITB"}}
repeat = 2

[Config Vectors]
extends = Sweep
*.monitor.latency.result-recording-modes = +vector

[Config Deadlock]
*.topology = "{REPLAY}/deadlock/links.txt"
*.mapper.allowDeadlock = true
*.monitor.typename = "DrainMonitor"
**.source.typename = "TraceSource"
**.source.file = "{REPLAY}/deadlock/packets.csv"
"""


@pytest.fixture(autouse=True)
def _study(cli):
    Path("study").mkdir()
    Path("study/my.ini").write_text(INI)
    Path("study/links.txt").write_text("0 1\n")


@pytest.mark.parametrize("kernel", KERNELS)
def test_runs_are_listed_without_being_run(cli, kernel):
    line = f"run study/my.ini -c Sweep --kernel {kernel}"
    assert cli(f"{line} -q runs -r 1,2").out == (
        'Run 1: $routing="UD", $repetition=1\nRun 2: $routing="UD_ITB", $repetition=0\n'
    )
    assert cli(f"{line} -q numruns").out == "4\n"
    assert cli(f"{line} -q runnumbers -r $repetition==1 --json").json == [1, 3]
    assert not Path("results").exists()


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_run_gives_a_sca_file_and_a_vec_file_where_asked(cli, kernel):
    line = f"run study/my.ini -r 2 --out out --kernel {kernel} -j 1"
    assert "1 simulated, 0 reused" in cli(f"{line} -c Sweep").out
    cli(f"{line} -c Vectors")
    assert sorted(file.name for file in Path("out").glob("[!.]*")) == [
        "Sweep-routing=UD#_ITB-#0.sca",
        "Vectors-routing=UD#_ITB-#0.sca",
        "Vectors-routing=UD#_ITB-#0.vec",
    ]
    report = cli(f"{line} -c Sweep --json").json
    assert (report["simulated"], report["reused"], len(report["files"])) == (0, 1, 1)


@pytest.mark.parametrize("kernel", KERNELS)
def test_seeds_settings_and_input_files_decide_what_is_simulated(cli, kernel):
    line = f"run study/my.ini -c Sweep -r 1 --kernel {kernel} --json"

    def hosts_and_seed(more):
        report = cli(f"{line} {more}").json
        assert report["simulated"] == 1
        return load(report["files"]).wide("monitor").loc[0, ["hosts", "seedset"]].tolist()

    assert hosts_and_seed("--seed 10") == [8, 11]
    assert hosts_and_seed("--set *.hostsPerSwitch=1") == [2, 1]
    Path("study/links.txt").write_text("0 1\n1 2\n")
    assert hosts_and_seed("--set *.hostsPerSwitch=1") == [3, 1]


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_deadlock_keeps_its_results_and_ends_with_status_3_each_time(cli, kernel):
    for reused in (0, 1):
        done = cli(f"run study/my.ini -c Deadlock --kernel {kernel} --json", status=3)
        assert (done.json["reused"], len(done.json["deadlocks"])) == (reused, 1)
        assert "->" in done.err
    assert load("results").wide("monitor")["state"].tolist() == [2]


def test_a_failed_run_is_reported_with_file_and_line(cli):
    cli("run study/my.ini -c Sweep -j 1")
    Path("study/my.ini").write_text(INI.replace("repeat = 2", "**.goMark = ${40, 0 ! routing}B"))
    done = cli("run study/my.ini -c Sweep -j 1 --json", status=2)
    assert [failure["run"] for failure in done.json["failures"]] == [1]
    assert len(done.json["files"]) == 1
    assert "my.ini:9: " in done.err
    assert "4 files of this configuration from earlier settings" in done.err


@pytest.mark.parametrize("kernel", KERNELS)
def test_resultdir_is_the_folder_of_the_results(cli, kernel):
    line = (
        f'run study/my.ini -c Sweep -r 0 --kernel {kernel} --set **.deliveryFile="${{resultdir}}/d.csv" --out'
    )
    assert "no effect" not in cli(line, "my #1 results").err
    assert Path("my #1 results/d.csv").read_text().startswith("packet,")
    assert "1 reused" in cli(line, "my #1 results").out
    assert not Path("study/results").exists()
    cli(line, "other", "--set", "result-dir=elsewhere")
    assert Path("other/d.csv").is_file()
    assert "${resultdir}" in cli(line, 'a"b', status=2).err


@pytest.mark.omnetpp
def test_a_model_that_only_omnetpp_resolves_is_reused_until_its_input_changes(cli):
    more = '**.load = uniform(0.01, 0.02)\n**.deliveryFile = "${resultdir}/d.csv"'
    Path("study/my.ini").write_text(INI.replace("repeat = 2", more))
    line = "run study/my.ini -c Sweep -r 0 --json"
    assert "--kernel omnetpp" in cli(line, status=2).err
    assert [cli(f"{line} --kernel omnetpp").json["simulated"] for _ in range(2)] == [1, 0]
    assert Path("results/d.csv").is_file()
    Path("study/links.txt").write_text("0 1\n1 2\n")
    assert cli(f"{line} --kernel omnetpp").json["simulated"] == 1


def test_an_output_that_is_an_input_is_refused_with_its_line(cli):
    before = Path("study/links.txt").read_text()
    Path("study/my.ini").write_text(INI.replace("repeat = 2", '**.deliveryFile = "links.txt"'))
    assert (
        "my.ini:9: deliveryFile: this command already uses" in cli("run study/my.ini -c Sweep", status=2).err
    )
    assert Path("study/links.txt").read_text() == before
