"""From a generator, a file or a graph to a topology."""

import importlib
import logging
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cowsim.errors import InputError
from cowsim.files import read_text
from cowsim.topology.choices import Choices, ChosenSource
from cowsim.topology.draft import Draft, warn
from cowsim.topology.kernel import ask_kernel, read_wiring_text
from cowsim.topology.model import Topology
from cowsim.topology.recognition import FORMATS, recognise

if TYPE_CHECKING:
    import networkx as nx

UNDERSTOOD = logging.getLogger("cowsim.understood")
"""Gets a line for each file read, at the level INFO."""

_HOST_RECORD = re.compile(r"^[ \t]*host\s", re.MULTILINE | re.IGNORECASE)
_WITH_SEVERAL_NETWORKS = ("ned", "slurm-yaml")
_RATES_NAMED = 4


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
        topology = _read_file(os.fspath(source), hosts_per_switch, choices)
    else:
        topology = _without_file(source, hosts_per_switch)
        if choices.given():
            raise InputError(f"{choices.given()[0]} is for a file, and this is none", topology.source)
    if hosts_per_switch is not None and set(topology.hosts_on_switches()) != {hosts_per_switch}:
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
    from cowsim.topology.formats.attributes import read_networkx

    draft = Draft("the networkx graph")
    read_networkx(source, draft)
    return replace(draft.build(hosts_per_switch), source=draft.source)


def _read_file(file: str, hosts_per_switch: int | None, choices: Choices) -> Topology:
    text = read_text(Path(file))
    draft = Draft(str(Path(file)), choices=choices)
    name = _format_of(text, draft)
    if name == "wiring":
        topology, has_hosts = (
            read_wiring_text(text, hosts_per_switch, draft.source),
            bool(_HOST_RECORD.search(text)),
        )
    else:
        importlib.import_module(f"cowsim.topology.formats.{name.replace('-', '_')}").read(text, draft)
        topology = draft.build(hosts_per_switch)
        has_hosts = any(device.is_host for device in draft.devices.values())
    topology = replace(topology, source=str(file), format=name)
    UNDERSTOOD.info("cowsim: read %s as %s: %s", file, FORMATS[name].title, _summary(topology, has_hosts))
    return topology


def _format_of(text: str, draft: Draft) -> str:
    chosen, columns, network = draft.choices
    if chosen is not None and chosen.lower() not in FORMATS:
        raise InputError(f"--format must be one of {', '.join(FORMATS)}, not {chosen!r}")
    name = chosen.lower() if chosen else "edgelist" if columns is not None else recognise(text, draft)
    if columns is not None and name != "edgelist":
        draft.refuse(f"--columns is for an edge list, not for {FORMATS[name].title}")
    if network is not None and name not in _WITH_SEVERAL_NETWORKS:
        draft.refuse(f"--network is for NED and Slurm's topology.yaml, not for {FORMATS[name].title}")
    return name


def _summary(topology: Topology, has_hosts: bool) -> str:
    text = (
        f"{len(topology.switches)} switch(es), {len(topology.links)} link(s), {len(topology.hosts)} host(s)"
    )
    if not has_hosts:
        text += f" (it names none, so each switch gets {len(topology.hosts) // len(topology.switches)})"
    if rates := topology.rates():
        named = [f"{count} at {rate}" for rate, count in rates.most_common(_RATES_NAMED)]
        unrated = len(topology.links) + len(topology.host_links) - rates.total()
        named += ["..."] * (len(rates) > _RATES_NAMED) + [f"{unrated} without a rate"] * bool(unrated)
        text += f"; cables: {', '.join(named)}"
    return text
