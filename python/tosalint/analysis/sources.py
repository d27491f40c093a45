"""Traces a number in a message back to the op that made it."""

from collections.abc import Mapping

from tosalint.analysis.findings import Remark
from tosalint.graph.attributes import Integers
from tosalint.graph.ops import Block, Op, Value
from tosalint.rules import RULES
from tosalint.rules.facts import Fact, Tensor, sizes_in
from tosalint.rules.violation import Violation
from tosalint.solver.forms import resolve

_MOST_HOPS = 100


def remarks_on(violation: Violation, facts: Mapping[Value, Fact]) -> list[Remark]:
    texts: dict[tuple[Op, str], list[str]] = {}
    for text, value, axis in violation.sources:
        for _ in range(_MOST_HOPS):
            if axis is None or (earlier := _passed_from(value, axis, facts)) is None:
                break
            value, axis = earlier
        if place := _place(value, axis, facts):
            texts.setdefault(place, []).append(text)
    remarks = [
        Remark(op, f"{' and '.join(sizes)} come{'s' * (len(sizes) == 1)} from {source}")
        for (op, source), sizes in texts.items()
    ]
    for op in violation.restrictors:
        if isinstance(op, Op):
            remarks.append(Remark(op, f"this '{op.name}' has already restricted the same size"))
    return remarks


def _passed_from(value: Value, axis: int, facts: Mapping[Value, Fact]) -> tuple[Value, int] | None:
    """The operand dim that an op merely hands on to its result."""
    op, fact = value.owner, facts.get(value)
    if not (isinstance(op, Op) and op.name in RULES and isinstance(fact, Tensor) and fact.dims):
        return None
    size, perms = resolve(fact.dims[axis]), op.attributes.get("perms")
    if op.name == "tosa.transpose" and isinstance(perms, Integers) and axis < len(perms.values):
        axis = perms.values[axis]
    elif not RULES[op.name].elementwise:
        return None
    for operand in op.operands:
        dims = sizes_in(facts[operand]) if operand in facts else ()
        if len(dims) == len(fact.dims) and 0 <= axis < len(dims) and resolve(dims[axis]) == size:
            return operand, axis
    return None


def _place(value: Value, axis: int | None, facts: Mapping[Value, Fact]) -> tuple[Op, str] | None:
    owner = value.owner
    if isinstance(owner, Block):
        whose = f"@{owner.parent.symbol}" if owner.parent.symbol else f"this '{owner.parent.name}'"
        return owner.parent, f"argument {value.index} of {whose}"
    if owner is None:
        return None
    change = ""
    if axis is not None and owner.operands and "reshape" not in owner.name:
        before, after = (facts.get(found) for found in (owner.operands[0], value))
        if before and after and axis < len(sizes_in(before)) == len(sizes_in(after)):
            old, new = sizes_in(before)[axis], sizes_in(after)[axis]
            if isinstance(old, int) and old != new:
                change = f", whose input has {old}"
    return owner, f"this '{owner.name}'{change}"
