"""SimGrid's time-independent traces: an index that names a file for each rank, with a call on each line."""

import math
from bisect import insort
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable
from pathlib import Path

from cowsim.errors import InputError
from cowsim.workloads.calls import Rank, Request, writing_calls
from cowsim.workloads.converted import Converted
from cowsim.workloads.limits import LARGEST_TAG, MOST_RANKS
from cowsim.workloads.streams import numbered_words

RECORDED_FLOPS = 1e9
# The bytes of each of SimGrid's type codes, from double (0) to double complex (26).
_TYPE_BYTES = (8, 4, 1, 2, 8, 4, 1, 8, 1, 1, 2, 4, 8, 8, 16, 4, 1, 1, 2, 4, 8, 1, 2, 4, 8, 8, 16)
_ANY_SOURCE = (-333, -555)
_ANY_TAG = (-444, -1)
_NO_PROCESS = -666
_MOST_OPEN = 2**12  # keys, and requests of one key, that a wait can look back over

_Key = tuple[int, int, int]  # source, destination, tag


def is_call(words: list[str]) -> bool:
    return len(words) > 1 and words[0].isdecimal() and words[1].isidentifier()


def listed_file(index: Path, words: list[str]) -> Path | None:
    """SimGrid writes paths as from where it ran, and traces are moved since."""
    name = Path(" ".join(words).replace("\\", "/").replace("\0", ""))
    tails = (Path(*name.parts[first:]) for first in range(len(name.parts)))
    try:
        return next(
            (path for path in (*(index.parent / tail for tail in tails), name) if path.is_file()), None
        )
    except OSError:
        return None


def _rank_files(index: Path) -> list[Path]:
    files: list[Path] = []
    for line, words in numbered_words(index):
        if is_call(words) and not files:
            return [index]
        if not (file := listed_file(index, words)):
            raise InputError(f"there is no file {' '.join(words)[:200]!r} for rank {len(files)}", index, line)
        files.append(file)
    return list(dict.fromkeys(files))


class _Line:
    """The arguments of one call, taken from the left."""

    def __init__(self, words: list[str]) -> None:
        if not is_call(words) or len(words[0]) > 9:
            raise InputError("expected a rank and a call, such as '0 compute 1000'")
        self.rank = int(words[0])
        self.call = words[1].lower()
        self.left = deque(words[2:])

    def number(self, what: str) -> float:
        if not self.left:
            raise InputError(f"{self.call} lacks its {what}; is the file cut off?")
        word = self.left.popleft()
        try:
            if math.isfinite(value := float(word)):
                return value
        except ValueError:
            pass
        raise InputError(f"the {what} of {self.call} must be a number, not {word[:40]!r}")

    def integer(self, what: str) -> int:
        if not (value := self.number(what)).is_integer():
            raise InputError(f"the {what} of {self.call} must be a whole number, not {value}")
        return int(value)

    def counts(self, ranks: int) -> list[int]:
        return [self.integer("count for each rank") for _ in range(ranks)]

    def root(self) -> int:
        return self.integer("root") if self.left else 0

    def key(self) -> _Key:
        """Of the request that this call starts or names."""
        if self.call in ("wait", "test"):
            source, destination = self.integer("source"), self.integer("destination")
        else:
            peer = self.integer("peer")
            source, destination = (self.rank, peer) if self.call.endswith("send") else (peer, self.rank)
        tag = self.integer("tag")
        return _ANY_SOURCE[0] if source in _ANY_SOURCE else source, destination, tag


class _Foresight:
    """What must be known of a rank's later calls.

    A `waitall` does not say which requests it covers, so it gets those that no later `wait` names. A `test`
    does not say whether it succeeded, so the last one before a request is forgotten did.
    """

    def __init__(self) -> None:
        self.named = bytearray()  # for each request
        self.successful_tests: set[int] = set()  # by line
        self.unfinished_at: tuple[Path, int] | None = None
        self._open: OrderedDict[_Key, deque[int]] = OrderedDict()
        self._tested: dict[_Key, int] = {}

    def see(self, call: _Line, file: Path, line: int) -> None:
        if call.call == "init" or self.unfinished_at:
            self.unfinished_at = None if call.call == "finalize" else (file, line)
        if call.call in ("isend", "issend", "irecv"):
            self._tested.pop(key := call.key(), None)
            self._open.setdefault(key, deque(maxlen=_MOST_OPEN)).append(len(self.named))
            self.named.append(False)
            if len(self._open) > _MOST_OPEN:
                self._open.popitem(last=False)
        elif call.call in ("wait", "test") and call.left:
            self.successful_tests.discard(self._tested.pop(key := call.key(), 0))
            if call.call == "test":
                self._tested[key] = line
                self.successful_tests.add(line)
            elif key in self._open:
                self.named[self._open[key].pop()] = True
                if not self._open[key]:
                    del self._open[key]
        elif call.call == "waitall":
            self.successful_tests.difference_update(self._tested.values())
            self._tested.clear()
        elif call.call == "finalize":  # or what each rank left open would add up
            self._open.clear()


class _Player:
    """Makes a rank's calls."""

    def __init__(self, rank: Rank, foresight: _Foresight, flops: float, converted: Converted) -> None:
        self.rank = rank
        self.foresight = foresight
        self.flops = flops
        self.converted = converted
        self.default_bytes = 1
        self.started = 0
        self.named: dict[_Key, deque[Request]] = defaultdict(deque)
        self.unnamed: dict[_Key, deque[Request]] = defaultdict(deque)

    def play(self, call: _Line, line: int) -> None:
        if call.call in ("send", "ssend", "bsend", "isend", "issend", "recv", "irecv"):
            self.transfer(call)
        elif call.call == "test" and line not in self.foresight.successful_tests:
            return
        elif action := _ACTIONS.get(call.call):
            action(self, call)
        else:
            self.converted.unmodelled[call.call] += 1
            return
        if call.left:
            raise InputError(f"{call.call} has {len(call.left)} more numbers than SimGrid 3.32 writes")

    def element(self, call: _Line) -> int:
        if not call.left:
            return self.default_bytes
        if not 0 <= (code := call.integer("type")) < len(_TYPE_BYTES):
            raise InputError(
                f"the size of type {code} is not known; the codes are 0 to {len(_TYPE_BYTES) - 1}"
            )
        return _TYPE_BYTES[code]

    def transfer(self, call: _Line) -> None:
        source, destination, tag = key = call.key()
        size = call.integer("count") * self.element(call)
        if call.call.endswith(("ssend", "bsend")):
            self.converted.approximated[f"{call.call} (as a plain send)"] += 1
        if max(source, destination) >= self.rank.size:
            raise InputError(
                f"there is no rank {max(source, destination)} among the {self.rank.size} of this trace; "
                "give the index that names the files of all ranks"
            )
        if _NO_PROCESS in (source, destination):
            request = None
        elif call.call.endswith("send"):
            request = (self.rank.isend if call.call[0] == "i" else self.rank.send)(destination, size, tag)
        else:
            receive = self.rank.irecv if call.call[0] == "i" else self.rank.recv
            request = receive(None if source in _ANY_SOURCE else source, None if tag in _ANY_TAG else tag)
        if call.call[0] == "i":
            if request:
                (self.named if self.foresight.named[self.started] else self.unnamed)[key].append(request)
            self.started += 1

    def wait(self, call: _Line) -> None:
        """For the oldest open request of its key, which need not be the one that was kept for it."""
        key = call.key()
        named, unnamed = self.named[key], self.unnamed[key]
        if named and unnamed and unnamed[0] < named[0]:
            self.rank.wait(unnamed.popleft())
            if call.call == "wait":
                insort(unnamed, named.popleft())
        elif named or unnamed:
            self.rank.wait((named or unnamed).popleft())
        elif _NO_PROCESS not in key:
            self.converted.unmodelled[f"{call.call} for no open request"] += 1
        for open_requests in (self.named, self.unnamed):
            if not open_requests[key]:
                del open_requests[key]

    def waitall(self, call: _Line) -> None:
        call.left.clear()
        self.rank.wait(*sorted(request for requests in self.unnamed.values() for request in requests))
        self.unnamed.clear()

    def init(self, call: _Line) -> None:
        self.default_bytes = 8 if call.left else 1
        call.left.clear()

    def compute(self, call: _Line) -> None:
        self.rank.compute(call.number("flops") / self.flops)

    def sendrecv(self, call: _Line) -> None:
        """Its tags are not recorded, so it gets one of its own, and meets only other such calls."""
        count, to, _, source = (call.integer(what) for what in ("count", "destination", "count", "source"))
        size, _ = count * self.element(call), self.element(call)
        requests = []
        if source != _NO_PROCESS:
            requests.append(self.rank.irecv(None if source in _ANY_SOURCE else source, LARGEST_TAG))
        if to != _NO_PROCESS:
            requests.append(self.rank.isend(to, size, LARGEST_TAG))
        self.rank.wait(*requests)

    def bcast(self, call: _Line) -> None:
        count, root = call.integer("count"), call.root()
        self.rank.bcast(count * self.element(call), root)

    def reduce(self, call: _Line) -> None:
        count, flops = call.integer("count"), call.number("flops")
        root = call.root() if call.call == "reduce" else None
        self.rank.collective(call.call.removeprefix("ex"), count * self.element(call), root)
        self.rank.compute(flops / self.flops)

    def blocks(self, call: _Line) -> None:
        sent, received = call.integer("count"), call.integer("count")
        root = call.root() if call.call in ("gather", "scatter") else None
        sent, received = sent * self.element(call), received * self.element(call)
        self.rank.collective(call.call, (received if call.call == "scatter" else sent) * self.rank.size, root)

    def alltoallv(self, call: _Line) -> None:
        _, sent = call.integer("total"), call.counts(self.rank.size)
        call.counts(1 + self.rank.size)
        element, _ = self.element(call), self.element(call)
        self.rank.alltoall([count * element for count in sent])

    def gatherv(self, call: _Line) -> None:
        count, _, root = call.integer("count"), call.counts(self.rank.size), call.root()
        element, _ = self.element(call), self.element(call)
        self.rank.collective("gatherv", count * element * self.rank.size, root)

    def scatterv(self, call: _Line) -> None:
        counts, _, root = call.counts(self.rank.size), call.integer("count"), call.root()
        element, _ = self.element(call), self.element(call)
        self.rank.scatter([count * element for count in counts], root)

    def allgatherv(self, call: _Line) -> None:
        _, counts = call.integer("count"), call.counts(self.rank.size)
        _, element = self.element(call), self.element(call)
        self.rank.allgather([count * element for count in counts])

    def reduce_scatter(self, call: _Line) -> None:
        counts, flops, element = call.counts(self.rank.size), call.number("flops"), self.element(call)
        self.rank.reduce_scatter([count * element for count in counts])
        self.rank.compute(flops / self.flops)


_ACTIONS: dict[str, Callable[[_Player, _Line], None]] = {
    "init": _Player.init,
    "finalize": lambda player, call: player.rank.end(),
    "compute": _Player.compute,
    "sleep": lambda player, call: player.rank.compute(call.number("seconds")),
    "wait": _Player.wait,
    "test": _Player.wait,
    "waitall": _Player.waitall,
    "sendrecv": _Player.sendrecv,
    "barrier": lambda player, call: player.rank.barrier(),
    "bcast": _Player.bcast,
    **dict.fromkeys(("reduce", "allreduce", "scan", "exscan"), _Player.reduce),
    **dict.fromkeys(("gather", "scatter", "allgather", "alltoall"), _Player.blocks),
    "alltoallv": _Player.alltoallv,
    "gatherv": _Player.gatherv,
    "scatterv": _Player.scatterv,
    "allgatherv": _Player.allgatherv,
    "reducescatter": _Player.reduce_scatter,
}


def _each_call(files: list[Path], take: Callable[[_Line, Path, int], None]) -> None:
    for file in files:
        for line, words in numbered_words(file):
            try:
                take(_Line(words), file, line)
            except InputError as error:
                raise InputError(error.cause, file, line) from None


def _foresee(index: Path, files: list[Path]) -> list[_Foresight]:
    found: dict[int, _Foresight] = defaultdict(_Foresight)
    homes: dict[int, Path] = {}

    def see(call: _Line, file: Path, line: int) -> None:
        if call.rank >= (len(files) if len(files) > 1 else MOST_RANKS):
            raise InputError(f"there is no rank {call.rank}: {index.name} names {len(files)} files")
        if homes.setdefault(call.rank, file) != file:
            raise InputError(f"rank {call.rank} already has its calls in {homes[call.rank]}")
        found[call.rank].see(call, file, line)

    _each_call(files, see)
    ranks = max(len(files), len(found), 1)
    for rank in range(ranks):
        if rank not in found:
            hint = "" if len(files) > 1 else "; give the index that names the files of all ranks"
            raise InputError(f"rank {rank} has no calls{hint}", files[rank] if len(files) > 1 else index, 1)
        if place := found[rank].unfinished_at:
            raise InputError(f"the file is cut off: rank {rank} has an init but no finalize", *place)
    return [found[rank] for rank in range(ranks)]


def convert_simgrid(index: Path, out: Path, flops: float = RECORDED_FLOPS) -> Converted:
    """`flops` is a host's speed, in operations a second."""
    files = _rank_files(index)
    foresights = _foresee(index, files)
    converted = Converted(len(foresights))
    with writing_calls(out, converted.ranks) as ranks:
        players = [_Player(rank, foresights[rank.rank], flops, converted) for rank in ranks]
        _each_call(files, lambda call, _, line: players[call.rank].play(call, line))
    return converted
