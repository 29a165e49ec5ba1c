"""Text that arrives for many ranks in any order, and is wanted rank by rank."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import IO

_BUFFER = 2**13


class Spool:
    """One rank's text. All but the newest of it lies in a scratch file, which ranks share."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._buffer = bytearray()
        self._starts = [0]  # of each piece in the rank's text, and then of the buffer
        self._places: list[int] = []  # of each piece in the scratch file

    def add(self, line: str) -> int:
        """Gives its position, for `overwrite`."""
        position = self._starts[-1] + len(self._buffer)
        self._buffer += f"{line}\n".encode()
        if len(self._buffer) > _BUFFER:
            self.flush()
        return position

    def overwrite(self, position: int, text: str) -> None:
        """The text must be no longer than the line that it replaces."""
        piece = bisect_right(self._starts, position) - 1
        offset = position - self._starts[piece]
        if piece == len(self._places):
            self._buffer[offset : offset + len(text)] = text.encode()
        else:
            self._scratch.seek(self._places[piece] + offset)
            self._scratch.write(text.encode())

    def flush(self) -> None:
        self._places.append(self._scratch.seek(0, 2))
        self._starts.append(self._starts[-1] + self._scratch.write(self._buffer))
        self._buffer = bytearray()

    def pieces(self) -> Iterator[bytes]:
        for piece, place in enumerate(self._places):
            self._scratch.seek(place)
            yield self._scratch.read(self._starts[piece + 1] - self._starts[piece])
        yield bytes(self._buffer)
