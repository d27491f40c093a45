"""Output shapes as frameworks compute them, and the TOSA window that gives the same output."""

from typing import NamedTuple, SupportsIndex

from tosalint.shapes import arguments
from tosalint.shapes.arguments import Axis, Integers, Shape, Sizes
from tosalint.shapes.window import pad_and_cut, pads_for_steps, positions, steps_of


def _steps(axis: Axis, ceil: bool, drop_last_in_padding: bool) -> int | None:
    window = axis.window()
    if window is None:
        return None
    if (steps := steps_of(window, ceil, drop_last_in_padding)) < 0:
        padded = window.size + axis.before + axis.after
        raise ValueError(
            f"no window fits along axis {axis.number}: filter size {axis.kernel} with dilation "
            f"{axis.dilation} needs {padded - window.span()} elements, but input size "
            f"{axis.size} with paddings {axis.before} and {axis.after} has {padded}"
        )
    return steps


def output_sizes(axes: list[Axis], ceil: bool = False, drop_last: bool = False) -> Shape:
    steps = (_steps(axis, ceil, drop_last) for axis in axes)
    return tuple(None if count is None else positions(count) for count in steps)


def conv_shape(
    input: Sizes,
    filter: Sizes,
    strides: Integers,
    dilations: Integers,
    paddings: Integers,
    num_groups: SupportsIndex = 1,
) -> Shape:
    """The shape of `input` [N, spatial..., C] convolved with `filter` [spatial..., C/groups, F]."""
    dims = arguments.image(input)
    weights = arguments.same_rank("filter", filter, dims)
    groups = arguments.integer("num_groups", num_groups, 1)
    channels, group_channels, filters = dims[-1], weights[-2], weights[-1]
    if channels and group_channels and channels != groups * group_channels:
        raise ValueError(
            f"input has {channels} channels, but needs num_groups * filter channels = "
            f"{groups} * {group_channels} = {groups * group_channels}"
        )
    for name, count in (("input", channels), ("filter", filters)):
        if count and count % groups:
            kind = "channels" if name == "input" else "output channels"
            raise ValueError(
                f"{name} has {count} {kind}, but needs a number divisible by num_groups {groups}"
            )
    axes = arguments.axes(dims, weights[:-2], strides, dilations, paddings)
    return (dims[0], *output_sizes(axes), filters)


def _pool_axes(
    input: Sizes, filter: Sizes, strides: Integers, dilations: Integers, paddings: Integers
) -> tuple[Shape, list[Axis]]:
    dims = arguments.image(input)
    kernel = arguments.shape("filter", arguments.per_axis("filter", filter, len(dims) - 2))
    return dims, arguments.axes(dims, kernel, strides, dilations, paddings)


def pool_shape(
    input: Sizes, filter: Sizes, strides: Integers, dilations: Integers, paddings: Integers
) -> Shape:
    """The shape of `input` [N, spatial..., C] pooled by windows of size `filter`, rounding down."""
    dims, axes = _pool_axes(input, filter, strides, dilations, paddings)
    return (dims[0], *output_sizes(axes), dims[-1])


def pool_shape_ceil(
    input: Sizes,
    filter: Sizes,
    strides: Integers,
    dilations: Integers,
    paddings: Integers,
    *,
    drop_last_in_padding: bool = False,
) -> Shape:
    """As `pool_shape`, rounding up.

    `drop_last_in_padding` drops a last window that starts in the end padding, as PyTorch does.
    """
    dims, axes = _pool_axes(input, filter, strides, dilations, paddings)
    return (dims[0], *output_sizes(axes, True, drop_last_in_padding), dims[-1])


class TosaWindow(NamedTuple):
    """What to give a TOSA op so that its strides divide exactly."""

    pad: tuple[int, ...]
    slice_size: Shape | None
    """The shape to slice the input to first, from index 0; None if no slice is needed."""


def tosa_window(
    input: Sizes,
    filter: Sizes,
    strides: Integers,
    dilations: Integers,
    paddings: Integers,
    *,
    ceil: bool = False,
    drop_last_in_padding: bool = False,
) -> TosaWindow:
    """The TOSA pads and slice that give the output of a floor-mode or ceil-mode window.

    `filter` holds the window's spatial sizes, as for `pool_shape`.
    """
    dims, axes = _pool_axes(input, filter, strides, dilations, paddings)
    pad, kept = [], list(dims)
    for axis in axes:
        window, steps, after = axis.window(), _steps(axis, ceil, drop_last_in_padding), axis.after
        if window is not None and steps is not None:
            after, cut = pad_and_cut(pads_for_steps(window, steps)[1])
            if cut >= window.size:
                raise ValueError(
                    f"paddings start with {axis.before} on axis {axis.number}, so no window "
                    "reaches the input, but TOSA needs an input of size 1 or more"
                )
            kept[axis.number] = window.size - cut
        elif axis.stride > 1 or (ceil and drop_last_in_padding and axis.after):
            unknown = f"input[{axis.number}]" if axis.size is None else f"filter[{axis.number - 1}]"
            raise ValueError(
                f"{unknown} is None, but must be known: with stride {axis.stride} "
                "the pads depend on it"
            )
        pad += [axis.before, after]
    return TosaWindow(tuple(pad), None if tuple(kept) == dims else tuple(kept))
