"""What the driver needs of a module, be it text or live."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Container, Iterable, Sequence
from typing import TYPE_CHECKING, Protocol

from tosalint.analysis.findings import Finding, Remark, Waived
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.position import Position
from tosalint.graph.locations import Location
from tosalint.graph.ops import Op
from tosalint.rules.core.registry import Registry

if TYPE_CHECKING:
    from tosalint.diagnostics.record import Diagnostic, Note

WAIVER_MARK = "tosalint:"


class Waivers(Protocol):
    def covers(self, line: int | None, code: Code) -> bool: ...

    def unused(self, unchecked: Container[str]) -> Iterable[Diagnostic]: ...


class Document(ABC):
    is_safe_when_broken = True
    """Whether `objections` may be asked for although there are errors."""
    waivers: Waivers | None = None
    is_old = False
    """Whether it was from before TOSA 1.0 when it was opened."""
    age: Finding | None = None
    """The warning that says so."""
    respells = False
    """Whether its `stale_ops` are to be written in today's spelling, though it is not old."""
    unwritable: Sequence[Finding] = ()
    """The old ops that have no form today, and so keep the document from being written."""

    def __init__(self, registry: Registry, partial: bool) -> None:
        self.registry = registry
        self.partial = partial
        """Whether it is a part of a module, so that a symbol may be defined elsewhere."""

    @property
    @abstractmethod
    def root(self) -> Op: ...

    @abstractmethod
    def commit(self, root: Op) -> None:
        """Make a patched copy of the root the new root."""

    @abstractmethod
    def position(self, op: Op) -> Position: ...

    @abstractmethod
    def location(self, op: Op) -> Location | None: ...

    @abstractmethod
    def faults(self) -> list[Diagnostic]:
        """What could not be read."""

    @abstractmethod
    def objections(self, broken: Collection[Op]) -> list[Finding]:
        """What upstream has against the ops; the broken ones have been reported already."""

    def unknown_ops(self, is_waived: Waived | None = None) -> Sequence[Finding]:
        return ()

    def dated_ops(self) -> Collection[Op] | None:
        """For a text: the ops that are written in a syntax that only old versions had."""
        return None

    def stale_ops(self) -> Sequence[Op]:
        """For a text: the ops that today's upstream cannot read as they are spelled."""
        return ()

    def diagnostics(self, findings: Iterable[Finding]) -> list[Diagnostic]:
        notes: dict[Remark, Note] = {}
        return [finding.diagnostic(self, notes) for finding in findings]
