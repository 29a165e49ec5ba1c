"""Finds the assignment that gives each parameter its value: in NED, in a NED pattern or in the ini."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cowsim.ini.reading import Entry
from cowsim.ned.expressions import Expression
from cowsim.ned.faults import Fault, Place
from cowsim.ned.matching import ANY_INDEX, Matcher, matcher
from cowsim.ned.parser import parse_expression
from cowsim.ned.syntax import Assignment, Block


class Choice(NamedTuple):
    expression: Expression
    depth: int | None = None  # of the module whose pattern this is, in which it is evaluated


class _NedPatterns(NamedTuple):
    matcher: Matcher
    block: Block
    depth: int


class Keys:
    """The ini entries of a run, and what became of them."""

    def __init__(self, entries: Sequence[Entry] = (), kinds: Sequence[str] = ()) -> None:
        self.entries = entries
        self.kinds = kinds
        self.matched: set[int] = set()
        self.rivals: set[tuple[int, int]] = set()  # the first hid the second
        self.overruled: dict[int, Place] = {}  # by a value that NED fixes
        self.reached: set[int] = set()  # matched something that NED leaves open
        self.won: set[int] = set()  # was the first to match such a thing
        self.matched_in_ned: set[tuple[Block, int]] = set()  # patterns, by their block and number
        self.scopes: dict[tuple[Matcher, tuple[_NedPatterns, ...]], Scope] = {}

    def scope(self, ini: Matcher, patterns: tuple[_NedPatterns, ...]) -> "Scope":
        if (ini, patterns) not in self.scopes:
            self.scopes[ini, patterns] = Scope(self, ini, patterns)
        return self.scopes[ini, patterns]

    def root(self) -> "Scope":
        return self.scope(matcher(tuple(entry.key for entry in self.entries)), ())


class Scope:
    """The keys and patterns that can reach a module. Modules with one `Scope` are assigned alike."""

    def __init__(self, keys: Keys, ini: Matcher, patterns: tuple[_NedPatterns, ...]) -> None:
        self.keys = keys
        self.ini = ini
        self._patterns = patterns  # the closest first
        matchers = (ini, *(each.matcher for each in patterns))
        self._by_index = [each for each in matchers if each.tells_indices_apart]
        self._children: dict[tuple[str, int | None], Scope] = {}

    def child(self, name: str, index: int | None = None) -> "Scope":
        if index is not None and not (self._by_index and self._singles_out(name, index)):
            index = ANY_INDEX
        key = (name, index)
        child = self._children.get(key)
        if child is None:
            stepped = (each._replace(matcher=each.matcher.child(*key)) for each in self._patterns)
            patterns = tuple(each for each in stepped if not each.matcher.is_spent)
            child = self._children[key] = self.keys.scope(self.ini.child(*key), patterns)
        return child

    def _singles_out(self, name: str, index: int) -> bool:
        return any(each.singles_out(name, index) for each in self._by_index)

    def inside(self, blocks: tuple[Block, ...], depth: int) -> "Scope":
        """With the patterns that a module declares for what is below it."""
        own = (
            _NedPatterns(matcher(tuple(text for text, _ in block.patterns)), block, depth) for block in blocks
        )
        return self.keys.scope(self.ini, (*own, *self._patterns))

    def entries(self, ending: str, kind: str) -> list[int]:
        if not (matching := self.ini.matching(ending)):
            return []
        numbers = [number for number in matching if self.keys.kinds[number] == kind]
        self.keys.matched.update(numbers)
        self.keys.rivals.update((numbers[0], later) for later in numbers[1:])
        return numbers

    def option(self, subject: str, name: str) -> Entry | None:
        """A per-object option of a parameter, statistic or result."""
        numbers = self.entries(f"{subject}.{name}", name)
        return self.keys.entries[numbers[0]] if numbers else None

    def _from_patterns(self, name: str, is_default: bool) -> Iterator[Choice]:
        for patterns in reversed(self._patterns) if is_default else self._patterns:
            # Within a block the first fixed value wins, but (unlike what the manual says) the last default.
            for number in patterns.matcher.matching(name)[:: -1 if is_default else 1]:
                text, assignment = patterns.block.patterns[number]
                if assignment.is_default == is_default and text.endswith(".typename") == (name == "typename"):
                    yield Choice(assignment.expression, patterns.depth)

    def choose(self, name: str, own: Assignment | None) -> Choice | None:
        """A fixed value in NED comes first, then the ini, then the outermost default."""
        numbers = self.entries(name, "typename" if name == "typename" else "parameter")
        in_ned = [(each.block, number) for each in self._patterns for number in each.matcher.matching(name)]
        local = Choice(own.expression) if own else None
        if not (numbers or in_ned):
            return local
        self.keys.matched_in_ned.update(in_ned)
        fixed = local if own and not own.is_default else next(self._from_patterns(name, False), None)
        if fixed:
            self.keys.overruled.update(dict.fromkeys(numbers, fixed.expression.place))
            return fixed
        self.keys.reached.update(numbers)
        self.keys.won.update(numbers[:1])
        defaults = ("",) if name == "typename" else ("", "default")
        if numbers and (entry := self.keys.entries[numbers[0]]).value not in defaults:
            return Choice(_expression(entry, name))
        return next(self._from_patterns(name, True), local)


def _expression(entry: Entry, name: str) -> Expression:
    if entry.value == "ask":
        raise entry.place.unsupported("asking for a value")
    try:
        if name == "typename" and not entry.value.startswith('"'):
            return Expression(("constant", entry.value), entry.place)
        return parse_expression(entry.value, entry.place)
    except Fault as fault:
        raise entry.place.blame(fault, f"{entry.key} = {entry.value[:60]}") from None
