"""The record that every output format is made from."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tosalint.diagnostics.codes import WARNINGS, Code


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


@dataclass(frozen=True)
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


@dataclass(frozen=True)
class Note(_Located):
    """A cause of a diagnostic, such as the op that a size came from."""


@dataclass(frozen=True)
class Diagnostic(_Located):
    """One fault. `str()` gives the text that the commands print."""

    code: Code
    details: tuple[str, ...] = ()
    """Lines that show the formula with its numbers."""
    notes: tuple[Note, ...] = ()
    help: str | None = None

    @property
    def severity(self) -> Literal["error", "warning"]:
        return "warning" if self.code in WARNINGS else "error"

    def __str__(self) -> str:
        from tosalint.diagnostics.text import full

        return full(self)


@dataclass(frozen=True)
class Report:
    """All that a run found, in program order."""

    diagnostics: tuple[Diagnostic, ...] = ()

    @property
    def ok(self) -> bool:
        """Whether there is no error; warnings are allowed."""
        return all(diagnostic.severity != "error" for diagnostic in self.diagnostics)

    def raise_for_errors(self) -> None:
        if not self.ok:
            raise DiagnosticError(*(d for d in self.diagnostics if d.severity == "error"))

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class DiagnosticError(ValueError):
    """Raised with the errors that stopped a request."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    @property
    def diagnostic(self) -> Diagnostic:
        """The first error."""
        return self.diagnostics[0]

    def __str__(self) -> str:
        return str(Report(self.diagnostics))


class RequestError(ValueError):
    """A request that cannot be carried out, such as for a function that the module lacks."""


def refusal(
    code: Code, message: str, position: Position, help: str | None = None
) -> DiagnosticError:
    return DiagnosticError(Diagnostic(message, position, code, help=help))
