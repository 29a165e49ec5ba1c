"""A command replaces all of its output files or none, and never an input."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cowsim.errors import InputError
from cowsim.files import replacing

if TYPE_CHECKING:
    import pandas as pd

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


def _inert(cell: Any) -> Any:
    looks_like_formula = isinstance(cell, str) and re.match(r"[=@\t\r]|[+-](?![\d.]+$)", cell)
    return f"'{cell}" if looks_like_formula else cell


def csv_text(frame: "pd.DataFrame") -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    return frame.map(_inert).to_csv(index=False, lineterminator="\n")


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
