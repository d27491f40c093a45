"""The output sizes of all nine window ops. The help for a fault is loaded when there is one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tosalint.diagnostics.codes import Code
from tosalint.rules.core import require
from tosalint.rules.core.site import Site
from tosalint.rules.core.spatial import Axis
from tosalint.rules.core.violation import Violation
from tosalint.rules.tosa.axes import read_axes
from tosalint.shapes.window import positions
from tosalint.solver.forms import Size, resolve
from tosalint.solver.progression import brief, show

_OF_SIZES = (
    Code.DIM_MISMATCH, Code.OUTPUT_SIZE, Code.STRIDE_REMAINDER, Code.KERNEL_TOO_LARGE,
    Code.BIAS_CHANNELS, Code.BLOCK_SIZE,
)  # fmt: skip


def windowed_output(site: Site, layout: str, transposed: bool = False) -> None:
    """Bind the output's spatial letters, and merge the output with its declared type."""
    axes = read_axes(site, len(layout.split()) - 2, transposed)
    try:
        _output(site, axes, layout, transposed)
    except Violation as violation:
        from tosalint.rules.tosa.window_advice import suggest_pad

        suggest_pad(violation, site, axes, layout, transposed)
        raise


@contextmanager
def minding_the_layout(site: Site, input: str, weight: str | None = None) -> Iterator[None]:
    """If the types fit with the channels first, that is the one fault among the sizes."""
    try:
        yield
    except Violation as violation:
        from tosalint.rules.tosa.window_advice import channels_first

        found = [v for v in (*site.violations, violation) if v.code in _OF_SIZES]
        if found and (help := channels_first(site, input, weight)):
            found[0].help = help
            site.violations = [v for v in site.violations if v not in found]
            if violation in found:
                raise found[0] from None
            site.report(found[0])
        raise


def _output(site: Site, axes: Sequence[Axis], layout: str, transposed: bool) -> None:
    sizes = _spread(site, axes) if transposed else _slide(site, axes)
    for axis, size in zip(axes, sizes, strict=True):
        site.letters[axis.output] = size
        site.subjects[axis.output] = site.subjects[axis.input]

    def explain(index: int) -> list[str]:
        if not 1 <= index <= len(axes):
            return []
        axis, size = axes[index - 1], sizes[index - 1]
        if transposed:
            return axis.formula().transposed_size().lines(axis.output, size)
        numbers = f"{brief(axis.window.span())} / {brief(axis.window.stride)} + 1 = {brief(size)}"
        return [*_span_lines(axis), f"{axis.output} = span / {axis.names[2]} + 1 = {numbers}"]

    require.laid_out(site, "output", layout, explain)


def _span_lines(axis: Axis) -> list[str]:
    return axis.formula().span().lines("span", axis.window.span())


def _slide(site: Site, axes: Sequence[Axis]) -> list[Size]:
    for axis in axes:
        if not site.solver.within(axis.window.span(), 0):
            raise _too_large(site, axis)
    uneven: list[Axis] = []
    if site.op in site.analyser.repairable:
        from tosalint.rules.tosa.stride_repair import left_over, repair_of

        if (repair := repair_of(site, axes)) and site.analyser.rounding_open:
            uneven = [axis for axis in axes if left_over(axis)]
        elif repair:
            site.repair, axes = repair, repair.axes
    sizes: list[Size] = []
    for axis in axes:
        if axis in uneven:
            sizes.append(site.solver.unknown())
            continue
        steps = site.solver.quotient(axis.window.span(), axis.window.stride)
        if steps is None:
            raise _remainder(site, axes, axis)
        sizes.append(positions(steps))
    return sizes


def _not_divisible(axis: Axis) -> str:
    span, stride = show(axis.window.span()), show(axis.window.stride)
    return f"{axis.word} span {span} is not divisible by stride {stride}"


def _remainder(site: Site, axes: Sequence[Axis], first: Axis) -> Violation:
    from tosalint.rules.tosa.stride_repair import advice, left_over

    others = (axis for axis in axes if axis is not first and left_over(axis))
    return site.fault(
        Code.STRIDE_REMAINDER,
        _not_divisible(first),
        first.input,
        "stride",
        details=[*_span_lines(first), *(f"{_not_divisible(axis)} either" for axis in others)],
        help=advice(site, axes),
    )


def _too_large(site: Site, axis: Axis) -> Violation:
    window = axis.window
    padded = window.size + window.before + window.after
    least = resolve(window.size - window.span())
    return site.fault(
        Code.KERNEL_TOO_LARGE,
        f"kernel {axis.word} {show(padded - window.span())} does not fit in the padded input "
        f"{axis.word} {show(padded)}",
        axis.input,
        details=_span_lines(axis),
        help=f"the least legal input {axis.word} is {least}" if isinstance(least, int) else None,
    )


def _spread(site: Site, axes: Sequence[Axis]) -> list[Size]:
    sizes = [axis.window.transposed_size() for axis in axes]
    for axis, size in zip(axes, sizes, strict=True):
        if not site.solver.within(size, 1):
            raise site.fault(
                Code.EMPTY_DIM,
                f"output {axis.word} would be {show(size)}, but every dim must be at least 1",
                axis.input,
                details=axis.formula().transposed_size().lines(axis.output, size),
                help="a negative out_pad removes rows; make it larger",
            )
    return sizes
