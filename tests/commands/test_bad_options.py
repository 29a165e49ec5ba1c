"""Each gets status 2, a message that names the option or file, and nothing on stdout."""

from pathlib import Path

import pytest

from support import REPLAY

TRACE = REPLAY / "by-hand" / "packets.csv"
MODEL_FAULTS = [
    ("simulate ring:4 --bytes 0", "--bytes"),
    ("simulate ring:4 --load 1e9", "--load"),
    ("simulate ring:4 --pattern zigzag", "--pattern"),
    ("simulate ring:3 --pattern transpose", "--pattern"),
    ("simulate ring:4 --failed-links 0-2", "--failed-links"),
    ("simulate ring:4 --failed-switches 9", "--failed-switches"),
    ("simulate ring:4 --root 4", "--root"),
    ("simulate ring:4 --stop 10 --go 20", "--go"),
    ("simulate ring:4 --set **.stopMrak=60B", "stopMark"),
    ("simulate ring:4 --set **.stopMark=60s", "stopMark"),
]
OPTION_FAULTS = [
    ("simulate absent.txt", "absent.txt"),
    ("simulate torus:0x3", "torus:0x3"),
    ("simulate ring:4 --routing XY", "--routing: there is no routing 'XY'"),
    ("simulate ring:4 --routing UD_ITB_101", "--routing"),
    ("simulate ring:4 --routing UD --routes r.csv", "not both"),
    ("simulate ring:4 --routes absent.csv", "absent.csv"),
    ("simulate ring:4 --bytes 1.5", "--bytes"),
    ("simulate ring:4 --bytes -3", "--bytes"),
    ("simulate ring:4 --load 0", "--load"),
    ("simulate ring:4 --load nan", "--load"),
    ("simulate ring:4 --load much", "--load"),
    ("simulate ring:4 --messages 0", "--messages"),
    ("simulate ring:4 --seed -1", "--seed"),
    ("simulate ring:4 --root middle", "--root"),
    ("simulate ring:4 --preset infiniband", "--preset"),
    ("simulate ring:4 --kernel ns3", "--kernel"),
    ("simulate ring:4 --cable-cycles 0", "--cable-cycles"),
    ("simulate ring:4 --set stopMark", "--set"),
    ("simulate ring:4 --set **.load=${1,2}", "--set"),
    ('simulate ring:4 --set *.topology="ring:6"', "sets *.topology itself"),
    ("compare ring:4 --set **.load=0.01", "sets **.load itself"),
    ("compare ring:4 --set seed-set=1", "sets seed-set itself"),
    ('compare ring:4 --set **.routing="DFS"', "sets **.routing itself"),
    ('compare ring:4 --set *.monitor.typename="Monitor"', "sets *.monitor.typename itself"),
    (f'replay ring:4 {TRACE} --set **.deliveryFile="d.csv"', "sets **.deliveryFile itself"),
    ("routes ring:4 --bytes 0", "--bytes"),
    ("routes ring:4 --stop 10 --go 20", "--go"),
    ("simulate ring:4 --record .", "--record"),
    ("simulate ring:4 --record a.csv --deliveries a.csv", "--deliveries"),
    ("simulate links.txt --record links.txt", "--record"),
    ("routes links.txt --out ./links.txt", "--out"),
    ("routes ring:4 --routes links.txt --out links.txt", "--out"),
    ("topology export links.txt links.txt", "already uses links.txt"),
    ("compare out/links.csv --out out", "already uses out/links.csv"),
    ('run ring.ini --set *.topology="links.txt" --set **.deliveryFile="links.txt"', "already uses"),
    ('run ring.ini --set **.recordFile="ring.ini"', "already uses"),
    ("compare ring:4 --routing UD,XY", "--routing"),
    ("compare ring:4 --routing ,", "--routing"),
    ("simulate ring:4 --load 1e-300", "no message was sent"),
    (
        "compare ring:3 --hosts-per-switch 1 --pattern local --set **.localRadius=0 --routing UD -j 1",
        "no message",
    ),
    ("compare ring:4 --seeds 1", "--seeds"),
    ("compare ring:4 -j 0", "-j"),
    ("compare ring:4 --out links.txt", "links.txt"),
    ("run absent.ini", "absent.ini"),
    ("run ring.ini -c Absent", "Absent"),
    ("run ring.ini -r 7", "no run 7"),
    ("run ring.ini -r $load>5", "matches no run"),
    ("run ring.ini -q all", "-q"),
    ("run ring.ini --out links.txt", "links.txt"),
    ("run ring.ini -n absent", "absent"),
    ("run ring.ini -l mine", "--kernel omnetpp"),
    ("run ring.ini --set **.lod=1", "load"),
]


@pytest.fixture(autouse=True)
def _files(cli):
    Path("links.txt").write_text("0 1\n")
    Path("ring.ini").write_text("[General]\nnetwork = cowsim.networks.Cluster\n**.load = ${load=0.01}\n")


@pytest.mark.parametrize(("line", "named"), OPTION_FAULTS + MODEL_FAULTS)
def test_a_bad_option(cli, line, named):
    done = cli(line, status=2)
    assert named in done.err
    assert "cowsim-" not in done.err, "the message names a temporary file"
    assert done.out == ""
    assert Path("links.txt").read_text() == "0 1\n"


@pytest.mark.omnetpp
@pytest.mark.parametrize(("line", "named"), MODEL_FAULTS)
def test_a_bad_option_under_omnetpp(cli, line, named):
    assert named in cli(f"{line} --kernel omnetpp", status=2).err


@pytest.mark.parametrize(
    "line", ["run ring.ini", "simulate ring:4", "compare ring:4", f"replay ring:4 {TRACE}"]
)
def test_without_omnetpp_every_command_says_what_is_missing(cli, monkeypatch, tmp_path, line):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "opp_run is not on the PATH" in cli(f"{line} --kernel omnetpp", status=2).err


def test_an_empty_scheduler_is_named_in_a_warning(cli):
    assert "--scheduler is empty" in cli("app allreduce:ring:64 --ranks 4 --on ring:4 --scheduler", "").err
