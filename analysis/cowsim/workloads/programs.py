"""Workloads written in Python."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cowsim.errors import InputError
from cowsim.workloads.calls import Rank, whole_number, writing_calls
from cowsim.workloads.limits import MOST_RANKS

_MOST_HALO_MESSAGES = 10**8


@dataclass(frozen=True)
class Program:
    """`body` is called once for each rank, and makes that rank's calls."""

    body: Callable[[Rank], object]
    ranks: int
    name: str = "program"

    def write(self, out: Path) -> None:
        with writing_calls(out, self.ranks) as ranks:
            for rank in ranks:
                try:
                    self.body(rank)
                except InputError as error:
                    raise InputError(f"{self.name}, rank {rank.rank}: {error}") from error
                rank.end()


def halo(
    grid: Sequence[int], bytes: int, seconds: float = 0, iterations: int = 1, overlap: bool = False
) -> Program:
    """On a grid that wraps round, each rank sends `bytes` to each neighbour, and computes for `seconds`.

    The first dimension counts fastest. With `overlap`, it computes while the messages travel.
    """
    sides = [whole_number("a side of the grid", side, 1, MOST_RANKS) for side in grid]
    ranks = whole_number("the number of ranks", math.prod(sides), 1, MOST_RANKS)
    whole_number("the iterations", iterations, 1, _MOST_HALO_MESSAGES // (2 * ranks * max(len(sides), 1)))

    def body(rank: Rank) -> None:
        faces = []  # where it sends to and receives from, in each direction
        for dimension, side in enumerate(sides):
            stride = math.prod(sides[:dimension])
            place = rank.rank // stride % side
            ahead, behind = (rank.rank + ((place + step) % side - place) * stride for step in (1, -1))
            faces += [(ahead, behind), (behind, ahead)] if side > 1 else []
        for _ in range(iterations):
            requests = [rank.irecv(source, tag) for tag, (_, source) in enumerate(faces)]
            requests += [rank.isend(to, bytes, tag) for tag, (to, _) in enumerate(faces)]
            rank.compute(seconds if overlap else 0)
            rank.wait(*requests)
            rank.compute(0 if overlap else seconds)

    return Program(body, ranks, f"halo:{'x'.join(map(str, sides))}")
