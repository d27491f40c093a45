"""The text of one file, and positions in it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from tosalint.diagnostics.record import Excerpt, Position
from tosalint.source.scanning import Edit, Span

Syntax = Literal["dictionary", "keyword", "generic"]

_EXCERPT_WIDTH = 100
_EXCERPT_LEAD = 30
_TOKEN = re.compile(r'"[\w.]{1,60}"|[%@#!^]?[\w.$]{1,60}')


class Gap(NamedTuple):
    """Hex digits of a weight that are left out of the text, so that no scan has to cross them."""

    offset: int
    length: int
    digits: str | None
    """None if they were not kept."""


class Source:
    def __init__(self, name: str, text: str, gaps: Sequence[Gap] = ()) -> None:
        self.name = name
        self.text = text
        """With line feeds only."""
        self.gaps = gaps
        self.newline, self.encoding, self.mark = "\n", "utf-8", b""
        """How the file was saved; the mark is its byte-order mark."""
        self.converted_to: Syntax | None = None
        """For a binary file, the syntax that its producer reads."""

    def gaps_in(self, span: Span) -> Sequence[Gap]:
        first, last = (bisect_left(self.gaps, at, key=lambda gap: gap.offset) for at in span)
        return self.gaps[first:last]

    def true_length(self, span: Span) -> int:
        return span.end - span.start + sum(gap.length for gap in self.gaps_in(span))

    def refills(self, span: Span) -> list[Edit]:
        """The edits that put the kept digits back."""
        return [Edit(gap.offset, gap.offset, gap.digits or "") for gap in self.gaps_in(span)]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    def line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def line_start(self, line: int) -> int:
        return self._line_starts[min(line, len(self._line_starts)) - 1]

    def line_and_column(self, offset: int) -> tuple[int, int]:
        line = self.line_of(offset)
        return line, self.true_length(Span(self.line_start(line), offset)) + 1

    def position(self, offset: int) -> Position:
        line, column = self.line_and_column(offset)
        return Position(self.name, line, column, self._excerpt(self.line_start(line), offset))

    def _excerpt(self, line_start: int, offset: int) -> Excerpt | None:
        start = line_start if offset - line_start < 2 * _EXCERPT_LEAD else offset - _EXCERPT_LEAD
        before = self.text[start:offset].lstrip()
        before = before if start == line_start else f"... {before}"
        room = _EXCERPT_WIDTH - len(before)
        after = self.text[offset : offset + room + 1].partition("\n")[0]
        after = after.rstrip() if len(after) <= room else f"{after[: room - 4].rstrip()} ..."
        if not (before + after).strip():
            return None
        token = _TOKEN.match(after)
        return Excerpt(
            (before + after).replace("\t", " "), len(before), token.end() if token else 1
        )
