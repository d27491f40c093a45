"""The ops that have a description."""

from collections.abc import Iterable

from tosalint.graph.ops import Op
from tosalint.rules.description import Description, Role
from tosalint.rules.std import functions, values
from tosalint.rules.tosa import (
    broadcast,
    constants,
    control,
    convolution,
    layout,
    named_dims,
    pooling,
    reduction,
    rescale,
    reshape,
    resize,
    same_shape,
    shape_values,
    variables,
)

_FAMILIES = (
    broadcast, constants, control, convolution, layout, named_dims, pooling, reduction, rescale,
    reshape, resize, same_shape, shape_values, variables, functions, values,
)  # fmt: skip


class Registry:
    def __init__(self, more: Iterable[Description] = ()) -> None:
        own = [description for family in _FAMILIES for description in family.OPS]
        self.descriptions = {description.name: description for description in (*own, *more)}
        self.schemas = {name: found.schema for name, found in self.descriptions.items()}

    def of(self, op: Op) -> Description | None:
        return None if op.template.is_unread else self.descriptions.get(op.template.name)

    def role(self, op: Op) -> Role | None:
        return found.role if (found := self.of(op)) else None
