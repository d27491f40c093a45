"""`--verify-diagnostics`: compares diagnostics with the `expected-*` comments of a file."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tosalint.diagnostics.position import Position
from tosalint.diagnostics.record import Diagnostic, position_of
from tosalint.syntax.pieces import Piece

_COMMENT = re.compile(
    r"expected-(error|warning|note|remark)(-re)? *(?:@([+-]\d+|above|below|unknown))? *\{\{(.*)\}\}"
)


class _Expected(NamedTuple):
    kind: str
    line: int | None
    text: str
    is_pattern: bool
    position: Position

    def matches(self, kind: str, line: int | None, message: str) -> bool:
        if (kind, line) != (self.kind, self.line):
            return False
        if not self.is_pattern:
            return self.text in message
        parts = re.split(r"\{\{(.*?)\}\}", self.text)
        pattern = "".join(f"(?:{p})" if n % 2 else re.escape(p) for n, p in enumerate(parts))
        try:
            return re.search(pattern, message) is not None
        except re.error:
            return False


def _expected(piece: Piece) -> Iterator[_Expected]:
    source = piece.source
    comments = [
        (source.line_of(c.start()), c)
        for c in _COMMENT.finditer(source.text, piece.start, piece.end)
    ]
    lines = {line for line, _ in comments}
    for line, comment in comments:
        kind, is_pattern, where, text = comment.groups()
        target: int | None = None
        if where in ("above", "below"):
            target = line
            while target in lines:
                target += 1 if where == "below" else -1
        elif where != "unknown":
            target = line + int(where or 0)
        yield _Expected(kind, target, text, bool(is_pattern), source.position(comment.start()))


def mismatches(piece: Piece, diagnostics: Sequence[Diagnostic], only_expected: bool) -> list[str]:
    """Notes may be expected, but need not be."""
    waiting, problems = list(_expected(piece)), []

    def consume(kind: str, line: int | None, message: str) -> bool:
        match = next((e for e in waiting if e.matches(kind, line, message)), None)
        if match:
            waiting.remove(match)
        return match is not None

    for found in diagnostics:
        message = f"{found.message} [{found.code}]"
        if not consume(found.severity, found.line, message) and not only_expected:
            problems.append(f"{position_of(found)}: error: unexpected {found.severity}: {message}")
        for note in found.notes:
            consume("note", note.line or found.line, note.message)
    return problems + [
        f'{missed.position}: error: expected {missed.kind} "{missed.text}" was not produced'
        for missed in waiting
    ]
