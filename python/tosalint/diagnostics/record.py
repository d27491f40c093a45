"""The record that every output format is made from, and its text."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal, NoReturn, TypeVar

from tosalint.diagnostics.codes import WARNINGS, Code
from tosalint.diagnostics.position import Position
from tosalint.diagnostics.text import headline, paint, printable, quoted

_MOST_LINES = 5
Located = TypeVar("Located", bound="_Located")


class _Located:
    """Like a frozen dataclass. To import those would be a tenth of the time of a small check."""

    __slots__ = ("_position", "message")
    _FIELDS: tuple[str, ...] = ("message", "_position")
    """In the order of the constructor's arguments."""
    message: str
    _position: Position

    def __init__(self, message: str, _position: Position) -> None:
        self._fill(message, _position)

    def _fill(self, *values: object) -> None:
        for name, value in zip(self._FIELDS, values, strict=True):
            object.__setattr__(self, name, value)

    def _values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._FIELDS}

    def _compared(self) -> tuple[object, ...]:
        return type(self), *(getattr(self, name) for name in self._FIELDS if name != "_cause")

    def __setattr__(self, name: str, _value: object) -> NoReturn:
        raise AttributeError(f"cannot assign to field '{name}'")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Located) and self._compared() == other._compared()

    def __hash__(self) -> int:
        return hash(self._compared())

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), tuple(self._values().values())

    def __repr__(self) -> str:
        shown = (f"{name}={value!r}" for name, value in self._values().items() if name[0] != "_")
        return f"{type(self).__name__}({', '.join(shown)})"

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


def replace(located: Located, **changes: Any) -> Located:
    return type(located)(**located._values() | changes)


class Note(_Located):
    """A cause of a diagnostic, such as the op that a size came from."""

    __slots__ = ()


def note_line(note: Note) -> str:
    """For a note that stands by itself."""
    return headline(position_of(note), "note", note.message, False)


class Diagnostic(_Located):
    """One fault. `str()` gives the text that the commands print."""

    __slots__ = ("_cause", "_is_fatal", "code", "details", "help", "notes")
    _FIELDS = (*_Located._FIELDS, "code", "details", "notes", "help", "_cause", "_is_fatal")
    code: Code
    details: tuple[str, ...]
    """Lines that show the formula with its numbers."""
    notes: tuple[Note, ...]
    help: str | None
    _cause: str | None
    _is_fatal: bool

    def __init__(
        self,
        message: str,
        _position: Position,
        code: Code,
        details: tuple[str, ...] = (),
        notes: tuple[Note, ...] = (),
        help: str | None = None,
        _cause: str | None = None,
        _is_fatal: bool = False,
    ) -> None:
        self._fill(message, _position, code, details, notes, help, _cause, _is_fatal)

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
