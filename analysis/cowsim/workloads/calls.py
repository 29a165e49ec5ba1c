"""Writing the file of calls that the models read. Traces and Python programs all go through `Rank`."""

import numbers
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import NewType, TypeAlias

from cowsim.errors import InputError
from cowsim.workloads.limits import LARGEST_TAG, MOST_BYTES, MOST_RANKS, MOST_SECONDS
from cowsim.workloads.spool import Spool

MARK = "cowsim-calls 1"
_LONGEST_RECEIVE = 48
_NOT_COLLECTIVES = {MARK.split()[0], "group", "rank", "compute", "send", "recv", "wait", "end"}

Request = NewType("Request", int)
# Ranks in the order of a communicator. None is all of them.
Group: TypeAlias = Sequence[int] | None
# The bytes of the whole vector, or of each rank's block.
Sizes: TypeAlias = int | Sequence[int]


def whole_number(what: str, value: object, least: int, most: int) -> int:
    if not isinstance(value, int | numbers.Integral) or not least <= int(value) <= most:
        raise InputError(f"{what} must be a whole number from {least} to {most}, not {value!r}")
    return int(value)


class Communicator(tuple[int, ...]):
    """A group whose messages stay apart from those of any other, even of one with the same ranks."""

    __slots__ = ()

    def __hash__(self) -> int:
        return id(self)

    def __eq__(self, other: object) -> bool:
        return self is other


class _Groups:
    def __init__(self, ranks: int) -> None:
        self.ranks = ranks
        self.numbers: dict[tuple[int, ...], int] = {}

    @cached_property
    def everybody(self) -> tuple[int, ...]:
        return tuple(range(self.ranks))

    def number_of(self, group: Group) -> int:
        if group is None or group == range(self.ranks):
            return 0
        members = group if isinstance(group, Communicator) else tuple(group)
        if members == self.everybody:
            return 0
        if (number := self.numbers.get(members)) is None:
            if len({whole_number("a member", each, 0, self.ranks - 1) for each in members}) != len(members):
                raise InputError("a group has a rank twice")
            number = self.numbers[members] = len(self.numbers) + 1
        return number


class Rank:
    """One rank of an MPI program. Its methods note down the calls that it makes; nothing runs yet.

    Sizes are in bytes. Peers and roots are ranks of the whole job, also inside a `group`.
    """

    def __init__(self, rank: int, groups: _Groups, spool: Spool) -> None:
        self.rank = rank
        self.size = groups.ranks
        self._groups = groups
        self._spool = spool
        self._picoseconds = 0
        self._requests = 0
        self._blanks: dict[Request, int] = {}

    def compute(self, seconds: float) -> None:
        if not (isinstance(seconds, float | numbers.Real) and 0 <= float(seconds) <= MOST_SECONDS):
            raise InputError(f"a computation must take from 0 to {MOST_SECONDS} s, not {seconds!r}")
        if self._picoseconds / 1e12 + seconds > MOST_SECONDS:
            self._end_computing()
        self._picoseconds += round(seconds * 1e12)

    def send(self, to: int, bytes: int, tag: int = 0, group: Group = None) -> None:
        self._add(self._send(to, bytes, tag, group))

    def recv(self, source: int | None = None, tag: int | None = 0, group: Group = None) -> None:
        """None is any source, or any tag. The size is the sender's."""
        self._add(self._recv(source, tag, group))

    def isend(self, to: int, bytes: int, tag: int = 0, group: Group = None) -> Request:
        return self._start(self._send(to, bytes, tag, group))

    def irecv(self, source: int | None = None, tag: int | None = 0, group: Group = None) -> Request:
        return self._start(self._recv(source, tag, group))

    def wait(self, *requests: Request) -> None:
        for request in requests:
            self._add(f"wait {whole_number('a request', request, 1, self._requests)}")

    def sendrecv(self, to: int, bytes: int, source: int | None, tag: int = 0, group: Group = None) -> None:
        self.wait(self.irecv(source, tag, group), self.isend(to, bytes, tag, group))

    def barrier(self, group: Group = None) -> None:
        self.collective("barrier", 0, group=group)

    def bcast(self, bytes: int, root: int = 0, group: Group = None) -> None:
        self.collective("bcast", bytes, root, group)

    def reduce(self, bytes: int, root: int = 0, group: Group = None) -> None:
        self.collective("reduce", bytes, root, group)

    def allreduce(self, bytes: int, group: Group = None) -> None:
        self.collective("allreduce", bytes, group=group)

    def allgather(self, bytes: Sizes, group: Group = None) -> None:
        self.collective("allgather", bytes, group=group)

    def reduce_scatter(self, bytes: Sizes, group: Group = None) -> None:
        self.collective("reduce-scatter", bytes, group=group)

    def alltoall(self, bytes: Sizes, group: Group = None) -> None:
        self.collective("alltoallv" if isinstance(bytes, Sequence) else "alltoall", bytes, group=group)

    def gather(self, bytes: Sizes, root: int = 0, group: Group = None) -> None:
        self.collective("gatherv" if isinstance(bytes, Sequence) else "gather", bytes, root, group)

    def scatter(self, bytes: Sizes, root: int = 0, group: Group = None) -> None:
        self.collective("scatterv" if isinstance(bytes, Sequence) else "scatter", bytes, root, group)

    def collective(self, name: str, bytes: Sizes, root: int | None = None, group: Group = None) -> None:
        """Any collective that the models have, by name."""
        members = range(self.size) if group is None else group
        if not name.replace("-", "").isalnum():
            raise InputError(f"{name!r} is not the name of a collective")
        for role, rank in (("rank", self.rank), ("the root", self.rank if root is None else root)):
            if rank not in members:
                raise InputError(f"{role} {rank!r} is not among the {len(members)} ranks of this {name}")
        blocks: list[int] = []
        if isinstance(bytes, Sequence):
            blocks = [whole_number("a block's bytes", size, 0, MOST_BYTES) for size in bytes]
            if len(blocks) != len(members):
                raise InputError(f"{name} needs a size for each of {len(members)} ranks, not {len(blocks)}")
            bytes = sum(blocks)
        place = 0 if root is None else members.index(root)
        fields = (whole_number("the bytes", bytes, 0, MOST_BYTES), place, self._groups.number_of(group))
        self._add(" ".join(map(str, (name, *fields, *blocks))))

    def reserve_irecv(self) -> Request:
        """For traces that say only later what a receive was for. It counts once `resolve_irecv` says so."""
        self._requests += 1
        request = Request(self._requests)
        self._blanks[request] = self._add(" " * _LONGEST_RECEIVE)
        return request

    def resolve_irecv(self, request: Request, source: int, tag: int, group: Group) -> None:
        self._spool.overwrite(self._blanks.pop(request), f"{self._recv(source, tag, group)} {request}")

    def end(self) -> None:
        """The rank has made its last call, so its text need not stay in memory."""
        self._end_computing()
        self._spool.flush()

    def _send(self, to: int, size: int, tag: int, group: Group) -> str:
        peer = whole_number("the destination", to, 0, self.size - 1)
        tag = whole_number("the tag", tag, 0, LARGEST_TAG)
        size = whole_number("the bytes", size, 0, MOST_BYTES)
        return f"send {peer} {tag} {self._groups.number_of(group)} {size}"

    def _recv(self, source: int | None, tag: int | None, group: Group) -> str:
        peer = -1 if source is None else whole_number("the source", source, 0, self.size - 1)
        tag = -1 if tag is None else whole_number("the tag", tag, 0, LARGEST_TAG)
        return f"recv {peer} {tag} {self._groups.number_of(group)}"

    def _start(self, call: str) -> Request:
        self._requests += 1
        self._add(f"{call} {self._requests}")
        return Request(self._requests)

    def _add(self, call: str) -> int:
        self._end_computing()
        return self._spool.add(call)

    def _end_computing(self) -> None:
        if self._picoseconds:
            self._spool.add(f"compute {self._picoseconds}")
            self._picoseconds = 0


def collectives_in(file: Path) -> set[str]:
    with file.open(encoding="utf-8-sig", errors="replace") as stream:
        return {word for line in stream for word in line.partition("#")[0].split()[:1]} - _NOT_COLLECTIVES


@contextmanager
def writing_calls(out: Path, ranks: int) -> Iterator[list[Rank]]:
    """The ranks may make their calls in any order among each other."""
    groups = _Groups(whole_number("the number of ranks", ranks, 1, MOST_RANKS))
    with tempfile.TemporaryFile() as scratch:
        spools = [Spool(scratch) for _ in range(ranks)]
        writers = [Rank(rank, groups, spool) for rank, spool in enumerate(spools)]
        yield writers
        with out.open("wb") as stream:
            stream.write(f"{MARK} {ranks}\n".encode())
            for members, number in groups.numbers.items():
                stream.write(f"group {number} {' '.join(map(str, members))}\n".encode())
            for writer, spool in zip(writers, spools, strict=True):
                writer.end()
                stream.write(f"rank {writer.rank}\n".encode())
                stream.writelines(spool.pieces())
            stream.write(b"end\n")
