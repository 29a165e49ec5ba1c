"""The throughput that no routing can pass: a maximum concurrent flow, solved by HiGHS."""

import math
import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence

from cowsim.errors import CowsimError
from cowsim.routing.survey import RouteAnalysis, TopologySource, analyse_routes

MOST_FLOWS = 100_000


def lp_bound(
    topology: TopologySource, bytes: int | str = 32, *, overrides: Sequence[str] = ()
) -> float | None:
    """In payload flits/ns/host, for uniform traffic. `overrides` are ini lines, such as failed links.

    None if the programme would have more than `MOST_FLOWS` variables.
    """
    return concurrent_flow(analyse_routes(topology, "UD", bytes, overrides=overrides))


def concurrent_flow(network: RouteAnalysis, *, host_links: bool = True) -> float | None:
    """`lp_bound` for the network and message length of an analysis, whatever its routing.

    Hosts that are cabled to the same switches form a group, and a commodity is all that goes to one group.
    On Myrinet a packet holds a link for the routing delay and its length there, which includes at least a
    route byte for each switch ahead; on InfiniBand, for its time at the link's rate. Without `host_links`
    those are taken as unlimited, to go with `RouteAnalysis.switch_link_bound`.
    """
    import numpy as np
    from scipy import optimize, sparse
    from scipy.sparse.csgraph import shortest_path

    # Capacities are in units of the fastest cable.
    fastest = max(port.gbps for port in network.ports)
    ports_of: defaultdict[int, list[tuple[int, float]]] = defaultdict(list)
    cables: defaultdict[tuple[int, int], float] = defaultdict(float)
    for port in network.ports:
        capacity = port.gbps / fastest if network.has_rates else 1
        if port.to_host:
            ports_of[port.peer].append((port.switch, capacity if host_links else 1))
        elif port.peer != port.switch:
            cables[port.switch, port.peer] += capacity
    groups = Counter(map(tuple, ports_of.values()))
    switches = 1 + max(port.switch for port in network.ports)
    nodes = switches + len(groups)
    for node, (ends, size) in enumerate(groups.items(), switches):
        for switch, capacity in ends:
            cables[node, switch] += size * capacity
            cables[switch, node] += size * capacity
    tails, heads = np.array(list(cables)).T
    if len(groups) * np.count_nonzero(heads < switches) > MOST_FLOWS:
        return None

    delays = np.zeros(nodes)
    for port in network.ports:
        delays[port.switch] = port.routing_cycles
    body = network.mean_wire_bytes or network.trailer_bytes + network.mean_bytes
    inner = (tails < switches) & (heads < switches)
    graph = sparse.csr_matrix((np.ones(inner.sum()), (tails[inner], heads[inner])), (nodes, nodes))
    distances = shortest_path(graph, unweighted=True)
    sizes = np.array(list(groups.values()))
    others = sizes.sum() - 1

    flows, times, demands = [], [], []
    for group, ends in enumerate(groups):
        target = switches + group
        to_go = distances[[switch for switch, _ in ends]].min(axis=0)
        arcs = np.flatnonzero(((heads < switches) & np.isfinite(to_go[heads])) | (heads == target))
        tail, head, column = tails[arcs], heads[arcs], np.arange(len(arcs))
        # Arcs into the target lead out of the programme, so that a group can also send to itself.
        entering = head < switches
        leaves = sparse.csr_matrix((np.ones(len(arcs)), (tail, column)), (nodes, len(arcs)))
        enters = sparse.csr_matrix((entering * 1.0, (head, column)), (nodes, len(arcs)))
        flows.append(leaves - enters)
        ahead = to_go[head]
        routing = np.where(
            tail >= switches, delays[head] + ahead, delays[tail] + np.where(entering, ahead + 1, 0)
        )
        held = np.ones(len(arcs)) if network.has_rates else 1 + routing / body
        times.append(sparse.csr_matrix((held, (arcs, column)), (len(cables), len(arcs))))
        senders = sizes - (np.arange(len(groups)) == group)
        demands.append(np.concatenate([np.zeros(switches), senders * sizes[group] / others]))

    # Each host sends one message; minimise the time that the busiest cable needs.
    capacities = sparse.csr_matrix(-np.array(list(cables.values()))[:, None])
    limited = np.flatnonzero(inner | host_links)
    conservation = sparse.block_diag(flows)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Unrecognized options")  # scipy hands them on to HiGHS
        solution = optimize.linprog(  # type: ignore[call-overload, unused-ignore]  # stubs lack sparse
            np.append(np.zeros(conservation.shape[1]), 1),
            A_ub=sparse.hstack([*times, capacities], format="csr")[limited],
            b_ub=np.zeros(len(limited)),
            A_eq=sparse.hstack([conservation, sparse.csr_matrix((conservation.shape[0], 1))]),
            b_eq=np.concatenate(demands),
            method="highs-ipm",
            # Only the optimum's value matters. The search for a vertex fails among a torus's many equal ones.
            options={"run_crossover": "off"},
        )
    if not solution.success:
        raise CowsimError(f"the linear programme for the bound failed: {solution.message}")
    byte_ns = 8 / fastest if network.has_rates else network.cycle_ns
    return float(network.mean_bytes / (solution.fun * body * byte_ns)) if solution.fun > 1e-9 else math.inf
