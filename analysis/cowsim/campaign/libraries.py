"""The shared libraries that shape a run under OMNeT++."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Collection, Iterable
from functools import lru_cache
from pathlib import Path

from cowsim import paths
from cowsim.errors import InputError
from cowsim.ned.stamps import Stamp, stamp

_SUFFIX = ".dylib" if sys.platform == "darwin" else ".so"


def library_file(library: Path) -> Path | None:
    """A library is named by its file or, as for opp_run, without "lib" and the suffix."""
    candidates = (library, library.with_name(f"lib{library.name}{_SUFFIX}"))
    return next((file.absolute() for file in candidates if file.is_file()), None)


def library_files(libraries: Iterable[Path]) -> list[Path]:
    """Our own, then these."""
    own = library_file(paths.ROOT / "src" / "cowsim")
    if own is None:
        raise InputError(
            f"--kernel omnetpp needs the model library src/libcowsim{_SUFFIX}; run make omnetpp in a checkout"
        )
    files = [own]
    for library in libraries:
        file = library_file(library)
        if file is None:
            raise InputError("no such library", library)
        files.append(file)
    return list(dict.fromkeys(files))


def loader_path() -> list[Path]:
    """Where the system looks for a library that is named without a folder."""
    return [Path(name) for name in os.environ.get("LD_LIBRARY_PATH", "").split(":") if name]


@lru_cache(maxsize=64)
def _linked(files: tuple[Path, ...], _: tuple[tuple[Stamp, ...], tuple[Path, ...]]) -> frozenset[Path]:
    if shutil.which("ldd") is None:
        return frozenset()
    listing = subprocess.run(["ldd", *files], capture_output=True, text=True, errors="surrogateescape").stdout
    return frozenset(Path(name).resolve() for name in re.findall(r"(?m)^\t(?:.* => )?(/.*) \(0x", listing))


def linked_stamps(files: Collection[Path]) -> dict[Path, str]:
    """The libraries that these files load in turn, by size and time, as they are too large to read."""
    linked = _linked(tuple(files), (tuple(map(stamp, files)), tuple(loader_path())))
    return {path: str(stamp(path)[1:3]) for path in linked - {file.resolve() for file in files}}
