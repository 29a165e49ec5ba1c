"""Credit loops: cycles of lanes in which each can wait for the next."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph, csr_matrix

from cowsim.subnet.tracing import LANES, Waits

_SEARCHES = 32


class LoopStep(NamedTuple):
    """The route from `source` to `destination` takes this channel and lane, and then the next step's."""

    channel: int
    lane: int
    source: int
    destination: int


def credit_loop(waits: Waits) -> list[LoopStep]:
    """A short cycle, or nothing if there is none."""
    lanes, ends = np.unique(np.concatenate([waits.held, waits.wanted]), return_inverse=True)
    held, wanted = ends.reshape(2, -1)
    rows = csr_matrix((np.arange(len(held)) + 1, (held, wanted)), shape=(len(lanes), len(lanes)))
    if not len(lanes):
        return []
    _, part = csgraph.connected_components(rows, connection="strong")
    on_cycles = np.unique(held[part[held] == part[wanted]])
    cycles = []
    for start in on_cycles[:: 1 + len(on_cycles) // _SEARCHES]:
        order, before = csgraph.breadth_first_order(rows, start)
        cycle = [order[np.isin(order, held[wanted == start])][0]]
        while cycle[-1] != start:
            cycle.append(before[cycle[-1]])
        cycles.append(cycle[::-1])
    shortest = min(cycles, key=len, default=[])
    witnesses = [rows[a, b] - 1 for a, b in zip(shortest, shortest[1:] + shortest[:1], strict=True)]
    return [
        LoopStep(*divmod(int(waits.held[row]), LANES), int(waits.source[row]), int(waits.destination[row]))
        for row in witnesses
    ]
