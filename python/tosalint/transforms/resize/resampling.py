"""tosa.resize at a new size."""

from fractions import Fraction
from math import lcm
from typing import NamedTuple

from tosalint.graph.attributes import Enumerator
from tosalint.graph.numbers import nearest_float
from tosalint.graph.ops import Op
from tosalint.graph.types import element_named
from tosalint.transforms.resize import readings
from tosalint.transforms.resize.extents import Extent, Origin, Shape
from tosalint.transforms.resize.model import body_of, sizes_of
from tosalint.transforms.resize.propagation import Propagation
from tosalint.transforms.resize.refusal import UnknownError

_HALF = Fraction(1, 2)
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
    scaled, outputs, grids = _scaled(run, op, whole), [], []
    for index, (extent, size) in axes.items():
        outputs.append(
            scaled[index] if index in scaled else _sized(run, op, index + 1, extent, size)
        )
        old = _Grid(scale[2 * index], scale[2 * index + 1], offset[index], border[index])
        grids.append(_grid(op, old, extent, outputs[-1]))
        if op.as_read.name != op.name and op.attributes["mode"] == _NEAREST_NEIGHBOR:
            _require_rows_of_pytorch(run, op, grids[-1], extent, outputs[-1])
    height, width = grids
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


def _require_rows_of_pytorch(
    run: Propagation, op: Op, grid: _Grid, extent: Extent, output: Extent
) -> None:
    """For a resize that was read from tables. PyTorch finds each row in f32, which may miss one."""
    if output.is_open or not (extent.changes or output.changes):
        return
    size = extent.new
    centre, step = 0.5 * NEAREST[1].fits(grid, size, output.new), _in_f32(size / output.new)
    for row in range(output.new):
        ours = int((row + centre) * size // output.new)
        if ours != (theirs := min(int(_in_f32((row + centre) * step)), size - 1)):
            message = (
                f"would go from {size} rows to {output.new}, where PyTorch's rounding reads row "
                f"{row} from row {theirs}, but a tosa.resize reads it from row {ours}"
            )
            run.put_off(UnknownError(op, message))
            return


def _in_f32(number: float) -> float:
    return nearest_float(number, element_named("f32"))
