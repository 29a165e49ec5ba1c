"""Resolves a run into the manifest of docs/manifest.md."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cowsim.building.built import build_network
from cowsim.building.component import Component, ComponentPlan
from cowsim.building.unused import review_keys
from cowsim.ini.runs import Run
from cowsim.ini.settings import Settings
from cowsim.manifest.layout import structure_records
from cowsim.manifest.variants import Variants
from cowsim.ned.quoting import token
from cowsim.ned.values import LONGEST_DELAY_DAYS, LONGEST_RUN_DAYS

_FIRST_LINE = "cowsim-manifest 1\n"


@dataclass(frozen=True)
class Manifest:
    text: str
    model_text: str  # without the header and the origins: equal texts and input files give equal results
    input_files: tuple[Path, ...]
    output_files: tuple[Path, ...]
    warnings: tuple[str, ...]


class Network(NamedTuple):
    """The parts of a manifest that come from building the modules."""

    cycle: int
    records: Sequence[tuple[str, str]]  # of the variants, each with its origin
    structure: str
    input_files: tuple[Path, ...]
    output_files: tuple[Path, ...]
    warnings: tuple[str, ...]


def _cycle(network: Component) -> int:
    """Each model counts in the `cycle` of the nearest module that has one, or else in picoseconds."""
    cycles: dict[int, Component | None] = {}
    visited = set()

    def visit(module: Component, clock: Component | None) -> None:
        clock = module if "cycle" in module.plan.slots else clock
        if module.plan.type.is_simple:
            cycles.setdefault(clock.duration("cycle") if clock else 1, clock)
        elif module.body not in visited:
            visited.add(module.body)
            for child in module.body.children:
                visit(child, clock)

    visit(network, None)
    for cycle, clock in reversed(cycles.items()):
        if clock and cycle == 0:
            raise clock.plan.slots["cycle"].place.error("a cycle lasts at least 1ps")
        if clock and len(cycles) > 1:
            raise clock.plan.slots["cycle"].place.unsupported("models with different cycles in one network")
    return next(iter(cycles), 1)


def _option_records(settings: Settings, cycle: int) -> str:
    options = {
        "cycle": cycle,
        "sim-time-limit": settings.duration("sim-time-limit", LONGEST_RUN_DAYS),
        "warmup-period": settings.duration("warmup-period", LONGEST_DELAY_DAYS),
        "seed-set": settings.variables["seedset"],
        "output-scalar-precision": settings.integer("output-scalar-precision", 14, 1, 30),
        "output-vector-precision": settings.integer("output-vector-precision", 14, 1, 30),
    }
    return "".join(f"option {name} {value}\n" for name, value in options.items() if value is not None)


@contextmanager
def _without_collecting() -> Iterator[None]:
    """All that is built stays in use until the end, so looking for garbage meanwhile only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collecting()
def resolve_network(run: Run, ned_path: Sequence[Path]) -> tuple[Network, list[ComponentPlan]]:
    built = build_network(run, ned_path)
    variants = Variants()
    structure = structure_records(built.network, variants)
    cycle = _cycle(built.network)
    warnings = tuple(review_keys(built, tuple(ned_path)))
    files = tuple(variants.input_files), tuple(variants.output_files)
    return Network(cycle, variants.records, structure, *files, warnings), built.plans


def manifest_of(settings: Settings, network: Network) -> Manifest:
    options = _option_records(settings, network.cycle)
    header = "".join(f"header {' '.join(map(token, line))}\n" for line in settings.header())
    with_origins = "".join([f"{record}{origin}\n" for record, origin in network.records])
    without_origins = "".join([f"{record}\n" for record, _ in network.records])
    return Manifest(
        text=_FIRST_LINE + header + options + with_origins + network.structure,
        model_text=_FIRST_LINE + options + without_origins + network.structure,
        input_files=network.input_files,
        output_files=network.output_files,
        warnings=network.warnings,
    )


@_without_collecting()
def resolve(run: Run, ned_path: Sequence[Path] = ()) -> Manifest:
    network, _ = resolve_network(run, ned_path)
    return manifest_of(Settings(run), network)
