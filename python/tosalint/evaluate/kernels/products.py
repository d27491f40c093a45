"""Matrix products."""

from tosalint.evaluate.call import Call, kernels
from tosalint.evaluate.kernels.arithmetic import Accumulator, less_zero_point, scaled
from tosalint.graph.arrays import Array


def _product(call: Call, a: Array, b: Array) -> Array:
    acc = Accumulator(call, call.element, a, b, a.shape[-1])
    acc.add(a.astype(acc.dtype, copy=False), b.astype(acc.dtype, copy=False))
    return acc.total()


def matmul(call: Call, a: Array, b: Array, a_zp: Array, b_zp: Array) -> Array:
    return _product(call, less_zero_point(a, a_zp), less_zero_point(b, b_zp))


def matmul_t(call: Call, a: Array, b: Array, a_zp: Array, b_zp: Array) -> Array:
    return matmul(call, a, b.mT, a_zp, b_zp)


def matmul_t_block_scaled(call: Call, a: Array, a_scale: Array, b: Array, b_scale: Array) -> Array:
    return _product(call, scaled(a.astype(float), a_scale), scaled(b.astype(float), b_scale).mT)


KERNELS = kernels(matmul=matmul, matmul_t=matmul_t, matmul_t_block_scaled=matmul_t_block_scaled)
