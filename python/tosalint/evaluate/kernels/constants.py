"""const and const_shape. A custom op has a kernel only if a plugin gives it one."""

from tosalint.evaluate.call import kernels
from tosalint.evaluate.kernels.shape_values import folded

KERNELS = kernels(
    const=lambda call: call.data(call.op, call.site.elements("values")), const_shape=folded
)
