"""What the driver needs of a module, be it text or live."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence

from tosalint.analysis.findings import Finding
from tosalint.analysis.findings import upstream_rejects as upstream_rejects
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.position import Position
from tosalint.diagnostics.record import Diagnostic
from tosalint.graph.locations import Location
from tosalint.graph.ops import Op
from tosalint.rules.registry import Registry


class Document(ABC):
    is_safe_when_broken = True
    """Whether `objections` may be asked for although there are errors."""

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

    def unknown_ops(self) -> Sequence[Finding]:
        return ()

    def diagnostics(self, findings: Iterable[Finding]) -> list[Diagnostic]:
        return [finding.diagnostic(self) for finding in findings]
