"""Forwards to `cowsim.building.component`."""

from cowsim.building.component import LONGEST_PARAMETER_CHAIN, OWN, Body, Component, GateKey, Slot
from cowsim.building.component import ComponentPlan as Plan
from cowsim.ned.constants import constant

__all__ = ["LONGEST_PARAMETER_CHAIN", "OWN", "Body", "Component", "GateKey", "Plan", "Slot", "constant"]
