"""Valid ops that upstream's verifier refuses by mistake, or crashes on."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from tosalint.graph.constants import constant_of
from tosalint.graph.ops import Op
from tosalint.graph.schema import Schema
from tosalint.graph.types import Dims

Written = Sequence[Dims | None]
Quirk = Callable[[Op, Written, Dims | None], str | None]
"""Upstream's mistake about an op whose operands and result are written with these dims."""


def has_fatal_resource(op: Op, schema: Schema) -> bool:
    """Upstream reads a zero point, or the shift of a product, as if no resource could hold it."""
    for slot, value in zip(schema.operands, op.operands, strict=False):
        is_shift = slot.name == "shift" and all(s.name != "multiplier" for s in schema.operands)
        constant = constant_of(value) if is_shift or slot.name.endswith("_zp") else None
        if constant and constant.is_resource:
            return True
    return False


def unranked_broadcast(_op: Op, operands: Written, result: Dims | None) -> str | None:
    if result is None or None not in operands:
        return None
    ranked = [dims for dims in operands if dims is not None]
    for size, *column in zip(result, *ranked, strict=False):
        if set(column) == {1} and size not in (1, None):
            return "it leaves an unranked operand out of the broadcast"
    return None


def unranked_product(op: Op, operands: Written, result: Dims | None) -> str | None:
    return unranked_broadcast(op, operands[:2], result)


def open_padding(op: Op, operands: Written, result: Dims | None) -> str | None:
    constant = constant_of(op.operands[1])
    amounts = (constant.integers() if constant else None) or ()
    sides = (operands[0] or (), result or (), amounts[::2], amounts[1::2])
    for size, padded, *ends in zip(*sides, strict=False):
        if -1 in ends and size is not None and padded is not None:
            return "it adds a padding of -1 as a number"
    return None


def dynamic_channels(op: Op, operands: Written, result: Dims | None) -> str | None:
    input, multiplier, shift = operands[:3]
    is_open = op.attributes.get("per_channel") and result is not None and input and not input[-1]
    if is_open and any(dims and dims[0] for dims in (multiplier, shift)):
        return "it compares the number of multipliers with a dynamic dim"
    return None


def dynamic_lookup(_op: Op, operands: Written, result: Dims | None) -> str | None:
    pairs = zip(operands[0] or (), result or (), strict=False)
    if any(size is None and declared is not None for size, declared in pairs):
        return "it compares a static dim of the result with a dynamic dim of the input"
    return None


def dynamic_kernel(_op: Op, operands: Written, result: Dims | None) -> str | None:
    axes = zip(*((dims or ())[1:3] for dims in (*operands[:2], result)), strict=False)
    if any(size and declared and kernel is None for size, kernel, declared in axes):
        return "it adds a dynamic kernel size as a number"
    return None
