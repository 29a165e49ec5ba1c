"""Choosing a routing, analysing its routes, bounding any routing, and writing one's own."""

import importlib
from typing import TYPE_CHECKING, Any

from cowsim.submodules import submodule

if TYPE_CHECKING:
    from cowsim.routing.bound import lp_bound
    from cowsim.routing.custom import ITB, Algorithm, write_route_table
    from cowsim.routing.names import ROUTINGS, routing_name, routing_overrides
    from cowsim.routing.survey import PortUse, RouteAnalysis, analyse_routes

__all__ = [
    "ITB",
    "ROUTINGS",
    "Algorithm",
    "PortUse",
    "RouteAnalysis",
    "analyse_routes",
    "lp_bound",
    "routing_name",
    "routing_overrides",
    "write_route_table",
]


def __getattr__(name: str) -> Any:
    """Imported on first use: `cowsim run` needs only `names`, and the others bring all of `topology`."""
    for part in ("names", "custom", "survey", "bound") if name in __all__ else ():
        if hasattr(module := importlib.import_module(f"{__name__}.{part}"), name):
            return getattr(module, name)
    return submodule(__name__, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
