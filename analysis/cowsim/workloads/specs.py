"""Workloads that are named rather than read: `allreduce:ring:1048576` and `halo:4x4x4:8192:100us`."""

import math
import re
from typing import NamedTuple

from cowsim.errors import InputError
from cowsim.workloads.limits import MOST_BYTES
from cowsim.workloads.programs import Program, halo

_BYTES = {"": 1, "b": 1, "kib": 2**10, "mib": 2**20, "gib": 2**30}
_SECONDS = {"s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}


class Collective(NamedTuple):
    name: str  # with its algorithm, unless that goes by size
    bytes: int


def looks_named(text: str) -> bool:
    return bool(re.fullmatch(r"[\w-]+(:[\w.+-]*)+|barrier", text.strip(), re.IGNORECASE | re.ASCII))


def byte_count(what: str, text: str | int) -> int:
    found = re.fullmatch(r"([0-9]{1,19}) ?([a-z]*)", str(text).strip().lower())
    if not found or found[2] not in _BYTES or int(found[1]) * _BYTES[found[2]] > MOST_BYTES:
        raise InputError(f"{what}: {text!r} is not a size such as 4096 or 64KiB, of at most 1024GiB")
    return int(found[1]) * _BYTES[found[2]]


def _even_grid(ranks: int, dimensions: int) -> list[int]:
    if dimensions == 1:
        return [ranks]
    side = max(side for side in range(1, int(ranks ** (1 / dimensions) + 1e-9) + 1) if ranks % side == 0)
    return [*_even_grid(ranks // side, dimensions - 1), side]


def _halo(spec: str, fields: list[str], ranks: int | None, iterations: int) -> Program:
    if len(fields) not in (2, 3) or not re.fullmatch(r"[1-6]d|[0-9]{1,7}(x[0-9]{1,7}){0,7}", fields[0]):
        raise InputError(f"{spec}: expected halo:GRID:BYTES[:TIME], such as halo:4x4x4:8192:100us")
    if not fields[0].endswith("d"):
        grid = [int(side) for side in fields[0].split("x")]
    elif ranks is None:
        raise InputError(f"{spec}: give the number of ranks with --ranks")
    else:
        grid = _even_grid(ranks, int(fields[0][0]))
    time = re.fullmatch(r"([0-9]+\.?[0-9]*)([mun]?s)", [*fields, "0s"][2])
    if not time or not math.isfinite(float(time[1])):
        raise InputError(f"{spec}: the time to compute needs a unit, as in 100us")
    return halo(grid, byte_count(spec, fields[1]), float(time[1]) * _SECONDS[time[2]], iterations)


def named_workload(spec: str, ranks: int | None, iterations: int) -> Collective | Program:
    name, *fields = spec.strip().lower().replace("_", "-").split(":")
    if name == "halo":
        return _halo(spec, fields, ranks, iterations)
    if name == "barrier" and not (fields and fields[-1][:1].isdigit()):
        fields.append("0")
    if len(fields) not in (1, 2) or not all(fields) or not fields[-1][0].isdigit():
        raise InputError(
            f"{spec}: expected a file, or COLLECTIVE:ALGORITHM:BYTES such as allreduce:ring:1048576"
        )
    return Collective(":".join([name, *fields[:-1]]).removesuffix(":default"), byte_count(spec, fields[-1]))
