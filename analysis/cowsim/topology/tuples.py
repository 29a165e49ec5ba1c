"""Named tuples that have gained attributes, but keep the length that programs unpack."""

from typing import TYPE_CHECKING, Any, NoReturn, Self


class Extended:
    """Comes before a NamedTuple among the bases. `__new__` puts the further attributes into `vars(self)`.

    They count when two of one class are compared, but not against a plain tuple.
    """

    def _all(self: Any) -> dict[str, Any]:
        return {**self._asdict(), **vars(self)}

    def _replace(self, *_: Any, **changes: Any) -> Self:
        return type(self)(**self._all() | changes)

    __replace__ = _replace

    if not TYPE_CHECKING:  # mypy lets no signature override a NamedTuple's

        @classmethod
        def _make(cls, iterable: Any) -> Self:
            return cls(*iterable)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, type(self)) and vars(self) != vars(other):
            return False
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return super().__hash__()

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in self._all().items())
        return f"{type(self).__name__}({values})"

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"{name} cannot be set; use _replace")
