"""The range rules, in files that are named as those of the shape rules are.

A rule runs its op's kernel at the corners of the operands wherever it can, and so has no formula.
"""

from tosalint.ranges.known import FlowRule
from tosalint.ranges.rules import (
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
    variables,
)
from tosalint.ranges.step import Rule

_FAMILIES = (
    broadcast, constants, convolution, layout, named_dims, pooling, products, reduction, rescale,
    reshape, resize, same_shape, shape_values, std,
)  # fmt: skip
RULES: dict[str, Rule] = {name: rule for family in _FAMILIES for name, rule in family.RULES.items()}
FLOW_RULES: dict[str, FlowRule] = control.FLOW_RULES | variables.FLOW_RULES | std.FLOW_RULES
