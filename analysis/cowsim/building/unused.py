"""Reports the ini keys that did nothing in a run.

A key may rightly match nothing in one run: it can be meant for another choice of `typename`, another
size of network, or another configuration. It is a mistake if no such choice could make it match.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, reduce
from pathlib import Path

from cowsim.building.built import Built, build_network
from cowsim.building.conditions import unread_parameters
from cowsim.building.scope import Keys
from cowsim.errors import InputError
from cowsim.ini.options import FILE_OPTIONS, RECORDING_OPTIONS, kind_of, last_name
from cowsim.ini.reading import Entry, IniFile
from cowsim.ini.runs import Run, list_runs
from cowsim.ned.faults import UnsupportedError, nearest
from cowsim.ned.kept import is_ours
from cowsim.ned.library import Library
from cowsim.ned.matching import Matcher, matcher
from cowsim.ned.ned_type import NedType
from cowsim.ned.syntax import Connection, Group, Part

MOST_RUNS_TRIED = 40

_INDEX = re.compile(r"\[[^\]]*\]")


def _connections(items: list[Group | Connection]) -> Iterator[Connection]:
    for item in items:
        yield from _connections(item.items) if isinstance(item, Group) else (item,)


def _inner_parts(ned_type: NedType) -> Iterator[tuple[list[str], Part, NedType]]:
    """Each submodule and channel, with its path from the module, every index being 0."""

    def named(name: str, is_vector: object) -> str:
        return f"{name}[0]" if is_vector else name

    for part, declarer in ned_type.submodules.values():
        yield [named(part.name, part.size)], part, declarer
    for declarer in ned_type.chain:
        for source, target, both_ways, channel, _ in _connections(declarer.definition.connections):
            for end in (source, target) if both_ways else (source,):
                half = ("$o" if end.module else "$i") if both_ways else end.half
                owner = [named(end.module, end.module_index)] if end.module else []
                gate = named(end.gate + half, end.gate_index or end.takes_next)
                if channel:
                    yield [*owner, gate, channel.name or "channel"], channel, declarer


def _loadable(library: Library, names: list[str]) -> Iterator[NedType]:
    """A type that this run does not use may be faulty, or need OMNeT++."""
    for name in names:
        with suppress(InputError):
            yield library[name]


def _possible_types(library: Library, part: Part, declarer: NedType) -> Iterator[NedType]:
    with suppress(InputError):
        named = library.find(part.type_name, declarer, part.place)
        yield from _loadable(library, library.candidates(named)) if part.is_like else (named,)


def _endings(ned_type: NedType, kind: str) -> list[str]:
    if kind == "parameter":
        return list(ned_type.members.parameters)
    if kind == "param-recording":
        return [f"{name}.{kind}" for name in ("typename", *ned_type.members.parameters)]
    suffix = ":vector" if kind == "vector-recording" else ""
    statistics = [subscript for name, subscript in ned_type.members.properties if name == "statistic"]
    return [] if kind == "typename" else [f"{name}{suffix}.{kind}" for name in statistics]


def _possible_paths(library: Library, network: NedType, key: str, kind: str) -> Iterator[tuple[str, bool]]:
    """What keys of a kind can name in a network, whatever its types, and whether `key` matches each."""
    visited = set()
    name = network.definition.name
    pending: list[tuple[NedType, str, Matcher]] = [(network, name, matcher((key,)).child(name))]
    while pending:
        ned_type, path, at = pending.pop(0)
        if (ned_type, at) in visited:
            continue
        visited.add((ned_type, at))
        yield from ((f"{path}.{ending}", bool(at.matching(ending))) for ending in _endings(ned_type, kind))
        if kind == "scalar-recording" and at.names_before(kind):
            yield f"{path}.*.{kind}", True  # NED does not list a model's own scalars
        for steps, part, declarer in _inner_parts(ned_type):
            inner, inner_path = reduce(Matcher.child, steps, at), ".".join([path, *steps])
            if part.is_like and kind == "typename":
                yield f"{inner_path}.typename", bool(inner.matching("typename"))
            pending += ((each, inner_path, inner) for each in _possible_types(library, part, declarer))


@lru_cache(maxsize=2**10)
def _could_match(library: Library, network: NedType, key: str, kind: str) -> bool:
    return any(hit for _, hit in _possible_paths(library, network, _INDEX.sub("[*]", key), kind))


@lru_cache(maxsize=2**10)
def _could_match_elsewhere(library: Library, key: str, kind: str) -> bool:
    networks = (each for each in _loadable(library, library.names()) if each.is_network)
    return any(_could_match(library, network, key, kind) for network in networks)


def _no_match(whole_key: str, kind: str, library: Library, network: NedType) -> str:
    suffix = "" if kind in ("parameter", "typename") else f".{kind}"
    paths = [path.removesuffix(suffix) for path, _ in _possible_paths(library, network, "", kind)]
    paths = [path.replace("[0]", "[*]") for path in paths]
    key = whole_key.removesuffix(suffix)
    name = last_name(key)
    same_name = [path for path in paths if last_name(path) == name]
    hint = nearest(key, [path + suffix for path in same_name]) or nearest(name, map(last_name, paths))
    subject = {"parameter": "parameter", "param-recording": "parameter", "typename": "`like` submodule"}
    return f"{whole_key} matches no {subject.get(kind, 'statistic')}{hint}"


def _reordered_overrides(keys: Keys, overrides: tuple[str, ...]) -> Iterator[str]:
    given = [line.partition("=")[0].strip() for line in overrides]
    for numbers in sorted(keys.rivals):
        winner, loser = (keys.entries[number] for number in numbers)
        if not loser.section and given.index(loser.key) < given.index(winner.key):
            yield f"command line: {winner.key} hides {loser.key}, as options are tried in ASCII order"


def _sample_runs(ini: IniFile, run: Run, section: str) -> Iterator[Run]:
    """Of each configuration that uses a section, the first run with each value of each variable."""
    for config in dict.fromkeys([run.config, *ini.sections] if section else [run.config]):
        if section in ("", *ini.chain(config)):
            seen: set[tuple[str, str]] = set()
            for other in list_runs(run.ini, config, "", run.overrides):
                if not other.number or not seen.issuperset(other.itervars.items()):
                    seen.update(other.itervars.items())
                    yield other


@lru_cache(maxsize=2**8)
def _matched_in(run: Run, ned_path: tuple[Path, ...], _: tuple[IniFile, Library]) -> set[str] | None:
    """None for a run that only OMNeT++ can judge."""
    try:
        keys = build_network(run, ned_path).keys
    except UnsupportedError:
        return None
    except InputError:
        return set()
    return {keys.entries[number].key for number in keys.matched}


@lru_cache(maxsize=2**10)
def _may_match_in_another_run(
    key: str, section: str, job: Run, ned_path: tuple[Path, ...], files: tuple[IniFile, Library]
) -> bool:
    try:
        for count, other in enumerate(_sample_runs(files[0], job, section)):
            matched = _matched_in(other, ned_path, files) if count < MOST_RUNS_TRIED else None
            if matched is None or key in matched:
                return True
    except InputError:
        return True
    return False


def _idle_key(entry: Entry, kind: str, built: Built, ned_path: tuple[Path, ...]) -> Iterator[str]:
    run, ini, library, network = (
        built.settings.run,
        built.settings.ini,
        built.library,
        built.network.plan.type,
    )
    is_shared = entry.section not in (run.config, "") or ini.is_extended(entry.section)
    if not _could_match(library, network, entry.key, kind) and not (
        is_shared and _could_match_elsewhere(library, entry.key, kind)
    ):
        raise entry.place.error(_no_match(entry.key, kind, library, network))
    if kind in RECORDING_OPTIONS:
        return
    cause = f"{entry.key} matches nothing: no module has such an index or type"
    if not (is_shared or run.itervars or run.overrides):
        raise entry.place.error(cause)
    job = Run(run.ini, run.config, 0, 0, {}, run.overrides)
    if not _may_match_in_another_run(entry.key, entry.section, job, ned_path, (ini, library)):
        yield f"{entry.place}: {cause}"


def _hidden_keys(keys: Keys) -> Iterator[str]:
    """A derived section hides keys on purpose, but a line in the same section rarely does."""
    for hidden, first in {later: first for first, later in sorted(keys.rivals, reverse=True)}.items():
        winner, loser = keys.entries[first], keys.entries[hidden]
        is_near = loser.section and (loser.section, loser.place.file) == (winner.section, winner.place.file)
        if (
            is_near
            and hidden in keys.reached
            and hidden not in keys.won
            and loser.key.count("*") <= winner.key.count("*")
        ):
            yield f"{loser.place}: {loser.key} has no effect; line {winner.place.line} matches first"


def _idle_ned_patterns(built: Built) -> Iterator[str]:
    """Our own patterns are left to a test, as judging one loads every type that it might match."""
    owners = {block: plan.type for plan in built.plans for block in plan.members.pattern_blocks}
    for block, owner in owners.items():
        for number, (text, assignment) in enumerate(block.patterns):
            if (block, number) in built.keys.matched_in_ned or is_ours(assignment.expression.place.file):
                continue
            key, kind = f"*.{text}", kind_of(text)
            if not _could_match(built.library, owner, key, kind):
                yield f"{assignment.expression.place}: {_no_match(key, kind, built.library, owner)[2:]}"


def _is_resultdir_in_use(entry: Entry, built: Built) -> bool:
    """A campaign gives its folder as an override, for ${resultdir} to stand for."""
    if entry.key != "result-dir" or entry.section:
        return False
    run = built.settings.run
    values = [*run.overrides, *(each.value for each in built.settings.ini.entries(run.config))]
    return any("${resultdir}" in value for value in values)


def review_keys(built: Built, ned_path: tuple[Path, ...]) -> list[str]:
    """Raises for a mistake, and returns warnings."""
    keys = built.keys
    warnings = [*_reordered_overrides(keys, built.settings.run.overrides), *_hidden_keys(keys)]
    for number, (entry, kind) in enumerate(zip(keys.entries, keys.kinds, strict=True)):
        if number in keys.overruled and number not in keys.reached:
            warnings.append(
                f"{entry.place}: {entry.key} has no effect; {keys.overruled[number]} fixes the value"
            )
        if entry.key in FILE_OPTIONS and not _is_resultdir_in_use(entry, built):
            warnings.append(f"{entry.place}: {entry.key} has no effect; cowsim names the files, in --out")
        if number in keys.matched or kind not in ("parameter", "typename", *RECORDING_OPTIONS):
            continue
        if kind not in RECORDING_OPTIONS or last_name(entry.key.removesuffix(f".{kind}")) not in ("*", "**"):
            warnings += _idle_key(entry, kind, built, ned_path)
    return [*warnings, *_idle_ned_patterns(built), *unread_parameters(built)]
