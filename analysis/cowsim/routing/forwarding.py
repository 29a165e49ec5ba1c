"""Routes by destination as arrays, and the forwarding file that holds them (docs/forwarding.md)."""

import math
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cowsim.errors import InputError
from cowsim.files import replacing

NO_ENTRY = -1
SERVICE_LEVELS = 16
MOST_ENTRIES = 2**30

_HEADING = re.compile(rb"cowsim-forwarding 1 (\d{1,8}) (\d{1,8}) (\d{1,4}) ([01]) (level|tables|hop)\n")
_TYPES = {"ends": "<i4", "ports": "<i2", "levels": "u1", "lanes": "u1"}


@dataclass(frozen=True, eq=False)
class Forwarding:
    """What a subnet manager loads into a fabric. Switches, hosts and ports have the topology's numbers."""

    ends: NDArray[np.int32]
    """[end] = (host, the host's own port). An end is one cabled port of a host."""
    ports: NDArray[np.int16]
    """[switch, destination end] = the output port, or `NO_ENTRY`."""
    levels: NDArray[np.uint8] | None = None
    """[source end, destination end] = the service level; all 0 without them."""
    lanes: NDArray[np.uint8] | None = None
    """[switch, port in, port out, level] = the lane out, where 15 drops. Without them it is the level."""
    rising_lanes: bool = False
    """In place of both: a route's k-th link between switches is on lane k - 1, as under MIN."""
    routing: str = ""
    """The routing that the tables come from, where that is known. The file does not keep it."""

    def __post_init__(self) -> None:
        if self.ends.ndim != 2 or self.ports.ndim != 2 or (self.lanes is not None and self.lanes.ndim != 4):
            raise ValueError("ends and ports need two dimensions, and lanes four")
        if self.rising_lanes and self.lanes is not None:
            raise ValueError("lanes either rise or come from tables")
        for name, shape in _shapes(*self._sizes()).items():
            values = getattr(self, name)
            if values.shape != shape:
                raise ValueError(f"{name} has the shape {values.shape}, but needs {shape}")
            least, most = {"ends": (0, 2**31 - 1), "ports": (NO_ENTRY, 4095)}.get(name, (0, 15))
            if values.size and not least <= values.min() <= values.max() <= most:
                raise ValueError(f"{name} must be from {least} to {most}")

    def _sizes(self) -> tuple[int, int, int, bool]:
        lane_ports = 0 if self.lanes is None else self.lanes.shape[1]
        return len(self.ports), len(self.ends), lane_ports, self.levels is not None

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Self:
        file = Path(path)
        try:
            with file.open("rb") as stream:
                heading = _HEADING.fullmatch(stream.readline(128))
                if not heading or (heading[5] == b"tables") != (int(heading[3]) > 0):
                    raise ValueError("this is not a forwarding file of version 1")
                shapes = _shapes(int(heading[1]), int(heading[2]), int(heading[3]), heading[4] == b"1")
                sizes = (math.prod(shape) * np.dtype(_TYPES[name]).itemsize for name, shape in shapes.items())
                if (found := file.stat().st_size) != (needed := stream.tell() + sum(sizes)):
                    raise ValueError(f"the file has {found} bytes, but its first line calls for {needed}")
                arrays: dict[str, Any] = {
                    name: np.fromfile(stream, _TYPES[name], math.prod(shape)).reshape(shape)
                    for name, shape in shapes.items()
                }
            return cls(**arrays, rising_lanes=heading[5] == b"hop")
        except OSError as error:
            raise InputError(f"cannot read: {error.strerror}", file) from None
        except ValueError as error:
            raise InputError(str(error), file) from None

    def write(self, path: str | os.PathLike[str]) -> Path:
        """Returns the path, which serves as a routing's name."""
        sizes = self._sizes()
        rule = "hop" if self.rising_lanes else "level" if self.lanes is None else "tables"
        with replacing(Path(path)) as partial, partial.open("wb") as stream:
            stream.write(f"cowsim-forwarding 1 {' '.join(f'{size:d}' for size in sizes)} {rule}\n".encode())
            for name in _shapes(*sizes):
                stream.write(np.ascontiguousarray(getattr(self, name), _TYPES[name]).data)
        return Path(path)


def _shapes(switches: int, ends: int, lane_ports: int, has_levels: bool) -> dict[str, tuple[int, ...]]:
    """Of the arrays that are there, in the file's order."""
    shapes: dict[str, tuple[int, ...]] = {"ends": (ends, 2), "ports": (switches, ends)}
    if has_levels:
        shapes["levels"] = (ends, ends)
    if lane_ports:
        shapes["lanes"] = (switches, lane_ports, lane_ports, SERVICE_LEVELS)
    if max(map(math.prod, shapes.values())) > MOST_ENTRIES:
        raise ValueError(f"the forwarding tables have more than the limit of {MOST_ENTRIES} entries")
    return shapes
