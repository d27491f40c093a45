"""A module of the bindings, which is changed in place."""

from collections.abc import Collection
from functools import cached_property

from tosalint.analysis.findings import Finding, Remark, upstream_rejects
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.position import Position
from tosalint.diagnostics.record import Diagnostic
from tosalint.driver.documents.document import Document
from tosalint.graph.locations import Location
from tosalint.graph.ops import Op
from tosalint.mlir.bindings import Mlir, knows
from tosalint.mlir.locations import first_position, plain_location
from tosalint.mlir.read import Graph
from tosalint.mlir.upstream import wording
from tosalint.mlir.upstream.verifier import rejections
from tosalint.mlir.write import write
from tosalint.rules.core.quirks import has_fatal_resource
from tosalint.rules.core.registry import Registry


class LiveDocument(Document):
    is_safe_when_broken = False  # upstream's verifier can crash on IR that breaks a rule

    def __init__(self, module: Mlir, registry: Registry, partial: bool = False) -> None:
        super().__init__(registry, partial)
        self.module = module
        self.may_have_fatal_resource = True
        self.risks_waived = False
        """Whether upstream is asked about an op whose error was waived, at the risk of a crash."""
        self.unaccepted: dict[Op, str] = {}
        """As of the last `objections`: the ops that stop upstream's passes, and why."""

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.module, with_properties=self.registry.added)

    @property
    def root(self) -> Op:
        return self.graph.root

    def commit(self, root: Op) -> None:
        write(self.graph, root)
        self.changed()

    def changed(self) -> None:
        vars(self).pop("graph", None)

    def place(self, location: Mlir) -> Position:
        return first_position(location)

    def placed(self, diagnostic: Diagnostic) -> Diagnostic:
        """A builder's diagnostic, which stands at a location, as the user should see it."""
        return diagnostic

    def position(self, op: Op) -> Position:
        return self.place(self.graph.handle(op.as_read).location)

    def location(self, op: Op) -> Location | None:
        return plain_location(self.graph.handle(op.as_read).location)

    def faults(self) -> list[Diagnostic]:
        return self.diagnostics([self.graph.oversized] if self.graph.oversized else [])

    def objections(self, broken: Collection[Op]) -> list[Finding]:
        ops = self.graph.ops if self.may_have_fatal_resource else ()
        fatal = [
            op
            for op in ops
            if (rule := self.registry.of(op)) and has_fatal_resource(op, rule.schema)
        ]
        self.unaccepted = dict.fromkeys(() if self.risks_waived else broken, "it breaks a rule")
        self.unaccepted |= dict.fromkeys(fatal, "it crashes on an operand that is a resource")
        avoided = set()
        for op in self.unaccepted:
            handle = self.graph.handle(op)
            while handle is not None and handle not in avoided:
                avoided.add(handle)
                handle = handle.parent
        findings = []
        if rejected := rejections(self.module, avoided):
            by_handle = dict(zip(self.graph.handles, self.graph.ops, strict=True))
            # Equal locations have different hashes, unlike their attributes.
            by_location = {handle.location.attr: op for handle, op in by_handle.items()}
            for handle, message, notes in rejected:
                self.unaccepted[op := by_handle[handle]] = message
                if op in broken:
                    continue
                remarks = [Remark(by_location.get(at.attr, op), text) for at, text in notes]
                findings += [found._replace(remarks=remarks) for found in self._judged(op, message)]
        return findings

    def _judged(self, op: Op, message: str) -> list[Finding]:
        context = self.module.context
        if not knows(context, op.name):
            # A newer TOSA op than the bindings have is checked by its rule.
            is_excused = self.registry.of(op) or context.allow_unregistered_dialects
            return (
                [] if is_excused else [Finding(op, Code.INVALID_IR, "is not an op of its dialect")]
            )
        if wording.INEXACT_TYPE.search(message) or (
            self.partial and wording.UNDEFINED_SYMBOL.search(message)
        ):
            return []
        if op.dialect == "tosa" and not wording.NOT_DOMINATED.search(message):
            return [upstream_rejects(op, message)]
        return [Finding(op, Code.INVALID_IR, message)]
