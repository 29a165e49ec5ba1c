"""A real scheduler and two worker processes on loopback."""

import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from distributed import Client

from cowsim.campaign import remote
from cowsim.errors import CowsimError, InputError
from cowsim.kernels import Kernel
from cowsim.resultfile import split
from support import cowsim_json

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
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
