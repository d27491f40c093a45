"""The record that every output format is made from, and its text.

Dataclasses are slow to import, so a `check` that finds nothing must not load this module.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from tosalint.diagnostics.codes import WARNINGS, Code
from tosalint.diagnostics.position import Position
from tosalint.diagnostics.text import headline, paint, printable, quoted

_MOST_LINES = 5


@dataclass(frozen=True, slots=True)
class _Located:
    message: str
    _position: Position = field(repr=False)

    @property
    def path(self) -> str | None:
        return self._position.path

    @property
    def line(self) -> int | None:
        return self._position.line

    @property
    def column(self) -> int | None:
        return self._position.column


def position_of(located: _Located) -> Position:
    return located._position


@dataclass(frozen=True, slots=True)
class Note(_Located):
    """A cause of a diagnostic, such as the op that a size came from."""


def note_line(note: Note) -> str:
    """For a note that stands by itself."""
    return headline(position_of(note), "note", note.message, False)


@dataclass(frozen=True, slots=True)
class Diagnostic(_Located):
    """One fault. `str()` gives the text that the commands print."""

    code: Code
    details: tuple[str, ...] = ()
    """Lines that show the formula with its numbers."""
    notes: tuple[Note, ...] = ()
    help: str | None = None
    _cause: str | None = field(default=None, repr=False, compare=False)
    _is_fatal: bool = field(default=False, repr=False)

    @property
    def severity(self) -> Literal["error", "warning"]:
        return "warning" if self.code in WARNINGS and not self._is_fatal else "error"

    def __str__(self) -> str:
        return full(self)


def as_error(warning: Diagnostic) -> Diagnostic:
    return replace(warning, _is_fatal=True)


def by_cause(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Of those that share a cause only the first, which counts the others."""
    groups: dict[object, list[Diagnostic]] = {}
    for number, found in enumerate(diagnostics):
        groups.setdefault((found.code, found._cause or number), []).append(found)
    return [
        replace(first, details=(*first.details, _others(first, rest))) if rest else first
        for first, *rest in groups.values()
    ]


def _others(first: Diagnostic, rest: list[Diagnostic]) -> str:
    lines = [str(found.line) for found in rest[:_MOST_LINES]] + ["..."] * (len(rest) > _MOST_LINES)
    where = f"line{'s' * (len(rest) > 1)} {', '.join(lines)}"
    verb = "stops" if first.severity == "error" else "stands in"
    return f"{first._cause} {verb} {len(rest) + 1} ops in all; see also {where}"


def concise(diagnostic: Diagnostic, colour: bool = False) -> str:
    message = f"{diagnostic.message} [{diagnostic.code}]"
    return headline(position_of(diagnostic), diagnostic.severity, message, colour)


def full(diagnostic: Diagnostic, colour: bool = False) -> str:
    lines = [concise(diagnostic, colour)]
    lines += quoted(position_of(diagnostic).excerpt, diagnostic.severity, colour)
    lines += [f"  {printable(detail)}" for detail in diagnostic.details]
    for note in diagnostic.notes:
        position = position_of(note)
        if position.path is None:
            lines.append(f"{paint('note:', 'note', colour)} {printable(note.message)}")
        else:
            lines.append(headline(position, "note", note.message, colour))
            lines += quoted(position.excerpt, "note", colour)
    if diagnostic.help:
        lines.append(f"{paint('help:', 'help', colour)} {printable(diagnostic.help)}")
    return "\n".join(lines)
