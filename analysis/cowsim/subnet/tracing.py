"""Where forwarding tables lead. Everything here works on whole arrays, a block of destinations at a time."""

import copy
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from cowsim.subnet.channels import Channels, Flags, Numbers, Reals, totals

LANES = 16
DROPPING_LANE = 15
_BLOCK = 2**19


class Ending(IntEnum):
    """How a route fails to arrive."""

    NO_ENTRY = 0
    NO_CABLE = 1
    WRONG_HOST = 2
    LOOP = 3


class Breaks(NamedTuple):
    """A row for each table entry at which routes end without arriving."""

    switch: Numbers
    destination: Numbers
    ending: Numbers
    pairs: Numbers


class Waits(NamedTuple):
    """A packet that holds `held` may wait for `wanted`, as on the route from `source` to `destination`.

    Both are a channel between switches times `LANES`, plus a lane.
    """

    held: Numbers
    wanted: Numbers
    source: Numbers
    destination: Numbers


class LaneUse(NamedTuple):
    lanes: tuple[int, ...]
    """Those used between switches."""
    waits: Waits
    dropped: tuple[int, int, int] | None
    """The switch, source and destination of a route that is mapped to the lane that drops packets."""


class Tracing:
    """`ports[destination, switch]` is -1 where there is no entry. Sources and destinations are host links."""

    def __init__(self, channels: Channels, ports: Numbers) -> None:
        self.channels, self.ports = channels, ports
        self.levels: Numbers | None = None
        self.lanes: Numbers | None = None
        self._switches = ports.shape[1]
        self._out = channels.leaving(np.arange(self._switches), ports)
        self._hops = np.empty(ports.shape, np.int32)
        found = [self._trace(block) for block in self._blocks(np.arange(len(ports)), self._switches)]
        self.breaks = Breaks(*map(np.concatenate, zip(*found, strict=True)))
        self.unreachable_pairs = int(self.breaks.pairs.sum())

    def on_lanes(self, levels: Numbers | None, lanes: Numbers | None) -> "Tracing":
        """`levels[source, destination]` are service levels, 0 if not given.

        `lanes[switch, in, out, level]` turn them into lanes; if not given, the lane is the level.
        """
        other = copy.copy(self)
        other.levels, other.lanes = levels, lanes
        return other

    @staticmethod
    def _blocks(destinations: Numbers, width: int) -> list[Numbers]:
        return np.array_split(
            destinations, 1 + min(len(destinations) - 1, len(destinations) * width // _BLOCK)
        )

    def _successors(self, block: Numbers) -> tuple[Numbers, Numbers]:
        """Each entry's channel, and the entry that comes next. The last of a route is its own successor."""
        out = self._out[block].ravel()
        entry = np.arange(out.size)
        head = np.where(out >= 0, self.channels.head[out], -1)
        return out, np.where(head >= 0, entry - entry % self._switches + head, entry)

    def _trace(self, block: Numbers) -> Breaks:
        out, last = self._successors(block)
        final = (out < 0) | (out >= self.channels.between)
        hops = (~final).astype(np.int64)
        lowest = np.arange(out.size)
        # Each round doubles the distance looked ahead.
        for _ in range(self._switches.bit_length()):
            if final[last].all():
                break
            hops, lowest, last = hops + hops[last], np.minimum(lowest, lowest[last]), last[last]
        arrives = out[last] == np.repeat(self.channels.delivery[block], self._switches)
        self._hops[block] = np.where(arrives, hops, -1).reshape(len(block), self._switches)

        senders = self._senders(np.arange(len(self.ports)), block)
        blamed = np.where(final[last], last, lowest[last])
        pairs = np.bincount(blamed[~arrives], senders[~arrives], out.size).astype(np.int64)
        (entry,) = np.nonzero(pairs)
        switch, destination = entry % self._switches, block[entry // self._switches]
        ending = np.select(
            [self.ports[destination, switch] < 0, out[entry] < 0, final[entry]],
            [Ending.NO_ENTRY, Ending.NO_CABLE, Ending.WRONG_HOST],
            Ending.LOOP,
        )
        return Breaks(switch, destination, ending, pairs[entry])

    def _senders(self, members: Numbers, block: Numbers, weights: Reals | None = None) -> Reals:
        """For each entry, the members on its switch other than its destination."""
        leaf = self.channels.leaf
        weights = np.ones(len(leaf)) if weights is None else weights
        senders = np.tile(totals(leaf[members], weights[members], self._switches), (len(block), 1))
        senders[np.arange(len(block)), leaf[block]] -= weights[block]
        return senders.ravel()

    def hops(self, sources: Numbers, destinations: Numbers) -> Numbers:
        """Cables between switches on each route; -1 if it does not arrive."""
        return self._hops[destinations, self.channels.leaf[sources]]

    def crossings(self, sources: Numbers, destinations: Numbers) -> tuple[Numbers, Numbers]:
        """A flow's index and a channel, for each channel of each route that arrives, hosts' too."""
        (flows,) = np.nonzero(self.hops(sources, destinations) >= 0)
        channel: Numbers = self.channels.injection[sources[flows]]
        steps = [(flows, channel)]
        while len(flows):
            channel = self._out[destinations[flows], self.channels.head[channel]]
            steps.append((flows, channel))
            onward = channel < self.channels.between
            flows, channel = flows[onward], channel[onward]
        every_flow, every_channel = map(np.concatenate, zip(*steps, strict=True))
        return every_flow, every_channel

    def carried(self, members: Numbers, weights: Reals | None = None) -> Reals:
        """For each channel between switches, its routes among `members`, each with its source's weight."""
        total = np.zeros(len(self.channels.head))
        for block in self._blocks(members, self._switches):
            out, following = self._successors(block)
            flow, hops = self._senders(members, block, weights), self._hops[block].ravel()
            order = np.argsort(-hops, kind="stable")[: np.count_nonzero(hops > 0)]
            for level in np.split(order, np.flatnonzero(np.diff(hops[order])) + 1):
                np.add.at(flow, following[level], flow[level])
            total += np.bincount(out[order], flow[order], len(total))
        return total[: self.channels.between]

    def loop_from(self, switch: int, destination: int) -> list[int]:
        """The switches of the forwarding loop that this switch is on."""
        loop = [switch]
        while (following := int(self.channels.head[self._out[destination, loop[-1]]])) != switch:
            loop.append(following)
        return loop

    def lane_use(self) -> LaneUse:
        """Routes that do not arrive count too, as far as they go."""
        used = np.zeros(LANES, bool)
        found, dropped = [], None
        width = self._switches * (1 if self.levels is None else LANES) + len(self.ports)
        for block in self._blocks(np.arange(len(self.ports)), width):
            waits = []
            for switch, step, between in self._lane_steps(block):
                lane = step.wanted % LANES
                used[lane[between]] = True
                for first in np.flatnonzero(lane == DROPPING_LANE)[:1]:
                    dropped = (int(switch[first]), int(step.source[first]), int(step.destination[first]))
                waits.append(Waits(*(column[between & (step.held >= 0)] for column in step)))
            found.append(_distinct(waits))
            found = [_distinct(found)]
        return LaneUse(tuple(np.flatnonzero(used).tolist()), found[0], dropped)

    def _lane_steps(self, block: Numbers) -> Iterator[tuple[Numbers, Waits, Flags]]:
        """Follows all routes to these destinations. Of those that meet on a level and a lane, one goes on."""
        channels = self.channels
        row, source = np.indices((len(block), len(self.ports))).reshape(2, -1)
        row, source = (column[source != block[row]] for column in (row, source))
        level = (
            np.zeros_like(row) if self.levels is None else self.levels[source, block[row]].astype(np.int64)
        )
        arrival, held = channels.injection[source], np.full(len(row), -1)
        lane_count = 1 if self.lanes is None else LANES
        level_count = int(level.max(initial=0)) + 1
        visitor = np.full(len(block) * self._switches * level_count * lane_count, -1, np.int32)
        while True:
            switch = channels.head[arrival]
            out = self._out[block[row], switch]
            lane = level
            if self.lanes is not None:
                lane = self.lanes[switch, channels.head_port[arrival], channels.tail_port[out], level]
            lane = np.where(out >= 0, lane, 0)
            wanted = out.astype(np.int64) * LANES + lane
            between = (out >= 0) & (out < channels.between)
            yield switch, Waits(held, wanted, source, block[row]), between

            state = ((row * self._switches + switch) * level_count + level) * lane_count + lane % lane_count
            (fresh,) = np.nonzero(between & (visitor[state] < 0))
            visitor[state[fresh]] = fresh
            kept = fresh[visitor[state[fresh]] == fresh]
            if not len(kept):
                return
            row, source, level, arrival, held = row[kept], source[kept], level[kept], out[kept], wanted[kept]


def _distinct(parts: list[Waits]) -> Waits:
    waits = Waits(*map(np.concatenate, zip(*parts, strict=True)))
    _, first = np.unique(waits.held << 32 | waits.wanted, return_index=True)
    return Waits(*(column[first] for column in waits))
