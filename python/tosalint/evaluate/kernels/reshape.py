"""reshape and reshape_block_scaled."""

from tosalint.evaluate.call import Call, kernels
from tosalint.graph.arrays import Array


def reshape(call: Call, input: Array, *_shape: Array) -> Array:
    return input.reshape(call.dims)


def reshape_block_scaled(call: Call, input: Array, *rest: Array) -> list[Array]:
    scales = [scale.reshape(*call.dims[:-1], -1) for scale in rest[:-1]]
    return [reshape(call, input), *scales]


KERNELS = kernels(reshape=reshape, reshape_block_scaled=reshape_block_scaled)
