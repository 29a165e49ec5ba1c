"""No output takes the place of an input."""

import os
from collections.abc import Iterable

from cowsim.errors import InputError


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
