"""Constants that take the place of weights, and tell nothing about them."""

from collections.abc import Iterable, Sequence
from itertools import cycle, islice

from tosalint.graph import numbers
from tosalint.graph.attributes import Elements
from tosalint.graph.ops import Op
from tosalint.graph.types import TensorType
from tosalint.rewrite.new_ops import rule_operands
from tosalint.rewrite.rewriter import Rewriter
from tosalint.rules.core.registry import Registry

Weight = tuple[Op, str]
"""An op, and the name of its attribute."""
ONES, ZEROS, VARIED = (1,), (0,), (1, 0, 2, 3, 1, 2, 0)
_STEERING = (30,)
"""Legal both as the shift and as the multiplier of a rescale."""
_DATA = ("values", "value", "initial_value")


def filled(written: TensorType, pattern: Sequence[int]) -> Elements:
    """The pattern, again and again. Where the type has no plain numbers, all bits are 0."""
    element = written.element
    if not (numbers.is_whole(element) or numbers.is_float(element)):
        return Elements(written, lambda: bytes(element.bytes))
    values = [numbers.saturated(number, element) for number in pattern]
    made: Elements = Elements(
        written, lambda: list(islice(cycle(values), made.count)) if len(values) > 1 else values
    )
    return made


def data_in(root: Op) -> dict[Weight, Elements]:
    """That of the constants and variables, but for shapes."""
    return {
        (op, name): found
        for op in root.walk()
        for name in _DATA
        if isinstance(found := op.attributes.get(name), Elements)
        if found.type.element.name != "index" and found.type.is_static
    }


def is_splat(elements: Elements) -> bool:
    raw = None if elements.is_resource else elements.raw()
    is_coded = isinstance(raw, bytes | bytearray | memoryview)
    return raw is not None and len(raw) <= (elements.type.element.bytes if is_coded else 1)


def replace_data(rewriter: Rewriter, weights: Iterable[Weight], pattern: Sequence[int]) -> None:
    for op, name in weights:
        old = op.attributes[name]
        assert isinstance(old, Elements)
        uses = (use for value in op.results for use in rewriter.uses(value))
        scales = any(_scales(rewriter.registry, *use) for use in uses)
        rewriter.update(op, **{name: filled(old.type, _STEERING if scales else pattern)})


def _scales(registry: Registry, user: Op, position: int) -> bool:
    rule = registry.of(user)
    slots = rule_operands(rule, len(user.operands)) if rule else []
    return "multiplier" in slots and slots[position : position + 1] in (["multiplier"], ["shift"])
