"""A command replaces all of its output files or none, and never an input."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

from cowsim.errors import InputError
from cowsim.files import replacing

Content = str | bytes | Callable[[Path], object]


def refuse_overwriting(
    inputs: Iterable[object], outputs: Iterable[tuple[str, os.PathLike[str] | None]]
) -> None:
    """Each output comes after the setting that names it. Inputs that are not paths are passed over."""
    taken = {os.path.realpath(name) for name in inputs if isinstance(name, str | os.PathLike)}
    for setting, path in outputs:
        if path is not None:
            if os.path.realpath(path) in taken:
                raise InputError(f"{setting}: this command already uses {path}; write to another file")
            taken.add(os.path.realpath(path))


def write_together(files: Mapping[Path, Content]) -> None:
    """A function is called with the path that it is to write."""
    for path in files:
        if Path(os.path.realpath(path)).is_dir():
            raise InputError("this is a folder", path)
    with ExitStack() as stack:
        for path, content in files.items():
            partial = stack.enter_context(replacing(path))
            if callable(content):
                content(partial)
            else:
                partial.write_bytes(content.encode() if isinstance(content, str) else content)
