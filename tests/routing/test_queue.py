"""UD_ITB_QUEUE: its routes, and small forms of its claims on networks that it was not tuned on."""

import networkx as nx
import pytest

from cowsim.kernels import Kernel
from cowsim.topology import load_topology
from routing.route_support import awkward_network, is_deadlock_free, run, survey, sweep

NETWORK = load_topology("random:16:2")
PLAIN = ["*.tables.QUEUE.passes = 0"]
SHORT = ["*.monitor.messages = 6000", "*.monitor.warmupFactor = 200", "**.statistic-recording = false"]


def queue_hosts(walk):
    """Hosts are on ports 0 to 3 and links on 4 to 7, so the host for port p of switch s is 4s + p - 4."""
    return [4 * switch + port - 4 for (switch, port), *_ in walk.legs[1:]]


def test_the_plain_form_has_shortest_paths_and_the_links_own_host_at_every_switch(tmp_path):
    analysis, walks = survey(tmp_path, NETWORK, "UD_ITB_QUEUE", lines=PLAIN)
    assert analysis.minimal_fraction == pytest.approx(1)
    for walk in walks:
        assert walk.itbs == list(zip(walk.switches[1:-1], queue_hosts(walk), strict=True))


def test_tuning_drops_itbs_and_adds_at_most_the_detour(tmp_path):
    plain, _ = survey(tmp_path, NETWORK, "UD_ITB_QUEUE", lines=PLAIN)
    tuned, walks = survey(tmp_path, NETWORK, "UD_ITB_QUEUE")
    assert 0 < tuned.mean_itbs < 0.85 * plain.mean_itbs
    distance = dict(nx.shortest_path_length(NETWORK.to_networkx()))
    assert {len(w.switches) - 1 - distance[w.switches[0]][w.switches[-1]] for w in walks} == {0, 1}
    assert all([host for _, host in walk.itbs] == queue_hosts(walk) for walk in walks)


@pytest.mark.parametrize("seed", range(3))
def test_long_detours_stay_free_of_deadlock_with_ud(tmp_path, seed):
    network = awkward_network(f"detour{seed}")
    _, walks = survey(tmp_path, network, "UD_ITB_QUEUE", lines=["*.tables.QUEUE.detour = 4"])
    assert is_deadlock_free(walks + survey(tmp_path, network, "UD")[1])


@pytest.mark.parametrize(("switches", "size", "least"), [(32, 32, 1.4), (32, 512, 1.4), (8, 32, 0.97)])
def test_it_carries_more_than_ud_itb(tmp_path, switches, size, least):
    lines = [sweep(["UD_ITB", "UD_ITB_QUEUE"]), f"**.source.bytes = {size}B", "*.monitor.pointMessages = 1"]
    search = ['*.monitor.typename = "SaturationSearch"', "*.monitor.resolution = 0.03"]
    rival, ours = run(tmp_path, f"random:{switches}:2", *lines, *search, *SHORT).wide("monitor")["saturation"]
    assert ours >= least * rival


def test_its_low_load_latency_is_uds(tmp_path):
    lines = [sweep(["UD", "UD_ITB_QUEUE"]), '*.monitor.typename = "LowLoadMonitor"']
    lengths = ["*.monitor.resolution = 0.1", "*.monitor.pointMessages = 20000"]
    rival, ours = run(tmp_path, NETWORK, *lines, *lengths, *SHORT).wide("monitor")["latency"]
    assert ours == pytest.approx(rival, rel=0.005)


@pytest.mark.omnetpp
@pytest.mark.parametrize("network", [NETWORK, awkward_network(1)], ids=["paper", "awkward"])
def test_both_kernels_agree_on_the_new_routings(tmp_path, network):
    routings = sweep(["DFS", "DFS_ITB", "SMART", "SMART_ITB", "UD_ITB_QUEUE", "UD_ITB_STAGED"])
    lines = [routings, "**.source.load = 0.03", "*.mapper.searchRoot = true", "*.mapper.balance = true"]
    embedded, omnetpp = (
        run(tmp_path, network, *lines, *SHORT, kernel=kernel).wide("monitor").set_index("routing")
        for kernel in (Kernel.EMBEDDED, Kernel.OMNETPP)
    )
    assert embedded["fingerprint"].to_dict() == omnetpp["fingerprint"].to_dict()
    assert network is not NETWORK or embedded["itbsPerMessage"]["UD_ITB_QUEUE"] > 0
