"""Simulation of cluster interconnects, on OMNeT++ or the embedded kernel."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cowsim.api import ITB, Comparison, bounds, compare, replay, routes, run, simulate, topology_info
    from cowsim.workloads.api import app

__all__ = [
    "ITB",
    "Comparison",
    "app",
    "bounds",
    "compare",
    "replay",
    "routes",
    "run",
    "simulate",
    "topology_info",
]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """The API is imported on first use: it needs pandas, and most commands do not."""
    if name not in __all__:
        raise AttributeError(f"module 'cowsim' has no attribute {name!r}")
    return getattr(importlib.import_module("cowsim.workloads.api" if name == "app" else "cowsim.api"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
