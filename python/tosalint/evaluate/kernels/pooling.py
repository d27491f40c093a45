"""The four pools. The adaptive ones differ only in how they are given their window."""

import numpy as np

from tosalint.evaluate.call import Call, kernels
from tosalint.evaluate.kernels.arithmetic import (
    apply_scale,
    exact,
    is_real,
    less_zero_point,
    maximum,
    saturated,
    summed,
)
from tosalint.evaluate.kernels.window import windows
from tosalint.graph.arrays import Array, limits_of

_KERNEL = (3, 4)


def max_pool(call: Call, input: Array, *_window: Array) -> Array:
    lowest = np.nan if call.ignores_nan else -np.inf
    view = windows(call, input, lowest if is_real(input) else limits_of(call.element)[0])
    return maximum(call).reduce(view, _KERNEL)


def avg_pool(call: Call, input: Array, input_zp: Array, output_zp: Array, *_window: Array) -> Array:
    view = windows(call, less_zero_point(input, input_zp))
    acc = summed(call, view, _KERNEL, call.site.element("acc_type"))
    count = windows(call, np.ones((1, *input.shape[1:3], 1), bool)).sum(_KERNEL)
    if is_real(input):
        return acc / count
    k = np.frexp(count - 1)[1].astype(np.int64)  # the least with count <= 2^k
    mean = apply_scale(exact(acc, 2**31), ((1 << 30) + 1 << k) // count, 30 + k)
    return saturated(mean + output_zp.astype(input.dtype), call.element)


KERNELS = kernels(
    max_pool2d=max_pool,
    max_pool2d_adaptive=max_pool,
    avg_pool2d=avg_pool,
    avg_pool2d_adaptive=avg_pool,
)
