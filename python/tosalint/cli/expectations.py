"""`--verify-diagnostics`: compares diagnostics with the `expected-*` comments of a file."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tosalint.diagnostics.position import Position
from tosalint.diagnostics.record import Diagnostic, position_of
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


def mismatches(
    piece: Piece,
    diagnostics: Sequence[Diagnostic],
    messages: Sequence[Message],
    only_expected: bool,
) -> list[str]:
    """Notes may be expected, but need not be."""
    waiting: dict[tuple[str, int | None], list[tuple[_Expected, re.Pattern[str]]]] = {}
    problems = []
    for wish in _expected(piece):
        try:
            waiting.setdefault(wish[:2], []).append((wish, wish.pattern()))
        except re.error as error:
            problems.append(f"{wish.position}: error: invalid regex: {error.msg}")

    def consume(kind: str, line: int | None, text: str) -> bool:
        wishes, text = waiting.get((kind, line), []), " ".join(text.split())
        if match := next((wish for wish in wishes if wish[1].search(text)), None):
            wishes.remove(match)
        return match is not None

    ours = (
        Message(d.severity, f"{d.message} [{d.code}]", position_of(d), d.notes) for d in diagnostics
    )
    for severity, text, position, notes in (*messages, *ours):
        if not consume(severity, position.line, text) and not only_expected:
            problems.append(f"{position}: error: unexpected {severity}: {text}")
        for note in notes:
            consume("note", note.line or position.line, note.message)
    missed = sorted(
        (w for wishes in waiting.values() for w, _ in wishes), key=lambda w: w.position[1:3]
    )
    return problems + [
        f'{wish.position}: error: expected {wish.kind} "{wish.text}" was not produced'
        for wish in missed
    ]
