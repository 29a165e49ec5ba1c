"""The throughput that no routing can pass: a maximum concurrent flow, solved by HiGHS."""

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


def concurrent_flow(network: RouteAnalysis) -> float | None:
    """`lp_bound` for the network and message length of an analysis, whatever its routing.

    Hosts that are cabled to the same switches form a group, and a commodity is all that goes to one group.
    A packet holds a link for the routing delay and its length there, which includes at least a route byte
    for each switch ahead.
    """
    import numpy as np
    from scipy import optimize, sparse
    from scipy.sparse.csgraph import shortest_path

    switches_of: defaultdict[int, list[int]] = defaultdict(list)
    cables: Counter[tuple[int, int]] = Counter()
    for port in network.ports:
        if port.to_host:
            switches_of[port.peer].append(port.switch)
        elif port.peer != port.switch:
            cables[port.switch, port.peer] += 1
    groups = Counter(map(tuple, switches_of.values()))
    switches = 1 + max(port.switch for port in network.ports)
    nodes = switches + len(groups)
    for node, (ends, size) in enumerate(groups.items(), switches):
        for switch in ends:
            cables[node, switch] += size
            cables[switch, node] += size
    tails, heads = np.array(list(cables)).T
    if len(groups) * np.count_nonzero(heads < switches) > MOST_FLOWS:
        return None

    delays = np.zeros(nodes)
    for port in network.ports:
        delays[port.switch] = port.routing_cycles
    body = network.trailer_bytes + network.mean_bytes
    inner = (tails < switches) & (heads < switches)
    graph = sparse.csr_matrix((np.ones(inner.sum()), (tails[inner], heads[inner])), (nodes, nodes))
    distances = shortest_path(graph, unweighted=True)
    sizes = np.array(list(groups.values()))
    others = sizes.sum() - 1

    flows, times, demands = [], [], []
    for group, ends in enumerate(groups):
        target = switches + group
        arcs = np.flatnonzero((heads < switches) | (heads == target))
        tail, head, column = tails[arcs], heads[arcs], np.arange(len(arcs))
        # Arcs into the target lead out of the programme, so that a group can also send to itself.
        entering = head < switches
        leaves = sparse.csr_matrix((np.ones(len(arcs)), (tail, column)), (nodes, len(arcs)))
        enters = sparse.csr_matrix((entering * 1.0, (head, column)), (nodes, len(arcs)))
        flows.append(leaves - enters)
        ahead = distances[list(ends)].min(axis=0)[head]
        held = body + np.where(
            tail >= switches, delays[head] + ahead, delays[tail] + np.where(entering, ahead + 1, 0)
        )
        times.append(sparse.csr_matrix((held / body, (arcs, column)), (len(cables), len(arcs))))
        senders = sizes - (np.arange(len(groups)) == group)
        demands.append(np.concatenate([np.zeros(switches), senders * sizes[group] / others]))

    # Each host sends one message; minimise the time that the busiest cable needs.
    capacities = np.array(list(cables.values()), float)
    conservation = sparse.block_diag(flows)
    solution = optimize.linprog(  # type: ignore[call-overload, unused-ignore]  # stubs lack sparse
        np.append(np.zeros(conservation.shape[1]), 1),
        A_ub=sparse.hstack([*times, sparse.csr_matrix(-capacities[:, None])]),
        b_ub=np.zeros(len(cables)),
        A_eq=sparse.hstack([conservation, sparse.csr_matrix((conservation.shape[0], 1))]),
        b_eq=np.concatenate(demands),
        method="highs-ipm",
    )
    if not solution.success:
        raise CowsimError(f"the linear programme for the bound failed: {solution.message}")
    return float(network.mean_bytes / (solution.fun * body * network.cycle_ns))
