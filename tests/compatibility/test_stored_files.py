"""What the release wrote opens whole, and gives what it gave."""

import shutil

import pytest

from compatibility.release import RELEASED, recorded
from cowsim.results import load

ANSWERS = recorded("answers")


@pytest.fixture(autouse=True)
def written(tmp_path):
    shutil.copytree(RELEASED / "written", tmp_path, dirs_exist_ok=True)


def part(found, released):
    return {key: found.get(key) for key in released}


@pytest.mark.parametrize("file", ["lab.wiring", "Lab.ned"])
def test_a_topology(cli, file):
    assert part(cli(f"topology info {file} --json").json, ANSWERS["topology"]) == ANSWERS["topology"]


def test_a_route_table(cli):
    found = cli("routes lab.wiring --routes routes.csv --json").json
    assert part(found, ANSWERS["routes"]) == ANSWERS["routes"]


def test_a_trace(cli):
    assert cli("replay lab.wiring trace.csv").out == ANSWERS["replay"]


@pytest.mark.parametrize("kernel", ["embedded", pytest.param("omnetpp", marks=pytest.mark.omnetpp)])
def test_a_calibrated_profile(cli, kernel):
    rows = cli(f"netpipe profile.ini --kernel {kernel} --json").json
    assert " ".join(f"{row['bytes']}:{row['seconds']!r}" for row in rows) == ANSWERS["profile"]


def test_a_campaign_folder(cli, tmp_path):
    results, released = load(tmp_path / "campaign"), ANSWERS["campaign"]
    assert {name: len(getattr(results, name)) for name in released["rows"]} == released["rows"]
    assert results.wide("monitor")["latency"].tolist() == released["latency"]
    assert len(list(tmp_path.glob("campaign/*.sca"))) == 3  # one of them outdated

    assert cli("run sweep.ini --out campaign --json -j 1").json["simulated"] == 2
    assert load(tmp_path / "campaign").runs["load"].tolist() == [0.01, 0.02]


@pytest.mark.parametrize("command", ANSWERS["keys"])
def test_json_keys(cli, command):
    value = cli(f"{command} --json").json
    assert set(ANSWERS["keys"][command].split()) <= set(value[0] if isinstance(value, list) else value)
