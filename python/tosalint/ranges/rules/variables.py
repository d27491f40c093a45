"""Variables."""

from collections.abc import Sequence

from tosalint.analysis.result import Result
from tosalint.graph.arrays import element_of
from tosalint.graph.attributes import Elements
from tosalint.graph.ops import Op
from tosalint.ranges.interval import anything, exactly
from tosalint.ranges.known import ELIDED, UNWRITTEN, FlowRule, Known, Machine, Variables


def declaration(analysis: Result, function: Op, access: Op) -> Op | None:
    name, table = access.attributes.get("name"), analysis.tables.get(function)
    found = table.symbols.get(str(getattr(name, "name", name))) if table else None
    return found if found and found.name == "tosa.variable" else None


def initial_variables(analysis: Result, function: Op, ops: Sequence[Op]) -> Variables:
    """Those that these ops read. Another entry point may have written one before."""
    reads = [op for op in ops if op.name == "tosa.variable_read" and op.results]
    others = set(analysis.root.walk()).difference(ops) if reads else set()
    writes = (op for op in others if op.name == "tosa.variable_write")
    shared, variables = {declaration(analysis, function, op) for op in writes}, {}
    for read in reads:
        if variable := declaration(analysis, function, read):
            initial, element = (
                variable.attributes.get("initial_value"),
                element_of(read.results[0].type),
            )
            array = initial.array() if isinstance(initial, Elements) else None
            origins = [UNWRITTEN] if initial is None else [ELIDED] * (array is None)
            origins += [ELIDED] * (variable in shared)
            interval = anything(element) if array is None or origins else exactly(array)
            variables[variable] = Known(interval, element, frozenset(origins))
    return variables


def variable_write(machine: Machine, op: Op, operands: Sequence[Known]) -> list[Known]:
    machine.write(op, operands[0])
    return []


FLOW_RULES: dict[str, FlowRule] = {
    "tosa.variable": lambda _machine, _op, _operands: [],
    "tosa.variable_read": lambda machine, op, _operands: [machine.read(op)],
    "tosa.variable_write": variable_write,
}
