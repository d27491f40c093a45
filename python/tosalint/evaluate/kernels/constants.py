"""const. A custom op has a kernel only if a plugin gives it one."""

from tosalint.evaluate.call import kernels

KERNELS = kernels(const=lambda call: call.data(call.op, call.site.elements("values")))
