"""Choosing the wiring with the fewest switches that a bounded, repeatable search finds."""

from cowsim.errors import CowsimError, InputError
from cowsim.fnn.planes import plane_wirings
from cowsim.fnn.request import MAX_NICS, MAX_NODES, MAX_PORTS, Request, Switches, divide_up
from cowsim.fnn.search import Annealer, greedy_wiring

_LARGEST_SEARCHED = 128
_MOVES_A_TRY = 50_000
_TRIES = 16
_GROUPINGS = 4


class NoDesignFound(CowsimError):
    """The search failed, though no bound rules a wiring out."""


def design(nodes: int, nics: int, ports: int) -> Switches:
    """The nodes on each switch. Raises InputError if no wiring can exist, and NoDesignFound."""
    for what, count, most in (
        ("nodes", nodes, MAX_NODES),
        ("NICs", nics, MAX_NICS),
        ("ports", ports, MAX_PORTS),
    ):
        if not 1 <= count <= most:
            raise InputError(f"{what} must be from 1 to the limit of {most}, not {count}")
    request = Request(nodes, nics, ports)
    asked = f"{nodes} nodes with {nics} NICs on {ports}-port switches"
    if bound := request.broken_bound():
        raise InputError(f"{asked} is impossible: {bound}")
    if nodes <= ports:
        return [list(range(nodes))]

    best = _improve(request, _construct(request))
    if best is None:
        raise NoDesignFound(
            f"none found for {asked}; one may exist all the same. Try more NICs or more ports"
        )
    if fault := request.fault(best):
        raise CowsimError(f"the wiring failed its check: {fault}")
    return sorted(map(sorted, best))


def _groupings(request: Request) -> list[tuple[int, Request]]:
    """Nodes that are wired alike count as one, which makes a smaller request. Tight fits come first."""
    sizes = sorted({request.ports // groups for groups in range(2, request.ports + 1)}, reverse=True)
    grouped = [(n, Request(divide_up(request.nodes, n), request.nics, request.ports // n)) for n in sizes]
    possible = [(size, smaller) for size, smaller in grouped if smaller.broken_bound() is None]
    return sorted(possible, key=lambda grouping: grouping[1].nodes / grouping[1].ports)


def _ungroup(wiring: Switches, size: int, nodes: int) -> Switches:
    return [
        [n for group in groups for n in range(group * size, min((group + 1) * size, nodes))]
        for groups in wiring
    ]


def _construct(request: Request) -> Switches | None:
    sound = [wiring for wiring in plane_wirings(request) if request.fault(wiring) is None]
    for size, smaller in _groupings(request):
        # On large requests greed is slow, and seldom beats what there is.
        if not sound or smaller.nodes <= _LARGEST_SEARCHED:
            wiring = _ungroup(greedy_wiring(smaller), size, request.nodes)
            if request.fault(wiring) is None:
                sound.append(wiring)
    return min(sound, key=len, default=None)


def _improve(request: Request, best: Switches | None) -> Switches | None:
    """Anneals for fewer switches: in long strides while that works, then one at a time."""
    tries = _TRIES
    groupings = [grouping for grouping in _groupings(request) if grouping[1].nodes <= _LARGEST_SEARCHED]
    for size, smaller in sorted(groupings[:_GROUPINGS], reverse=True):
        fewest = max(smaller.fewest_switches(), request.fewest_switches())
        plenty = min(divide_up(smaller.nodes * smaller.nics, smaller.ports), 3 * fewest)
        stride = max(1, (len(best) - fewest) // 4) if best else 1
        while tries and stride and (switches := len(best) - stride if best else plenty) >= fewest:
            if found := Annealer(smaller, switches).run(_MOVES_A_TRY):
                best = _ungroup(found, size, request.nodes)
                stride = max(1, (len(best) - fewest) // 4)
            else:
                tries -= 1
                stride //= 2
    return best
