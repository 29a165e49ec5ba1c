"""The Python package is layered, and no import goes round in a circle, not even inside a function."""

import ast
import re

import networkx as nx
import pytest

from support import ROOT

PACKAGE = ROOT / "analysis" / "cowsim"

# A part may import from its own layer and from those below. Name a new package or module here.
LAYERS = {
    "commands": "__init__ api cli",
    "studies": "reproduction studies",
    "experiments": "audit calibrate cluster fnn netpipe pages routing workloads",
    "campaign": "campaign",
    "formats": "building ini manifest ned report resultfile results subnet topology",
    "base": "errors files heartbeat kernels outputs paths submodules",
}
# These keep released names alive, and the package itself does not use them.
FORWARDING = ("config", "netpipe.extension")

DEPTH = {part: depth for depth, parts in enumerate(LAYERS.values()) for part in parts.split()}
FILES = {
    ".".join(file.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): file
    for file in PACKAGE.rglob("*.py")
}


def part_of(module):
    return module.partition(".")[0]


def forwards(module):
    return module in FORWARDING or part_of(module) in FORWARDING


def imported_names(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file}:{node.lineno}: import by the full name"
            yield from (f"{node.module}.{alias.name}" for alias in node.names if alias.name != "__version__")


@pytest.fixture(scope="module")
def imports():
    graph = nx.DiGraph()
    for module, file in FILES.items():
        for name in imported_names(file) if not forwards(module) else ():
            if part_of(name) == "cowsim":
                inner = name.removeprefix("cowsim.")
                graph.add_edge(module, inner if inner in FILES else inner.rpartition(".")[0] or "__init__")
    assert graph.has_edge("api", "campaign") and graph.has_edge("campaign.records", "results")
    return graph


def test_every_part_has_a_layer():
    assert {part_of(module) for module in FILES if not forwards(module)} <= DEPTH.keys()


def test_imports_go_down_the_layers(imports):
    def is_wrong(user, used):
        return forwards(used) or DEPTH[part_of(user)] > DEPTH[part_of(used)]

    assert [edge for edge in imports.edges if is_wrong(*edge)] == []


def test_no_modules_import_each_other(imports):
    assert next(nx.simple_cycles(imports), None) is None


def test_no_parts_import_each_other(imports):
    parts = nx.DiGraph((part_of(a), part_of(b)) for a, b in imports.edges if part_of(a) != part_of(b))
    assert next(nx.simple_cycles(parts), None) is None


def test_one_module_writes_ini():
    """Others give `cowsim.ini.writing` assignments, so that users' text stays text."""
    ini_text = re.compile(r"""["'](\[General\]|\[Config |(\*\*?\.[^\s"]+|seed-set|network) = )""")
    writers = [module for module, file in FILES.items() if ini_text.search(file.read_text())]
    assert set(writers) - {"ini.settings"} == {"ini.writing"}  # that one quotes a line in an error
