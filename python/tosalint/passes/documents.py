"""The modules and ops that a Python program hands over."""

from collections.abc import Collection, Iterable
from functools import cached_property

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.position import Position
from tosalint.diagnostics.record import Diagnostic
from tosalint.driver.documents.live import LiveDocument
from tosalint.graph.locations import Location
from tosalint.graph.ops import Op
from tosalint.mlir.bindings import Mlir
from tosalint.mlir.tracebacks import LiveLocator
from tosalint.mlir.twins import Twins
from tosalint.rules.core.registry import Registry

_MOST_OPS_BEHIND = 50
"""Few, as a program may verify each op that it makes."""


class ModuleDocument(LiveDocument):
    """A diagnostic at a line of Python quotes the line, and names its callers."""

    def _location_of(self, op: Op) -> Mlir:
        return self.graph.handle(op.as_read).location

    def position(self, op: Op) -> Position:
        return LiveLocator(self._location_of).position(op)

    def location(self, op: Op) -> Location:
        return LiveLocator(self._location_of).location(op)

    def diagnostics(self, findings: Iterable[Finding]) -> list[Diagnostic]:
        return [*map(LiveLocator(self._location_of).diagnostic, findings)]


class OpDocument(ModuleDocument):
    """One op with its regions. The ops that lead to it are analysed, but not reported."""

    def __init__(self, op: Mlir, registry: Registry) -> None:
        super().__init__(op, registry, partial=True)
        self._twins = Twins(op.context, registry)
        self._own = set(self.graph.ops)
        # What a terminator must be is its parent's matter.
        self._is_terminator = registry.role(self.graph.root) == "terminator"

    @cached_property
    def root(self) -> Op:
        op = self.graph.root
        if self._is_terminator or self.graph.oversized:
            return op
        op.operands = [self._twins.twin(operand) for operand in self.module.operands]
        return self._twins.in_place(op, _MOST_OPS_BEHIND)

    def _location_of(self, op: Op) -> Mlir:
        if op in self._own:
            return super()._location_of(op)
        return self._twins.locations.get(op, self.module.location)

    def diagnostics(self, findings: Iterable[Finding]) -> list[Diagnostic]:
        return super().diagnostics(found for found in findings if found.op in self._own)

    def objections(self, broken: Collection[Op]) -> list[Finding]:
        return super().objections(self._own.intersection(broken))
