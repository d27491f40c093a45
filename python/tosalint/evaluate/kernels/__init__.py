"""The kernels, in files that are named as those of the shape rules are."""

from functools import partial

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.codes import Code
from tosalint.evaluate.call import Kernel, StoppedError
from tosalint.evaluate.kernels import (
    broadcast,
    constants,
    control,
    convolution,
    layout,
    named_dims,
    pooling,
    products,
    reduction,
    rescale,
    reshape,
    resize,
    same_shape,
    shape_values,
    std,
    users,
    variables,
)
from tosalint.graph.ops import Op
from tosalint.graph.types import OtherType
from tosalint.rules.core.description import Description

_FAMILIES = (
    broadcast, constants, control, convolution, layout, named_dims, pooling, products, reduction,
    rescale, reshape, resize, same_shape, shape_values, variables, std,
)  # fmt: skip
KERNELS: dict[str, Kernel] = {
    name: kernel for family in _FAMILIES for name, kernel in family.KERNELS.items()
}


def kernel_of(op: Op, rule: Description) -> Kernel:
    """Raises StoppedError if there is none."""
    if rule.kernel and not op.regions:
        return partial(users.plugged, rule.kernel)
    if op.name in KERNELS:
        return KERNELS[op.name]
    if op.results and all(isinstance(value.type, OtherType) for value in op.results):
        return std.size_arithmetic
    help = None if op.regions else "a plugin can give an op of your own a kernel"
    raise StoppedError(Finding(op, Code.CANNOT_RUN, "has no kernel, so it cannot run", help=help))
