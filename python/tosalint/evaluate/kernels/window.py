"""The windows that a convolution or pool slides over its input."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tosalint.evaluate.call import Call
from tosalint.evaluate.limits import require_room
from tosalint.graph.arrays import Array
from tosalint.shapes.window import Window


def axes_of(call: Call) -> list[Window[int]]:
    return [Window(*call.known(axis.window)) for axis in call.site.axes]


def windows(call: Call, input: Array, padding: float = 0) -> Array:
    """A view with the dims N, the output's spatial dims, the kernel's, and C."""
    axes = axes_of(call)
    sizes = [axis.before + axis.size + axis.after for axis in axes]
    if any(axis.before or axis.after for axis in axes):
        dims = [len(input), *sizes, input.shape[-1]]
        require_room(call.op, "padded input", dims)
        inside = (slice(axis.before, axis.before + axis.size) for axis in axes)
        padded = np.full(dims, padding, input.dtype)
        padded[:, *inside] = input
        input = padded
    extents = [size - axis.span() for size, axis in zip(sizes, axes, strict=True)]
    view = sliding_window_view(input, (1, *extents, input.shape[-1]))
    strides = (slice(None, None, axis.stride) for axis in axes)
    dilations = (slice(None, None, axis.dilation) for axis in axes)
    return view[:, *strides, 0, 0, *dilations]
