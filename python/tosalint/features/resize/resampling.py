"""tosa.resize at a new size."""

from fractions import Fraction
from math import lcm
from typing import NamedTuple

from tosalint.features.resize.extents import Extent, Origin, Shape
from tosalint.features.resize.flow import Flow
from tosalint.features.resize.model import body_of, sizes_of
from tosalint.features.resize.request import EXPORT_AGAIN, RefusalError
from tosalint.graph.ops import Op

_HALF = Fraction(1, 2)
_LEAST_JUMP = 4
"""From this factor on, a step back to the input's size is as likely to name that size."""


class _Grid(NamedTuple):
    """Output row `o` is read from the input at `(o * denominator + offset) / numerator`."""

    numerator: int
    denominator: int
    offset: int
    border: int


class _Mode(NamedTuple):
    aligns_corners: bool
    steps: Fraction
    rows: Fraction
    """The first output row is read this many steps and input rows from the start."""

    def grid(self, size: int, output: int) -> _Grid:
        is_aligned = self.aligns_corners and output > 1
        step = Fraction(size - 1, output - 1) if is_aligned else Fraction(size, output)
        first = self.steps * step + self.rows
        n = lcm(step.denominator, first.denominator)
        d, offset = int(step * n), int(first * n)
        return _Grid(n, d, offset, d * (output - 1) - n * (size - 1) + offset)

    def fits(self, grid: _Grid, size: int, output: int) -> bool:
        ours = self.grid(size, output)
        return all(ours[n] * grid.numerator == grid[n] * ours.numerator for n in (1, 2))


_MODES = [
    _Mode(aligns_corners, Fraction(steps), Fraction(rows))
    for aligns_corners, steps, rows in (
        (False, 0, 0),
        (False, _HALF, -_HALF),
        (False, _HALF, 0),
        (False, 0, -_HALF),
        (True, 0, 0),
        (True, 0, _HALF),
    )
]


def resampling(flow: Flow, op: Op) -> Shape:
    batch, *spatial, channels = flow.operand(op)
    if flow.job.is_batch and any(extent.changes for extent in spatial):
        raise flow.mixing(op, "interpolates along the batch")
    scale, offset, border = (flow.model.entries(op, name) for name in ("scale", "offset", "border"))
    sizes = sizes_of(op.results[0])[1:3]
    is_scaled = all(size % extent.old == 0 for size, extent in zip(sizes, spatial, strict=True))
    outputs, grids = [], []
    for index, (extent, size) in enumerate(zip(spatial, sizes, strict=True)):
        if is_scaled and extent.old > 1 and size > 1:
            outputs.append(_scaled(flow, op, extent, size))
        else:
            outputs.append(_sized(flow, op, index + 1, extent, size))
        old = _Grid(scale[2 * index], scale[2 * index + 1], offset[index], border[index])
        grids.append(_grid(op, old, extent, outputs[-1]))
    height, width = grids
    flow.editor.set_list(op, "scale", [*height[:2], *width[:2]])
    flow.editor.set_list(op, "offset", [height.offset, width.offset])
    flow.editor.set_list(op, "border", [height.border, width.border])
    flow.gains[op] = scale[0] * scale[2], height.numerator * width.numerator
    return batch, *outputs, channels


def _scaled(flow: Flow, op: Op, extent: Extent, size: int) -> Extent:
    factor = size // extent.old
    output = Extent.of(size, extent.new * factor)
    arguments = body_of(flow.model.function).arguments
    alike = {e.new for value in arguments for e in flow.shape(value) if e.old == size and e.changes}
    if factor >= _LEAST_JUMP and alike and output.new not in alike:
        message = (
            f"scales by {factor} or to the size of the input, which now differ: "
            f"{output.new} and {min(alike)}"
        )
        raise RefusalError(op, message)
    if extent.changes:
        flow.editor.note("assumed that a resize keeps its factor", op)
    return output


def _sized(flow: Flow, op: Op, axis: int, extent: Extent, size: int) -> Extent:
    """For a resize with no whole factor: the framework was given the size itself."""
    output = flow.open(origin := Origin(op, axis), size)
    if output.changes:
        flow.editor.note("changed a resize to the size of what it is used with", op)
    elif extent.changes:
        message = (
            f"goes from {extent.old} rows to {size}, and nothing tells what {extent.new} become"
        )
        flow.unproved[origin] = RefusalError(op, message, EXPORT_AGAIN)
    elif size > 1:
        flow.unmet[origin] = size
    return output


def _grid(op: Op, old: _Grid, extent: Extent, output: Extent) -> _Grid:
    if output.is_open or (extent.new, output.new) == (extent.old, output.old):
        return old
    if extent.new == 1:  # every row is a copy of the one
        return _Grid(output.new, 1, 0, output.new - 1)
    modes = [mode for mode in _MODES if mode.fits(old, extent.old, output.old)]
    is_ratio = old.numerator * extent.old == old.denominator * output.old
    if is_ratio and output.new * extent.old == extent.new * output.old:
        return old
    grids = {mode.grid(extent.new, output.new) for mode in modes}
    if len(grids) != 1:
        message = f"has scale, offset and border {list(old)}, which do not tell how it samples"
        raise RefusalError(op, message, EXPORT_AGAIN)
    return grids.pop()
