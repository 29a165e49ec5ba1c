"""A cursor over the tokens of DOT or GML that knows its line."""

import re
from typing import NoReturn

from cowsim.topology.draft import Draft

MAX_NESTING = 100


class Tokens:
    """`kind` is the name of the pattern's group that matched. A group called `skip` is passed over."""

    def __init__(self, text: str, pattern: re.Pattern[str], draft: Draft) -> None:
        self._source, self._pattern, self._draft = text, pattern, draft
        self._start = self._end = 0
        self.kind = self.text = ""
        self.line = 1
        self.take()

    def take(self) -> str:
        """Returns the current token, and moves on."""
        taken = self.text
        self.kind = "skip"
        while self.kind == "skip":
            if self._end == len(self._source):
                self.kind, self.text = "end", ""
                break
            self.line += self._source.count("\n", self._start, self._end)
            self._start = self._end
            token = self._pattern.match(self._source, self._end)
            if token is None:
                rest = self._source[self._end : self._end + 20].split("\n")[0]
                self._draft.refuse(f"cannot read {rest!r}; is a quote or comment left open?", self.line)
            self.kind, self.text, self._end = token.lastgroup or "", token[0], token.end()
        return taken

    def accept(self, text: str) -> bool:
        found = self.text.lower() == text
        if found:
            self.take()
        return found

    def expect(self, text: str) -> None:
        if not self.accept(text):
            self.refuse(repr(text))

    def refuse(self, expected: str) -> NoReturn:
        found = "the end of the file" if self.kind == "end" else repr(self.text[:40])
        self._draft.refuse(f"expected {expected}, not {found}", self.line)

    def check_depth(self, depth: int) -> None:
        if depth > MAX_NESTING:
            self._draft.refuse(f"nested deeper than the limit of {MAX_NESTING}", self.line)

    def take_bracketed(self) -> str:
        """Returns what lies between the current "<" and its matching ">", and moves on."""
        depth = 0
        for bracket in re.compile("[<>]").finditer(self._source, self._start):
            depth += 1 if bracket[0] == "<" else -1
            if depth == 0:
                self.text, self._end = self._source[self._end : bracket.start()], bracket.end()
                return self.take()
        self._draft.refuse("this HTML label has no closing >", self.line)
