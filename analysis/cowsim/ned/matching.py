"""Matches many patterns against a module path, one name at a time.

A `Matcher` is what remains of a list of patterns after a path. Modules with the same `Matcher` are
alike to every pattern, whatever their paths, which is what lets them share their work. Patterns are
kept in a tree of their names, so that a key for each of thousands of hosts costs no more for each.
"""

import re
from collections import ChainMap
from collections.abc import Container, Iterator
from functools import cached_property, lru_cache

from cowsim.ned.faults import Fault
from cowsim.ned.patterns import LONGEST_PATTERN, compile_pattern, matches

MOST_DOUBLE_STARS = 4  # that are part of a name, as in host**

ANY_INDEX = 2**31  # stands for the indices that no pattern names

_ANY_NAMES = "**"
_DOT = re.compile(r"(?<!\.)\.(?!\.)")
_WILDCARD = re.compile(r"[*?{\\]|\.\.")
_SEES_INDEX = re.compile(r"[0-9?{]|\.\.")


def names_in(key: str) -> list[str]:
    return _DOT.split(key)


def _spellings(key: str) -> list[list[str]]:
    """The key as lists of names, in which ** stands only for whole names."""
    if len(key) > LONGEST_PATTERN:
        raise Fault(f"a pattern is longer than the limit of {LONGEST_PATTERN} characters")
    first, *others = re.split(r"(?<=[^.*])\*{2,}|\*{2,}(?=[^.*])|\*{3,}", key)
    if len(others) > MOST_DOUBLE_STARS:
        raise Fault(f"a pattern has more than the limit of {MOST_DOUBLE_STARS} ** inside names")
    texts = [first]
    for other in others:
        texts = [text + stars + other for text in texts for stars in ("*", "*.*", "*.**.*")]
    return [names_in(text) for text in texts]


def check_pattern(key: str) -> None:
    for name in _spellings(key)[0]:
        if "{" in name:
            compile_pattern(name)


class _Node:
    """Where patterns stand after the names that they start with."""

    def __init__(self, repeats: bool = False) -> None:
        self.repeats = repeats
        self.plain: dict[str, _Node] = {}
        self.wild: dict[str, _Node] = {}
        self.complete: list[int] = []
        self.sees_index = False
        self.wildcard_sees_index = False

    def add(self, name: str) -> "_Node":
        following = self.wild if _WILDCARD.search(name) else self.plain
        if name not in following:
            following[name] = _Node(name == _ANY_NAMES)
            if _SEES_INDEX.search(name):
                self.sees_index = True
                self.wildcard_sees_index |= following is self.wild
        return following[name]

    def after(self, name: str) -> Iterator["_Node"]:
        if self.repeats:
            yield self
        if name in self.plain:
            yield self.plain[name]
        yield from (node for pattern, node in self.wild.items() if _fits(pattern, name))


@lru_cache(maxsize=2**14)
def _fits(pattern: str, name: str) -> bool:
    if pattern in ("*", _ANY_NAMES):
        return True
    return name.startswith(_WILDCARD.split(pattern, 1)[0].partition("[")[0]) and matches(pattern, name)


class Matcher:
    def __init__(self, nodes: frozenset[_Node], family: dict[frozenset[_Node], "Matcher"]) -> None:
        self._nodes = nodes
        self._family = family
        self._children: dict[str, Matcher] = {}
        self._matching: dict[str, list[int]] = {}
        self.is_spent = not nodes
        self.tells_indices_apart = any(node.sees_index for node in nodes)
        self._wildcard_sees_index = any(node.wildcard_sees_index for node in nodes)

    @cached_property
    def _names_with_index(self) -> Container[str]:
        named = [node.plain for node in self._nodes if node.sees_index]
        return named[0] if len(named) == 1 else ChainMap(*named)

    def singles_out(self, name: str, index: int) -> bool:
        """Whether a pattern may treat this element of a vector unlike the one at `ANY_INDEX`."""
        return self._wildcard_sees_index or f"{name}[{index}]" in self._names_with_index

    def child(self, name: str, index: int | None = None) -> "Matcher":
        if index is not None:
            name = f"{name}[{index if self.singles_out(name, index) else ANY_INDEX}]"
        if name not in self._children:
            nodes = frozenset(after for node in self._nodes for after in node.after(name))
            if nodes not in self._family:
                self._family[nodes] = Matcher(nodes, self._family)
            self._children[name] = self._family[nodes]
        return self._children[name]

    def matching(self, ending: str) -> list[int]:
        """The numbers of the patterns that match the path so far followed by `ending`, in order."""
        if ending not in self._matching:
            name, dot, rest = ending.partition(".")
            self._matching[ending] = self.child(name).matching(rest) if dot else self.child(name)._complete
        return self._matching[ending]

    @cached_property
    def _complete(self) -> list[int]:
        return sorted({number for node in self._nodes for number in node.complete})

    def names_before(self, option: str) -> list[tuple[int, str]]:
        """Each pattern that one more name and `option` complete, with what it asks of that name."""
        found = set()
        for node in self._nodes:
            steps = [*node.plain.items(), *node.wild.items(), *[(_ANY_NAMES, node)] * node.repeats]
            for name, after in steps:
                if option in after.plain:
                    found |= {
                        (number, name.replace(_ANY_NAMES, "*")) for number in after.plain[option].complete
                    }
        return sorted(found)


@lru_cache(maxsize=256)
def matcher(patterns: tuple[str, ...]) -> Matcher:
    """Kept between runs, as all the runs of a sweep have the same keys."""
    root = _Node()
    for number, pattern in enumerate(patterns):
        for names in _spellings(pattern):
            node = root
            for name in names:
                node = node.add(name)
            node.complete.append(number)
    return Matcher(frozenset([root]), {})
