"""The text of one file, positions in it, and edits to it."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate

from tosalint.diagnostics.position import Excerpt, Position
from tosalint.graph.ops import Syntax
from tosalint.syntax.weights import GAP, Weights
from tosalint.tuples import NamedTuple

_EXCERPT_WIDTH = 100
_EXCERPT_LEAD = 30
_TOKEN = r'"[\w.]{1,60}"|[%@#!^]?[\w.$]{1,60}'


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def edited(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """Apply edits that do not overlap. Insertions at one place stay in their order."""
    parts, at = [], start
    for edit in sorted(edits, key=lambda edit: edit[:2]):
        parts += [text[at : edit.start], edit.text]
        at = max(edit.end, at)
    return "".join([*parts, text[at:end]])


class Source:
    def __init__(self, name: str, text: str, weights: Weights | None = None) -> None:
        self.name = name
        self.saved = text
        self._line_starts, self._searched = [0], 0
        """As in the file, but for the gaps where weights are."""
        self.text = re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text
        """What is read. It has the same offsets, and a line feed at the end of every line."""
        # DOS tools end a file with Ctrl-Z, and some editors pad it with NULs.
        self.text = self.text.rstrip("\0\x1a")
        self.weights = weights or Weights()
        self.head = b""
        """The file's first bytes, which tell its format and encoding."""
        self.converted_to: Syntax | None = None
        """For a binary file, the syntax that its producer reads."""

    def __enter__(self) -> Source:
        return self

    def __exit__(self, *_: object) -> None:
        self.weights.close()

    @cached_property
    def newline(self) -> str:
        first = re.search(r"\r\n?|\n", self.saved)
        return first[0] if first else "\n"

    def written(
        self, edits: Iterable[Edit] = (), start: int = 0, end: int | None = None
    ) -> Iterator[bytes]:
        """The file in UTF-8, with its weights."""
        ours = (e._replace(text=re.sub(r"\r?\n", self.newline, e.text)) for e in edits)
        return self.weights.refilled(
            edited(self.saved, edits if self.newline == "\n" else ours, start, end)
        )

    @cached_property
    def _gaps(self) -> tuple[list[int], list[int]]:
        """Where the gaps are, and how many more characters the file has before each."""
        gaps = list(GAP.finditer(self.text)) if self.weights else []
        extras = (self.weights.length(gap[0]) - len(gap[0]) for gap in gaps)
        return [gap.start() for gap in gaps], [0, *accumulate(extras)]

    def line_of(self, offset: int) -> int:
        if offset > self._searched:  # a large file often has its few diagnostics near the top
            breaks = re.compile("\n").finditer(self.text, self._searched, offset)
            self._line_starts += map(re.Match.end, breaks)
            self._searched = offset
        return bisect_right(self._line_starts, offset)

    def _place(self, offset: int) -> tuple[int, int, int]:
        """The line, the column, and where the line starts."""
        line, (places, extras) = self.line_of(offset), self._gaps
        start = self._line_starts[line - 1]
        skipped = extras[bisect_left(places, offset)] - extras[bisect_left(places, start)]
        return line, offset - start + skipped + 1, start

    def line_and_column(self, offset: int) -> tuple[int, int]:
        return self._place(offset)[:2]

    def position(self, offset: int) -> Position:
        line, column, start = self._place(offset)
        return Position(self.name, line, column, self._excerpt(start, offset))

    def _excerpt(self, line_start: int, offset: int) -> Excerpt | None:
        start = line_start if offset - line_start < 2 * _EXCERPT_LEAD else offset - _EXCERPT_LEAD
        before = self.text[start:offset]
        before = (re.sub(r"^[\d\0]*\0|\0\d+\0", "", before) if "\0" in before else before).lstrip()
        before = before if start == line_start else f"... {before}"
        room = _EXCERPT_WIDTH - len(before)
        after = self.text[offset : offset + room + 2].partition("\n")[0].removesuffix("\r")
        after = after.rstrip() if len(after) <= room else f"{after[: room - 4].rstrip()} ..."
        if not (before + after).strip():
            return None
        token = re.compile(_TOKEN).match(after)
        return Excerpt(
            (before + after).replace("\t", " "), len(before), token.end() if token else 1
        )
