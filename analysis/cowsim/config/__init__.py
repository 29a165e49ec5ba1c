"""Reads omnetpp.ini and NED as OMNeT++ does, and resolves a run into the embedded kernel's manifest.

This package only forwards, to `cowsim.ned`, `cowsim.ini`, `cowsim.building` and `cowsim.manifest`.
"""

import importlib
import sys
from types import ModuleType

from cowsim.building.queries import NedLink, NedModule, NedNetwork, ned_defaults, ned_network
from cowsim.ini.runs import Run, config_names, list_runs, run_listing
from cowsim.manifest.resolving import Manifest, resolve
from cowsim.ned.faults import UnsupportedError
from cowsim.ned.quoting import ned_string
from cowsim.submodules import submodule

__all__ = [
    "Manifest",
    "NedLink",
    "NedModule",
    "NedNetwork",
    "Run",
    "UnsupportedError",
    "config_names",
    "list_runs",
    "ned_defaults",
    "ned_network",
    "ned_string",
    "resolve",
    "run_listing",
]

_MOVED = {
    "building": "building.built",
    "connections": "building.connections",
    "expressions": "ned.expressions",
    "faults": "ned.faults",
    "functions": "ned.functions",
    "ini": "ini.reading",
    "library": "ned.library",
    "manifest": "manifest.resolving",
    "matching": "ned.matching",
    "ned_type": "ned.ned_type",
    "network": "building.network",
    "operators": "ned.operators",
    "options": "ini.options",
    "parser": "ned.parser",
    "patterns": "ned.patterns",
    "queries": "building.queries",
    "quoting": "ned.quoting",
    "recording": "manifest.recording",
    "runs": "ini.runs",
    "scope": "building.scope",
    "settings": "ini.settings",
    "stamps": "ned.stamps",
    "sweep": "ini.sweep",
    "syntax": "ned.syntax",
    "unused": "building.unused",
    "values": "ned.values",
    "wiring": "building.wiring",
}
for _old, _new in _MOVED.items():
    sys.modules[f"{__name__}.{_old}"] = globals()[_old] = importlib.import_module(f"cowsim.{_new}")


def __getattr__(name: str) -> ModuleType:
    return submodule(__name__, name)
