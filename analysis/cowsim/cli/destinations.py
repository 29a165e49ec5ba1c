"""Commands that write several files replace all of them or none, and never their input."""

import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path

from cowsim.errors import InputError
from cowsim.files import replacing

Writer = Callable[[Path], object]


def require_different(files: Mapping[str, Path | None]) -> None:
    """The keys say what each file is for."""
    roles: dict[str, str] = {}
    for role, path in files.items():
        if path and (other := roles.setdefault(os.path.realpath(path), role)) != role:
            raise InputError(f"{other} and {role} must be different files", path)


def text_writer(text: str) -> Writer:
    return lambda path: path.write_text(text, encoding="utf-8", newline="")


def write_together(writers: Mapping[Path, Writer]) -> None:
    for path in writers:
        if Path(os.path.realpath(path)).is_dir():
            raise InputError("this is a folder", path)
    with ExitStack() as stack:
        for path, write in writers.items():
            write(stack.enter_context(replacing(path)))
