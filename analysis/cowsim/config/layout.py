"""Forwards to `cowsim.manifest.layout`, where the argument `profiles` is called `variants`."""

from cowsim.building.component import Body, Component
from cowsim.manifest import layout
from cowsim.manifest.layout import MOST_PORTS, Stop
from cowsim.manifest.variants import Variants

__all__ = ["MOST_PORTS", "Layout", "Stop", "module_record", "structure_records"]


class Layout(layout.Layout):
    def __init__(self, module: Component, profiles: Variants, layouts: dict[Body, layout.Layout]) -> None:
        super().__init__(module, profiles, layouts)


def module_record(module: Component, profiles: Variants) -> str:
    return layout.module_record(module, profiles)


def structure_records(network: Component, profiles: Variants) -> str:
    return layout.structure_records(network, profiles)
