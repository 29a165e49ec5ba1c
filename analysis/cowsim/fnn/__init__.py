"""Flat neighborhood networks: every two nodes share a switch, and no switch is linked to another."""

from cowsim.fnn.designer import NoDesignFound, design
from cowsim.fnn.request import Request

__all__ = ["NoDesignFound", "Request", "design"]
