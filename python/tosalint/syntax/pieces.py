"""Splits a file into the parts that are read one by one: test cases, or the dumps of a log."""

from __future__ import annotations

import re
from itertools import accumulate, pairwise
from typing import Literal

from tosalint.syntax.cursor import BLANK, COMMENT, STRING
from tosalint.syntax.source import Source
from tosalint.tuples import NamedTuple

_BANNER = r"// (?:-----//|\*\*\*) IR Dump (Before|After) (.*?) *(?://----- //|\*\*\*).*"
_BOUNDARY = rf"(?m)^[ \t]*(?:{_BANNER}|// -----[ \t\r]*)$"
# In a printed dump, every line that starts in the first column looks like this.
_NOT_IR = r'(?m)^(?![\s{}#!"^%)]|//|$|module\b|return\b|\w+\.[\w.]+(?:[ (\r]|$))'
_FINAL_OUTPUT = r'(?m)^(?:\}|#).*\n(?:\r?\n)+(?=#\w|module\b|"builtin\.module")'
_TOSA_OP = r"(?<![\w#!.])tosa\.\w++(?!\s*=)"

Markers = Literal["all", "between ops", "none"]
"""Which `// -----` lines split a file."""


class Dump(NamedTuple):
    moment: str
    """"before" or "after"."""
    pass_name: str
    offset: int


class Piece(NamedTuple):
    source: Source
    start: int
    end: int
    dump: Dump | None = None

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def mentions_tosa(self) -> bool:
        return re.search(_TOSA_OP, self.text) is not None

    @property
    def is_blank(self) -> bool:
        return re.fullmatch(BLANK, self.text) is not None


def split(source: Source, markers: Markers) -> list[Piece]:
    text = source.text
    may_split = "// -----" in text or ("*" in text and "*** IR Dump" in text)
    found = re.finditer(_BOUNDARY, text) if may_split else ()
    boundaries = [boundary for boundary in found if boundary[1] or markers != "none"]
    if boundaries and markers == "between ops":
        boundaries = _outside_regions(text, boundaries)
    starts = [0, *(boundary.end() for boundary in boundaries)]
    ends = [*(boundary.start() for boundary in boundaries), len(text)]
    dumps = [None, *(Dump(b[1].lower(), b[2], b.start()) if b[1] else None for b in boundaries)]
    pieces = [Piece(source, *fields) for fields in zip(starts, ends, dumps, strict=True)]
    if not any(dumps):
        return pieces
    # What the compiler prints in the end follows the last dump, with no banner.
    last = pieces[-1]
    if output := re.compile(_FINAL_OUTPUT).search(text, last.start):
        pieces[-1:] = [last._replace(end=output.end()), Piece(source, output.end(), last.end)]
    return [piece for piece in map(_without_messages, pieces) if piece.dump or not piece.is_blank]


def _outside_regions(text: str, boundaries: list[re.Match[str]]) -> list[re.Match[str]]:
    """A marker is a mere comment where a brace before it is closed after it."""
    tokens = re.compile(rf"{STRING}|{COMMENT}|([{{}}])")
    cuts = [0, *(boundary.start() for boundary in boundaries), len(text)]
    braces = (tokens.findall(text, *stretch) for stretch in pairwise(cuts))
    depths = [0, *accumulate(found.count("{") - found.count("}") for found in braces)]
    floors = list(accumulate(reversed(depths), min))[::-1]
    kept, level = [], 0
    for number, boundary in enumerate(boundaries, 1):
        if boundary[1] or depths[number] <= level or floors[number] > level:
            kept.append(boundary)
            level = depths[number]
    return kept


def _without_messages(piece: Piece) -> Piece:
    """A compiler's log has its own messages between the dumps."""
    noise = re.compile(_NOT_IR).search(piece.source.text, piece.start, piece.end)
    return piece._replace(end=noise.start()) if noise else piece
