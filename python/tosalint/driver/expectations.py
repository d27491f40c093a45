"""`--verify-diagnostics`: compares diagnostics with the `expected-*` comments of a file."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.position import Position
from tosalint.diagnostics.record import Diagnostic, as_error, position_of
from tosalint.mlir.upstream.passes import Message
from tosalint.syntax.pieces import Piece

_COMMENT = re.compile(
    r"expected-(error|warning|note|remark)(-re)? *(?:@([+-]\d+|above|below|unknown))? *\{\{(.*)\}\}"
    r"(?=\r?$)",
    re.MULTILINE,
)
_POSIX_CLASSES = {
    "alnum": "a-zA-Z0-9", "alpha": "a-zA-Z", "blank": r" \t", "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9", "graph": "!-~", "lower": "a-z", "print": " -~", "punct": r"!-/:-@\[-`{-~",
    "space": r"\s", "upper": "A-Z", "xdigit": "0-9a-fA-F",
}  # fmt: skip


class _Expected(NamedTuple):
    kind: str
    line: int | None
    text: str
    is_pattern: bool
    position: Position

    def pattern(self) -> re.Pattern[str]:
        """Raises re.error. A message is kept on one line, so all white space is alike."""
        parts = re.split(r"\{\{(.*?\}*)\}\}", self.text) if self.is_pattern else [self.text]
        return re.compile(
            "".join(_from_posix(p) if n % 2 else _literal(p) for n, p in enumerate(parts))
        )


def _literal(text: str) -> str:
    return re.escape(re.sub(r"(?:\s|\\n)+", " ", text))


def _from_posix(pattern: str) -> str:
    def members(found: re.Match[str]) -> str:
        if found[1] not in _POSIX_CLASSES:
            raise re.error(f"there is no class {found[0]}")
        return _POSIX_CLASSES[found[1]]

    return "(?:{})".format(re.sub(r"\[:(\w+):\]", members, pattern))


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


class _Expectations:
    """Each is met once. Notes may be expected, but need not be."""

    def __init__(self, piece: Piece) -> None:
        self._waiting: dict[tuple[str, int | None], list[tuple[_Expected, re.Pattern[str]]]] = {}
        self._invalid: list[tuple[Position, str]] = []
        for wish in _expected(piece):
            try:
                self._waiting.setdefault(wish[:2], []).append((wish, wish.pattern()))
            except re.error as error:
                self._invalid.append((wish.position, f"invalid regex: {error.msg}"))

    def meet(self, message: Message) -> bool:
        """Whether the message was expected."""
        severity, text, position, notes = message
        for note in notes:
            self._consume("note", note.line or position.line, note.message)
        return self._consume(severity, position.line, text)

    def _consume(self, kind: str, line: int | None, text: str) -> bool:
        wishes, text = self._waiting.get((kind, line), []), " ".join(text.split())
        if match := next((wish for wish in wishes if wish[1].search(text)), None):
            wishes.remove(match)
        return match is not None

    def unmet(self) -> list[tuple[Position, str]]:
        missed = [wish for wishes in self._waiting.values() for wish, _ in wishes]
        found = [(w.position, f'expected {w.kind} "{w.text}" was not produced') for w in missed]
        return sorted([*self._invalid, *found], key=lambda problem: problem[0][1:3])


def _as_message(found: Diagnostic) -> Message:
    return Message(
        found.severity, f"{found.message} [{found.code}]", position_of(found), found.notes
    )


def mismatches(
    piece: Piece,
    diagnostics: Sequence[Diagnostic],
    messages: Sequence[Message],
    only_expected: bool,
) -> list[str]:
    """In the words of `mlir-opt`."""
    expected = _Expectations(piece)
    problems = [
        (said.position, f"unexpected {said.severity}: {said.text}")
        for said in (*messages, *map(_as_message, diagnostics))
        if not expected.meet(said) and not only_expected
    ]
    return [f"{position}: error: {text}" for position, text in (*problems, *expected.unmet())]


def surprises(
    piece: Piece, diagnostics: Sequence[Diagnostic], only_expected: bool
) -> list[Diagnostic]:
    """As errors: the diagnostics that no comment expects, and the comments that none meets."""
    expected = _Expectations(piece)
    found = [
        as_error(d) for d in diagnostics if not expected.meet(_as_message(d)) and not only_expected
    ]
    return found + [Diagnostic(text, at, Code.UNMET_EXPECTATION) for at, text in expected.unmet()]
