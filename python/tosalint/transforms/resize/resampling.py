"""tosa.resize at a new size."""

from fractions import Fraction
from itertools import islice
from math import lcm
from typing import NamedTuple

from tosalint.graph.attributes import Enumerator
from tosalint.graph.constants import constant_of
from tosalint.graph.numbers import nearest_float
from tosalint.graph.ops import Op
from tosalint.graph.types import element_named
from tosalint.transforms.resize import readings
from tosalint.transforms.resize.extents import Extent, Origin, Shape
from tosalint.transforms.resize.model import body_of, sizes_of
from tosalint.transforms.resize.propagation import Propagation
from tosalint.transforms.resize.refusal import UnknownError

_HALF = Fraction(1, 2)
_F32 = element_named("f32")
_NEAREST_NEIGHBOR = Enumerator("resize_mode", "NEAREST_NEIGHBOR")
_LEAST_JUMP = 4
"""From this factor on, a step back to the input's size usually names that size."""


class _Grid(NamedTuple):
    """Output row `o` is read from the input at `(o * denominator + offset) / numerator`."""

    numerator: int
    denominator: int
    offset: int
    border: int


class Mode(NamedTuple):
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


def _modes(*rows: tuple[bool, Fraction | int, Fraction | int]) -> list[Mode]:
    return [Mode(corners, Fraction(steps), Fraction(shift)) for corners, steps, shift in rows]


BILINEAR = _modes((False, _HALF, -_HALF), (True, 0, 0), (False, 0, 0))
NEAREST = _modes((False, 0, -_HALF), (False, _HALF, -_HALF))
_MODES = {*BILINEAR, *NEAREST, *_modes((False, _HALF, 0), (True, 0, _HALF))}


def resampling(run: Propagation, op: Op) -> Shape:
    batch, *spatial, channels = run.operand(op)
    if run.job.is_batch and any(extent.changes for extent in spatial):
        raise run.mixing(op, "interpolates along the batch")
    scale, offset, border = (run.model.entries(op, name) for name in ("scale", "offset", "border"))
    sizes = sizes_of(op.results[0])[1:3]
    is_scaled = all(size % extent.old == 0 for size, extent in zip(sizes, spatial, strict=True))
    axes = dict(enumerate(zip(spatial, sizes, strict=True)))
    whole = {n: (e, size) for n, (e, size) in axes.items() if is_scaled and min(e.old, size) > 1}
    scaled = _scaled(run, op, whole)
    outputs = [scaled[n] if n in scaled else _sized(run, op, n + 1, *axes[n]) for n in axes]
    grids = [_Grid(scale[2 * n], scale[2 * n + 1], offset[n], border[n]) for n in axes]
    if op.as_read.name != op.name and op.attributes["mode"] == _NEAREST_NEIGHBOR:
        mode = _nearest_mode(run, op, grids[0], list(zip(spatial, outputs, strict=True)))
        grids = [mode.grid(extent.old, size) for extent, size in axes.values()]
    height, width = (_grid(op, *axis) for axis in zip(grids, spatial, outputs, strict=True))
    run.rewriter.update(op, scale=[*height[:2], *width[:2]])
    run.rewriter.update(op, offset=[height.offset, width.offset])
    run.rewriter.update(op, border=[height.border, width.border])
    run.gains[op] = scale[0] * scale[2], height.numerator * width.numerator
    return batch, *outputs, channels


def _scaled(run: Propagation, op: Op, axes: dict[int, tuple[Extent, int]]) -> dict[int, Extent]:
    """For the axes whose output size is a multiple of the input's."""
    by_factor = [extent.new * size // extent.old for extent, size in axes.values()]
    old = [size for _, size in axes.values()]
    sizes = {readings.FACTOR: by_factor, readings.SIZE: old}
    for value in () if run.job.is_batch else body_of(run.model.function).arguments:
        shape = run.shape(value)
        for dims in (shape[at : at + len(old)] for at in range(1, len(shape))):
            if [extent.old for extent in dims] == old:
                sizes.setdefault(readings.INPUT_SIZE, [extent.new for extent in dims])
    if readings.INPUT_SIZE in sizes and any(n >= _LEAST_JUMP * e.old for e, n in axes.values()):
        sizes = {readings.INPUT_SIZE: sizes[readings.INPUT_SIZE]} | sizes
    new = sizes[run.reader.ask(readings.SCALING, op, sizes)]
    return dict(zip(axes, map(Extent.of, old, new), strict=True))


def _sized(run: Propagation, op: Op, axis: int, extent: Extent, size: int) -> Extent:
    """For a resize with no whole factor: the framework was given the size itself."""
    output = run.open(origin := Origin(op, axis), size)
    if output.changes:
        run.rewriter.note("changed a resize to the size of what it is used with", op)
    elif extent.changes:
        message = (
            f"goes from {extent.old} rows to {size}, and nothing tells what {extent.new} become"
        )
        run.unproved[origin] = UnknownError(op, message)
    elif size > 1:
        run.unmet[origin] = size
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
        raise UnknownError(op, message)
    return grids.pop()


def _nearest_mode(run: Propagation, op: Op, old: _Grid, axes: list[tuple[Extent, Extent]]) -> Mode:
    """Of a resize that was read from a table. `old` is the grid of the first axis."""
    mode = next(mode for mode in NEAREST if mode.fits(old, axes[0][0].old, axes[0][1].old))
    gathers = (m for m in run.model.makers(op.as_read.results[0]) if m.name == "tosa.gather")
    # A table that has been folded, as by `simplify`, no longer shows how it was computed.
    if any(constant_of(gather.operands[1]) for gather in islice(gathers, 1)) and all(
        _rows(NEAREST[0], a.old, b.old) == _rows(NEAREST[1], a.old, b.old) for a, b in axes
    ):
        modes = dict(zip(readings.SAMPLING.readings, NEAREST, strict=True))
        rows = {r: [_rows(modes[r], a.new, b.new) for a, b in axes] for r in modes}
        mode = modes[run.reader.ask(readings.SAMPLING, op, rows)]
    for extent, output in axes:
        if not output.is_open and (extent.changes or output.changes):
            _require_rows_of_pytorch(run, op, mode, extent.new, output.new)
    return mode


def _rows(mode: Mode, size: int, output: int) -> list[int]:
    """The input row that nearest upsampling reads for each output row."""
    return [(2 * row + bool(mode.steps)) * size // (2 * output) for row in range(output)]


def _require_rows_of_pytorch(run: Propagation, op: Op, mode: Mode, size: int, output: int) -> None:
    """PyTorch finds each row in f32, which can miss it by one."""
    centre, step = float(mode.steps), nearest_float(size / output, _F32)
    for row, ours in enumerate(_rows(mode, size, output)):
        if ours != (theirs := min(int(nearest_float((row + centre) * step, _F32)), size - 1)):
            message = (
                f"would go from {size} rows to {output}, where PyTorch's rounding reads row "
                f"{row} from row {theirs}, but a tosa.resize reads it from row {ours}"
            )
            run.put_off(UnknownError(op, message))
            return
