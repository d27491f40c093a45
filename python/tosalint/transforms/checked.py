"""What the entry point of a transform needs of the driver."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Protocol

from tosalint.analysis.findings import Finding, Locator
from tosalint.analysis.result import Result

if TYPE_CHECKING:
    from tosalint.diagnostics.record import Diagnostic
    from tosalint.rewrite.rewriter import Patch


class Origin(Locator, Protocol):
    is_old: bool

    def faults(self) -> list[Diagnostic]: ...

    def diagnostics(self, findings: Iterable[Finding]) -> list[Diagnostic]: ...


class Checked(Protocol):
    """A module with its verdict. A transform that gives an error has changed nothing."""

    @property
    def document(self) -> Origin: ...

    @property
    def result(self) -> Result: ...

    def errors(self) -> list[Diagnostic]: ...

    def verify(self) -> list[Diagnostic]: ...

    def shown(self, findings: Iterable[Finding]) -> list[Diagnostic]: ...

    def commit(self, patch: Patch, *, despite_errors: bool = False) -> list[Diagnostic]: ...

    def trial(self) -> Checked: ...
