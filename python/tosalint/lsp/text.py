"""An editor's text, and the protocol's positions in it."""

import re
from bisect import bisect_right
from functools import cached_property

from lsprotocol import types
from pygls.workspace import PositionCodec


class Text:
    """pygls also ends a line at a form feed or U+2028, which the protocol and MLIR do not."""

    def __init__(self, content: str, codec: PositionCodec) -> None:
        self.content, self._codec = content, codec

    @cached_property
    def _starts(self) -> list[int]:
        ending = r"\r\n?|\n" if "\r" in self.content else "\n"
        return [0, *(found.end() for found in re.finditer(ending, self.content))]

    def line_start(self, line: int) -> int:
        """Lines count from 0."""
        return self._starts[line] if line < len(self._starts) else len(self.content)

    def _units(self, text: str) -> int:
        return len(text) if text.isascii() else self._codec.client_num_units(text)

    def offset(self, position: types.Position) -> int:
        start = self.line_start(position.line)
        before = self.content[start : self.line_start(position.line + 1)].rstrip("\r\n")
        before = before[: position.character]
        if before.isascii():
            return start + len(before)
        units = 0
        for count, character in enumerate(before):
            if (units := units + self._units(character)) > position.character:
                return start + count
        return start + len(before)

    def position(self, offset: int) -> types.Position:
        line = bisect_right(self._starts, offset) - 1
        return types.Position(line, self._units(self.content[self._starts[line] : offset]))

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self.position(start), self.position(end))

    def changed(self, change: types.TextDocumentContentChangeEvent) -> "Text":
        if isinstance(change, types.TextDocumentContentChangeWholeDocument):
            return Text(change.text, self._codec)
        start, end = self.offset(change.range.start), self.offset(change.range.end)
        return Text(self.content[:start] + change.text + self.content[end:], self._codec)
