"""Gathers and Fourier transforms."""

import numpy as np

from tosalint.evaluate.call import Call, kernels
from tosalint.graph.arrays import Array


def _rows(values: Array, indices: Array) -> tuple[Array, Array]:
    """An index that is out of range has been reported, and only must not end the run."""
    return np.arange(len(values))[:, None], np.clip(indices, 0, values.shape[1] - 1)


def gather(_call: Call, values: Array, indices: Array) -> Array:
    return values[_rows(values, indices)]


def row_gather(call: Call, *operands: Array) -> list[Array]:
    """Of the data and, if there is one, of its scale."""
    *lists, indices, row_count = operands
    rows = (indices[..., None] + np.arange(int(row_count))).reshape(len(indices), -1)
    return [gather(call, values, rows) for values in lists]


def scatter(_call: Call, values_in: Array, indices: Array, input: Array) -> Array:
    values_out = values_in.copy()
    values_out[_rows(values_in, indices)] = input
    return values_out


def fft2d(call: Call, input_real: Array, input_imag: Array) -> tuple[Array, Array]:
    signal = input_real.astype(np.complex128)
    signal.imag = input_imag
    # The inverse is not divided by H * W.
    is_inverse = call.site.flag("inverse")
    result = np.fft.ifft2(signal, norm="forward") if is_inverse else np.fft.fft2(signal)
    return result.real, result.imag


def rfft2d(_call: Call, input_real: Array) -> tuple[Array, Array]:
    result = np.fft.rfft2(input_real.astype(np.float64))
    return result.real, result.imag


KERNELS = kernels(
    gather=gather,
    row_gather=row_gather,
    row_gather_block_scaled=row_gather,
    scatter=scatter,
    fft2d=fft2d,
    rfft2d=rfft2d,
)
