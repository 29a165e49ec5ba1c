"""NED is the only schema, so ours must load and explain itself."""

import re

from cowsim import paths
from cowsim.ned.library import load_library


def test_every_type_loads():
    library = load_library()
    assert [library[name].name for name in library.names()] == library.names()


def test_every_parameter_has_a_comment():
    declaration = re.compile(r"\s*(volatile )?(bool|int|double|string|xml|object) \w+")
    bare = []
    for file in paths.NED.rglob("*.ned"):
        lines = file.read_text(encoding="utf-8").splitlines()
        for number, line in enumerate(lines):
            if (
                declaration.match(line)
                and "//" not in line
                and not lines[number - 1].lstrip().startswith("//")
            ):
                bare.append(f"{file.name}:{number + 1}")
    assert bare == []
