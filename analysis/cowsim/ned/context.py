"""What an expression may ask of the module or channel in which it is evaluated."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from cowsim.ned.values import Number, Value


class WiringTables(Protocol):
    def count(self, table: str) -> int: ...

    def field(self, table: Value, row: Value, column: Value) -> Number: ...


class Context(Protocol):
    @property
    def path(self) -> str: ...

    @property
    def loop(self) -> Mapping[str, int]:
        """The variables of the connection loops around the expression."""

    @property
    def tables(self) -> WiringTables | None:
        """What `wiring()` gives, once it has been asked."""

    def wiring(self) -> WiringTables: ...

    def parameter(self, name: str) -> Value: ...

    def type_name(self) -> str: ...

    def own_index(self) -> int: ...

    def own_name(self) -> str: ...

    def own_path(self) -> str: ...

    def vector_size(self) -> int: ...

    def size_of(self, name: str) -> int: ...

    def ancestor(self, levels: int) -> "Context": ...

    def elements(self, name: str) -> Sequence["Context"]: ...

    def submodule(self, name: str, index: int | None) -> "Context": ...
