"""Reads omnetpp.ini and NED as OMNeT++ does, and resolves a run into the embedded kernel's manifest."""

from cowsim.config.faults import UnsupportedError
from cowsim.config.manifest import Manifest, resolve
from cowsim.config.queries import NedLink, NedModule, NedNetwork, ned_defaults, ned_network
from cowsim.config.quoting import ned_string
from cowsim.config.runs import Run, config_names, list_runs, run_listing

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
