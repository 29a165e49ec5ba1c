"""A folder of src/ includes only what stands to the right of its arrow, and what that may include."""

import re

import networkx as nx
import pytest

from support import ROOT

ARROWS = nx.DiGraph(
    {
        "io": ["kernel"],
        "topology": ["io"],
        "net": ["kernel"],
        "routing": ["net", "topology"],
        "traffic": ["net", "io"],
        "stats": ["net", "io"],
        "myrinet": ["net", "routing"],
        "infiniband": ["net", "routing"],
        "ethernet": ["net", "routing"],
        "hosts": ["net"],
        "apps": ["hosts", "io"],
        "embedded": ["net", "topology"],
        "opp": ["net", "topology"],
        "inet_ext": ["opp", "apps", "hosts", "traffic"],
    }
)
FORWARDS = "// Forwards a released name."
SOURCES = {
    path.relative_to(ROOT / "src").as_posix(): path.read_text()
    for path in sorted((ROOT / "src").rglob("*"))
    if path.suffix in (".h", ".cc", ".msg") and not path.stem.endswith("_m")
}
INCLUDES = {name: re.findall(r'^#include "(.*)"', text, re.MULTILINE) for name, text in SOURCES.items()}
FORWARDERS = {name for name, text in SOURCES.items() if text.startswith(FORWARDS)}


def folder(name):
    return name.removeprefix("cowsim/").split("/")[0]


def test_the_arrows_have_no_cycle_and_cover_every_folder():
    assert nx.is_directed_acyclic_graph(ARROWS)
    assert {folder(name) for name in SOURCES.keys() - FORWARDERS} <= set(ARROWS)


@pytest.mark.parametrize("layer", ARROWS)
def test_a_folder_follows_its_arrows(layer):
    allowed = {layer, *nx.descendants(ARROWS, layer)}
    assert not [
        f"{name} includes {header}"
        for name in SOURCES.keys() - FORWARDERS
        if folder(name) == layer
        for header in INCLUDES[name]
        if folder(header) not in allowed or header in FORWARDERS
    ]


def test_headers_form_no_cycle():
    assert not list(nx.simple_cycles(nx.DiGraph(INCLUDES)))
