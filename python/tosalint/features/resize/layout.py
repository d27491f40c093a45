"""Elementwise ops, and those that move, join or reduce dims, at a new size."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from math import prod
from operator import mul

from tosalint.features.resize.extents import (
    Extent,
    Factor,
    Origin,
    Shape,
    joined,
    new_sizes,
    regrouped,
)
from tosalint.features.resize.flow import Doubt, Flow
from tosalint.features.resize.model import axis_of, sizes_of
from tosalint.features.resize.request import EXPORT_AGAIN, RefusalError
from tosalint.graph.ops import Op


def _with(shape: Shape, axis: int, *extents: Extent) -> Shape:
    return *shape[:axis], *extents, *shape[axis + 1 :]


def elementwise(flow: Flow, op: Op) -> Shape:
    operands = [flow.operand(op, position) for position in flow.model.data(op)]
    result = []
    for axis, column in enumerate(zip(*operands, strict=True)):
        full = [extent for extent in column if extent.old > 1 or extent.new > 1]
        if full and any(f.is_guess and f.new == 1 for extent in column for f in extent.factors):
            raise RefusalError(op, "spreads a pool's result over a map, so that pool is global")
        result.append(flow.meet(op, f"dim {axis}", full) if full else column[0])
    if op.attributes.get("per_channel") and result[-1].changes:
        channels = f"{result[-1].new} channels, but has a scale for each of {result[-1].old}"
        raise RefusalError(op, f"would get {channels}")
    return tuple(result)


def _along(flow: Flow, op: Op, how: str) -> tuple[Shape, int]:
    shape, axis = flow.operand(op), axis_of(op)
    if flow.job.is_batch and shape[axis].changes:
        raise flow.mixing(op, f"{how} the batch")
    return shape, axis


def reduction(flow: Flow, op: Op) -> Shape:
    return _with(*_along(flow, op, "reduces"), Extent())


def search(flow: Flow, op: Op) -> Shape:
    return _with(*_along(flow, op, "searches"))


def reverse(flow: Flow, op: Op) -> Shape:
    shape, axis = _along(flow, op, "reverses")
    return _with(shape, axis, Extent.of(shape[axis].old, shape[axis].new))


def concat(flow: Flow, op: Op) -> Shape:
    operands = [flow.operand(op, position) for position in range(len(op.operands))]
    along, columns = axis_of(op), list(zip(*operands, strict=True))
    if flow.job.is_batch and any(extent.changes for extent in columns[along]):
        raise flow.mixing(op, "joins other rows to the batch")
    return tuple(
        joined(column) if axis == along else flow.meet(op, f"dim {axis}", column)
        for axis, column in enumerate(columns)
    )


def transpose(flow: Flow, op: Op) -> Shape:
    shape = flow.operand(op)
    return tuple(shape[axis] for axis in flow.model.entries(op, "perms"))


def pad(flow: Flow, op: Op) -> Shape:
    result, amounts = list(flow.operand(op)), list(flow.model.amounts(op, "padding"))
    for axis, extent in enumerate(result):
        before, after = amounts[2 * axis : 2 * axis + 2]
        if not (before or after):
            continue
        if flow.job.is_batch and extent.changes:
            raise flow.mixing(op, "pads the batch")
        is_restored = extent.changes and flow.job.survey.is_fitted(op, axis)
        if is_restored:
            amounts[2 * axis + 1] = before
            flow.editor.note("restored the end of a pad that had been fitted to a stride", op)
        elif extent.changes:
            flow.editor.note("assumed that a pad keeps its amounts", op)
        old, new = before + extent.old + after, before + extent.new + amounts[2 * axis + 1]
        result[axis] = Extent.single(Factor(old, new, is_restored=is_restored, is_padded=True))
    flow.editor.set_list(op, "padding", amounts)
    return tuple(result)


def _repeats_rows(flow: Flow, op: Op, axis: int) -> bool:
    """Whether reshapes merge the copies into the dim before, as when a map is upsampled."""
    rows, users = prod(sizes_of(op.results[0])[:axis]), flow.model.users[op.results[0]]
    return all(
        flow.model.kind(user) == "reshape"
        and rows not in accumulate(sizes_of(user.results[0]), mul, initial=1)
        for user in users
    )


def tile(flow: Flow, op: Op) -> Shape:
    result, multiples = [], []
    for axis, (extent, size) in enumerate(
        zip(flow.operand(op), sizes_of(op.results[0]), strict=True)
    ):
        copies = Extent.of(size // extent.old)
        if copies.old > 1 and (flow.job.is_batch or not _repeats_rows(flow, op, axis)):
            copies = flow.open(origin := Origin(op, axis), copies.old)
            if copies.is_open and extent.old == 1:
                flow.unmet[origin] = size
        result.append(Extent(copies.factors + extent.factors))
        multiples.append(copies.new)
    if flow.editor.set_list(op, "multiples", multiples):
        flow.editor.note("changed a tile to the size of what it is used with", op)
    return tuple(result)


def reshape(flow: Flow, op: Op) -> Shape:
    shape, sizes = flow.operand(op), sizes_of(op.results[0])
    result = regrouped(shape, sizes, partial(_split, flow, op))
    if result is None and flow.job.is_batch:
        raise flow.mixing(op, "cuts across the batch")
    if result is None:
        old = list(sizes_of(op.operands[0]))
        message = f"cuts across the dims of {old} to make {list(sizes)}, and one of them changes"
        raise RefusalError(op, message, EXPORT_AGAIN)
    if new_sizes(result) != sizes:
        flow.editor.set_list(op, "shape", new_sizes(result))
        flow.editor.note("changed the shape of a reshape", op)
    return result


def _split(flow: Flow, op: Op, factor: Factor, major: int) -> Sequence[Factor] | None:
    if flow.job.is_batch:
        return None
    if len(factor.parts) == major and len({(part.old, part.new) for part in factor.parts}) == 1:
        return [Factor(major, major), *factor.parts[0].factors]
    minor = factor.old // major
    if op in flow.job.second_readings:
        # Any other size shows whether the rest of the model could take this reading.
        size = minor + 1 if factor.new % major else factor.new // major
        return [Factor(major, major), Factor(minor, size, is_guess=True)]
    split = f"splits a dim of {factor.old} into {major} blocks of {minor}"
    if factor.new % minor:
        raise RefusalError(op, f"{split}, but the new size {factor.new} is no multiple of {minor}")
    message = f"{split}, and nothing tells which of the two numbers follows the size"
    flow.doubts[op] = Doubt("split", RefusalError(op, message, EXPORT_AGAIN))
    flow.editor.note("assumed that a reshape splits a dim into blocks of a fixed size", op)
    return [Factor(major, factor.new // minor), Factor(minor, minor)]


def product(flow: Flow, op: Op, inner: int = 1) -> Shape:
    (batch, rows, depth), right = flow.operand(op), flow.operand(op, 1)
    flow.contract(op, "the inner dim", depth, 1, inner)
    batches = [batch, right[0]] if right[0].old == batch.old else [batch]
    return flow.meet(op, "dim 0", batches), rows, right[3 - inner]


def gather(flow: Flow, op: Op) -> Shape:
    (batch, rows, channels), indices = flow.operand(op), flow.operand(op, 1)
    if rows.changes and flow.job.is_batch:
        raise flow.mixing(op, "can pick rows of any sample")
    if rows.changes:
        table = "an index table" if op.operands[1] in flow.model.constants else "indices"
        message = f"has {table} made for {rows.old} rows, but would get {rows.new}"
        raise RefusalError(op, message, EXPORT_AGAIN)
    count = Extent.of(sizes_of(op.results[0])[1] // indices[1].old)
    picked = Extent(indices[1].factors + count.factors)
    return flow.meet(op, "dim 0", [batch, indices[0]]), picked, channels
