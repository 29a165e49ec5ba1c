"""Networks of switches and hosts: generated, read from other tools' files, drawn and exported."""

from types import ModuleType

from cowsim.submodules import submodule
from cowsim.topology.loading import load_topology
from cowsim.topology.model import Link, Node, Topology

__all__ = ["Link", "Node", "Topology", "load_topology"]


def __getattr__(name: str) -> ModuleType:
    return submodule(__name__, name)
