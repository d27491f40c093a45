"""Which rows a slice takes at a new size. Its numbers may count from either end, or be a share."""

from typing import NamedTuple

from tosalint.graph.ops import Op
from tosalint.transforms.resize import readings
from tosalint.transforms.resize.extents import Extent, Factor, Origin, Shape, joined, new_sizes
from tosalint.transforms.resize.model import axis_of, sizes_of
from tosalint.transforms.resize.propagation import Propagation, made_here
from tosalint.transforms.resize.refusal import EXPORT_AGAIN, RefusalError, UnknownError

_SHORTEST_WITH_ENDS = 4
"""In a shorter dim, a row next to one end is as near to the other."""


class _Taken(NamedTuple):
    start: int
    extent: Extent


def sliced(run: Propagation, op: Op) -> Shape:
    shape, rewriter = run.operand(op), run.rewriter
    rows = zip(shape, run.model.amounts(op, "start"), sizes_of(op.results[0]), strict=True)
    taken = [_Axis(run, op, axis).take(*row) for axis, row in enumerate(rows)]
    result = tuple(extent for _, extent in taken)
    if new_sizes(result) == new_sizes(shape) and any(extent.changes for extent in result):
        rewriter.replace(op, op.operands[0])
        rewriter.note("removed a slice that had fitted the old size to a stride", op)
    elif new_sizes(result) != sizes_of(op.results[0]) or any(extent.changes for extent in shape):
        rewriter.update(op, start=[start for start, _ in taken])
        rewriter.update(op, size=new_sizes(result))
    return result


class _Axis(NamedTuple):
    run: Propagation
    op: Op
    axis: int

    def take(self, extent: Extent, start: int, size: int) -> _Taken:
        run, op = self.run, self.op
        if size == extent.old:
            return _Taken(0, extent)
        if (
            extent.changes
            and not run.job.is_batch
            and run.job.padding_style.is_fitted(op, self.axis)
        ):
            return _Taken(0, Extent.single(Factor(size, extent.new, is_restored=True)))
        is_table = op.operands[0] in run.model.constants and not run.job.is_batch
        if extent.changes or start or not is_table:
            return self._within(extent, start, size)
        first_rows = run.open(Origin(op, self.axis), size)
        if first_rows.new > extent.new:
            message = f"would take {first_rows.new} rows of a table of {extent.new}"
            raise RefusalError(op, message, remarks=made_here(op.operands[0], "the table"))
        if first_rows.changes:
            run.rewriter.note("cut a table to the size of what it is used with", op)
        return _Taken(0, first_rows)

    def _within(self, extent: Extent, start: int, size: int) -> _Taken:
        if size == extent.old:
            return _Taken(0, extent)
        if not extent.changes:
            return _Taken(start, Extent.of(size))
        major, rest = extent.factors[0], Extent(extent.factors[1:])
        if start % rest.old == size % rest.old == 0 and (major.parts or not major.changes):
            first, taken = self._of_parts(major, start // rest.old, size // rest.old)
            return _Taken(first * rest.new, Extent(taken.factors + rest.factors))
        if self.run.job.is_batch:
            raise self.run.mixing(self.op, "takes some of the samples")
        factor = major if len(extent.factors) == 1 else Factor(extent.old, extent.new)
        first, taken = self._of_rows(factor, start, size)
        if taken.new < 1 or first < 0 or first + taken.new > extent.new:
            raise RefusalError(self.op, f"would find only {extent.new} rows in dim {self.axis}")
        return _Taken(first, taken)

    def _of_parts(self, whole: Factor, start: int, size: int) -> _Taken:
        taken, old, new = [], 0, 0
        for part in whole.parts or (Extent.of(whole.old),):
            low, high = max(start - old, 0), min(start + size - old, part.old)
            if low < high:
                first, extent = self._within(part, low, high - low)
                taken.append(_Taken(new + first, extent))
            old, new = old + part.old, new + part.new
        last = taken[-1]
        extent = joined([piece.extent for piece in taken])
        if taken[0].start + extent.new != last.start + last.extent.new:
            raise self._unknown(whole, start, size)
        return _Taken(taken[0].start, extent)

    def _of_rows(self, factor: Factor, start: int, size: int) -> _Taken:
        run, op = self.run, self.op
        margin, growth = factor.old - start - size, factor.new - factor.old
        inside = _Taken(start, Extent.of(size, size + growth))
        has_ends = factor.old >= _SHORTEST_WITH_ENDS and not factor.is_block
        is_end_row = size == 1 and 0 in (start, margin)
        if start + margin <= factor.overhang:
            return inside
        at_end = _Taken(start if start < margin else start + growth, Extent.of(size))
        if start != margin and (self._is_border() or (has_ends and is_end_row and not start)):
            return at_end
        if has_ends and is_end_row:
            return self._either(at_end, _Taken(start, Extent.of(1)))
        if has_ends and max(start, margin) == 1:
            # A range that ends past the dim is cut short, as in Python.
            rows = Extent.of(size, min(size, factor.new - start))
            return self._either(inside, _Taken(start, rows))
        # Rows that are padded and cut off again are a step of a scan, whose length is baked in.
        if factor.is_padded or factor.is_block:
            raise self._unknown(factor, start, size)
        origin = Origin(op, self.axis)
        if (wanted := run.open(origin, size)).is_open or size == 1:
            run.unproved[origin] = self._unknown(factor, start, size)
            return _Taken(0, wanted if size <= factor.new else Extent.of(size, factor.new))
        if wanted.new != size + growth:
            raise self._unknown(factor, start, size)
        run.rewriter.note("changed a slice to the size of what it is used with", op)
        return inside

    def _either(self, from_end: _Taken, from_start: _Taken) -> _Taken:
        taken = {readings.MARGINS: from_end, readings.INDICES: from_start}
        return taken[self.run.reader.ask(readings.SLICING, self.op, taken)]

    def _is_border(self) -> bool:
        """Whether the slice is joined to its own input, as when a pad mirrors or repeats rows."""
        model, op = self.run.model, self.op
        users = list(model.users(op.results[0]))
        for user in users:  # the list grows
            if model.kind(user) in ("reverse", "tile"):
                users += model.users(user.results[0])
                continue
            is_joined = model.kind(user) == "concat" and axis_of(user) == self.axis
            if not (is_joined and op.operands[0] in user.operands):
                return False
        return bool(users)

    def _unknown(self, factor: Factor, start: int, size: int) -> RefusalError:
        message = (
            f"takes {size} of the {factor.old} rows of dim {self.axis}, from row {start}, and "
            f"nothing tells which to take of {factor.new}"
        )
        # One row of each block is a strided slice, which needs blocks of a fixed size.
        return (RefusalError if factor.is_block else UnknownError)(self.op, message, EXPORT_AGAIN)
