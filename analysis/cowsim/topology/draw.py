"""A picture of a network's switches and links."""

from collections import Counter
from collections.abc import Mapping, Sequence

import networkx as nx
import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from numpy.typing import NDArray

from cowsim.topology.model import Topology

_LARGEST_STRESS_LAYOUT = 200
_LARGEST_SPRING_LAYOUT = 1024
_LARGEST_LABELLED = 100
_LAID_OUT_BY_GENERATOR = ("torus:", "mesh:", "ring:", "hypercube:", "fattree:")
_SWITCH, _ROOT, _HOSTLESS, _LINK = "#cfe0f3", "#f2b134", "#ffffff", "#8a94a0"

LinkUse = Sequence[float] | Mapping[tuple[int, int], float]


def draw_network(
    axes: Axes, topology: Topology, root: int | None = None, link_use: LinkUse | None = None
) -> None:
    """Switches carry their numbers; the root is amber and those without hosts are white.

    `link_use` has a value for each of `topology.links`, or for each (from, to) pair of switches, of which
    the busier direction is shown.
    """
    axes.set_axis_off()
    count = len(topology.switches)
    if count == 0:
        axes.text(0.5, 0.5, "no switches", ha="center", transform=axes.transAxes)
        return
    places = switch_places(topology)
    lines = LineCollection(_curves(topology, places), colors=_LINK, linewidths=min(1.0, 12 / count**0.5))
    axes.add_collection(lines)
    if link_use is not None and topology.links:
        _shade(axes, lines, _use_of_links(topology, link_use))

    fills = [_SWITCH if hosts else _HOSTLESS for hosts in topology.hosts_on_switches()]
    across, up = places.T
    size = min(260, 12000 / count)
    axes.scatter(across, up, s=size, c=fills, edgecolors="#33414f", linewidths=0.6, zorder=3, clip_on=False)
    if root is not None:
        axes.scatter(
            across[root],
            up[root],
            s=max(1.5 * size, 60),
            c=_ROOT,
            edgecolors="black",
            zorder=4,
            label="root",
            clip_on=False,
        )
    if count <= _LARGEST_LABELLED:
        for number, (x, y) in enumerate(places):
            axes.text(x, y, str(number), ha="center", va="center", fontsize=7 if count <= 48 else 6, zorder=5)
    axes.set_aspect("equal", adjustable="datalim")
    axes.margins(0.06)


def switch_places(topology: Topology) -> NDArray[np.float64]:
    canvas = np.array([(switch.x, -switch.y) for switch in topology.switches], dtype=float)
    if (
        topology.source.lower().startswith(_LAID_OUT_BY_GENERATOR)
        or not 2 < len(canvas) <= _LARGEST_SPRING_LAYOUT
    ):
        return canvas
    graph = nx.Graph(topology.to_networkx())
    if len(graph) <= _LARGEST_STRESS_LAYOUT:
        hops = dict(nx.all_pairs_shortest_path_length(graph))
        apart = 1 + max(max(row.values()) for row in hops.values())
        distances = {switch: dict.fromkeys(graph, apart) | row for switch, row in hops.items()}
        places = nx.kamada_kawai_layout(graph, dist=distances)
    else:
        places = nx.spring_layout(graph, seed=1)
    return np.array([places[switch] for switch in graph])


def _curves(topology: Topology, places: NDArray[np.float64]) -> list[NDArray[np.float64]]:
    """Parallel cables fan out, and a long straight one bows so as not to hide those under it."""
    steps = np.linspace(0, 1, 13)[:, np.newaxis]
    spans = [places[max(link.a, link.b)] - places[min(link.a, link.b)] for link in topology.links]
    shortest = min((float(np.hypot(*span)) for span in spans), default=0.0)
    pairs = [(min(link.a, link.b), max(link.a, link.b)) for link in topology.links]
    parallel, drawn = Counter(pairs), Counter[tuple[int, int]]()
    curves = []
    for pair, span in zip(pairs, spans, strict=True):
        length = float(np.hypot(*span)) or 1.0
        bow = 0.3 * shortest / length if 0 in span and length > 1.5 * shortest else 0.0
        bow += (drawn[pair] - (parallel[pair] - 1) / 2) * min(0.05, 0.2 / parallel[pair])
        drawn[pair] += 1
        across = np.array([-span[1], span[0]])
        curves.append(places[pair[0]] + steps * span + 4 * bow * steps * (1 - steps) * across)
    return curves


def _use_of_links(topology: Topology, link_use: LinkUse) -> NDArray[np.float64]:
    if isinstance(link_use, Mapping):
        link_use = [max(link_use.get((k.a, k.b), 0.0), link_use.get((k.b, k.a), 0.0)) for k in topology.links]
    if len(link_use) != len(topology.links):
        raise ValueError(f"link_use has {len(link_use)} values for {len(topology.links)} links")
    return np.asarray(link_use, dtype=float)


def _shade(axes: Axes, lines: LineCollection, use: NDArray[np.float64]) -> None:
    busiest = float(use.max()) or 1.0
    # The palest reds would vanish on white.
    lines.set_cmap(LinearSegmentedColormap.from_list("use", colormaps["Reds"](np.linspace(0.2, 1, 8))))
    lines.set_color(None)  # type: ignore[arg-type]
    lines.set_array(use)
    lines.set_clim(0, busiest)
    lines.set_linewidth(list(0.6 + 2.6 * use / busiest))
    axes.figure.colorbar(lines, ax=axes, shrink=0.6, label="link use")
