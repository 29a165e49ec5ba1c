"""The ini files, the launcher and `cowsim netpipe` under real INET."""

import re
import subprocess

import pytest

from cowsim.results import load
from cowsim.studies.netpipe.runs import ON_INET
from omnetpp_support.on_inet import FOLDER, LAUNCHER, launch, run, sizes
from support import cowsim, cowsim_json

needs_inet = pytest.mark.inet


def test_the_study_runs_every_configuration_of_every_ini_file():
    section = re.compile(r"^\[Config (\w+)\]\ndescription = .*\n(?!abstract)", re.MULTILINE)
    declared = {(ini, name) for ini in FOLDER.glob("*.ini") for name in section.findall(ini.read_text())}
    # These have no published curve to stand beside; test_fabrics.py runs them.
    on_fabrics = {(FOLDER / "myrinet-ip.ini", name) for name in ("InfinibandIp", "EthernetClusterIp")}
    assert declared == {(each.ini, each.config) for each in ON_INET} | on_fabrics


@needs_inet
def test_the_command_follows_the_schedule_and_writes_np_out_and_graphs(tmp_path):
    arguments = ("--largest", 2**17, "--out", "np.out", "--graphs", "graphs")
    rows = cowsim_json("netpipe", "fddi", *arguments, cwd=tmp_path)
    blocks = [row["bytes"] for row in rows]
    assert blocks[:12] == [1, 2, 3, 4, 6, 8, 12, 13, 16, 19, 21, 24]
    assert (blocks[62], blocks[84]) == (8192, 98307)
    assert rows[0]["seconds"] == pytest.approx(740e-6, rel=0.01)
    assert len(list(tmp_path.glob("graphs/*.png"))) == 3

    # The application writes the same file itself.
    assert launch("fddi", "Fddi", ["**.largestSize=128KiB"], tmp_path).returncode == 0
    assert (tmp_path / "Fddi-0.np.out").read_text() == (tmp_path / "np.out").read_text()
    size, rate, seconds = map(float, (tmp_path / "np.out").read_text().splitlines()[-1].split())
    assert rate == pytest.approx(8 * size / seconds / 2**20, rel=1e-5)


@needs_inet
@pytest.mark.parametrize(("ini", "config"), {each.ini.name: each.config for each in ON_INET}.items())
def test_each_ini_file_runs_under_opp_runall(ini, config, tmp_path):
    command = ["opp_runall", "-j1", LAUNCHER, "-u", "Cmdenv", "-c", config, FOLDER / ini]
    options = ["--**.largestSize=8B", f"--result-dir={tmp_path}"]
    subprocess.run([*command, *options], cwd=tmp_path, check=True, capture_output=True, timeout=600)
    lines = (tmp_path / f"{config}-0.np.out").read_text().splitlines()
    assert [int(line.split()[0]) for line in lines] == [1, 2, 3, 4, 6, 8]


@needs_inet
def test_a_time_limit_that_cuts_the_curve_is_a_warning(tmp_path):
    assert "lacks the sizes from" in launch("fddi", "Fddi", ["sim-time-limit=5ms"], tmp_path).stderr
    assert "lacks" not in launch("fddi", "Fddi", [sizes(1, 2)], tmp_path).stderr


@needs_inet
def test_the_byte_check_stops_at_wrong_data(tmp_path):
    # One of INET's own clients reaches the receiver first, and sends it other bytes.
    other = {"typename": '"TcpSessionApp"', "connectAddress": '"pc[1]"', "connectPort": 5002}
    other |= {"tOpen": "0s", "tSend": "0s", "sendBytes": "1B"}
    settings = [f"*.pc[0].app[1].{key}={value}" for key, value in other.items()]
    settings += ["*.pc[0].numApps=2", "*.pc[0].app[0].startTime=1s"]
    assert "byte 0 of the stream is wrong" in launch("myrinet-ip", "MyrinetIpItb", settings, tmp_path).stderr


@needs_inet
def test_opp_runall_runs_several_in_one_process_as_each_runs_alone(tmp_path):
    blocks = sizes(1, 16384, 65536)
    (tmp_path / "sweep.ini").write_text(
        f"include {FOLDER}/myrinet-ip.ini\n[Config Sweep]\nextends = MyrinetIpItb\n{blocks}\n"
        '**.routing = ${routing="UD", "UD_ITB"}\n'
    )
    command = ["opp_runall", "-j1", "-b2", LAUNCHER, "-u", "Cmdenv", "-c", "Sweep", "sweep.ini"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=600)
    results = load(tmp_path / "results")
    second = results.scalars[results.scalars["run"] == results.runs.sort_values("number")["run"].iloc[1]]
    alone = run("myrinet-ip", "MyrinetIpItb", blocks)
    assert list(second["value"][second["name"] == "oneWayTime[65536]"]) == alone.values("oneWayTime[65536]")


@needs_inet
def test_tcp_shares_the_myrinet_fabric_with_synthetic_traffic():
    blocks = sizes(1, 16384, 32768)
    others = ('*.host[1].source.typename="SyntheticSource"', '*.host[3].source.typename="SyntheticSource"')
    busy = run("myrinet-ip", "MyrinetIpItb", blocks, *others, "**.source.load=0.1")
    quiet = run("myrinet-ip", "MyrinetIpItb", blocks)
    assert busy.values("bytesVerified") == quiet.values("bytesVerified")
    assert busy.microseconds[32768] > quiet.microseconds[32768]


@needs_inet
@pytest.mark.parametrize(
    ("ini", "config", "setting", "cause"),
    [
        ("fddi", "Fddi", sizes(8, 4), "sizes must rise"),
        ("fddi", "Fddi", "*.ring.targetRotationTime=1us", "less than targetRotationTime"),
        ("atm", "Atm", '*.pc[0].app[0].peer="^.tcp"', "peer must name a TcpNetPipeApp"),
        ("atm", "Atm", "**.pc[*].mtu=60B", "mtu must be from 68B"),
        ("myrinet-ip", "MyrinetIp", "*.receiverHost=0", "two interfaces use host 0"),
        ("myrinet-ip", "MyrinetIp", "*.receiverHost=9", "sourceModule must name the QueueSource"),
        ("gigabit-ethernet", "GigabitEthernet", "**.pauseMark=1MiB", "pauseMark <= fifoSize"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(ini, config, setting, cause, tmp_path):
    done = launch(ini, config, [setting], tmp_path)
    assert done.returncode == 1
    assert cause in done.stderr
    assert not list(tmp_path.glob("*.np.out"))


@needs_inet
@pytest.mark.parametrize(
    ("setting", "cause"),
    [("**.rounds=0", "rounds at least 1"), ("**.windwo=1B", "matches no parameter; did you mean window?")],
)
def test_the_command_gives_status_2_for_a_bad_setting(setting, cause):
    assert cause in cowsim("netpipe", "atm", "--set", setting, status=2).stderr


@needs_inet
def test_cowsim_run_loads_inet_for_a_network_that_needs_it(tmp_path):
    (tmp_path / "own.ini").write_text(f"include {FOLDER}/atm.ini\n[Config Own]\nextends = Atm\n{sizes(1)}\n")
    cowsim("run", "own.ini", "-c", "Own", "--kernel", "omnetpp", "--out", "out", cwd=tmp_path)
    size, _, seconds = (tmp_path / "out" / "Own-0.np.out").read_text().split()
    assert (size, float(seconds)) == ("1", pytest.approx(840e-6, rel=0.01))


@pytest.mark.inet
@pytest.mark.parametrize("setting", ["**.tcp.msss=100", "*.nowhere.tcp.mss=100"])
def test_a_set_that_matches_nothing_on_inet_is_refused(cli, setting):
    line = f"-c Fddi --kernel omnetpp --set {setting}".split()
    assert "matches no parameter" in cli("run", FOLDER / "fddi.ini", *line, status=2).err
