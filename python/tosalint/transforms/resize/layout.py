"""Elementwise ops, and those that move, join or reduce dims, at a new size."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from math import prod
from operator import mul

from tosalint.graph.ops import Op
from tosalint.shapes.window import Pads, Window, same_pads
from tosalint.transforms.resize import readings
from tosalint.transforms.resize.extents import (
    Extent,
    Factor,
    Origin,
    Shape,
    joined,
    new_sizes,
    regrouped,
)
from tosalint.transforms.resize.model import axis_of, sizes_of
from tosalint.transforms.resize.padding import rounded
from tosalint.transforms.resize.propagation import Propagation
from tosalint.transforms.resize.refusal import RefusalError, UnknownError


def _with(shape: Shape, axis: int, *extents: Extent) -> Shape:
    return *shape[:axis], *extents, *shape[axis + 1 :]


def elementwise(run: Propagation, op: Op) -> Shape:
    operands = [run.operand(op, position) for position in run.model.data(op)]
    result = []
    for axis, column in enumerate(zip(*operands, strict=True)):
        full = [extent for extent in column if extent.old > 1 or extent.new > 1]
        result.append(run.meet(op, f"dim {axis}", full) if full else column[0])
    if op.attributes.get("per_channel") and result[-1].changes:
        channels = f"{result[-1].new} channels, but has a scale for each of {result[-1].old}"
        raise RefusalError(op, f"would get {channels}")
    return tuple(result)


def _along(run: Propagation, op: Op, how: str) -> tuple[Shape, int]:
    shape, axis = run.operand(op), axis_of(op)
    if run.job.is_batch and shape[axis].changes:
        raise run.mixing(op, f"{how} the batch")
    return shape, axis


def reduction(run: Propagation, op: Op) -> Shape:
    return _with(*_along(run, op, "reduces"), Extent())


def search(run: Propagation, op: Op) -> Shape:
    return _with(*_along(run, op, "searches"))


def reverse(run: Propagation, op: Op) -> Shape:
    shape, axis = _along(run, op, "reverses")
    return _with(shape, axis, Extent.of(shape[axis].old, shape[axis].new))


def concat(run: Propagation, op: Op) -> Shape:
    operands = [run.operand(op, position) for position in range(len(op.operands))]
    along, columns = axis_of(op), list(zip(*operands, strict=True))
    if run.job.is_batch and any(extent.changes for extent in columns[along]):
        raise run.mixing(op, "joins other rows to the batch")
    return tuple(
        joined(column) if axis == along else run.meet(op, f"dim {axis}", column)
        for axis, column in enumerate(columns)
    )


def transpose(run: Propagation, op: Op) -> Shape:
    shape = run.operand(op)
    return tuple(shape[axis] for axis in run.model.entries(op, "perms"))


def pad(run: Propagation, op: Op) -> Shape:
    result, amounts = list(run.operand(op)), list(run.model.amounts(op, "padding"))
    for axis, extent in enumerate(result):
        before, after = amounts[2 * axis : 2 * axis + 2]
        if not (before or after):
            continue
        if run.job.is_batch and extent.changes:
            raise run.mixing(op, "pads the batch")
        is_restored = extent.changes and run.job.padding_style.is_fitted(op, axis)
        old = before + extent.old + after
        if is_restored:
            after = _restored(run, op, axis, extent.new, before, after)
        elif extent.changes:
            before, after = _amounts(run, op, axis, extent, before, after)
        amounts[2 * axis : 2 * axis + 2] = max(before, 0), max(after, 0)
        new = before + extent.new + after
        result[axis] = Extent.single(Factor(old, new, is_restored=is_restored, is_padded=True))
    run.rewriter.update(op, padding=amounts)
    return tuple(result)


def _restored(run: Propagation, op: Op, axis: int, size: int, before: int, after: int) -> int:
    """The end of a pad that looks as if it was shortened to fit a stride."""
    padding_style = run.job.padding_style
    if padding_style.may_be_one_sided(before, after):
        window = padding_style.windows_after[op, axis]
        ends = {readings.SYMMETRIC: before, readings.FIXED: after}
        fitted = {
            reading: rounded(window._replace(size=size, before=before, after=end))
            for reading, end in ends.items()
        }
        if run.reader.ask(readings.PADDING, op, fitted) == readings.FIXED:
            return after
    run.rewriter.note("restored the end of a pad that had been fitted to a stride", op)
    return before


def _amounts(run: Propagation, op: Op, axis: int, extent: Extent, before: int, after: int) -> Pads:
    window, growth = run.job.padding_style.windows_after.get((op, axis)), extent.new - extent.old
    if window and max(before, after) <= (window.kernel - 1) * window.dilation:  # the window's own
        old, new = (_same_amounts(window, size) for size in (extent.old, extent.new))
        kept = readings.SYMMETRIC if before == after else readings.FIXED
        question, amounts = readings.PADDING, {kept: (before, after)}
        if old == (before, after) and (before != after or run.job.padding_style.may_be_same):
            amounts[readings.SAME] = new
    else:
        total = before + after - growth
        start = total // 2 if before and after else total * (not after)
        question = readings.FILLING
        amounts = {readings.AMOUNTS: (before, after), readings.LENGTH: (start, total - start)}
    chosen = amounts[reading := run.reader.ask(question, op, amounts)]
    is_placed = not (before and after) or before == (before + after) // 2
    if reading == readings.LENGTH and growth and (min(chosen) < 0 or not is_placed):
        length = before + extent.old + after
        run.put_off(UnknownError(op, f"does not tell how {extent.new} rows become {length}"))
    return chosen


def _same_amounts(window: Window[int], size: int) -> Pads:
    before, after = same_pads(window._replace(size=size))
    return before, max(after, 0)


def _repeats_rows(run: Propagation, op: Op, axis: int) -> bool:
    """Whether reshapes merge the copies into the dim before, as when a map is upsampled."""
    rows, users = prod(sizes_of(op.results[0])[:axis]), run.model.users(op.results[0])
    return all(
        run.model.kind(user) == "reshape"
        and rows not in accumulate(sizes_of(user.results[0]), mul, initial=1)
        for user in users
    )


def tile(run: Propagation, op: Op) -> Shape:
    result, multiples = [], []
    for axis, (extent, size) in enumerate(
        zip(run.operand(op), sizes_of(op.results[0]), strict=True)
    ):
        copies = Extent.of(size // extent.old)
        if copies.old > 1 and (run.job.is_batch or not _repeats_rows(run, op, axis)):
            copies = run.open(origin := Origin(op, axis), copies.old)
            if copies.is_open and extent.old == 1:
                run.unmet[origin] = size
        result.append(Extent(copies.factors + extent.factors))
        multiples.append(copies.new)
    if run.rewriter.update(op, multiples=multiples):
        run.rewriter.note("changed a tile to the size of what it is used with", op)
    return tuple(result)


def reshape(run: Propagation, op: Op) -> Shape:
    shape, sizes = run.operand(op), sizes_of(op.results[0])
    grown = tuple(f for extent in shape for f in extent.factors if f.old == 1 < f.new)
    if run.unknown and grown and sizes:  # flattened, they show whether a later weight still fits
        shape = tuple(Extent(tuple(f for f in e.factors if f not in grown)) for e in shape)
    result = regrouped(shape, sizes, partial(_split, run, op))
    if run.unknown and grown and result:
        result = *result[:-1], Extent(result[-1].factors + grown)
    if result is None and run.job.is_batch:
        raise run.mixing(op, "cuts across the batch")
    if result is None:
        old = list(sizes_of(op.operands[0]))
        message = f"cuts across the dims of {old} to make {list(sizes)}, and one of them changes"
        raise UnknownError(op, message)
    if new_sizes(result) != sizes:
        run.rewriter.update(op, shape=new_sizes(result))
        run.rewriter.note("changed the shape of a reshape", op)
    return result


def _split(run: Propagation, op: Op, factor: Factor, major: int) -> Sequence[Factor] | None:
    if run.job.is_batch:
        return None
    if len(factor.parts) == major and len({(part.old, part.new) for part in factor.parts}) == 1:
        return [Factor(major, major), *factor.parts[0].factors]
    minor = factor.old // major
    reading = run.reader.choose(readings.SPLITTING, op, *readings.SPLITTING.readings)
    kept = major if reading == readings.BLOCK_COUNT else minor
    if factor.new % kept:
        split = f"splits a dim of {factor.old} into {major} blocks of {minor}"
        raise RefusalError(op, f"{split}, but the new size {factor.new} is no multiple of {kept}")
    if reading == readings.BLOCK_COUNT:
        return [Factor(major, major), Factor(minor, factor.new // major, is_block=True)]
    return [Factor(major, factor.new // minor), Factor(minor, minor)]


def product(run: Propagation, op: Op, inner: int = 1) -> Shape:
    (batch, rows, depth), right = run.operand(op), run.operand(op, 1)
    run.contract(op, "the inner dim", depth, 1, inner)
    batches = [batch, right[0]] if right[0].old == batch.old else [batch]
    return run.meet(op, "dim 0", batches), rows, right[3 - inner]


def gather(run: Propagation, op: Op) -> Shape:
    (batch, rows, channels), indices = run.operand(op), run.operand(op, 1)
    if rows.changes and run.job.is_batch:
        raise run.mixing(op, "can pick rows of any sample")
    if rows.changes:
        table = "an index table" if op.operands[1] in run.model.constants else "indices"
        message = f"has {table} made for {rows.old} rows, but would get {rows.new}"
        raise UnknownError(op, message)
    count = Extent.of(sizes_of(op.results[0])[1] // indices[1].old)
    picked = Extent(indices[1].factors + count.factors)
    return run.meet(op, "dim 0", [batch, indices[0]]), picked, channels
