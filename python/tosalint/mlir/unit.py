"""One module under inspection: checks it, refines it, and knows where its ops stand."""

from collections.abc import Container, Iterable

from tosalint.analysis.findings import Finding
from tosalint.analysis.walker import Analysis, Options
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.record import Diagnostic, Position
from tosalint.graph.ops import Op
from tosalint.mlir import locations
from tosalint.mlir.backstop import Backstop
from tosalint.mlir.bindings import Mlir, ir_of
from tosalint.mlir.read import Graph
from tosalint.rules import RULES


class Unit:
    def __init__(self, root: Mlir, partial: bool = False) -> None:
        self.root = root
        self.ir = ir_of(root)
        self.partial = partial
        self.pristine = True
        """Whether the ops are still those that were given, in the same order."""
        self._graph: Graph | None = None
        self._retyped = False
        self._analysis: Analysis | None = None
        self._obeys_rules = False
        self._backstop: Backstop | None = None

    def changed(self) -> None:
        """Forget all that was read; call it after any change to the IR."""
        self._graph = self._analysis = self._backstop = None
        self.pristine = self._obeys_rules = self._retyped = False

    @property
    def graph(self) -> Graph:
        if self._graph is None or self._retyped:
            self._graph, self._analysis, self._retyped = Graph(self.root), None, False
        return self._graph

    @property
    def outline(self) -> Graph:
        """The graph, whose types may be out of date."""
        return self._graph or self.graph

    def analyse(self) -> Analysis:
        root = self.graph.root
        self._analysis = self._analysis or Analysis(root, Options(self.partial))
        return self._analysis

    def rule_errors(self) -> list[Diagnostic]:
        if self._obeys_rules:
            return []
        oversized = self.graph.oversized
        findings = [oversized] if oversized else self.analyse().findings
        self._obeys_rules = not findings
        return self.diagnostics(findings)

    def backstop(self) -> Backstop:
        """Only for IR that obeys the rules."""
        self._backstop = self._backstop or Backstop(self.root, lambda: self.outline, self.partial)
        return self._backstop

    def verify(self) -> list[Diagnostic]:
        return self.rule_errors() or self.diagnostics(self.backstop().findings)

    def infer(
        self, convert_results: bool, specialized: Container[Op] | None = None
    ) -> list[Diagnostic]:
        """Refine the types, unless a rule is broken. See Refinement for the arguments."""
        from tosalint.analysis.refinement import Refinement
        from tosalint.mlir.appease import appease
        from tosalint.mlir.write import Writer

        if errors := self.rule_errors():
            return errors
        refinement = Refinement(self.analyse(), convert_results, specialized)
        if refinement.types or refinement.results or refinement.uses:
            before = self.graph
            writer = Writer(before, refinement)
            writer.write()
            self._after_writing(writer.reshaped)
            findings = self.backstop().findings
            if appease(before, [self.outline.handle(finding.op) for finding in findings]):
                self._after_writing(reshaped=True)
        return []

    def _after_writing(self, reshaped: bool) -> None:
        if reshaped:
            self.changed()
        # The new types follow from the rules, so they need no second check against them.
        self._retyped, self._obeys_rules, self._backstop = True, True, None

    def unknown_ops(self) -> list[Diagnostic]:
        """One warning for each name of an op that neither a rule nor a dialect knows."""
        groups: dict[str, list[Op]] = {}
        for op in self.outline.ops:
            if op.template.name not in RULES:
                groups.setdefault(op.name, []).append(op)
        findings = []
        for name, ops in groups.items():
            if not self.root.context.is_registered_operation(name):
                uses = f"its {len(ops)} uses keep" if len(ops) > 1 else "it keeps"
                message = f"is unknown, so it is not checked and {uses} the declared types"
                findings.append(Finding(ops[0], Code.UNKNOWN_OP, message))
        return self.diagnostics(findings)

    def diagnostics(self, findings: Iterable[Finding]) -> list[Diagnostic]:
        return [finding.diagnostic(self) for finding in findings]

    def position(self, op: Op) -> Position:
        return self.position_of_location(self.outline.handle(op).location)

    def position_of_location(self, location: Mlir) -> Position:
        found = next(locations.file_positions(location), Position())
        return found if found.line else Position(found.path)

    def origin(self, op: Op) -> str | None:
        return locations.origin(self.outline.handle(op).location, self.position(op))
