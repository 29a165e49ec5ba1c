"""OTF2 traces of MPI programs, as Score-P writes them. A rank computes whenever it is outside MPI."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cowsim.errors import InputError
from cowsim.workloads.calls import Communicator, Rank, Request, writing_calls
from cowsim.workloads.converted import Converted

# Calls that move no data, or whose events say all that they do.
_HARMLESS = re.compile(
    r"MPI_(Init|Finalize|Wtime|Wtick|Wait|Test|Start|Get_|Type_|Group_|Op_|Info_|Error|Request_|Query_|Is_|"
    r"Comm_(rank|size|group|free|[gs]et_|test_)|Cart_(coords|rank|shift|get)|Dims_|(Alloc|Free)_mem|"
    r"(Send|Recv|Isend|Irecv|Sendrecv|Sendrecv_replace)(_init)?$)",
    re.IGNORECASE,
)
_OTHER_SENDS = re.compile(r"MPI_I?[sbr]send$", re.IGNORECASE)
_UNEVEN = ("allgatherv", "alltoallv", "alltoallw", "scatterv", "reduce_scatter")
_ROOTED = ("bcast", "reduce", "gather", "gatherv", "scatter", "scatterv")
_NAMES = {
    "allgatherv": "allgather",
    "alltoallw": "alltoallv",
    "reduce_scatter": "reduce-scatter",
    "reduce_scatter_block": "reduce-scatter",
    "exscan": "scan",
}
_CALL_EVENTS = ("Mpi", "Rma", "NonBlockingCollective")


def _vector_bytes(operation: str, sent: int, received: int, ranks: int, place: int) -> int | None:
    """Score-P counts a rank's bytes once for each rank that they are for, itself too unless in place."""
    if operation == "allreduce":
        return sent // (ranks if sent % ranks == 0 else ranks - 1)
    return {
        "barrier": 0,
        "bcast": received or sent // ranks,
        "reduce": sent or received // max(ranks - 1, 1),
        "gather": sent * ranks or received // max(ranks - 1, 1) * ranks,
        "gatherv": sent * ranks,
        "scatter": received * ranks or sent // max(ranks - 1, 1) * ranks,
        "scatterv": sent,
        "allgather": received,
        "allgatherv": received,
        "alltoall": sent,
        "alltoallv": sent,
        "alltoallw": sent,
        "reduce_scatter": sent,
        "reduce_scatter_block": sent,
        "scan": received // (place + 1),
        "exscan": (sent + received) // max(ranks - 1, 1),
    }.get(operation)


class _Trace:
    """What the ranks of a trace share."""

    def __init__(self, locations: Sequence[Any], ticks_per_second: int) -> None:
        self.rank_of = {location: rank for rank, location in enumerate(locations)}
        self.ticks_per_second = ticks_per_second
        self.converted = Converted(len(locations))
        self._members: dict[Any, Sequence[int]] = {}
        self._has_world = False
        self._agreed: dict[tuple[Any, int], tuple[int, int]] = {}

    def members(self, communicator: Any, rank: int) -> Sequence[int]:
        if communicator not in self._members:
            ranks = tuple(self.rank_of[each] for each in communicator.group.members)
            everybody = range(len(self.rank_of))  # in which a rank is found at once
            is_first_world = ranks == tuple(everybody) and not self._has_world
            self._has_world |= is_first_world
            self._members[communicator] = everybody if is_first_world else Communicator(ranks)
        return self._members[communicator] or (rank,)  # MPI_COMM_SELF lists nobody

    def agreed_size(self, call: tuple[Any, int], size: int, ranks: int) -> int:
        """The first rank's figure stands for all, so that all choose one algorithm."""
        size, awaited = self._agreed.pop(call, (size, ranks))
        if awaited > 1:
            self._agreed[call] = (size, awaited - 1)
        return size


class _Follower:
    """Turns one rank's events into its calls."""

    def __init__(self, rank: Rank, trace: _Trace) -> None:
        self.rank = rank
        self.trace = trace
        self.unmodelled = trace.converted.unmodelled
        self.approximated = trace.converted.approximated
        self.last_time: int | None = None
        self.depth = 0  # of MPI calls
        self.call = ""
        self.call_is_modelled = False
        self.requests: dict[int, Request] = {}
        self.until_return: list[Request] = []
        self.collectives: Counter[Any] = Counter()

    def follow(self, event: Any) -> None:
        kind = type(event).__name__
        if self.depth == 0 and self.last_time is not None:
            self.rank.compute(max(event.time - self.last_time, 0) / self.trace.ticks_per_second)
        self.last_time = event.time
        if kind in ("Enter", "Leave"):
            if event.region.name.upper().startswith("MPI_"):
                (self.enter if kind == "Enter" else self.leave)(event.region.name)
        elif kind.startswith(_CALL_EVENTS):
            if not hasattr(getattr(event, "communicator", None), "groupA") and self.act(kind, event):
                self.call_is_modelled = True
            elif self.depth == 0 and kind != "MpiCollectiveBegin":
                self.unmodelled[kind] += 1
            elif _HARMLESS.match(self.call) and kind.startswith(
                ("MpiSend", "MpiRecv", "MpiIs", "MpiIr", "MpiIm")
            ):
                self.unmodelled[f"{kind} in {self.call}"] += 1

    def enter(self, name: str) -> None:
        self.depth += 1
        if self.depth == 1:
            self.call, self.call_is_modelled = name, False

    def leave(self, name: str) -> None:
        self.depth = max(self.depth - 1, 0)
        if self.depth == 0:
            self.rank.wait(*self.until_return)
            self.until_return.clear()
            if not (self.call_is_modelled or _HARMLESS.match(name)):
                self.unmodelled[name] += 1
            elif _OTHER_SENDS.match(name):
                self.approximated[f"{name} (as a plain send)"] += 1
            self.call = ""

    def peer(self, event: Any, place: int) -> tuple[int, Sequence[int]]:
        members = self.trace.members(event.communicator, self.rank.rank)
        if place >= len(members):
            raise InputError(f"{event.communicator.name} has no rank {place}")
        return members[place], members

    def act(self, kind: str, event: Any) -> bool:
        """False if the event is not modelled."""
        if kind in ("MpiSend", "MpiIsend"):
            to, group = self.peer(event, event.receiver)
            if kind == "MpiIsend":
                self.requests[event.request_id] = self.rank.isend(to, event.msg_length, event.msg_tag, group)
            elif self.call.lower().startswith("mpi_sendrecv"):
                self.until_return.append(self.rank.isend(to, event.msg_length, event.msg_tag, group))
            else:
                self.rank.send(to, event.msg_length, event.msg_tag, group)
        elif kind == "MpiIrecvRequest":
            self.requests[event.request_id] = self.rank.reserve_irecv()
        elif kind in ("MpiRecv", "MpiIrecv"):
            source, group = self.peer(event, event.sender)
            if kind == "MpiIrecv" and (request := self.requests.pop(event.request_id, None)):
                self.rank.resolve_irecv(request, source, event.msg_tag, group)
                self.rank.wait(request)
            else:
                self.rank.recv(source, event.msg_tag, group)
        elif kind == "MpiIsendComplete" and event.request_id in self.requests:
            self.rank.wait(self.requests.pop(event.request_id))
        elif kind == "MpiRequestCancelled":
            self.requests.pop(event.request_id, None)
        elif kind in ("MpiCollectiveEnd", "NonBlockingCollectiveComplete"):
            return self.collective(kind, event)
        else:
            return kind in ("MpiRequestTest", "NonBlockingCollectiveRequest")
        return True

    def collective(self, kind: str, event: Any) -> bool:
        operation = str(event.collective_op).rpartition(".")[2].lower()
        group = self.trace.members(event.communicator, self.rank.rank)
        if self.rank.rank not in group:
            raise InputError(f"it is not in {event.communicator.name}")
        place = group.index(self.rank.rank) if operation == "scan" else 0
        size = _vector_bytes(operation, event.size_sent, event.size_received, len(group), place)
        if size is None:
            return False
        name = _NAMES.get(operation, operation)
        self.collectives[event.communicator] += 1
        if not name.endswith("v"):
            call = (event.communicator, self.collectives[event.communicator])
            size = self.trace.agreed_size(call, size, len(group))
        if operation in _UNEVEN:
            self.approximated[f"{operation} (with equal blocks)"] += 1
        if kind == "NonBlockingCollectiveComplete":
            self.approximated[f"i{operation} (run where it is waited for)"] += 1
        self.rank.collective(
            name, size, self.peer(event, event.root)[0] if operation in _ROOTED else None, group
        )
        return True


def _convert(reader: Any, out: Path, otf2: Any) -> Converted:
    worlds = (
        group.members
        for group in reader.definitions.groups
        if group.group_type == otf2.GroupType.COMM_LOCATIONS and group.paradigm == otf2.Paradigm.MPI
    )
    if not (locations := next(worlds, None)):
        raise InputError("this trace has no MPI ranks")
    trace = _Trace(locations, reader.timer_resolution)
    with writing_calls(out, len(locations)) as ranks:
        followers = {location: _Follower(ranks[rank], trace) for location, rank in trace.rank_of.items()}
        for location, event in reader.events:
            if follower := followers.get(location):
                try:
                    follower.follow(event)
                except InputError as error:
                    raise InputError(f"rank {follower.rank.rank} at tick {event.time}: {error}") from None
            elif type(event).__name__.startswith(_CALL_EVENTS):
                trace.converted.unmodelled[f"{type(event).__name__} on another thread"] += 1
    return trace.converted


def convert_otf2(anchor: Path, out: Path) -> Converted:
    try:
        import _otf2
        import otf2
    except ImportError:
        raise InputError("reading OTF2 needs the otf2 package: pip install 'cowsim[otf2]'", anchor) from None
    try:
        with otf2.reader.open(str(anchor)) as reader:
            return _convert(reader, out, otf2)
    except InputError as error:
        raise InputError(error.cause, anchor) from None
    except (_otf2.Error, otf2.error.Error, LookupError) as error:
        raise InputError(f"this OTF2 trace is incomplete or damaged ({error})", anchor) from None
