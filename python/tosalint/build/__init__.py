"""Builders for the nine window ops. Each infers its result type and returns the `ir.Value`.

An op goes to the current insertion point, or to `ip`. If it would be invalid, the builder raises
`tosalint.DiagnosticError` and inserts nothing.

`pad` holds a (before, after) pair for each spatial axis. A zero point is a value or a number; by
default it is that of the tensor's `!quant.uniform` type, or else 0. `acc_type` is a type or its
spelling. Where the op takes a list as a shape operand, it may also be a `!tosa.shape` value.
"""

from tosalint.build.windows import (
    avg_pool2d,
    avg_pool2d_adaptive,
    conv2d,
    conv2d_block_scaled,
    conv3d,
    depthwise_conv2d,
    max_pool2d,
    max_pool2d_adaptive,
    transpose_conv2d,
)

__all__ = [
    "avg_pool2d",
    "avg_pool2d_adaptive",
    "conv2d",
    "conv2d_block_scaled",
    "conv3d",
    "depthwise_conv2d",
    "max_pool2d",
    "max_pool2d_adaptive",
    "transpose_conv2d",
]
