"""Workloads with dependencies: reading or writing one, and timing it on a network."""

from cowsim.workloads.calls import Rank, Request
from cowsim.workloads.programs import Program, halo

__all__ = ["Program", "Rank", "Request", "halo"]
