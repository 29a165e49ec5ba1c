"""The command, on a few short runs."""

import re

import pandas as pd
import pytest
from distributed import LocalCluster

from cowsim import __version__
from cowsim.paths import kernel_executable
from cowsim.results import load

FEW = ("table4", "--quick", "-r", "$switches==8 && $topology<3")
COLUMNS = "table,metric,traffic,switches,routing,min,max,avg,paper_min,paper_max,paper_avg"
FAILING = '#!/bin/sh\n[ -e "{flag}" ] && grep -q "topology 2" manifest && exit 9\nexec "{kernel}" "$@"\n'


@pytest.fixture(autouse=True)
def without_images(monkeypatch, request):
    """Rendering is most of the cost, and one test of it will do."""
    if "report" not in request.node.name:
        monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)


def tables(out):
    return (out / "tables.csv").read_text()


def test_the_report_and_its_files(reproduce, tmp_path):
    answer = reproduce(*FEW, "--out", tmp_path, "--seed", 5)
    assert tables(tmp_path).splitlines()[0] == COLUMNS
    assert (tmp_path / "figures" / "table4.png").read_bytes().startswith(b"\x89PNG")
    assert all(answer["seconds"][step] > 0 for step in ("simulating", "resolving", "routing", "parsing"))

    runs = load(tmp_path / "runs").wide("monitor")
    latency = runs.pivot(index="topology", columns="routing", values="latency")
    row = pd.read_csv(tmp_path / "tables.csv").iloc[0]
    assert row["avg"] == pytest.approx(100 * (latency["UD_ITB"] / latency["UD"] - 1).mean(), abs=1e-4)
    assert (row["routing"], row["paper_avg"]) == ("UD_ITB", 2.85)

    points = pd.read_csv(tmp_path / "points.csv")
    assert sorted(points["run"]) == sorted(runs["run"])
    assert set(points["seedset"]) == {5}
    assert points["version"].str.startswith(__version__).all()

    page = (tmp_path / "report.html").read_text()
    for words in ("20% of UD", "Quick form", "Only runs with", "Where the time went", "Undelivered"):
        assert words in page


def test_the_plain_reading_leads_the_tables_and_the_default_stands_beside_it(reproduce, tmp_path):
    for reading in ("default", "plain", "both"):
        reproduce(*FEW, "--reading", reading, "--out", tmp_path)
        (tmp_path / "tables.csv").rename(tmp_path / reading)
    default, plain, both = (pd.read_csv(tmp_path / name) for name in ("default", "plain", "both"))
    assert both.equals(default)
    assert plain["avg"][0] < default["avg"][0] - 3

    rows = pd.read_csv(tmp_path / "readings.csv").dropna(subset="avg")
    assert rows["avg"].tolist() == [*default["avg"].dropna(), *plain["avg"].dropna()]
    for column, points in (("within_loose", 6), ("within_tight", 2)):
        assert rows[column].equals((rows["avg"] - rows["paper_avg"]).abs() <= points)
    page = (tmp_path / "report.html").read_text()
    for words in ("cowsim, default", "cowsim, plain", "Within 20% or 6 points", "Within 10% or 2 points"):
        assert words in page
    opening = page.partition("</table>")[0]
    for reading, own in rows.groupby("reading"):
        assert re.search(
            f"ITB paper, {reading} reading(?:(?!</tr>).)*>{own['within_tight'].sum()} of 2<", opening, re.S
        )

    runs = load(tmp_path / "runs").wide("monitor")
    shares = (runs["pointLoad"] / runs["saturation"]).groupby(runs["config"]).mean()
    assert shares.to_dict() == pytest.approx({"Table4Quick": 0.2, "Table4PlainQuick": 0.05})


def test_the_page_opens_with_each_source_and_says_what_tcp_needs(reproduce, tmp_path, monkeypatch):
    monkeypatch.delenv("INET_ROOT", raising=False)
    reproduce("elan4", "netpipe", "--quick", "--out", tmp_path)
    before, table = (tmp_path / "report.html").read_text().partition("</table>")[0].split("<tbody>")
    assert "<h2>" not in before
    rows = [re.findall("<td.*?>(.*?)</td>", row) for row in table.split("<tr>")[1:]]
    (source, _, published, ours, fitted), raw, *tcp = rows
    assert (source, published, fitted[:7]) == ("Elan4 get times", "2.35; 0.82", "yes; no")
    assert list(map(float, ours.split(";"))) == pytest.approx([2.35, 0.82], rel=0.1)
    assert list(map(float, raw[3].split(";"))) == pytest.approx([16, 800], rel=0.1)
    assert ["INET 4.5" in row[3] for row in tcp] == [True] * 5


def test_a_failed_run_is_told_and_alone_repeated(reproduce, tmp_path, monkeypatch):
    reproduce(*FEW, "--out", tmp_path / "whole")
    kernel, flag, out = tmp_path / "kernel", tmp_path / "flag", tmp_path / "out"
    kernel.write_text(FAILING.format(flag=flag, kernel=kernel_executable()))
    kernel.chmod(0o755)
    monkeypatch.setenv("COWSIM_KERNEL", str(kernel))

    flag.touch()
    answer = reproduce(*FEW, "--out", out, status=1)
    assert (answer["simulated"], len(answer["failed"])) == (3, 3)
    assert "3 of its runs failed" in (out / "report.html").read_text()

    flag.unlink()
    answer = reproduce(*FEW, "--out", out)
    assert (answer["simulated"], answer["reused"]) == (3, 3)
    assert tables(out) == tables(tmp_path / "whole")


def test_tables_do_not_depend_on_who_ran_them(reproduce, tmp_path):
    reproduce(*FEW, "--out", tmp_path / "one")
    reproduce(*FEW, "--out", tmp_path / "two", "-j", 2)
    own = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None, "protocol": "tcp"}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **own) as cluster:
        reproduce(*FEW, "--out", tmp_path / "dask", "--scheduler", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks >= 6
    answer = reproduce("--from", tmp_path / "one", "--out", tmp_path / "read")
    assert answer["studies"][0]["missing"] == ["The folder holds 6 of the 36 runs of Table4Quick."]
    assert {tables(tmp_path / name) for name in ("two", "dask", "read")} == {tables(tmp_path / "one")}

    assert "no run of table3" in reproduce("table3", "--from", tmp_path / "one", "--out", tmp_path, status=2)
    reproduce(*FEW, "--out", tmp_path / "two", "--seed", 1)
    assert tables(tmp_path / "two") != tables(tmp_path / "one")
    assert "name the folder of one campaign" in reproduce("--from", tmp_path, "--out", tmp_path, status=2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["table9"], "there is no study 'table9'"),
        (["--from", "."], "no .sca or .vec files"),
        (["--from", ".", "--seed", "1"], "--from runs nothing"),
        (["table4", "-r", "$switches==9"], "matches no run of table4"),
        (["table4", "-r", "$size==8"], "size"),
        (["elan4", "--reading", "plain"], "--reading is for the paper's figures and tables"),
        (["--out", __file__], "must name a folder"),
    ],
)
def test_bad_input_is_refused_and_writes_no_page(reproduce, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in reproduce(*arguments, status=2)
    assert not list(tmp_path.rglob("*.html"))
