"""Wirings without geometry: a greedy one, and simulated annealing on a given number of switches."""

import math
import random

import numpy as np

from cowsim.fnn.request import Request, Switches, bits_of

_TEMPERATURE = 0.22


def greedy_wiring(request: Request) -> Switches:
    """Fills switch after switch with the nodes that meet most strangers. It may need too many NICs."""
    strangers = ~np.eye(request.nodes, dtype=bool)
    left = strangers.sum(axis=1)
    switches = []
    while left.any():
        switch = [int(left.argmax())]
        switch.append(int(strangers[switch[0]].argmax()))
        # A stranger on the switch outweighs all those left, which only break ties.
        score = left + request.nodes * strangers[switch].sum(axis=0)
        while len(switch) < request.ports:
            score[switch] = 0
            node = int(score.argmax())
            if score[node] < request.nodes:
                break
            switch.append(node)
            score += request.nodes * strangers[node]
        strangers[np.ix_(switch, switch)] = False
        left[switch] = strangers[switch].sum(axis=1)
        switches.append(switch)
    return switches


class Annealer:
    """Moves NICs between switches, within the limits on both, until no pair is left apart."""

    def __init__(self, request: Request, switches: int) -> None:
        self.request = request
        self.random = random.Random(0)
        self.on_switch: Switches = [[] for _ in range(switches)]
        self.on_node: list[list[int]] = [[] for _ in range(request.nodes)]
        self.members = [0] * switches
        for place in range(min(switches * request.ports, request.nodes * request.nics)):
            node = place % request.nodes
            free = [
                s
                for s, nodes in enumerate(self.on_switch)
                if len(nodes) < request.ports and node not in nodes
            ]
            if free:
                self._toggle(node, self._pick(free))

    def run(self, moves: int) -> Switches | None:
        nodes = range(self.request.nodes)
        apart = sum(self._strangers(node).bit_count() for node in nodes) // 2
        for _ in range(moves):
            if apart == 0:
                break
            changes = self._propose()
            moved = list({node for node, _ in changes})
            before = self._pairs_apart(moved)
            for change in changes:
                self._toggle(*change)
            loss = self._pairs_apart(moved) - before
            if loss <= 0 or self.random.random() < math.exp(-loss / _TEMPERATURE):
                apart += loss
            else:
                for change in changes:
                    self._toggle(*change)
        return None if apart else [switch for switch in self.on_switch if len(switch) > 1]

    def _pick(self, choices: list[int]) -> int:
        # Only random() is the same in every version of Python.
        return choices[int(self.random.random() * len(choices))]

    def _toggle(self, node: int, switch: int) -> None:
        self.members[switch] ^= 1 << node
        if self.members[switch] >> node & 1:
            self.on_switch[switch].append(node)
            self.on_node[node].append(switch)
        else:
            self.on_switch[switch].remove(node)
            self.on_node[node].remove(switch)

    def _strangers(self, node: int) -> int:
        met = 1 << node
        for switch in self.on_node[node]:
            met |= self.members[switch]
        return met ^ ((1 << self.request.nodes) - 1)

    def _pairs_apart(self, nodes: list[int]) -> int:
        """Those with at least one of `nodes` in them."""
        return sum(
            (self._strangers(n) & ~bits_of(nodes[:place])).bit_count() for place, n in enumerate(nodes)
        )

    def _propose(self) -> list[tuple[int, int]]:
        """Plugs a node into a switch of one that it has not met, and unplugs what has to make room."""
        count = self.request.nodes
        node = int(self.random.random() * count)
        while not (strangers := self._strangers(node)):
            node = (node + 1) % count
        start = int(self.random.random() * count)
        later = (strangers | strangers << count) >> start
        other = (start + (later & -later).bit_length() - 1) % count
        if not self.on_node[other]:
            return []
        target = self._pick(self.on_node[other])
        changes = [(node, target)]
        evicted = (
            self._pick(self.on_switch[target]) if len(self.on_switch[target]) == self.request.ports else None
        )
        if evicted is not None:
            changes.append((evicted, target))
        if self.on_node[node] and (
            len(self.on_node[node]) == self.request.nics or self.random.random() < 0.5
        ):
            vacated = self._pick(self.on_node[node])
            changes.append((node, vacated))
            if evicted is not None and vacated not in self.on_node[evicted]:
                changes.append((evicted, vacated))
        return changes
