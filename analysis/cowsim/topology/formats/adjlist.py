"""Adjacency lists, as networkx writes them: a switch, then its neighbours."""

from cowsim.topology.draft import Cable, Draft
from cowsim.topology.formats.rows import device_named, split


def read(text: str, draft: Draft) -> None:
    for line, cells, _ in split(text, draft).rows:
        names = [cells[0].removesuffix(":"), *cells[1:]]
        if not all(names):
            draft.refuse("expected a switch and its neighbours, without empty cells", line)
        switch, *neighbours = (device_named(name, draft, line) for name in names)
        for neighbour in neighbours:
            draft.add_cable(Cable(switch, neighbour, line, directed=True))
