"""A place in a file."""

from __future__ import annotations

from tosalint.tuples import NamedTuple


class Excerpt(NamedTuple):
    """The part of a source line to show, and the stretch of it to underline."""

    text: str
    start: int
    length: int


class Position(NamedTuple):
    """Lines and columns count from 1; both are None if only the file is known."""

    path: str | None = None
    line: int | None = None
    column: int | None = None
    excerpt: Excerpt | None = None

    def __str__(self) -> str:
        path = self.path or "<unknown>"
        return path if self.line is None else f"{path}:{self.line}:{self.column}"
