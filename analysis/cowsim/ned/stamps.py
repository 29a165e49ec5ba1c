"""Where what was read from a file is kept, and whether it still holds."""

import os
from functools import lru_cache
from pathlib import Path

Stamp = tuple[int, ...]


def stamp(path: Path | str) -> Stamp:
    """Changes when the file does. Empty if there is no such file."""
    try:
        status = os.stat(path)  # noqa: PTH116 - a Path for each NED file of each run is measurably slower
    except (OSError, ValueError):
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def cache_folder() -> Path:
    """Raises a `RuntimeError` for a user without a home."""
    return _cache_folder(os.environ.get("XDG_CACHE_HOME"), os.environ.get("HOME"))


@lru_cache(maxsize=1)
def _cache_folder(chosen: str | None, _home: str | None) -> Path:
    return Path(chosen or Path.home() / ".cache") / "cowsim"
