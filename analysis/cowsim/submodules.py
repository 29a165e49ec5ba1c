"""A package's modules are its attributes, also those that it leaves out for a quick start."""

import importlib
import importlib.util
from types import ModuleType


def submodule(package: str, name: str) -> ModuleType:
    """For a package's `__getattr__`."""
    if not (name.isidentifier() and name[0] != "_" and importlib.util.find_spec(f"{package}.{name}")):
        raise AttributeError(f"module {package!r} has no attribute {name!r}")
    return importlib.import_module(f"{package}.{name}")
