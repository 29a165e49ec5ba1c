"""A real scheduler and two worker processes on loopback."""

import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest
from distributed import Client

from cowsim import api
from cowsim.campaign import remote, run_campaign
from cowsim.cluster.experiment import experiment, read_run
from cowsim.cluster.searching import with_trials_made
from cowsim.errors import CowsimError, InputError
from cowsim.kernels import Kernel
from cowsim.resultfile import split
from cowsim.studies import STUDIES, Request, load_study
from cowsim.studies.hosts import fitting
from support import cowsim_json

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
FEW_MESSAGES = ("*.monitor.messages=300", "*.monitor.warmupFactor=10", "*.monitor.pointMessages=300")
BRIEF = {
    **dict.fromkeys(("routings", "lanes", "coverage"), FEW_MESSAGES),
    "applications": ("*.jobs=1",),
}
SCHEDULER = "from distributed.cli.dask_scheduler import main; main()"
# Stands in for another machine, on which no folder called "client" exists but in its own temporary folder.
WORKER = """
import os, sys

def refuse(event, arguments):
    if event in ("open", "os.mkdir", "os.rename", "subprocess.Popen"):
        path = str(arguments[0])
        if "/client/" in path and not path.startswith(os.environ["TMPDIR"]):
            raise FileNotFoundError(2, "not on this machine", path)

sys.addaudithook(refuse)
from distributed.cli.dask_worker import main
main()
"""


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.scheduler = None
        self.workers = []
        self.address = ""

    def start(self, program, *arguments):
        own = {"DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False", "TMPDIR": str(self.folder)}
        with (self.folder / "log").open("a") as log:
            command = [sys.executable, "-c", program, *map(str, arguments), *LOOPBACK]
            return subprocess.Popen(command, cwd=self.folder, env=os.environ | own, stderr=log)

    def repair(self, until):
        """Starts whatever is not running."""
        if self.scheduler is None or self.scheduler.poll() is not None:
            self.close()
            file = self.folder / "scheduler.json"
            file.unlink(missing_ok=True)
            self.scheduler = self.start(SCHEDULER, "--port", 0, "--scheduler-file", file)
            until(lambda: file.exists() and file.read_text().endswith("}"))
            self.address = json.loads(file.read_text())["address"]
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) < 2:
            self.workers.append(self.start(WORKER, self.address, "--nthreads", 1, "--no-nanny"))
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)

    def close(self):
        for process in filter(None, (*self.workers, self.scheduler)):
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    with closing(Cluster(tmp_path_factory.mktemp("cluster"))) as cluster:
        yield cluster


@pytest.fixture
def cluster(shared_cluster, plain_sweep):
    shared_cluster.repair(plain_sweep.until)
    return shared_cluster


def test_the_command_gives_the_local_tables_on_workers_without_its_disk(cluster, plain_sweep, undisturbed):
    sweep = plain_sweep
    report = cowsim_json("run", sweep.ini, "--out", sweep.out, "--scheduler", cluster.address, "-j", 1)
    assert (report["simulated"], report["failures"]) == (6, [])
    assert sweep.tables() == undisturbed
    assert sweep.run().reused == 6


def test_workers_are_sent_the_kernel_and_inputs_and_send_back_outputs(cluster, sweep):
    deliveries = sweep.folder / "deliveries.csv"
    sweep.run(f'*.monitor.deliveryFile = "{deliveries}"', runs="0", scheduler=cluster.address).check()
    kernel, *_, topology, _ = split((sweep.notes / "paths").read_text().strip())
    assert kernel.startswith(str(cluster.folder))
    assert topology.startswith(str(cluster.folder))
    assert deliveries.read_text().startswith("packet,injected,delivered\n")


def test_a_fault_on_a_worker_names_the_users_file(cluster, sweep):
    sweep.links.write_text("0 1\n2 3\n")
    (failure,) = sweep.run(runs="0", scheduler=cluster.address).failures
    assert isinstance(failure.error, InputError)
    assert str(cluster.folder) not in str(failure)
    assert str(failure) == str(sweep.run(runs="0").failures[0])


@pytest.mark.omnetpp
def test_omnetpp_runs_on_workers_too(cluster, plain_sweep):
    def latencies(**options):
        campaign = plain_sweep.run('**.deliveryFile = "${resultdir}/${runnumber}.csv"', runs="0,5", **options)
        campaign.check()
        (plain_sweep.out / "5.csv").unlink()
        return campaign.load().wide("monitor")["latency"].tolist()

    assert latencies(kernel=Kernel.OMNETPP, scheduler=cluster.address) == latencies()


def tasks_run_by(cluster):
    with Client(cluster.address, set_as_default=False) as client:
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.mark.parametrize("name", [name for name in STUDIES if not STUDIES[name].startswith("paper.")])
def test_a_run_of_each_study_gives_the_same_on_workers(cluster, tmp_path, name):
    first = load_study(name).plan(Request(quick=True)).jobs[0]
    job = replace(first, run_filter="0", overrides=(*BRIEF.get(name, ()), *first.overrides))

    def records(folder, scheduler):
        campaign = run_campaign([job], tmp_path / folder, workers=1, scheduler=scheduler, progress=False)
        campaign.check()
        return [line for line in campaign.files[0].read_text().splitlines() if line.startswith("scalar ")]

    assert records("client", cluster.address) == records("alone", None) != []


@pytest.mark.inet
def test_a_studys_runs_on_inet_go_to_workers_too(cluster, tmp_path):
    plan = load_study("netpipe").plan(Request(quick=True))
    job = replace(plan.omnetpp_jobs[0], run_filter="0")
    extras = {"libraries": plan.libraries, "ned_path": plan.ned_path}
    campaign = run_campaign([job], tmp_path / "client", Kernel.OMNETPP, 1, cluster.address, False, **extras)
    campaign.check()
    assert campaign.simulated == 1
    assert not campaign.load().scalars.empty


def test_reproduce_reports_a_new_study_from_workers(cluster, cli):
    before = tasks_run_by(cluster)
    only = '$nodes==8 && $collective=="allreduce:ring"'
    done = cli(
        "reproduce collectives --quick --out client -j 1 --json --scheduler", cluster.address, "-r", only
    )
    assert tasks_run_by(cluster) - before == done.json["simulated"] > 0
    assert "collectives.csv" in " ".join(done.json["files"])


def test_app_runs_a_trace_and_its_baseline_on_workers(cluster, cli, tmp_path):
    (tmp_path / "client" / "ping.goal").write_text(
        "num_ranks 2\nrank 0 {\nl1: send 9000b to 1 tag 0\n}\nrank 1 {\nl1: recv 9000b from 0 tag 0\n}\n"
    )
    line = "app client/ping.goal --on ring:4 --routing UPDN,MIN --baseline default -j 1 --json"
    before = tasks_run_by(cluster)
    assert cli(line, "--scheduler", cluster.address).json == cli(line).json
    assert tasks_run_by(cluster) - before == 3


def test_compare_sends_searches_low_loads_and_curves_to_workers(cluster):
    rough = {"seeds": 2, "messages": 200, "set": ["**.warmupFactor=10", "**.resolution=0.5"], "jobs": 1}
    before = tasks_run_by(cluster)
    found = api.compare("full:1", "UD", curves=True, scheduler=cluster.address, **rough)
    assert tasks_run_by(cluster) - before == 2 + 1 + len(found.curves) == 12
    assert found.summary.equals(api.compare("full:1", "UD", **rough).summary)


def test_refit_sends_its_runs_to_workers(cluster, cli, monkeypatch):
    monkeypatch.setattr(fitting, "_MOST_STEPS", 1)
    before = tasks_run_by(cluster)
    assert cli("refit elan4 --json --scheduler", cluster.address).json["constants"]
    assert tasks_run_by(cluster) > before


def test_workers_make_the_trials_of_one_search_side_by_side(cluster):
    options = {"set": ["**.warmupFactor=150", "**.resolution=0.3"]}
    measurement = {"*.monitor.typename": "SaturationSearch", "*.monitor.messages": 300}
    with experiment("ring:4", options) as bench:
        run = replace(bench.describe("UD"), measurement=measurement)
        before = tasks_run_by(cluster)
        (ahead,) = with_trials_made(bench, [run], 1, cluster.address)
        files = bench.run("both", {"Whole": run, "Ahead": ahead}, 1).files
        whole, rest = (read_run(file).scalars_of("monitor") for file in files)
    assert tasks_run_by(cluster) - before >= len(ahead.measurement["*.monitor.verdicts"]) == whole["trials"]
    assert rest["saturation"] == whole["saturation"]


def test_a_lost_workers_run_moves_to_the_other_and_a_lost_scheduler_is_reported(cluster, sweep, undisturbed):
    sweep.hold(1)
    sweep.hold(5)
    with ThreadPoolExecutor() as threads:
        try:
            campaign = threads.submit(sweep.run, runs="0..2", scheduler=cluster.address)
            kernel = sweep.held(1)
            kernel.parent().kill()
            campaign.result(120).check()
            sweep.wait_for_end(kernel)
            assert sweep.started().count(1) == 2

            campaign = threads.submit(sweep.run, scheduler=cluster.address, runs="5")
            sweep.held(5)
            cluster.scheduler.kill()
            with pytest.raises(CowsimError, match="scheduler is lost"):
                campaign.result(120).check()
        finally:
            cluster.close()
    sweep.started()
    sweep.run().check()
    assert sweep.started() == [3, 4, 5]
    assert sweep.tables() == undisturbed


def test_a_scheduler_that_does_not_answer_is_bad_input(plain_sweep, monkeypatch):
    monkeypatch.setattr(remote, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="--scheduler: no Dask scheduler answers"):
            plain_sweep.run(scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}")
