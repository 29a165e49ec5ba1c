"""Choosing a routing, analysing its routes, bounding any routing, and writing one's own."""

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
