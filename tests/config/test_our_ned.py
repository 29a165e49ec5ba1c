"""NED is the only schema, so ours must load and explain itself."""

import re

from cowsim import paths
from cowsim.building.unused import _could_match
from cowsim.ini.options import kind_of
from cowsim.ned.library import load_library


def test_every_type_loads():
    library = load_library()
    assert [library[name].name for name in library.names()] == library.names()


def test_every_pattern_can_match():
    library = load_library()
    patterns = []
    for owner in map(library.__getitem__, library.names()):
        patterns += [(owner, text) for text, _ in owner.definition.block.patterns]
        for part in owner.definition.submodules:
            name = f"{part.name}[*]" if part.size else part.name
            patterns += [(owner, f"{name}.{text}") for text, _ in part.block.patterns]
    assert len(patterns) > 20
    idle = [each for each in patterns if not _could_match(library, each[0], f"*.{each[1]}", kind_of(each[1]))]
    assert [(owner.name, text) for owner, text in idle] == []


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
