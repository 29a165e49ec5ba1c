"""Recognising a topology's format from its content."""

import importlib
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cowsim.files import read_text
from cowsim.topology.draft import Draft, warn
from cowsim.topology.kernel import ask_kernel, read_wiring_text
from cowsim.topology.model import Topology

if TYPE_CHECKING:
    import networkx as nx

_COMMENT = re.compile(r"^[ \t]*(?:(?:#|//).*|/\*(?s:.*?)(?:\*/|\Z))", re.MULTILINE)
_WIRING = re.compile(r"\s*cowsim-wiring\b", re.IGNORECASE)
_SIGNATURE_REACH = 2**16

# The first that is found outside comments names the module of `formats` that reads the file.
_SIGNATURES = {
    "graphml": r"\A\s*<[?!a-z]",
    "dot": r'\A\s*(?:strict\s+)?(?:di)?graph\b\s*(?:(?:"[^"]*"|[^\s{\["]+)\s*)?(?://.*\s*)?\{',
    "gml": r'^[ \t]*(?:\w+[ \t]+(?:"[^"\n]*"|[\d.]+)[ \t]+)*graph\s*\[\s*(?:[a-z_#\]]|\Z)',
    "ned": r"^[ \t]*(?:package\s+[\w.]+\s*;|(?:network|module|simple)\s+\w+\s*(?:\{|//|extends\b|like\b))",
    "slurm": r"^[ \t]*(?:Switch|Block)Name[ \t]*=",
    "ibnet": r'^[ \t]*(?:Switch|Ca|Hca|Rt)[ \t]*\d+[ \t]*"',
    "anynet": r"^[ \t]*(?:(?:router|node)[ \t]+\d+[ \t]+(?:router|node)[ \t]+\S|router[ \t]+\d+[ \t]*$)",
    "edgelist": "",
}


def load_topology(
    source: "str | os.PathLike[str] | nx.Graph[Any] | Topology",
    hosts_per_switch: int | None = None,
    largest_component: bool = False,
) -> Topology:
    """From a generator spec, a file in any known format, or a networkx graph.

    `hosts_per_switch` applies where the source has no hosts. Warnings go to the "cowsim" logger.
    """
    if isinstance(source, Topology):
        topology = source
    elif not isinstance(source, str | os.PathLike):
        from cowsim.topology.formats.attributes import read_networkx

        draft = Draft("the networkx graph")
        read_networkx(source, draft)
        topology = replace(draft.build(hosts_per_switch), source=draft.source)
    elif os.path.lexists(source):
        topology = replace(_read_file(Path(source), hosts_per_switch), source=os.fspath(source))
    else:
        spec = os.fspath(source)
        generator = spec if hosts_per_switch is None else None
        topology = replace(ask_kernel(spec, hosts_per_switch), source=spec, generator=generator)
    if hosts_per_switch is not None and set(topology.hosts_on_switches()) != {hosts_per_switch}:
        warn(topology.source, None, "it has its own hosts, so the number of hosts per switch is ignored")
    return topology.largest_component() if largest_component else topology


def _read_file(path: Path, hosts_per_switch: int | None) -> Topology:
    text = read_text(path)
    opening = _COMMENT.sub("", text).lstrip()[:_SIGNATURE_REACH]
    if _WIRING.match(opening):
        return read_wiring_text(text, hosts_per_switch, str(path))
    flags = re.MULTILINE | re.IGNORECASE
    name = next(name for name, signature in _SIGNATURES.items() if re.search(signature, opening, flags))
    draft = Draft(str(path))
    importlib.import_module(f"cowsim.topology.formats.{name}").read(text, draft)
    return draft.build(hosts_per_switch)
