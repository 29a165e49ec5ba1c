"""Between the mapper's forwarding tables and a subnet manager's."""

import numpy as np

from cowsim.routing.forwarding import NO_ENTRY, Forwarding
from cowsim.subnet.channels import Channels
from cowsim.subnet.tracing import Tracing


def _ends(channels: Channels) -> list[tuple[int, int]]:
    return [(link.a, link.a_port or 0) for link in channels.topology.host_links]


def traced(channels: Channels, forwarding: Forwarding) -> Tracing:
    """A host port that the tables leave out has no entries."""
    column = {(host, port): end for end, (host, port) in enumerate(forwarding.ends.tolist())}
    ends = np.array([column.get(end, -1) for end in _ends(channels)])
    ports = forwarding.ports.T[ends]
    ports[ends < 0] = NO_ENTRY
    levels = None if forwarding.levels is None else forwarding.levels[np.ix_(ends, ends)]
    return Tracing(channels, ports).on_lanes(levels, forwarding.lanes)


def as_forwarding(tracing: Tracing) -> Forwarding:
    """Entries that lead to no cable are left out."""
    channels = tracing.channels
    cabled = channels.leaving(np.arange(tracing.ports.shape[1]), tracing.ports) >= 0
    return Forwarding(
        np.array(_ends(channels), np.int32),
        np.where(cabled, tracing.ports, NO_ENTRY).T.astype(np.int16),
        None if tracing.levels is None else tracing.levels.astype(np.uint8),
        None if tracing.lanes is None else tracing.lanes.astype(np.uint8),
    )
