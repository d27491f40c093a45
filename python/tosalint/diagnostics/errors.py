"""The exceptions that tosalint raises."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.position import Position

if TYPE_CHECKING:
    from tosalint.diagnostics.record import Diagnostic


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
        return "\n".join(map(str, self.diagnostics))


class RequestError(ValueError):
    """A request that cannot be carried out, such as for a function that the module lacks."""


def refusal(
    code: Code, message: str, position: Position, help: str | None = None
) -> DiagnosticError:
    from tosalint.diagnostics.record import Diagnostic

    return DiagnosticError(Diagnostic(message, position, code, help=help))


def errors_in(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return [found for found in diagnostics if found.severity == "error"]


def raise_for_errors(diagnostics: Iterable[Diagnostic]) -> None:
    if errors := errors_in(diagnostics):
        raise DiagnosticError(*errors)
