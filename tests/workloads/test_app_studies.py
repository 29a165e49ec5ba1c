"""The two studies of programs, and that a trace's length costs no memory."""

import re
import subprocess

import pandas as pd

from cowsim import config
from cowsim.paths import kernel_executable
from cowsim.studies.apps.machines import LUMI, MARENOSTRUM5
from workloads.app_support import written


def test_only_the_stated_rows_are_fitted():
    rows = MARENOSTRUM5.measured()
    fitted = rows[rows["fitted"]]
    assert set(fitted["algorithm"]) == {"ring_ompi", "ring_over", "binomial_ompi"}
    assert set(fitted.query("family == 'binomial'")["collective"]) == {"bcast"}
    assert (len(fitted), len(rows)) == (39, 127)
    assert len(MARENOSTRUM5.fit().constants) <= 8
    assert LUMI.measured().query("fitted and family != 'ring'")["nodes"].eq(8).all()


def test_marenostrum5_is_predicted_within_a_quarter(cli, tmp_path):
    (study,) = cli("reproduce collectives -j 1 --json --out out -r", "$nodes == 32").json["studies"]
    rows = pd.read_csv(tmp_path / "out" / "collectives.csv").query("machine == 'marenostrum5' and not fitted")
    assert len(rows) == 88
    assert (rows["predicted_ns"] / rows["median_ns"] - 1).abs().median() < 0.25
    assert [claim["holds"] for claim in study["claims"]] == [True]
    assert (tmp_path / "out" / "figures" / "collectives-lumi.svg").is_file()


def test_the_quick_study_of_applications_runs_every_program_under_every_routing(cli, tmp_path):
    cli("reproduce applications --quick -j 1 --out out")
    rows = pd.read_csv(tmp_path / "out" / "applications.csv").set_index(["fabric", "routing", "workload"])
    assert len(rows) == 2 * 3 * 10
    barrier = rows.xs(("InfiniBand", "barrier:dissemination"), level=["fabric", "workload"])["time"]
    assert barrier["DFSSSP"] <= barrier["UD"] < barrier["UD_ITB"]


def test_a_trace_runs_in_less_memory_than_its_file_takes(tmp_path):
    steps = (f"recv {1 - rank} 0 0 1\nsend {1 - rank} 0 0 8\nwait 1 # {'.' * 100}\n" for rank in range(2))
    ranks = "".join(f"rank {rank}\n{step * 100_000}" for rank, step in enumerate(steps))
    size = written(tmp_path, f"cowsim-calls 1 2\n{ranks}end\n", "calls").stat().st_size
    ini = '[General]\nnetwork = cowsim.networks.LogGopsMachine\n*.job.file = "calls"\n'
    (only,) = config.list_runs(written(tmp_path, ini, "omnetpp.ini"), "General")
    written(tmp_path, config.resolve(only).text, "manifest")
    limited = f'ulimit -v {size // 2048}; exec "$0" run manifest --scalars out.sca'
    subprocess.run(["sh", "-c", limited, kernel_executable()], cwd=tmp_path, check=True, capture_output=True)
    assert re.search(r"p2pMessages (200000|2e\+05)\n", (tmp_path / "out.sca").read_text())
