"""The ops that have a description."""

from collections.abc import Iterable

from tosalint.graph.ops import Op
from tosalint.rules.core.description import Description, Role
from tosalint.rules.core.foreign import Explained
from tosalint.rules.std import arithmetic, functions, tensors, values
from tosalint.rules.std import control as structured_control
from tosalint.rules.tosa import (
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
    variables,
)

_FAMILIES = (
    broadcast, constants, control, convolution, layout, named_dims, pooling, products, reduction,
    rescale, reshape, resize, same_shape, shape_values, variables, functions, values,
)  # fmt: skip
_STANDARD = {
    description.name: description
    for family in (arithmetic, structured_control, tensors)
    for description in family.OPS
}
"""Upstream reads and verifies these. `dialect.*` stands for the other ops of a dialect."""
CUSTOM = "tosa.custom"


def standard_rule(name: str) -> Description | None:
    return _STANDARD.get(name) or _STANDARD.get(f"{name.partition('.')[0]}.*")


def own_rules() -> dict[str, Description]:
    return {description.name: description for family in _FAMILIES for description in family.OPS}


class Registry:
    def __init__(self, more: Iterable[Description] = ()) -> None:
        """A name such as `tosa.custom:Halve` is for the ops with that `operator_name`."""
        self.added = {description.name: description for description in more}
        self.descriptions = own_rules() | self.added
        self.schemas = {name: found.schema for name, found in self.descriptions.items()}
        self.readers = {
            name: [n for n, slot in enumerate(rule.schema.operands) if slot.name in names]
            for name, rule in self.descriptions.items()
            if (names := rule.reads.split())
        }
        """For each op whose rule looks at the elements of operands, their positions."""

    def of(self, op: Op) -> Description | None:
        template = op.template
        if template.is_unread:
            return standard_rule(template.name) if isinstance(template, Explained) else None
        if template.name == CUSTOM and self.added:
            name = f"{CUSTOM}:{template.attributes.get('operator_name')}"
            return self.added.get(name) or self.descriptions[CUSTOM]
        return self.descriptions.get(template.name) or standard_rule(template.name)

    def role(self, op: Op) -> Role | None:
        return found.role if (found := self.of(op)) else None

    def has_effects(self, op: Op) -> bool:
        return found.has_effects if (found := self.of(op)) else True
