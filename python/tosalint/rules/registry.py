"""Which rule checks which op, and what that op's operands and results are called."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tosalint.rules.site import Site

Check = Callable[["Site"], None]


class Slot(NamedTuple):
    name: str
    kind: str
    """"tensor", "shape" or "any"."""
    variadic: bool


class Rule(NamedTuple):
    check: Check
    operands: tuple[Slot, ...]
    results: tuple[Slot, ...]
    regions: int
    contextual: bool
    """Whether the outcome depends on more than the op and its operands."""
    elementwise: bool
    """Whether a size passes from operand to result on the same axis."""


RULES: dict[str, Rule] = {}


def _slots(text: str) -> tuple[Slot, ...]:
    words = [word.partition(":") for word in text.split()]
    return tuple(Slot(name.lstrip("*"), kind or "tensor", "*" in name) for name, _, kind in words)


def rule(
    ops: str, schema: str, *, regions: int = 0, contextual: bool = False, elementwise: bool = False
) -> Callable[[Check], Check]:
    """Register a rule for ops, named without `tosa.` and separated by spaces.

    The schema names operands and results: `input *rest size:shape -> output`. A name is a tensor
    unless it says `:shape` or `:any`, and `*` marks a list.
    """
    operands, results = map(_slots, schema.split("->"))

    def register(check: Check) -> Check:
        for name in ops.split():
            entry = Rule(check, operands, results, regions, contextual or regions > 0, elementwise)
            RULES[name if "." in name else f"tosa.{name}"] = entry
        return check

    return register
