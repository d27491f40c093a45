"""Variables."""

from collections.abc import Sequence

from tosalint.graph.ops import Op
from tosalint.ranges.known import FlowRule, Known, Machine


def variable_write(machine: Machine, op: Op, operands: Sequence[Known]) -> list[Known]:
    machine.write(op, operands[0])
    return []


FLOW_RULES: dict[str, FlowRule] = {
    "tosa.variable": lambda _machine, _op, _operands: [],
    "tosa.variable_read": lambda machine, op, _operands: [machine.read(op)],
    "tosa.variable_write": variable_write,
}
