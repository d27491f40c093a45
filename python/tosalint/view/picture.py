"""A checked module, as what is drawn of it and where its diagnostics belong."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from tosalint.analysis.entry import entry_function
from tosalint.analysis.findings import Finding
from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.record import Diagnostic, Note
from tosalint.driver.documents.text import TextDocument
from tosalint.driver.driver import Driver
from tosalint.graph.ops import Op, Value
from tosalint.reports.module_shapes import ModuleShapes
from tosalint.target.check import target_findings
from tosalint.view.scene import Graph, Node, Trail, as_written
from tosalint.view.selection import scene_of, surroundings

MOST_WHOLE = 1000
"""The nodes of the largest graph that is drawn whole."""
_MOST_OF_LARGE = 400
_MOST_NEAR_LINE = 60
_MOST_STEPS = 400_000
"""Along all trails. A trail that has used up its share skips to its end."""


class Fault(NamedTuple):
    diagnostic: Diagnostic
    node: Node | None
    notes: Sequence[Node | None]
    trails: Sequence[Trail]


def _identity(found: Diagnostic) -> object:
    return found.line, found.column, found.message, *((n.line, n.message) for n in found.notes)


def _joined(trail: list[Node]) -> list[Node]:
    """With the call, return or yield by which a value passes from one group to another."""
    joined = trail[:1]
    for later, earlier in pairwise(trail):
        if later.group is not earlier.group:
            users = [edge.target for edge in earlier.edges if edge.source is earlier and edge.value]
            entering = {edge.source for edge in later.edges if edge.target is later}
            if later.kind == "argument":
                joined += [user for user in users if user in entering][:1]
            elif earlier not in entering:
                joined += [user for user in users if not user.op.results][-1:]
        joined.append(earlier)
    return joined


class Picture:
    def __init__(
        self,
        document: TextDocument,
        driver: Driver,
        diagnostics: Sequence[Diagnostic],
        line: int | None,
    ) -> None:
        """Raises RequestError for a function or line that the module lacks."""
        name = driver.settings.function
        self.document, self.is_one_function = document, bool(name)
        self.shapes = ModuleShapes(
            driver.result, entry_function(document.root, name) if name else None
        )
        self.graph = graph = Graph(self.shapes, only_entry=bool(name))
        self.ranges = None
        if driver.range_checks:
            from tosalint.reports.module_ranges import ModuleRanges

            self.ranges = ModuleRanges(driver.range_checks)
        failed = self.shapes.analysis.failed
        self._ops = sorted(
            (node for node in graph.nodes if node.kind != "argument" and node.op.as_read.end),
            key=lambda node: (node.op.as_read.start, node.op in failed, not node.op.is_new),
        )
        self._starts = [self._place(node.op.as_read.start) for node in self._ops]
        ranked = sorted(diagnostics, key=lambda found: found.severity != "error")
        # A callee has a copy for each shape that it is given, so a place does not tell the op.
        result, self._findings = driver.result, dict[object, list[Finding]]()
        unfit = target_findings(result, driver.settings.target, driver.is_waived)
        of_ranges = (f for c in driver.range_checks or () for f in (*c.errors(), *c.warnings()))
        for finding in reversed([*result.errors, *result.warnings, *unfit, *of_ranges]):
            self._findings.setdefault(_identity(finding.diagnostic(document)), []).append(finding)
        share = _MOST_STEPS // min(len(ranked) or 1, _MOST_OF_LARGE)
        faults = [self._fault(d, share * (n < _MOST_OF_LARGE)) for n, d in enumerate(ranked)]
        self.focus = None if line is None else self._on_line(line)

        at_fault = [fault.node for fault in faults if fault.node]
        trails = [trail for fault in faults for trail in fault.trails]
        causes = [node for fault in faults for node in fault.notes if node]
        causes = [node for node in causes if node not in graph.folded]
        causes += filter(None, (trail[-1] for trail in trails))
        between = dict.fromkeys(node for trail in trails for node in trail if node)
        drawable = set(graph.nodes) - graph.folded | {*at_fault, *between}
        nodes = [node for node in graph.nodes if node in drawable or node is self.focus]
        self.total = len(nodes)
        if self.focus:
            chosen = surroundings([self.focus], drawable, _MOST_NEAR_LINE)
        elif len(nodes) > MOST_WHOLE:
            # Half of the room is for what is next to the faults.
            seeds = [*dict.fromkeys([*at_fault, *causes, *between])][: _MOST_OF_LARGE // 2]
            chosen = surroundings(seeds or nodes, drawable, _MOST_OF_LARGE)
        else:
            chosen = drawable
        self.shown = len(chosen)
        self.scene = scene_of([node for node in nodes if node in chosen], drawable, trails)
        drawn = iter(self.scene.trails)
        self.faults = faults = [f._replace(trails=[*islice(drawn, len(f.trails))]) for f in faults]
        self.faults_at: dict[Node | None, list[Fault]] = {}
        for fault in faults:
            self.faults_at.setdefault(fault.node, []).append(fault)

    @property
    def extent(self) -> str | None:
        """What a reader must know if this is only a part of the graph."""
        if self.shown == self.total:
            return None
        around = "around the diagnostics" if any(self.faults_at) else "from the start"
        around = f"around line {self.line_of(self.focus)}" if self.focus else around
        count = f"{self.shown:,} of {self.total:,} nodes"
        return f"{count} are drawn, {around}; --line=N chooses another part"

    def _place(self, offset: int) -> tuple[int, int]:
        piece = self.document.piece
        return piece.source.line_and_column(piece.start + offset)

    def line_of(self, node: Node) -> int:
        return self._place(node.op.as_read.offset)[0]

    def lines_of(self, node: Node) -> tuple[int, int]:
        """The first and the last, without those of its regions."""
        op = node.op.as_read
        end = op.offset if op.regions else max(op.end - 1, op.offset)
        return self.line_of(node), self._place(end)[0]

    def verdict(self, node: Node) -> str | None:
        is_op = node.kind != "stub" and not node.value
        return self.ranges.verdicts.get(node.op) if self.ranges and is_op else None

    def named_operands(self, op: Op) -> list[tuple[str, Value]]:
        rule = self.shapes.analysis.registry.of(op)
        names = [slot.name for slot in rule.schema.operands if not slot.variadic] if rule else []
        if len(names) != len(op.operands):
            names = [f"operand {index}" for index in range(len(op.operands))]
        return list(zip(names, op.operands, strict=True))

    def _node_at(self, located: Diagnostic | Note) -> Node | None:
        """The last op to start before a place, unless it has ended on an earlier line."""
        if located.line is None or located.path != self.document.piece.source.name:
            return None
        index = bisect_right(self._starts, (located.line, located.column or 0))
        node = self._ops[index - 1] if index else None
        return node if node and self._place(node.op.as_read.end)[0] >= located.line else None

    def _on_line(self, line: int) -> Node:
        lines = [start[0] for start in self._starts]
        if not lines or not lines[0] <= line <= max(
            self._place(n.op.as_read.end)[0] for n in self._ops
        ):
            raise RequestError(f"line {line} is outside the ops that can be drawn")
        node = self._ops[bisect_right(lines, line) - 1]
        if node.kind == "op" and node in self.graph.folded:  # a function's first node stands for it
            later = self.graph.nodes[self.graph.nodes.index(node) :]
            return next((other for other in later if other not in self.graph.folded), node)
        return node

    def _nodes(self, first: Node, values: Iterable[Value]) -> list[Node]:
        makers = (self.graph.of.get(as_written(value)) for value in values)
        return _joined([*dict.fromkeys(filter(None, [first, *makers]))])

    def _trails(self, node: Node, most: int) -> list[Trail]:
        trails: list[Trail] = []
        for values, setter in self.shapes.trails(node.op):
            trail, last = self._nodes(node, islice(values, most)), self._nodes(node, [setter])[-1]
            trails.append([*trail, None, last] if next(values, None) else trail)
        return trails

    def _fault(self, diagnostic: Diagnostic, most_steps: int) -> Fault:
        node, notes = self._node_at(diagnostic), [*map(self._node_at, diagnostic.notes)]
        if findings := self._findings.get(_identity(diagnostic)):
            finding = findings.pop()
            node = self.graph.of.get(finding.op, node)
            for number, remark in enumerate(finding.remarks):
                notes[number] = self.graph.of.get(remark.op, notes[number])
        trails = self._trails(node, most_steps) if node and most_steps and notes else []
        # A note about an argument stands at the op whose block has it.
        for end in (trail[-1] for trail in trails):
            for number, (note, found) in enumerate(zip(diagnostic.notes, notes, strict=True)):
                if end and end.value and found and found.op is end.op:
                    is_named = f"argument {end.value.index} of" in note.message
                    notes[number] = end if is_named or not found.value else found
        return Fault(diagnostic, node, notes, trails)
