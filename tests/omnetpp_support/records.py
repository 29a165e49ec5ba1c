"""The lines of a result file, as text and apart from their order."""

from itertools import zip_longest

from cowsim.resultfile import split

_DIFFERS_BY_PROCESS = {"datetime", "datetimef", "processid"}


def records(file):
    """Maps (kind, module, name) to the item's lines: value, attributes, fields and vector data."""
    items, vectors = {}, {}
    lines = []
    text = file.read_text(encoding="utf-8").replace(str(file.parent), "RESULTS").replace(" -nan\n", " nan\n")
    for line in text.splitlines():
        match split(line):
            case [] | ["version", "3"]:
                pass
            case ["run", _]:
                lines = items["run", "", ""] = []
            case ["attr", name, _] if name in _DIFFERS_BY_PROCESS:
                pass
            case ["bin", *_]:
                pass  # each kernel chooses its own bins
            case ["attr" | "field" | "itervar" | "config", *_] as tokens:
                lines.append(" ".join(tokens))
            case ["vector", number, module, name, *_]:
                lines = items["vector", module, name] = vectors[number] = []
            case ["par" | "scalar" | "statistic" as kind, module, name, *value]:
                assert (kind, module, name) not in items, line
                lines = items[kind, module, name] = value
            case [number, *_event, time, value]:
                vectors[number].append(f"{time} {value}")
            case _:
                raise AssertionError(f"{file}: {line}")
    return items


def scalars(file, module):
    """The scalars of the network's submodule with this name."""
    return {
        name: float(lines[0])
        for (kind, path, name), lines in records(file).items()
        if kind == "scalar" and path.partition(".")[2] == module
    }


def _vectors_with_values(file):
    """OMNeT++ also declares the vectors that stay empty."""
    items = records(file) if file.exists() else {}
    return {key: lines for key, lines in items.items() if key[0] == "vector" and lines[-1][0].isdigit()}


def assert_same_results(files, other_files, with_header=True):
    assert len(files) == len(other_files) > 0
    for pair in zip(files, other_files, strict=True):
        ours, theirs = (records(file) | _vectors_with_values(file.with_suffix(".vec")) for file in pair)
        keys = [key for key in ours | theirs if with_header or key[0] != "run"]
        differing = [key for key in keys if ours.get(key) != theirs.get(key)]
        if differing:
            lines = zip_longest(ours.get(differing[0], []), theirs.get(differing[0], []))
            first = next(both for both in lines if both[0] != both[1])
            raise AssertionError(
                f"{pair[0].name}: {len(differing)} items differ, as {differing[0]} in {first}"
            )
