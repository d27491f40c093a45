"""Help for a window op whose written types show what its author meant."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from tosalint.diagnostics.codes import Code
from tosalint.graph.attributes import spell_array
from tosalint.rules.core.facts import spell_list
from tosalint.rules.core.site import Site
from tosalint.rules.core.spatial import Axis
from tosalint.rules.core.violation import Violation
from tosalint.rules.tosa.axes import is_pool
from tosalint.rules.tosa.stride_repair import left_over, repair_of
from tosalint.shapes.window import Window, pads_for_steps, positions, steps_of
from tosalint.solver.forms import numbers_of


def channels_first(site: Site, input: str, weight: str | None) -> str | None:
    image, result = site.tensor(input).dims or (), site.tensor_type("output").dims or ()
    rank = len(image)
    if rank < 4 or len(result) != rank or not (sizes := numbers_of(image[1:])):
        return None
    channels, *sizes = sizes
    last = [0, *range(2, rank), 1]
    with suppress(Violation):
        for kernel, filters, step in _weight_readings(site, weight, channels, last):
            if result[1] == filters and _gives(site, sizes, kernel, result[2:]):
                back = [last.index(axis) for axis in range(rank)]
                return (
                    "the types fit with the channels first, but TOSA has the channels last; "
                    f"transpose the input by {last}{step}, and the result back by {back}"
                )
    return None


def _weight_readings(
    site: Site, weight: str | None, channels: int, last: list[int]
) -> Iterator[tuple[list[int], int, str]]:
    """For each layout that has these channels: the kernel, the filters, and the step to TOSA's."""
    if weight is None:
        yield numbers_of(site.sizes("kernel", len(last) - 2)), channels, ""
        return
    dims = numbers_of(site.tensor(weight).dims or ())
    if len(dims) != len(last):
        return
    if site.op.name == "tosa.depthwise_conv2d":
        if dims[2] == channels:
            yield dims[:2], channels * dims[3], ""
        if dims[1] == 1 and dims[0] % channels == 0:
            shape = [*dims[2:], channels, dims[0] // channels]
            yield dims[2:], dims[0], f", the weight by [2, 3, 0, 1] with a reshape to {shape}"
        return
    if dims[-1] == channels:
        yield dims[1:-1], dims[0], ""
    if "out_pad" in site.op.attributes and dims[0] == channels:
        yield dims[2:], dims[1], ", the weight by [1, 2, 3, 0]"
    if dims[1] == channels:
        yield dims[2:], dims[0], f", the weight by {last}"


def _gives(site: Site, sizes: list[int], kernel: list[int], result: Sequence[int | None]) -> bool:
    """Whether a framework gets these output sizes, rounding either way."""
    count, transposed = len(sizes), "out_pad" in site.op.attributes
    is_dilated = not (transposed or "kernel" in site or "kernel" in site.op.attributes)
    pads = numbers_of(site.sizes("out_pad" if transposed else "pad", 2 * count))
    strides = numbers_of(site.sizes("stride", count))
    dilations = numbers_of(site.sizes("dilation", count)) if is_dilated else [1] * count
    if not (kernel and pads and dilations and min(strides, default=0) > 0):
        return False
    windows = map(Window, sizes, kernel, strides, dilations, pads[::2], pads[1::2])
    return all(
        size == window.transposed_size()
        if transposed
        else size in [positions(steps_of(window, ceil)) for ceil in (False, True)]
        for window, size in zip(windows, result, strict=True)
    )


def suggest_pad(
    violation: Violation, site: Site, axes: Sequence[Axis], layout: str, transposed: bool
) -> None:
    pad = _pad_for_the_result(site, axes, layout, transposed)
    # A stride's own repair may give the written result already.
    if pad and not (violation.code == Code.STRIDE_REMAINDER and _is_rounded(site, axes)):
        violation.help = "; or ".join(filter(None, [pad, violation.help]))


def _is_rounded(site: Site, axes: Sequence[Axis]) -> bool:
    written, repair = (site.tensor_type("output").dims or ())[1:-1], repair_of(site, axes)
    return repair is not None and all(
        size is None or output == size or (output == size - 1 and left_over(axis))
        for axis, size, output in zip(axes, written, repair.outputs(), strict=True)
    )


def _pad_for_the_result(
    site: Site, axes: Sequence[Axis], layout: str, transposed: bool
) -> str | None:
    """The pad that gives the written result, if nothing else is wrong with that result."""
    written, letters = site.tensor_type("output").dims or (), layout.split()
    if len(written) != len(letters):
        return None
    for end in (0, -1):
        if written[end] and numbers_of([site.letters[letters[end]]]) not in ([], [written[end]]):
            return None
    old, new = list[int](), list[int]()
    for axis, size in zip(axes, written[1:-1], strict=True):
        if not (fields := numbers_of(axis.window)):
            return None
        window = Window(*fields)
        old += [window.before, window.after]
        pair = _pads(window, size, transposed) if size else old[-2:]
        if pair is None or (is_pool(site) and max(pair) >= window.kernel):
            return None
        new += pair
    if new == old:
        return None
    spelled = spell_list(new) if "pad" in site else spell_array(new)
    is_uneven = any(pair[0] != pair[1] for pair in zip(new[::2], new[1::2], strict=True))
    return (
        f"if the result is right, use `{'out_pad' if transposed else 'pad'} = {spelled}`"
        + ", with the odd row on the side where the framework has it" * is_uneven
    )


def _pads(window: Window[int], size: int, transposed: bool) -> list[int] | None:
    """None if some output would see no input, which no framework's padding leads to."""
    given, reach = window.before + window.after, (window.kernel - 1) * window.dilation
    if transposed:
        total = given + size - window.transposed_size()
        before = -(-total // 2)
        is_likely = -2 * reach <= total < window.stride
    else:
        total = sum(pads_for_steps(window, size - 1))
        before = total // 2
        is_likely = 0 <= total <= 2 * reach
    if total == given:
        return [window.before, window.after]
    return [before, total - before] if is_likely else None
