"""Routes that are written out for each pair, as in a trace, turned into channels."""

import re
from collections.abc import Iterable

import numpy as np

from cowsim.subnet.channels import Channels, Numbers, Reals, totals

_ITB, _HOST_PORT, _END = -1, -2, -3


def route_crossings(channels: Channels, hosts: Numbers, routes: Iterable[str]) -> tuple[Numbers, Numbers]:
    """A route's index and a channel, for each channel of each route from these hosts, in order."""
    text = re.sub(r":\d+", "", "".join(f"{route} {_END} " for route in routes))
    words = np.fromstring(text.replace("I", f"{_ITB}").replace("@", f"{_HOST_PORT} "), np.int64, sep=" ")
    place = np.flatnonzero(np.concatenate([[_END], words])[:-1] == _END)
    has_port = words[place] == _HOST_PORT
    cables = np.array([(link.a, link.a_port) for link in channels.topology.host_links])
    by_port = np.lexsort((cables[:, 1], cables[:, 0]))
    keys = cables[by_port, 0] << 32 | cables[by_port, 1]
    wanted = hosts.astype(np.int64) << 32 | np.where(has_port, words[place + has_port], 0)
    channel = channels.injection[by_port[np.searchsorted(keys, wanted)]]
    index, place = np.arange(len(hosts)), place + 2 * has_port
    steps = [(index, channel)]
    while len(index):
        onward = words[place] != _END
        index, place, channel = index[onward], place[onward], channel[onward]
        channel = np.where(
            words[place] == _ITB, channel ^ 1, channels.leaving(channels.head[channel], words[place])
        )
        steps.append((index, channel))
        place = place + 1
    every_index, every_channel = map(np.concatenate, zip(*steps, strict=True))
    order = np.argsort(every_index, kind="stable")
    return every_index[order], every_channel[order]


class ListedRoutes:
    """For the routings that do not go by destination: a route from each host link to each other host."""

    def __init__(
        self, channels: Channels, sources: Numbers, destinations: Numbers, routes: Iterable[str]
    ) -> None:
        self.channels = channels
        self._route, self._channel = route_crossings(channels, sources, routes)
        self._starts = np.searchsorted(self._route, np.arange(len(sources) + 1))
        self._source = (self._channel[self._starts[:-1]] - channels.between) // 2
        self._destination = destinations
        self._host = np.array([link.a for link in channels.topology.host_links])
        self._index = np.full((len(self._host), len(channels.topology.hosts)), -1, np.int32)
        self._index[self._source, destinations] = np.arange(len(sources))

    def crossings(self, sources: Numbers, destinations: Numbers) -> tuple[Numbers, Numbers]:
        """A flow ends at the port asked for. Two ports of one host cross only their own cables."""
        route = self._index[sources, self._host[destinations]]
        (flows,) = np.nonzero(route >= 0)
        first = self._starts[route[flows]] + 1
        length = self._starts[route[flows] + 1] - 1 - first
        steps = np.arange(length.sum()) + np.repeat(first - np.cumsum(length) + length, length)
        everyone, channels = np.arange(len(sources)), self.channels
        return (
            np.concatenate([everyone, np.repeat(flows, length), everyone]),
            np.concatenate(
                [channels.injection[sources], self._channel[steps], channels.delivery[destinations]]
            ),
        )

    def carried(self, members: Numbers, weights: Reals | None = None) -> Reals:
        ports = np.bincount(self._host[members], minlength=len(self.channels.topology.hosts))
        count = np.isin(self._source, members) * ports[self._destination]
        weight = count * (1.0 if weights is None else weights[self._source])
        return totals(self._channel, weight[self._route], len(self.channels.head))[: self.channels.between]
