"""Checking GOAL's statements, and writing them as the graph file that the models read."""

import graphlib
import struct
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import IO

import numpy as np

from cowsim.errors import InputError
from cowsim.workloads.converted import Converted
from cowsim.workloads.goal.scanning import CALC, NO_LABEL, RECEIVE, Flags, Numbers, Statements, Words
from cowsim.workloads.limits import MOST_BYTES, MOST_RANKS, MOST_SECONDS

MARK = b"cowsim-graph 1\n\n"
_COUNTS = struct.Struct("<5I")  # ranks, nodes, edges, cpus and nics
_COLUMN = struct.Struct("<IIq")  # its length, the bytes of an entry, and what is added to each
_MOST_STATEMENTS = 2**31 - 1
_LARGEST_TAG = 2**32 - 2
_MOST_NAMED = 8
# Spreads the ranks over all 64 bits, so that a label plus a rank is a key for the pair.
_RANK_FACTOR = np.uint64(0x9E3779B97F4A7C15)


def describe_graph(path: Path) -> Converted:
    """Of a file that `GraphWriter` wrote. The models check the rest."""
    with path.open("rb") as stream:
        header = stream.read(len(MARK) + _COUNTS.size)[len(MARK) :]
    ranks, _, _, cpus, nics = _COUNTS.unpack(header.ljust(_COUNTS.size, b"\0"))
    if not (1 <= ranks <= MOST_RANKS and 1 <= cpus <= 256 and 1 <= nics <= 256):
        raise InputError("this graph is cut off or damaged; write it again with cowsim app --save", path)
    return Converted(ranks, cpus, nics)


class GraphWriter:
    """Takes whole ranks, in order. `label_text` gives a label's text, for errors."""

    def __init__(self, stream: IO[bytes], ranks: int, label_text: Callable[[int], str]) -> None:
        self.converted = Converted(ranks)
        self.next_rank = 0
        self._stream = stream
        self._label_text = label_text
        self._node_count = self._edge_count = 0
        stream.seek(len(MARK) + _COUNTS.size)

    def add(self, found: Statements) -> None:
        """Errors have no file, and the statements' own line numbers."""
        self._check_blocks(found)
        if not found.opening_line.size:
            return
        self._check_operations(found)
        dependant, prerequisite = self._resolve(found)
        self._refuse_cycles(found, dependant, prerequisite)
        nodes = found.kind.size
        edges = 2 * dependant + found.on_start
        for column in (
            np.diff(np.searchsorted(found.operation_line, found.opening_line), append=nodes),
            *(found.kind, found.amount, found.peer, found.tag, found.cpu, found.nic),
            np.bincount(prerequisite, minlength=nodes),
            edges[np.argsort(prerequisite, kind="stable")],
        ):
            self._write(column)
        self._node_count += nodes
        self._edge_count += edges.size
        self.next_rank += found.opening_line.size
        self.converted.cpus = max(self.converted.cpus, int(found.cpu.max(initial=0)) + 1)
        self.converted.nics = max(self.converted.nics, int(found.nic.max(initial=0)) + 1)
        if max(self._node_count, self._edge_count) > _MOST_STATEMENTS:
            raise InputError(f"past the limit of {_MOST_STATEMENTS:,} operations or dependencies", None, 0)

    def finish(self) -> None:
        facts = self.converted
        self._stream.seek(0)
        self._stream.write(
            MARK + _COUNTS.pack(facts.ranks, self._node_count, self._edge_count, facts.cpus, facts.nics)
        )

    def _write(self, column: Numbers) -> None:
        least, most = (int(column.min()), int(column.max())) if column.size else (0, 0)
        entry = np.min_scalar_type(most - least).newbyteorder("<")
        self._stream.write(_COLUMN.pack(column.size, entry.itemsize, least))
        self._stream.write((column - least if least else column).astype(entry).data)

    def _check_blocks(self, found: Statements) -> None:
        opened, closed = found.opening_line, found.closing_line
        inside = np.zeros(found.lines + 1, np.int32)  # after each line
        inside[opened], inside[closed] = 1, -1
        np.cumsum(inside, dtype=np.int32, out=inside)
        due = self.next_rank + np.arange(opened.size)
        rank, ranks = found.opening_rank, self.converted.ranks
        outside = "this statement is outside any 'rank NUMBER {' block"
        _refuse_first(
            (opened, inside[opened] > 1, lambda at: f"rank {due[at] - 1} has no closing brace"),
            (closed, inside[closed] < 0, lambda _: "this brace closes no rank"),
            (opened, rank >= ranks, lambda at: f"there is no rank {rank[at]}: num_ranks is {ranks}"),
            (opened, rank != due, lambda at: f"expected rank {due[at]}: each rank has one block, in order"),
            (found.operation_line, inside[found.operation_line] < 1, lambda _: outside),
            (found.dependency_line, inside[found.dependency_line] < 1, lambda _: outside),
        )
        if inside[-1] > 0:
            raise InputError(
                f"the file is cut off: rank {due[-1]} has no closing brace", None, found.lines - 1
            )

    def _check_operations(self, found: Statements) -> None:
        lines, peer, ranks = found.operation_line, found.peer, self.converted.ranks
        calcs = found.kind == CALC
        _refuse_first(
            (lines, peer >= ranks, lambda at: f"there is no rank {peer[at]}: num_ranks is {ranks}"),
            (lines, (peer < 0) & (found.kind != RECEIVE), lambda _: "only a recv can have any rank, -1"),
            (lines, ~calcs & (found.amount > MOST_BYTES), lambda _: f"the limit is {MOST_BYTES} bytes"),
            (lines, found.amount > MOST_SECONDS * 10**9, lambda _: f"the limit is {MOST_SECONDS} s, in ns"),
            (lines, found.tag > _LARGEST_TAG, lambda _: f"the largest tag is {_LARGEST_TAG}"),
            (lines, (found.cpu | found.nic) > 255, lambda _: "the largest cpu or nic is 255"),
        )

    def _resolve(self, found: Statements) -> tuple[Numbers, Numbers]:
        """The places of each dependency's two operations."""

        def ranks_of(lines: Numbers) -> Words:
            counts = np.diff(np.searchsorted(lines, found.opening_line), append=lines.size)
            return np.repeat(np.arange(counts.size, dtype=np.uint64), counts)

        named = np.flatnonzero(found.label != NO_LABEL)
        keys = (found.label + ranks_of(found.operation_line) * _RANK_FACTOR)[named]
        order = np.argsort(keys)
        keys, named = keys[order], named[order]
        again = np.maximum(named[1:], named[:-1])
        if (repeated := keys[1:] == keys[:-1]).any():
            at = again[repeated].min()
            cause = f"this rank already has a label {self._label_text(found.label[at])!r}"
            raise InputError(cause, None, int(found.operation_line[at]))
        offsets = ranks_of(found.dependency_line) * _RANK_FACTOR
        wanted = np.column_stack([found.dependant + offsets, found.prerequisite + offsets]).ravel()
        # Looking them up in rising order is three times as fast.
        order = np.argsort(wanted)
        places = np.empty_like(order)
        places[order] = np.searchsorted(keys, wanted[order])
        if (unknown := (places == keys.size) | (np.append(keys, np.uint64(0))[places] != wanted)).any():
            at, side = divmod(int(unknown.argmax()), 2)
            label = self._label_text((found.dependant, found.prerequisite)[side][at])
            raise InputError(f"this rank has no label {label!r}", None, int(found.dependency_line[at]))
        return named[places[::2]], named[places[1::2]]

    def _refuse_cycles(self, found: Statements, dependant: Numbers, prerequisite: Numbers) -> None:
        if (dependant > prerequisite).all():
            return
        sorter: graphlib.TopologicalSorter[int] = graphlib.TopologicalSorter()
        for node, awaited in zip(dependant.tolist(), prerequisite.tolist(), strict=True):
            sorter.add(node, awaited)
        try:
            sorter.prepare()
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            steps = set(pairwise(cycle))
            pairs = zip(dependant.tolist(), prerequisite.tolist(), strict=True)
            closing = max(at for at, pair in enumerate(pairs) if pair in steps)
            names = [self._label_text(found.label[node]) for node in cycle[:_MOST_NAMED]]
            chain = " requires ".join(names + ["..."] * (len(cycle) > _MOST_NAMED))
            raise InputError(f"a cycle: {chain}", None, int(found.dependency_line[closing])) from None


def _refuse_first(*checks: tuple[Numbers, Flags, Callable[[int], str]]) -> None:
    """Each check has lines, which of them fail, and the cause for one. The earliest line is refused."""
    faults = [(int(lines[at := int(bad.argmax())]), cause(at)) for lines, bad, cause in checks if bad.any()]
    if faults:
        line, cause = min(faults, key=lambda fault: fault[0])
        raise InputError(cause, None, line)
