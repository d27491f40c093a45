"""Adds reshapes to a graph, and takes the -1 out of shapes that are known."""

from collections.abc import Sequence

from tosalint.analysis.frames import by_owner, common, reachable
from tosalint.analysis.result import Result
from tosalint.graph.attributes import Number
from tosalint.graph.constants import constant_of
from tosalint.graph.ops import Op, Value
from tosalint.graph.patch import Patch
from tosalint.graph.types import ShapeType, TensorType, element_named
from tosalint.rules.core.facts import static_part

Entry = int | tuple[Value, int]
"""A size, or a value and the axis that has it."""


def axis_attribute(axis: int) -> Number:
    return Number(axis, element_named("i32"))


def joined_shape(patch: Patch, user: Op, entries: Sequence[Entry]) -> Value:
    def part(entry: Entry) -> Value:
        if isinstance(entry, int):
            return patch.shape(user, [entry])
        axis = {"axis": axis_attribute(entry[1])}
        return patch.insert(user, "tosa.dim", [entry[0]], ShapeType(1), axis)

    return patch.insert(user, "tosa.concat_shape", [*map(part, entries)], ShapeType(len(entries)))


def new_shape(patch: Patch, user: Op, entries: Sequence[Entry]) -> Value:
    """For a reshape. A -1 serves for one unknown; more need the shape ops of TOSA 1.1."""
    if sum(not isinstance(entry, int) for entry in entries) > 1:
        return joined_shape(patch, user, entries)
    return patch.shape(user, [entry if isinstance(entry, int) else -1 for entry in entries])


def reshaped(patch: Patch, user: Op, value: Value, entries: Sequence[Entry]) -> Value:
    assert isinstance(value.type, TensorType)
    written = value.type.with_dims(tuple(n if isinstance(n, int) else None for n in entries))
    return patch.insert(user, "tosa.reshape", [value, new_shape(patch, user, entries)], written)


def without_wildcards(result: Result) -> tuple[Patch, list[Op]]:
    """Writes the size for a -1 in a reshape or slice. Also gives the ops that had one."""
    patch, changed, replaced = Patch(result.root), [], set()
    for frames in by_owner(reachable(result.roots)).values():
        for op in frames[0].sites:
            rule = result.registry.of(op)
            if not (rule and rule.result_shape) or op in result.failed:
                continue
            shape = constant_of(op.operands[-1])
            dims = common([static_part(frame.facts[op.results[0]]) for frame in frames])
            if shape and -1 in (shape.integers() or ()) and dims and None not in dims:
                patch.set_operand(op, -1, patch.shape(op, [dim or 0 for dim in dims]))
                changed.append(op)
                replaced.add(op.operands[-1].owner)
    if changed:
        patch.erase_unused(replaced.__contains__)
    return patch, changed
