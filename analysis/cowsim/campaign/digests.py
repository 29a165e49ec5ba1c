"""Digests of files' contents, from which cache keys are made."""

import hashlib
import time
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

from cowsim.ned.kept import kept
from cowsim.paths import KERNEL_NAME

ABSENT = "absent"

# File times are coarse: a file this young could change again without its times changing.
_SETTLED_SECONDS = 2


def _read_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@lru_cache(maxsize=2**14)
def _settled_digest(path: Path, identity: tuple[int, ...]) -> str:
    if path.name == KERNEL_NAME:  # megabytes, which every command would read
        return kept(path, identity, lambda: _read_digest(path))
    return _read_digest(path)


def file_digest(path: Path) -> str:
    try:
        if not path.is_file():
            return ABSENT
        status = path.stat()
        if time.time() - status.st_ctime < _SETTLED_SECONDS:
            return _read_digest(path)
        return _settled_digest(path, (status.st_ino, status.st_size, status.st_ctime_ns))
    except OSError:
        return ABSENT


def file_digests(paths: Iterable[Path]) -> dict[Path, str]:
    return {path: file_digest(path) for path in paths}


def text_digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogateescape")).hexdigest()


def cache_key(model: str, files: Mapping[Path, str]) -> str:
    return text_digest(model, *(f"{path} {digest}" for path, digest in sorted(files.items())))
