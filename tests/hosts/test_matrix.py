"""Every host model on every fabric and two topologies, on both kernels and with ties shuffled."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from pytest import approx

from cowsim.campaign import write_jobs
from cowsim.cluster.experiment import Experiment
from cowsim.cluster.fabrics import FABRICS
from cowsim.ini.description import Verbatim
from cowsim.kernels import Kernel
from cowsim.netpipe.hosts import host_model
from hosts.host_support import run_jobs, shuffled_scalars

HERE = Path(__file__).parent
HOSTS = {
    "ideal": None,
    "gm": "myrinet",
    "gamma": "gamma",
    "ip": "gamma-ip",
    "multiedge": "multiedge",
    "elan4": "elan4",
    "calibrated": str(HERE / "calibrated.ini"),
    "rdma": str(HERE / "rdma.ini"),
}
# Options, and for the torus a routing. UD_ITB_50 and ADAPTIVE choose for each packet, and so reorder.
# Each link is slow enough for any one host to fill more than half of it.
NETWORKS = {
    "myrinet": ({"fabric": "myrinet"}, "UD_ITB_50"),
    "infiniband": ({"fabric": "infiniband", "gbps": 1}, "ADAPTIVE"),
    "ethernet": ({"fabric": "ethernet", "gbps": 1}, "ECMP"),
    "paused": ({"fabric": "ethernet", "gbps": 1, "pause": True}, "ECMP"),
}
TOPOLOGIES = ("torus", "file")

SIZES = (30000, 8, 0, 5000)  # a short one follows a long one, which it could overtake
TORUS_BYTES = 2 * sum(SIZES)
# Process 0 of each host sends across the torus, process 1 to host 0, and process 2 within its own host.
ON_TORUS = {
    "*.host[*].processes": 3,
    "*.host[*].app[0].peer": Verbatim("(parent.index + 10) % 16"),
    "*.host[1..].app[1].peer": 0,
    "*.host[*].app[1].peerProcess": 2,
    "*.host[*].app[2].peer": Verbatim("parent.index"),
    "*.host[*].app[2].peerProcess": 1,
    "**.messageSizes": " ".join(map(str, SIZES)),
    "**.app[*].messages": 2 * len(SIZES),
}
# In shared-cable.wiring the first two pairs share a cable, and the third has one of its own.
FILE_BYTES = 40 * 16384
IN_FILE = {
    "*.host[0].app[0].peer": 2,
    "*.host[1].app[0].peer": 3,
    "*.host[5].app[0].peer": 4,
    "**.messageSize": Verbatim("16KiB"),
    "**.app[*].messages": 40,
}

host_named = cache(lambda name: host_model(HOSTS[name]))


def description(folder, host_name, network, topology):
    host = host_named(host_name)
    options, routing = NETWORKS[network]
    if topology == "torus":
        small = {"port_buffer": "32KiB"} if options["fabric"] == "ethernet" else {}
        bench = Experiment("torus:4x4", host.options({**options, **small, "hosts_per_switch": 1}), folder)
        run, workload = bench.describe(routing), ON_TORUS
    else:
        bench = Experiment(HERE / "shared-cable.wiring", host.options(options), folder)
        run, workload = bench.describe(bench.fabric.default_routing), IN_FILE
    workload = {"*.host[*].app[*].typename": "StreamApp", **workload}
    return host.describe(replace(run, workload=workload, recording={"**.param-recording": False}))


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("matrix")
    cases = [(host, network, topology) for host in HOSTS for network in NETWORKS for topology in TOPOLOGIES]
    runs = {"_".join(case): description(folder, *case) for case in cases}
    return dict(zip(cases, write_jobs(folder / "matrix.ini", runs), strict=True))


@pytest.fixture(scope="module")
def outcomes(jobs):
    return cache(lambda *case: shuffled_scalars(jobs[case]))


def of_apps(scalars, name, hosts, process=0):
    by_place = {(module.partition(".")[2], key): value for (module, key), value in scalars.items()}
    return [by_place[f"host[{host}].app[{process}]", name] for host in hosts]


def total(scalars, name):
    return sum(value for (_, key), value in scalars.items() if key == name)


def test_every_fabric_is_in_the_matrix():
    assert {options["fabric"] for options, _ in NETWORKS.values()} == set(FABRICS)


@pytest.mark.parametrize("network", NETWORKS)
@pytest.mark.parametrize("host", HOSTS)
class TestEachHostOnEachFabric:
    def test_every_byte_arrives_once_and_in_order(self, outcomes, host, network):
        scalars = outcomes(host, network, "torus")[0]
        received = [of_apps(scalars, "bytesReceived", range(16), process) for process in range(3)]
        assert received == [[TORUS_BYTES] * 16, [TORUS_BYTES] * 16, [15 * TORUS_BYTES] + [0] * 15]
        assert total(scalars, "misorderedMessages") == total(scalars, "misplacedFragments") == 0
        assert (total(scalars, "framesDropped") > 0) == (network == "ethernet")
        assert (total(scalars, "pausesSent") > 0) == (network == "paused")

    def test_pairs_that_share_a_cable_slow_each_other(self, outcomes, host, network):
        scalars = outcomes(host, network, "file")[0]
        assert of_apps(scalars, "bytesReceived", (2, 3, 4)) == [FILE_BYTES] * 3
        first, second, alone = of_apps(scalars, "throughput", (2, 3, 4))
        link_mbps = 1280 if network == "myrinet" else 1000
        assert max(first, second) < 0.85 * alone
        assert 0.85 * link_mbps < 2 * min(first, second) < link_mbps

    def test_the_order_of_ties_changes_nothing(self, outcomes, host, network):
        for topology in TOPOLOGIES:
            plain, shuffled = outcomes(host, network, topology)
            assert shuffled == plain


@pytest.mark.omnetpp
def test_omnetpp_gives_the_same(jobs, outcomes):
    results = run_jobs(list(jobs.values()), Kernel.OMNETPP)
    rows = results.scalars.merge(results.runs[["run", "config"]]).dropna(subset="value")
    for case, job in jobs.items():
        own = rows[rows["config"] == job.config]
        scalars = dict(zip(zip(own["module"], own["name"], strict=True), own["value"], strict=True))
        assert scalars == approx(outcomes(*case)[0], rel=1e-12), case
