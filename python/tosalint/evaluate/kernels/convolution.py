"""The five convolutions."""

from collections.abc import Callable
from functools import partial
from math import prod

import numpy as np

from tosalint.evaluate.call import Call, kernels
from tosalint.evaluate.kernels.arithmetic import (
    Accumulator,
    exact,
    is_real,
    less_zero_point,
    scaled,
)
from tosalint.evaluate.kernels.window import axes_of, windows
from tosalint.graph.arrays import Array, held
from tosalint.shapes.window import Window

Taps = Callable[[Call, Accumulator, Array, Array], None]

_MOST_GATHERED = 1 << 22
"""How many elements of the windows are copied side by side for one matrix product."""


def _dense(call: Call, acc: Accumulator, input: Array, weight: Array) -> None:
    """One matrix product, or for a large input one for each row or tap of the kernel."""
    view, kernel = windows(call, input), weight.shape[1:-1]
    fitting = (n for n in range(len(kernel)) if view.size <= _MOST_GATHERED * prod(kernel[:n]))
    outputs = (slice(None),) * (1 + len(kernel))
    for tap in np.ndindex(kernel[: next(fitting, len(kernel))]):
        filters = weight[:, *tap].reshape(len(weight), -1)
        acc.add(view[*outputs, *tap].reshape(-1, filters.shape[1]), filters.T)


def _depthwise(call: Call, acc: Accumulator, input: Array, weight: Array) -> None:
    view = windows(call, np.ascontiguousarray(input))
    for ky, kx in np.ndindex(weight.shape[:2]):
        acc.add_terms(view[:, :, :, ky, kx, :, None] * weight[ky, kx])


def _transposed(call: Call, acc: Accumulator, input: Array, weight: Array) -> None:
    (y, x), (_, height, width, _) = axes_of(call), call.dims
    for ky, kx in np.ndindex(y.kernel, x.kernel):
        (iy, oy), (ix, ox) = _landing(y, ky, height), _landing(x, kx, width)
        if (rows := input[:, iy, ix].reshape(-1, input.shape[-1])).size:
            acc.add(rows, np.ascontiguousarray(weight[:, ky, kx].T), (slice(None), oy, ox))


def _landing(axis: Window[int], tap: int, size: int) -> tuple[slice, slice]:
    """The inputs that a tap carries into the output, and where to."""
    offset, stride = axis.before + tap, axis.stride
    first = max(0, -(offset // stride))
    end = max(first, min(axis.size, -((offset - size) // stride)))
    return slice(first, end), slice(offset + first * stride, offset + end * stride, stride)


def convolution(
    taps: Taps, call: Call, input: Array, weight: Array, bias: Array, *zps: Array
) -> Array:
    if zps:
        input, weight = map(less_zero_point, (input, weight), zps)
    element = call.site.element("acc_type") if zps else call.element
    acc = Accumulator(call, element, input, weight, weight.size // call.dims[-1])
    taps(call, acc, input.astype(acc.dtype, copy=False), weight.astype(acc.dtype, copy=False))
    if is_real(bias):
        return held(acc.total(), call.element) + bias
    result = np.add(exact(acc.total()), exact(bias))
    call.require("sum", result, bias=bias)
    return result


def conv2d_block_scaled(
    call: Call, input: Array, input_scale: Array, weight: Array, weight_scale: Array, *rest: Array
) -> Array:
    # The product of two scales can fit in f32 where one alone with its data does not.
    factors = scaled(input.astype(float), input_scale), scaled(weight.astype(float), weight_scale)
    return convolution(_dense, call, *factors, rest[0])


KERNELS = kernels(
    conv2d=partial(convolution, _dense),
    conv3d=partial(convolution, _dense),
    depthwise_conv2d=partial(convolution, _depthwise),
    transpose_conv2d=partial(convolution, _transposed),
    conv2d_block_scaled=conv2d_block_scaled,
)
