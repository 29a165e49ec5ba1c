"""Finds NED types on a NED path. A file is parsed only when one of its types is needed."""

import logging
import os
import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from cowsim import paths
from cowsim.errors import InputError
from cowsim.files import read_text
from cowsim.ned.faults import Place, nearest
from cowsim.ned.kept import is_ours, kept
from cowsim.ned.ned_type import NedType
from cowsim.ned.parser import parse_ned
from cowsim.ned.patterns import matches
from cowsim.ned.quoting import STRING
from cowsim.ned.stamps import Stamp, stamp
from cowsim.ned.syntax import Definition, NedFile

LARGEST_NED_FILE = 16 * 2**20
MOST_NED_FOLDERS = 10_000
DEEPEST_INHERITANCE = 50
NED_PATH_VARIABLES = ("OMNETPP_NED_PATH", "NEDPATH")

_BUILT_IN = Path(__file__).with_name("builtin.txt")
_NEEDS_INET = "cowsim_inet"
_NOISE = rf"//[^\n]*|{STRING}"
_OUTLINE = r"[{}]|\bpackage\s+([\w.]+)|\b(?:simple|network|module|channel)(?:interface)?\s+(\w+)([\w\s.,]*+)"

# A file's package, and for each of its types the words after `extends` and `like`.
Outline = tuple[str, dict[str, set[str]]]


def _outline(text: str) -> Outline:
    package, headings, depth = "", {}, 0
    for match in re.finditer(_OUTLINE, re.sub(_NOISE, " ", text)):
        depth += (match[0] == "{") - (match[0] == "}")
        if match[1] and depth == 0:
            package = match[1]
        elif match[2] and depth <= 0:
            headings[match[2]] = set(re.findall(r"\w+", match[3]))
    return package, headings


class Source:
    """A NED file, and an outline of it that is far cheaper than parsing."""

    def __init__(self, path: Path | str, outline: Outline | None = None) -> None:
        self._file = path
        self.package, self.headings = outline or _outline(self.text)

    @cached_property
    def path(self) -> Path:
        return Path(self._file)

    @cached_property
    def text(self) -> str:
        return read_text(self.path, LARGEST_NED_FILE)

    @cached_property
    def parsed(self) -> NedFile:
        return parse_ned(self.text, self.path)

    def qualified(self, name: str) -> str:
        return f"{self.package}.{name}" if self.package else name


_Files = tuple[tuple[str, Stamp], ...]


@lru_cache(maxsize=2**12)
def _source(path: str, _: Stamp) -> Source:
    return Source(path)


@lru_cache(maxsize=1)
def _our_sources(files: _Files) -> dict[str, Source]:
    """A run needs a third of our files, and with their outlines kept it opens no others."""
    outlines = kept(paths.NED, files, lambda: {file: _outline(read_text(Path(file))) for file, _ in files})
    return {file: Source(file, outline) for file, outline in outlines.items()}


class Library:
    def __init__(self, sources: Iterable[Source]) -> None:
        self.sources = list(sources)
        self._declared: dict[str, list[Source]] = {}
        for source in self.sources:
            for name in source.headings:
                self._declared.setdefault(source.qualified(name), []).append(source)
        self._types: dict[Definition, NedType] = {}
        self._homes: dict[NedType, tuple[Source, NedType | None]] = {}
        self._loading: list[Definition] = []
        self._lock = threading.RLock()
        self._found: dict[tuple[str, NedType], NedType] = {}
        self._implementations: dict[NedType, list[str]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._declared

    def __getitem__(self, name: str) -> NedType:
        sources = self._declared[name]
        # A second copy of the same file, as in a checkout beside an installed package, is no conflict.
        distinct = {source.text: source for source in reversed(sources)}.values()
        found = [
            (definition, source)
            for source in distinct
            for definition in source.parsed.definitions
            if source.qualified(definition.name) == name
        ]
        if not found:
            raise InputError(f"cannot read the declaration of {name}", sources[0].path)
        if len(found) > 1:
            raise found[0][0].place.error(f"{name} is also declared at {found[1][0].place}")
        return self._load(name, *found[0], None)

    def _load(self, name: str, definition: Definition, source: Source, outer: NedType | None) -> NedType:
        with self._lock:
            if definition in self._types:
                return self._types[definition]
            place = definition.place
            if definition in self._loading:
                raise place.error(f"{name} extends itself")
            if len(self._loading) > DEEPEST_INHERITANCE:
                raise place.error(f"inheritance is deeper than the limit of {DEEPEST_INHERITANCE} types")
            self._loading.append(definition)
            try:
                bases = [self._look_up(base, source, outer, place) for base in definition.extends]
                likes = [self._look_up(like, source, outer, place) for like in definition.likes]
            finally:
                self._loading.pop()
            loaded = NedType(name, definition, bases, likes)
            _check_kinds(loaded, bases, likes)
            self._types[definition] = loaded
            self._homes[loaded] = (source, outer)
            return loaded

    def find(self, name: str, user: NedType, place: Place) -> NedType:
        """The type that a name means inside the declaration of `user`."""
        if (name, user) not in self._found:
            source, outer = self._homes[user]
            self._found[name, user] = self._look_up(name, source, outer or user, place)
        return self._found[name, user]

    def _look_up(self, name: str, source: Source, outer: NedType | None, place: Place) -> NedType:
        for owner in outer.chain if outer else ():
            for inner in owner.definition.inner:
                if inner.name == name:
                    return self._load(f"{owner.name}.{name}", inner, self._homes[owner][0], owner)
        if "." not in name:
            imports = source.parsed.imports
            for imported, where in imports:
                if "*" not in imported and imported.rpartition(".")[2] == name:
                    return self.named(imported, where)
            if source.qualified(name) in self:
                return self[source.qualified(name)]
            for candidate in self.called(name):
                if any(matches(imported, candidate) for imported, _ in imports):
                    return self[candidate]
            if any(_is_inet(imported) and "*" in imported for imported, _ in imports):
                raise place.unsupported(f"{name}, which may be a type of INET")
            if source.package and name in self:
                raise place.error(f"{name} is outside the package {source.package}; import it")
        return self.named(name, place)

    def named(self, name: str, place: Place) -> NedType:
        if name in self:
            return self[name]
        if _is_inet(name):
            raise place.unsupported(f"{name}, which needs INET")
        for source in self.sources:
            # A syntax error can hide a type from the outline, and is then the real cause.
            if re.search(rf"\b{re.escape(name.rpartition('.')[2])}\b", source.text):
                _ = source.parsed
        if elsewhere := self.called(name.rpartition(".")[2]):
            raise place.error(f"no NED type is called {name} here; its full name is {elsewhere[0]}")
        known = self._declared if "." in name else [each.rpartition(".")[2] for each in self._declared]
        raise place.error(f"no NED type {name} is on the NED path{nearest(name, known)}")

    def called(self, simple_name: str) -> list[str]:
        return [name for name in self._declared if name.rpartition(".")[2] == simple_name]

    def candidates(self, interface: NedType) -> list[str]:
        """The names of the types that, by their outlines, may implement an interface."""
        if interface not in self._implementations:
            words, names = {interface.definition.name}, list[str]()
            declared = [(source, *each) for source in self.sources for each in source.headings.items()]
            while added := [
                (source.qualified(name), name)
                for source, name, heading in declared
                if not words.isdisjoint(heading) and source.qualified(name) not in names
            ]:
                names += dict(added)
                words.update(name for _, name in added)
            self._implementations[interface] = names
        return self._implementations[interface]

    def implementation(self, name: str, interface: NedType, user: NedType, place: Place) -> NedType:
        """The type that `like` chooses: imports play no part."""
        if (f"{name} like {interface.name}", user) in self._found:
            return self._found[f"{name} like {interface.name}", user]
        if any(inner.name == name for owner in user.chain for inner in owner.definition.inner):
            named = [self.find(name, user, place)]
        else:
            named = [
                self[each] for each in self.candidates(interface) if name in (each, each.rpartition(".")[2])
            ]
        fitting = [each for each in named if interface.name in each.interfaces and not each.is_interface]
        if len(fitting) > 1:
            raise place.error(f"{name} may be {fitting[0].name} or {fitting[1].name}; give the full name")
        if not fitting:
            if _is_inet(name):
                raise place.unsupported(f"{name}, which needs INET")
            known = [each.rpartition(".")[2] for each in self.candidates(interface)]
            raise place.error(f"no NED type '{name}' implements {interface.name}{nearest(name, known)}")
        self._found[f"{name} like {interface.name}", user] = fitting[0]
        return fitting[0]

    def names(self) -> list[str]:
        return list(self._declared)


def _is_inet(name: str) -> bool:
    return name.startswith(("inet.", f"{_NEEDS_INET}."))


def _check_kinds(loaded: NedType, bases: list[NedType], likes: list[NedType]) -> None:
    for base in bases:
        same_family = (base.is_channel, base.is_interface) == (loaded.is_channel, loaded.is_interface)
        if not same_family or (loaded.is_simple and not base.is_simple):
            raise loaded.place.error(
                f"a {loaded.definition.kind} cannot extend the {base.definition.kind} {base.name}"
            )
    if len(bases) > 1 and not loaded.is_interface:
        raise loaded.place.error(f"{loaded.name} can extend only one type")
    for like in likes:
        if not like.is_interface:
            raise loaded.place.error(f"{like.name} is not an interface")
        for missing in sorted(_declarations(like) - _declarations(loaded)):
            raise loaded.place.error(f"{loaded.name} lacks `{missing}`, which {like.name} requires")


def _declarations(ned_type: NedType) -> set[str]:
    parameters, gates = ned_type.members.parameters.values(), ned_type.members.gates.values()
    return {f"{each.kind} {each.name}" for each in parameters} | {
        f"{each.direction} {each.name}{'[]' * each.is_vector}" for each in gates
    }


def _ned_files(root: Path, with_subfolders: bool) -> Iterator[str]:
    for visited, (folder, subfolders, files) in enumerate(os.walk(root)):
        if visited > MOST_NED_FOLDERS:
            raise InputError(f"a NED folder holds more than the limit of {MOST_NED_FOLDERS} folders", root)
        wanted = [name for name in subfolders if not name.startswith(".") and name != _NEEDS_INET]
        subfolders[:] = sorted(wanted) if with_subfolders else []
        yield from sorted(f"{folder}/{name}" for name in files if name.endswith(".ned") and name[0] != ".")


@lru_cache(maxsize=16)
def _library(files: _Files) -> Library:
    ours = _our_sources(tuple(file for file in files if is_ours(file[0])))
    return Library(ours.get(file[0]) or _source(*file) for file in files)


def environment_ned_path() -> list[Path]:
    """The folders that OMNeT++ takes from the environment."""
    return [folder for name in NED_PATH_VARIABLES for folder in _folders(name, os.environ.get(name, ""))]


def _folders(variable: str, value: str) -> list[Path]:
    folders = [Path(name) for name in re.split("[:;]", value) if name]
    for missing in (folder for folder in folders if not folder.is_dir()):
        logging.getLogger("cowsim").warning("%s: there is no folder %s", variable, missing)
    return [folder for folder in folders if folder.is_dir()]


def load_library(
    ned_path: Sequence[Path] = (), beside: Path | None = None, also: Path | None = None
) -> Library:
    """Our own types, those under the NED path, those directly in the folder `beside`, and `also`'s."""
    files = [str(file) for file in (_BUILT_IN, also) if file]
    for root in dict.fromkeys(folder.resolve() for folder in (paths.NED, *ned_path)):
        files += _ned_files(root, with_subfolders=True)
    if beside:
        files += _ned_files(beside.resolve(), with_subfolders=False)
    return _library(tuple((file, stamp(file)) for file in dict.fromkeys(files)))
