"""Runs the ops of a function in order, through regions and calls."""

from collections.abc import Callable, Sequence

import numpy as np

from tosalint.analysis.findings import Finding, Remark
from tosalint.analysis.result import Result
from tosalint.diagnostics.codes import Code
from tosalint.evaluate.call import Call, StoppedError
from tosalint.evaluate.limits import MOST_DEPTH
from tosalint.evaluate.operation import Evaluator
from tosalint.graph.arrays import Array
from tosalint.graph.attributes import Elements
from tosalint.graph.ops import Block, Op, Value
from tosalint.graph.recursion import descend

Observer = Callable[[Op, Sequence[Array], Sequence[Array]], None]
"""Sees each op that has run, with its operands and results; one in a loop, at each step."""


class Interpreter:
    def __init__(self, analysis: Result, filled: Callable[[Op], Array | None]) -> None:
        self.filled = filled
        self.warnings: list[Finding] = []
        self.latest = analysis.root
        self._analysis = analysis
        self._evaluator = Evaluator(analysis.registry, analysis.options.is_waived, self)
        self._last_uses: dict[Block, dict[Op, list[Value]]] = {}
        self._observer: Observer | None = None
        self._function = analysis.root
        self._values: dict[Value, Array] = {}
        self._variables: dict[str, Array] = {}
        self._depth = 0

    def run(
        self, function: Op, arguments: Sequence[Array], observer: Observer | None
    ) -> list[Array]:
        """The variables start afresh. Raises StoppedError."""
        self.warnings, self._variables, self._observer, self._depth = [], {}, observer, 0
        return self._enter(function, arguments)

    def _enter(self, function: Op, arguments: Sequence[Array]) -> list[Array]:
        outer = self._function, self._values
        self._function, self._values = function, {}
        try:
            return self.run_block(next(function.blocks()), arguments)
        finally:
            self._function, self._values = outer

    def _run_ops(self, block: Block, arguments: Sequence[Array]) -> list[Array]:
        values, last_uses = self._values, self._last_uses.get(block)
        if last_uses is None:
            last_uses = self._last_uses[block] = _last_uses(block)
        # The branches of a cond_if may leave out their arguments, and use the operands by name.
        values.update(zip(block.arguments, arguments, strict=False))
        self._depth += 1
        for op in block.ops[:-1]:
            values.update(zip(op.results, self._run_op(op), strict=True))
            for value in last_uses.get(op, ()):
                del values[value]
        self._depth -= 1
        last = block.ops[-1] if block.ops else block.parent
        if self._analysis.registry.role(last) != "terminator":
            raise StoppedError(Finding(last, Code.CANNOT_RUN, "has no kernel, so it cannot run"))
        return self._operands(last)

    def _operands(self, op: Op) -> list[Array]:
        try:
            return [self._values[value] for value in op.operands]
        except KeyError:
            message = "uses a value that is not defined before it in its function"
            raise StoppedError(Finding(op, Code.CANNOT_RUN, message)) from None

    def _run_op(self, op: Op) -> list[Array]:
        self.latest, operands = op, self._operands(op)
        results = self._evaluator.apply(op, operands)
        if results and results[0].dtype.kind == "f" and not self.warnings:
            self._watch_for_not_finite(op, operands, results)
        if self._observer:
            self._observer(op, operands, results)
        return results

    def _watch_for_not_finite(self, op: Op, operands: list[Array], results: list[Array]) -> None:
        if not operands or op.regions or self._analysis.registry.role(op) in ("view", "call"):
            return
        made = next((array for array in results if not _is_finite(array)), None)
        is_waived = self._analysis.options.is_waived
        if made is None or (is_waived and is_waived(op, Code.NOT_FINITE)):
            return
        if all(map(_is_finite, operands)):
            places = np.argwhere(~np.isfinite(made))
            message = (
                f"makes {made[tuple(places[0])]!s} from finite operands, "
                f"at output{places[0].tolist() or ''}"
            )
            details = [f"{len(places):,} of {made.size:,} elements are not finite"]
            self.warnings.append(Finding(op, Code.NOT_FINITE, message, details))

    # What follows serves the kernels; see Machine.

    def run_block(self, block: Block, arguments: Sequence[Array]) -> list[Array]:
        # A level takes more frames here than in the analysis, so it counts double.
        return descend(2 * self._depth, self._run_ops, block, arguments)

    def run_function(self, call: Call, name: str, arguments: Sequence[Array]) -> list[Array]:
        callee = self._symbol(call, name)
        if not any(callee.blocks()):
            raise call.refusal(f"calls @{name}, which has no body")
        if self._depth > MOST_DEPTH:
            raise call.refusal(f"passes the limit of {MOST_DEPTH:,} calls within calls")
        try:
            return self._enter(callee, arguments)
        except StoppedError as stop:
            remark = Remark(call.op, f"@{name} is called here")
            if remark not in stop.finding.remarks:
                stop.finding = stop.finding._replace(remarks=[*stop.finding.remarks, remark])
            raise

    def read(self, call: Call, name: str) -> Array:
        if name not in self._variables:
            variable = self._symbol(call, name)
            initial = variable.attributes.get("initial_value")
            if not isinstance(initial, Elements):
                message = f"reads @{name}, which has no initial value and has not been written"
                raise StoppedError(Finding(call.op, Code.UNDEFINED_RESULT, message))
            self._variables[name] = call.data(variable, initial)
        return self._variables[name]

    def write(self, name: str, value: Array) -> None:
        self._variables[name] = value

    def _symbol(self, call: Call, name: str) -> Op:
        found = self._analysis.tables[self._function].symbols.get(name)
        if found is None:
            raise call.refusal(f"refers to @{name}, which is outside what was given to run")
        return found


def _is_finite(array: Array) -> bool:
    return array.dtype.kind != "f" or bool(np.isfinite(array).all())


def _last_uses(block: Block) -> dict[Op, list[Value]]:
    """For each op, the results of this block's ops that nothing needs after it."""
    last: dict[Value, Op] = {}
    for op in block.ops:
        for inner in op.walk() if op.regions else [op]:
            last.update((value, op) for value in inner.operands if value in last)
        last.update(dict.fromkeys(op.results, op))
    ending: dict[Op, list[Value]] = {}
    for value, op in last.items():
        ending.setdefault(op, []).append(value)
    return ending
