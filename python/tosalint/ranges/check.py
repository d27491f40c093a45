"""All that `tosalint ranges` says about a function."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import cached_property

from tosalint.analysis.entry import entry_function, entry_points, given_arguments
from tosalint.analysis.findings import Finding, Locator
from tosalint.analysis.result import Result
from tosalint.analysis.walker import analyse
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.record import Diagnostic, as_error
from tosalint.evaluate.inputs import Inputs, Range, checked_inputs
from tosalint.evaluate.program import Program
from tosalint.evaluate.seeded import Seeded
from tosalint.graph.arrays import Array, dtype_of, element_of, limits_of
from tosalint.graph.ops import Op
from tosalint.graph.types import Element
from tosalint.ranges.findings import Ranges, Verdict
from tosalint.ranges.known import ELIDED
from tosalint.ranges.safe_ranges import safe_ranges
from tosalint.ranges.walker import ranges_of
from tosalint.ranges.warnings import dead_values, wrong_zero_points
from tosalint.ranges.witness import Witness, witnesses

_MOST_BITS = 16
"""Any value of an integer type up to this width is a fair input."""


class RangeCheck:
    def __init__(self, analysis: Result, function: Op, inputs: Inputs | None = None) -> None:
        """`analysis` is of the whole graph. With errors, no op fails. Raises RequestError."""
        inputs = inputs or Inputs()
        inputs = checked_inputs(function, inputs) if inputs != Inputs() else inputs
        if inputs.shapes:
            entries = {function: given_arguments(function, inputs.shapes)[0]}
            options = analysis.options._replace(entries=entries, memo=None)
            analysis = analyse(analysis.root, analysis.registry, options)
        self.analysis, self.function, self._inputs = analysis, function, inputs
        self._seeded = Seeded(analysis)
        self.open: dict[int, Element] = {}
        """The arguments whose whole type is no evidence of a fault, and that have no range."""
        self._fair = dict(inputs.ranges)
        for value in next(function.blocks()).arguments:
            element = element_of(value.type)
            if element and value.index not in {*inputs.ranges, *inputs.arrays}:
                if dtype_of(element).kind == "f" or element.bits > _MOST_BITS:
                    self.open[value.index] = element
                else:
                    self._fair[value.index] = limits_of(element)
        self.ranges = self._bounded({})

    def _bounded(self, more: Mapping[int, Range], ops: Collection[Op] = ()) -> Ranges:
        inputs, last = self._inputs, None
        if ops and set(ops) <= set(next(self.function.blocks()).ops):
            last = max(ops, key=lambda op: op.number)
        given: dict[int, Range | Array] = {**more, **inputs.ranges, **inputs.arrays}
        filled = (lambda op: self._seeded.weight(op, inputs.seed)) if inputs.fill_elided else None
        return ranges_of(self.analysis, self.function, given, filled, last)

    @cached_property
    def witnesses(self) -> dict[Op, Witness]:
        is_waived = self.analysis.options.is_waived or (lambda _op, _code: False)
        suspects = {
            op
            for op, origins in self.ranges.suspects.items()
            if origins.isdisjoint([ELIDED, *self.open]) and not is_waived(op, Code.UNDEFINED_RESULT)
        }
        if suspects and not self.analysis.errors:
            inputs = self._inputs._replace(ranges=self._fair, fill_elided=True)
            with suppress(RequestError):  # an argument that cannot be made up
                return witnesses(
                    Program(self.analysis, self.function, inputs), self.ranges, suspects
                )
        return {}

    def verdict(self, op: Op) -> Verdict | None:
        return "fails" if op in self.witnesses else self.ranges.verdict(op)

    def safe_ranges(self) -> tuple[dict[int, Range], set[Op]]:
        """For the open arguments that a doubt depends on, and the ops that these ranges prove."""
        suspects = self.ranges.suspects
        ops = [op for op, origins in suspects.items() if not origins.isdisjoint(self.open)]
        elements = {n: e for n, e in self.open.items() if any(n in suspects[op] for op in ops)}
        doubts = {op: self.ranges.doubts[op] for op in ops}
        return safe_ranges(self._bounded, elements, doubts) if ops else ({}, set())

    def warnings(self) -> list[Finding]:
        """A bound after a broken op says little, so no value there is called dead."""
        first = min((op.number for op in self.witnesses), default=None)
        dead = dead_values(self.ranges)
        found = [f for f in dead if first is None or f.op.number < first]
        return [*found, *wrong_zero_points(self.ranges)]

    def errors(self) -> list[Finding]:
        found = list(self.analysis.errors)
        for witness in self.witnesses.values():
            flags = " --fill-elided" * (self.ranges.has_elided or self._inputs.fill_elided)
            flags += f" --seed={self._inputs.seed}" * bool(flags and self._inputs.seed)
            how = f"`tosalint ranges --witness=DIR` writes it, for `tosalint run --input{flags}`"
            details = [*witness.finding.details, f"an input in range does this; {how}"]
            found.append(witness.finding._replace(details=details))
        return found

    def diagnostics(self, locator: Locator) -> list[Diagnostic]:
        """In program order, without those that are waived."""
        is_waived = self.analysis.options.is_waived or (lambda _op, _code: False)
        found = [
            (f.op, f.diagnostic(locator)) for f in self.warnings() if not is_waived(f.op, f.code)
        ]
        found += [(f.op, as_error(f.diagnostic(locator))) for f in self.errors()]
        return [diagnostic for _, diagnostic in sorted(found, key=lambda pair: pair[0].number)]


def check_ranges(
    analysis: Result, function: str | None, inputs: Inputs | None = None
) -> list[RangeCheck]:
    """Of the function that is named or that the inputs are for, or else of each entry point."""
    root = analysis.root
    is_for_one = function is not None or bool(inputs and (inputs.arrays or inputs.ranges))
    functions = [entry_function(root, function)] if is_for_one else entry_points(root)
    return [RangeCheck(analysis, entry, inputs) for entry in functions]


def range_diagnostics(checks: Iterable[RangeCheck], locator: Locator) -> list[Diagnostic]:
    found = (d for check in checks for d in check.diagnostics(locator))
    return [*{(d.line, d.column, d.code): d for d in found}.values()]
