"""Reads a topology file with the reader of its format."""

import importlib
import re
from dataclasses import replace
from pathlib import Path

from cowsim.errors import InputError
from cowsim.files import read_text
from cowsim.topology.choices import Choices
from cowsim.topology.draft import Draft
from cowsim.topology.kernel import read_wiring_text
from cowsim.topology.model import Topology
from cowsim.topology.recognition import FORMATS, recognise

_HOST_RECORD = re.compile(r"^[ \t]*host\s", re.MULTILINE | re.IGNORECASE)
_WITH_SEVERAL_NETWORKS = ("ned", "slurm-yaml")
_RATES_NAMED = 4


def read_file(file: str, hosts_per_switch: int | None, choices: Choices) -> tuple[Topology, str]:
    """The topology, and in words what was understood."""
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
    return topology, f"{FORMATS[name].title}: {_summary(topology, has_hosts)}"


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
