"""Just enough lexing of MLIR to step over strings, comments and brackets."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

STRING = r'"(?:[^"\\\n]++|\\.)*+"'
COMMENT = r"//[^\n]*+"
_BLANK = re.compile(rf"(?:\s++|{COMMENT})*+")
_PUNCTUATION = re.compile(rf"{STRING}|{COMMENT}|->|>=|<=|[(\[{{<)\]}}>]")
_SEPARATOR = re.compile(rf"{STRING}|{COMMENT}|->|[(\[{{<,]")


class Span(NamedTuple):
    start: int
    end: int


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def edited(text: str, edits: Iterable[Edit], within: Span) -> str:
    """Apply edits that are in order and do not overlap."""
    parts, at = [], within.start
    for start, end, replacement in edits:
        parts += [text[at:start], replacement]
        at = end
    return "".join([*parts, text[at : within.end]])


def in_order(edits: Iterable[Edit]) -> list[Edit]:
    return sorted(edits, key=lambda edit: edit[:2])


def skip_blank(text: str, at: int) -> int:
    found = _BLANK.match(text, at)
    return found.end() if found else at


def depths(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """For each bracket, its offset and how many are open after it."""
    depth = 0
    for token in _PUNCTUATION.finditer(text, start, end):
        if len(token[0]) == 1:
            depth += 1 if token[0] in "([{<" else -1
            yield token.start(), depth


def closing(text: str, opening: int, end: int) -> int | None:
    """The offset of the bracket that closes the one at `opening`."""
    return next((at for at, depth in depths(text, opening, end) if depth == 0), None)


def items(text: str, inside: Span) -> list[Span]:
    """The comma-separated items of a list, without the blanks around them."""
    spans, start, at = [], inside.start, inside.start
    while token := _SEPARATOR.search(text, at, inside.end):
        at = token.end()
        if token[0] == ",":
            spans.append(Span(start, token.start()))
            start = at
        elif len(token[0]) == 1:
            at = (closing(text, token.start(), inside.end) or inside.end - 1) + 1
    trimmed = []
    for span in [*spans, Span(start, inside.end)]:
        first = skip_blank(text, span.start)
        if first < span.end:
            trimmed.append(Span(first, first + len(text[first : span.end].rstrip())))
    return trimmed
