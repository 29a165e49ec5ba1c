from pathlib import Path

import pytest

CASES = Path(__file__).with_name("replay")
KERNELS = ["embedded", pytest.param("omnetpp", marks=pytest.mark.omnetpp)]


def replay(cli, name, more, status=0):
    case = CASES / name
    options = (case / "options.txt").read_text()
    return cli(f"replay {options} {more}", case / "links.csv", case / "packets.csv", status=status)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("name", sorted(case.parent.name for case in CASES.glob("*/expected.csv")))
def test_every_case_is_exact(cli, name, kernel):
    assert replay(cli, name, f"--kernel {kernel}").out == (CASES / name / "expected.csv").read_text()


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_credit_loop_ends_with_status_3_and_names_its_links(cli, kernel):
    done = replay(cli, "deadlock", f"--kernel {kernel}", status=3)
    assert done.out == ""
    assert done.err.count(" -> switch ") == done.err.count(", lane 0") == 5


def test_a_story_has_switches_waits_and_itbs(cli):
    assert "packet 4 waits for packet 3, which holds output 2" in replay(cli, "by-hand", "--explain 4").out
    story = replay(cli, "by-hand", "--explain 5").out
    assert story.count("gets output") == 4
    assert "into an ITB" in story


def test_myrinet_refuses_lanes(cli):
    Path("trace.csv").write_text("cycle,source,destination,bytes,route\n0,0,4,74,4:1 0\n")
    assert "lane" in cli("replay ring:5 trace.csv", status=2).err
    assert "lane" in cli("replay ring:5 trace.csv --fabric infiniband --lanes 1", status=2).err
    assert cli("replay ring:5 trace.csv --fabric infiniband --json").json[0]["delivered"] == 355_600
