"""The quick, seeded form of `make fuzz`, and round trips through every export."""

import random
import re

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cowsim.topology import load_topology
from cowsim.topology.export import export_topology
from fuzz.targets import TARGETS, TESTS, read_or_refuse

PYTHON_TARGETS = [name for name, target in TARGETS.items() if target.read]
CASES = 40
ODD = [
    b"",
    b"0",
    b"-1",
    b"1e999",
    b"9" * 30,
    b"nan",
    b'"',
    b"\n",
    b"\0",
    b"\xff",
    b"[",
    b"{",
    b"#",
    b",",
    "²٣".encode(),
]


def damaged(seeds, chance):
    """A seed with a few of its words replaced, and sometimes cut short."""
    words = re.split(rb"(\W)", chance.choice(seeds))
    for _ in range(chance.randint(1, 3)):
        words[chance.randrange(len(words))] = chance.choice(chance.choice((ODD, words)))
    data = b"".join(words)
    return data[: chance.randrange(len(data) + 1)] if chance.random() < 0.2 else data


@pytest.mark.parametrize("name", PYTHON_TARGETS)
def test_any_text_is_read_or_refused(name, tmp_path):
    chance, target = random.Random(name), TARGETS[name]
    # Damage to inputs that are refused anyway would prove little.
    (tmp_path / "seed").write_bytes(target.seeds[0])
    target.read(tmp_path / "seed")
    for data in [b"", chance.randbytes(50), *(damaged(target.seeds, chance) for _ in range(CASES))]:
        read_or_refuse(name, data, tmp_path)


def test_every_format_and_cpp_reader_is_a_target():
    from cowsim.topology.recognition import FORMATS

    assert set(FORMATS) - set(TARGETS) == {"wiring"}
    in_cpp = re.findall(r'"(cpp-\w+)"', (TESTS / "cpp/fuzz/Readers.cc").read_text())
    assert set(in_cpp) == set(TARGETS) - set(PYTHON_TARGETS)


NAMES = st.text(st.characters(exclude_categories=["Cs", "Cn"]), min_size=1, max_size=6).map(
    lambda text: f"<{text}>"
)
FIGURES = st.floats(0.001, 1000)
CABLES = st.fixed_dictionaries(
    {},
    optional={
        "metres": FIGURES,
        "cycles": st.integers(1, 1000),
        "nanoseconds": FIGURES,
        "gbps": FIGURES | st.sampled_from(["FDR", "1xSDR", "12xXDR"]),
    },
)


@st.composite
def graphs(draw):
    graph = nx.MultiGraph()
    switches = st.integers(0, draw(st.integers(1, 5)))
    for a, b, cable in draw(st.lists(st.tuples(switches, switches, CABLES), min_size=1, max_size=8)):
        graph.add_edge(a, b + (a == b), **cable)
    for switch in list(graph):
        graph.nodes[switch].update(name=draw(NAMES), hosts=draw(st.integers(0, 2)))
    return graph


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(graphs())
def test_exports_read_back_the_same(tmp_path_factory, graph):
    def rated_pairs(network):
        return sorted((*sorted(link[:2]), link.gbps, link.rate) for link in network.links)

    network, folder = load_topology(graph), tmp_path_factory.getbasetemp()
    for extension in (".wiring", ".dot", ".graphml", ".txt"):
        export_topology(network, folder / f"exported{extension}")
        back = load_topology(folder / f"exported{extension}")
        assert rated_pairs(back) == rated_pairs(network)
        assert extension == ".txt" or back == network
