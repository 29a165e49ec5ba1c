"""Simulation of cluster interconnects, on OMNeT++ or the embedded kernel."""
