"""The share of its link that each flow of a pairing gets in a packet simulation.

`python tests/audit/pairings.py TOPOLOGY PAIRINGS` sets it beside the audit's count, under AUTO.
"""

import sys

import numpy as np
import pandas as pd

from cowsim import api
from cowsim.audit import traffic
from cowsim.routing.export import compute_forwarding
from cowsim.routing.subnet import traced
from cowsim.subnet.channels import Channels
from cowsim.topology import load_topology

PAYLOAD, WIRE = 4096, 4096 + 26
_APART_PS = 10**11


def simulated_shares(channels, sources, destinations, packets=300, **options):
    """Each flow has a backlog. Its rate is taken once the buffers are full, and before any flow has ended."""
    host = np.array([link.a for link in channels.topology.host_links])
    pairing, flow, _ = np.indices((*sources.shape, packets)).reshape(3, -1)
    start, end = sources[pairing, flow], destinations[pairing, flow]
    trace = pd.DataFrame(
        {"cycle": pairing * _APART_PS, "source": host[start], "destination": host[end], "bytes": PAYLOAD}
    )
    times = api.replay(channels.topology, trace, fabric="infiniband", **options)["delivered"] - trace["cycle"]
    times = times.to_numpy().reshape(*sources.shape, packets)
    until = times.max(axis=2).min(axis=1)[:, None, None]
    arrived = ((times > until / 2) & (times <= until)).sum(axis=2)
    packet_ps = WIRE * 8000 / np.minimum(channels.host_gbps[sources], channels.host_gbps[destinations])
    return arrived * packet_ps / (until[:, :, 0] / 2)


if __name__ == "__main__":
    network = load_topology(sys.argv[1])
    channels = Channels(network, [link.gbps or 100 for link in (*network.links, *network.host_links)])
    pairings = [
        rows[: int(sys.argv[2])] for rows in traffic.random_pairings(np.arange(len(channels.leaf)), 0)
    ]
    forwarding = compute_forwarding(network)
    counted = traffic.shares(traced(channels, forwarding), *pairings).mean()
    simulated = simulated_shares(channels, *pairings).mean()
    print(f"{forwarding.routing}: counted {counted:.1%}, simulated {simulated:.1%}")
