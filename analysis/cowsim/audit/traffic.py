"""What traffic gets from a set of routes, by counting the flows on each channel."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np
from scipy.special import stdtrit

from cowsim.subnet.channels import Channels, Numbers, Reals

_FLOWS = 400_000
_FEWEST_PAIRINGS = 50
_MOST_PAIRINGS = 2000
_MOST_COUNTERS = 2**21


class Routes(Protocol):
    """Sources, destinations and members are host links."""

    channels: Channels

    def crossings(self, sources: Numbers, destinations: Numbers) -> tuple[Numbers, Numbers]: ...

    def carried(self, members: Numbers, weights: Reals | None = None) -> Reals: ...


class Bisection(NamedTuple):
    mean: float
    ci95: float
    """Half the width of the interval of the mean."""
    low: float
    high: float
    """Nineteen pairings in twenty lie between `low` and `high`."""
    pairings: int


class Shift(NamedTuple):
    distance: int
    share: float
    load: Reals
    tried: int


def random_pairings(members: Numbers, seed: int) -> tuple[Numbers, Numbers]:
    """Sources and destinations, a row for each pairing. Partners send to each other; an odd one sits out."""
    count = int(np.clip(_FLOWS // len(members), _FEWEST_PAIRINGS, _MOST_PAIRINGS))
    orders = np.random.default_rng(seed).permuted(np.tile(members, (count, 1)), axis=1)
    sources = orders[:, : len(members) // 2 * 2]
    return sources, np.roll(sources, len(members) // 2, axis=1)


def _batches(rows: int, channels: Channels) -> Iterator[slice]:
    step = max(1, _MOST_COUNTERS // len(channels.gbps))
    return (slice(first, first + step) for first in range(0, rows, step))


def _full_rate(channels: Channels, sources: Numbers, destinations: Numbers) -> Reals:
    return np.asarray(np.minimum(channels.host_gbps[sources], channels.host_gbps[destinations]))


def shares(routes: Routes, sources: Numbers, destinations: Numbers) -> Reals:
    """What each flow gets of the slower of its hosts' links, if the flows of a row run together.

    A channel is split equally among its flows, and a flow runs at the smallest of its parts.
    """
    gbps = routes.channels.gbps
    result = np.zeros(sources.shape)
    for rows in _batches(len(sources), routes.channels):
        start, end = sources[rows].ravel(), destinations[rows].ravel()
        flow, channel = routes.crossings(start, end)
        counter = flow // sources.shape[1] * len(gbps) + channel
        slowness = np.zeros(len(start))
        np.maximum.at(slowness, flow, np.bincount(counter)[counter] / gbps[channel])
        slowness *= _full_rate(routes.channels, start, end)
        share = np.divide(1, slowness, out=np.zeros(len(start)), where=slowness > 0)
        result[rows] = share.reshape(-1, sources.shape[1]).round(12)
    return result


def bisection(routes: Routes, members: Numbers, seed: int) -> Bisection:
    means = shares(routes, *random_pairings(members, seed)).mean(axis=1)
    error = float(stdtrit(len(means) - 1, 0.975) * means.std(ddof=1) / np.sqrt(len(means)))
    low, high = np.quantile(means, [0.025, 0.975])
    return Bisection(float(means.mean()), error, float(low), float(high), len(means))


def uniform_load(routes: Routes, members: Numbers) -> Reals:
    """What is asked of each channel between switches, over its rate, if all send to all at full rate."""
    channels = routes.channels
    asked = routes.carried(members, channels.host_gbps) / (len(members) - 1)
    return np.asarray(asked / channels.gbps[: channels.between])


def uniform_share(load: Reals) -> float:
    """The share of its link at which every host can send before a cable between switches is full."""
    return 1 / max(1.0, float(load.max(initial=0)))


def worst_shift(routes: Routes, members: Numbers) -> Shift:
    """Member m sends to member m + distance. A large fabric gets evenly spread distances, not all."""
    count, channels = len(members), routes.channels
    tried = min(count - 1, max(_FEWEST_PAIRINGS, _FLOWS // count))
    distances = np.linspace(1, count - 1, tried).round().astype(int)
    destinations = members[(np.arange(count) + distances[:, np.newaxis]) % count]
    means = shares(routes, np.tile(members, (tried, 1)), destinations).mean(axis=1)
    worst = int(means.argmin())
    flow, channel = routes.crossings(members, destinations[worst])
    asked = np.bincount(channel, _full_rate(channels, members, destinations[worst])[flow], len(channels.gbps))
    return Shift(
        int(distances[worst]), float(means[worst]), (asked / channels.gbps)[: channels.between], tried
    )
