"""From a generator, a file or a graph to a topology. The readers are imported only when needed."""

import logging
import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from cowsim.errors import InputError
from cowsim.topology.choices import Choices, ChosenSource
from cowsim.topology.kernel import ask_kernel
from cowsim.topology.model import Topology

if TYPE_CHECKING:
    import networkx as nx

UNDERSTOOD = logging.getLogger("cowsim.understood")
"""Gets a line for each file read, at the level INFO."""


def load_topology(
    source: "str | os.PathLike[str] | nx.Graph[Any] | Topology",
    hosts_per_switch: int | None = None,
    largest_component: bool = False,
    *,
    format: str | None = None,
    columns: str | None = None,
    network: str | None = None,
) -> Topology:
    """From a generator spec, a file in any known format, or a networkx graph.

    `hosts_per_switch` applies where the source has no hosts. `format`, `columns` and `network` are the
    command's options of those names. Warnings go to the "cowsim" logger.
    """
    choices = source.choices if isinstance(source, ChosenSource) else Choices(format, columns, network)
    if isinstance(source, str | os.PathLike) and os.path.lexists(source):
        from cowsim.topology.reading import read_file

        topology, understood = read_file(os.fspath(source), hosts_per_switch, choices)
        UNDERSTOOD.info("cowsim: read %s as %s", os.fspath(source), understood)
    else:
        topology = _without_file(source, hosts_per_switch)
        if choices.given():
            raise InputError(f"{choices.given()[0]} is for a file, and this is none", topology.source)
    if hosts_per_switch is not None and set(topology.hosts_on_switches()) != {hosts_per_switch}:
        from cowsim.topology.draft import warn

        warn(topology.source, None, "it has its own hosts, so the number of hosts per switch is ignored")
    kept = topology.largest_component() if largest_component else topology
    if kept is not topology:
        dropped = len(topology.switches) - len(kept.switches), len(topology.hosts) - len(kept.hosts)
        UNDERSTOOD.info("cowsim: left out %d switch(es) and %d host(s) outside the largest part", *dropped)
    return kept


def _without_file(source: Any, hosts_per_switch: int | None) -> Topology:
    if isinstance(source, Topology):
        return source
    if isinstance(source, str | os.PathLike):
        spec = str(os.fspath(source))
        generator = spec if hosts_per_switch is None else None
        return replace(ask_kernel(spec, hosts_per_switch), source=spec, generator=generator)
    from cowsim.topology.draft import Draft
    from cowsim.topology.formats.attributes import read_networkx

    draft = Draft("the networkx graph")
    read_networkx(source, draft)
    return replace(draft.build(hosts_per_switch), source=draft.source)
