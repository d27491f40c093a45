"""Ops that move elements: concat, pad, slice, tile and transpose."""

from collections.abc import Sequence

import numpy as np

from tosalint.evaluate.call import Call, kernels
from tosalint.graph.arrays import Array


def _box(call: Call, starts: Array, sizes: Sequence[int]) -> tuple[slice, ...]:
    if (starts < 0).any():
        raise call.refusal("has -1 for an unknown amount, so its result is not settled")
    return tuple(slice(at, at + size) for at, size in zip(starts.tolist(), sizes, strict=True))


def pad(call: Call, input: Array, padding: Array, pad_const: Array) -> Array:
    result = np.full(call.dims, pad_const.astype(input.dtype))
    result[_box(call, padding[::2], input.shape)] = input
    return result


def tile(call: Call, input: Array, _multiples: Array) -> Array:
    return np.tile(
        input, [whole // part for whole, part in zip(call.dims, input.shape, strict=True)]
    )


KERNELS = kernels(
    concat=lambda call, *inputs: np.concatenate(inputs, call.axis),
    pad=pad,
    tile=tile,
    slice=lambda call, input, start, _size: input[_box(call, start, call.dims)],
    transpose=lambda call, input: input.transpose(call.site.integers("perms")),
)
