"""Wirings from finite planes: nodes are dealt onto the points, and each line is a switch."""

import itertools
from collections.abc import Iterator

from cowsim.fnn.request import Request, Switches

_LARGEST_ORDER = 37
_ORDERS_TRIED = 3

_Table = list[list[int]]


def plane_wirings(request: Request) -> Iterator[Switches]:
    """Every pair shares a switch in these, but they may need too many ports."""
    orders = range(max(2, request.nodes // request.ports - 1), min(request.nics - 1, _LARGEST_ORDER) + 1)
    for add, multiply in itertools.islice(filter(None, map(_field, orders)), _ORDERS_TRIED):
        points = _lines_through_points(add, multiply)
        yield _deal(request.nodes, points[: len(add) ** 2])
        yield _deal(request.nodes, points)


def _field(order: int) -> tuple[_Table, _Table] | None:
    """The addition and multiplication tables of the finite field, if there is one of this order."""
    prime = next(divisor for divisor in range(2, order + 1) if order % divisor == 0)
    places = [prime**power for power in range(order.bit_length()) if prime**power < order]
    if places[-1] * prime != order:
        return None
    # An element's digits are the coefficients of a polynomial.
    add = [[sum((a // p + b // p) % prime * p for p in places) for b in range(order)] for a in range(order)]
    for overflow in range(1, order):
        # Tries the rule x^degree = overflow: it gives a field if the powers of x are all the elements.
        powers = [1]
        for _ in range(order - 1):
            carry, power = divmod(powers[-1] * prime, order)
            for _ in range(carry):
                power = add[power][overflow]
            powers.append(power)
        if powers.pop() == 1 and len(set(powers)) == order - 1:
            break
    log = {power: exponent for exponent, power in enumerate(powers)}
    elements = range(order)
    return add, [[a and b and powers[(log[a] + log[b]) % (order - 1)] for b in elements] for a in elements]


def _lines_through_points(add: _Table, multiply: _Table) -> _Table:
    """The projective plane. Its first order^2 points are the affine plane."""
    order = len(add)
    elements = range(order)
    vertical, at_infinity = order * order, order * order + order
    affine = [
        [slope * order + add[y][multiply[slope][x]] for slope in elements] + [vertical + x]
        for x in elements
        for y in elements
    ]
    return affine + [[*range(first, first + order), at_infinity] for first in range(0, at_infinity, order)]


def _deal(nodes: int, points: _Table) -> Switches:
    """Equal shares, and the nodes left over on the points whose lines are least full."""
    share, left_over = divmod(nodes, len(points))
    homes = points * share
    on_line: dict[int, list[int]] = {}
    for point, lines in enumerate(points):
        for line in lines:
            on_line.setdefault(line, []).append(point)
    weight = dict.fromkeys(on_line, 1)
    crowding = dict.fromkeys(range(len(points)), 0)
    for _ in range(left_over):
        chosen = min(crowding, key=crowding.__getitem__)
        del crowding[chosen]
        homes.append(points[chosen])
        for line in points[chosen]:
            weight[line] *= 4
            for point in on_line[line]:
                if point in crowding:
                    crowding[point] += weight[line]

    homes.sort()
    switches: dict[int, list[int]] = {}
    for node, lines in enumerate(homes):
        for line in lines:
            switches.setdefault(line, []).append(node)
    # Nodes of one point meet on its other lines too.
    return [switch for switch in switches.values() if homes[switch[0]] != homes[switch[-1]]]
