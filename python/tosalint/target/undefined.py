"""Ops that are valid, but whose result the specification leaves open for some or all inputs."""

from collections.abc import Iterator
from itertools import pairwise

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.codes import Code
from tosalint.graph.constants import constant_of
from tosalint.graph.ops import Op
from tosalint.rules.tosa.same_shape import SLOPE

_INTERPOLATED = 513


def undefined_results(root: Op) -> Iterator[Finding]:
    if any(
        template.name in ("tosa.table", "tosa.variable_read") for template in root.first_by_template
    ):
        ops = root.walk()
        yield from _steep_tables(ops)
        yield from _unwritten_reads(ops)


def _steep_tables(ops: list[Op]) -> Iterator[Finding]:
    for op in ops:
        is_table = op.name == "tosa.table" and len(op.operands) == 2
        table = constant_of(op.operands[1]) if is_table else None
        entries = (table.stored or ()) if table and table.count == _INTERPOLATED else ()
        for index, (low, high) in enumerate(pairwise(entries)):
            if isinstance(step := high - low, int) and not SLOPE.admit(step):
                message = (
                    f"has table entries {index} and {index + 1} that are {abs(step)} apart, "
                    "but TOSA interpolates only over a step that fits in i16"
                )
                help = "halve the table's values, and double the scale of the result"
                yield Finding(op, Code.UNDEFINED_RESULT, message, help=help, cause="a steep table")
                break


def _unwritten_reads(ops: list[Op]) -> Iterator[Finding]:
    declared = [op for op in ops if op.name == "tosa.variable"]
    writers = [op for op in ops if op.name == "tosa.variable_write"]
    writers += [op for op in declared if "initial_value" in op.attributes]
    empty = {op.variable for op in declared} - {op.variable for op in writers}
    for op in ops:
        if op.name == "tosa.variable_read" and op.variable in empty:
            message = f"reads @{op.variable}, which has no initial value and is never written"
            help = "give the variable an initial value"
            yield Finding(op, Code.UNDEFINED_RESULT, message, help=help, cause="an empty variable")
