"""What the library's functions give."""

from dataclasses import dataclass

from tosalint.diagnostics.errors import errors_in, raise_for_errors
from tosalint.diagnostics.record import Diagnostic


@dataclass(frozen=True)
class Report:
    """All that a run found, in program order."""

    diagnostics: tuple[Diagnostic, ...] = ()

    @property
    def ok(self) -> bool:
        """Whether there is no error; warnings are allowed."""
        return not errors_in(self.diagnostics)

    def raise_for_errors(self) -> None:
        raise_for_errors(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))
