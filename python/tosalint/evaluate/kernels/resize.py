"""resize, one axis after the other."""

import numpy as np

from tosalint.evaluate.call import Call, kernels
from tosalint.evaluate.kernels.arithmetic import exact, is_real
from tosalint.graph.arrays import Array


def resize(call: Call, input: Array, scale: Array, offset: Array, _border: Array) -> Array:
    is_bilinear = call.site.enumerator("mode") == "BILINEAR"
    result = input
    if is_bilinear:
        wide = np.result_type(input, np.float32)
        result = input.astype(wide) if is_real(input) else exact(input, int(scale[0] * scale[2]))
    for axis, (n, d), start in zip((1, 2), scale.reshape(2, 2), offset, strict=True):
        i, r = np.divmod(np.arange(call.dims[axis]) * d + start, n)
        i0, i1 = np.maximum(i, 0), np.minimum(i + 1, input.shape[axis] - 1)
        if is_bilinear:
            unit, step = (1, (r / n).astype(wide)) if is_real(input) else (n, r)
            step = step.reshape(-1, *[1] * (3 - axis))
            result = result.take(i0, axis) * (unit - step) + result.take(i1, axis) * step
        else:
            result = result.take(np.where(2 * r >= n, i1, i0), axis)
    return result


KERNELS = kernels(resize=resize)
