"""Simulation of cluster interconnects, on OMNeT++ or the embedded kernel."""

__version__ = "0.1.0"
