"""Finds who holds each tensor, has the layouts chosen, and moves the ops."""

from tosalint.graph.constants import constant_of
from tosalint.graph.ops import Op, Value
from tosalint.graph.types import TensorType
from tosalint.rewrite.new_ops import tabled_types
from tosalint.rewrite.rewriter import Rewriter
from tosalint.transforms.simplify.data import array_of, is_elided, movable_dims
from tosalint.transforms.simplify.layout.choice import OP, Holder, Tensor, best_layouts
from tosalint.transforms.simplify.layout.movers import (
    is_plain_transpose,
    move,
    movers_of,
    seen_through,
)
from tosalint.transforms.simplify.permutations import in_order


def choose_layouts(rewriter: Rewriter) -> None:
    ops = rewriter.walk()
    transposed = {_element(op.operands[0]) for op in ops if is_plain_transpose(op, rewriter)}
    if not transposed:
        return
    transposed.update(
        tabled_types(rewriter.registry.descriptions["tosa.transpose"].types, "input", ())
    )
    missing = _made_from_missing_weights(ops)
    tensors: dict[Value, Tensor] = {}

    def hold(value: Value, holder: Holder) -> None:
        if dims := movable_dims(value):
            if value not in tensors:
                # A type that TOSA cannot transpose, such as i48, must not get a transpose.
                price = 1 if value in missing else OP if _element(value) in transposed else OP**2
                maker = makers.get(value)
                tensors[value] = Tensor(dims, [Holder(maker, in_order(len(dims)))], price)
            tensors[value].holders.append(holder)

    movers = [m for op in ops if missing.isdisjoint(op.results) for m in movers_of(op, rewriter)]
    makers = {mover.op.results[0]: mover for mover in movers if mover.has_result}
    users = {(mover.op, position): mover for mover in movers for position in mover.operands}
    for op in (op for op in ops if not is_plain_transpose(op, rewriter)):
        for position, value in enumerate(op.operands):
            if (op, position) not in users or not _absorbs_transposes(value):
                source, perms = seen_through(value, rewriter)
                hold(source, Holder(users.get((op, position)), perms))
    layouts = best_layouts(list(tensors.values()))
    for mover in filter(layouts.__contains__, movers):
        rewriter.note("changed the layout", mover.op)
        move(mover, layouts[mover], rewriter)


def _element(value: Value) -> str:
    assert isinstance(value.type, TensorType)
    return value.type.element.name


def _absorbs_transposes(value: Value) -> bool:
    return is_elided(value) or array_of(value) is not None


def _made_from_missing_weights(ops: list[Op]) -> set[Value]:
    """Ops on these count for next to nothing, as they would fold if the weights were there."""
    found: set[Value] = set()
    for op in ops:
        if op.operands:
            is_fixed = all(value in found or constant_of(value) for value in op.operands)
            if is_fixed and not (op.regions or found.isdisjoint(op.operands)):
                found.update(op.results)
        else:
            found.update(v for v in op.results if (data := constant_of(v)) and data.is_elided())
    return found
