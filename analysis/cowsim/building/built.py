"""From a run to its tree of modules."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cowsim.building.component import Component, ComponentPlan
from cowsim.building.network import NetworkBuilder
from cowsim.building.scope import Keys
from cowsim.ini.runs import Run
from cowsim.ini.settings import Settings
from cowsim.ned.library import Library, load_library
from cowsim.ned.ned_type import NedType


def _network_type(settings: Settings, library: Library) -> NedType:
    """A name without its package may be of the package in the ini file's folder."""
    name, place = settings.variables["network"], settings.network().place
    sources = [source for source in library.sources if name in source.headings]
    folders = {settings.ini.path.parent.resolve(), place.folder.resolve()} if sources else ()
    local = [source.qualified(name) for source in sources if source.path.parent in folders]
    network = library.named(local[0] if local else name, place)
    if not network.is_network:
        raise place.error(f"{network.name} is a {network.definition.kind}, not a network")
    return network


class Built(NamedTuple):
    settings: Settings
    library: Library
    keys: Keys
    network: Component
    plans: list[ComponentPlan]


def build_network(run: Run, ned_path: Sequence[Path]) -> Built:
    settings = Settings(run)
    library = load_library([*settings.ned_path(), *map(Path, ned_path)], beside=settings.ini.path.parent)
    keys = Keys(settings.entries, settings.kinds)
    builder = NetworkBuilder(library, keys)
    network = builder.build(_network_type(settings, library))
    return Built(settings, library, keys, network, list(builder.plans.values()))
