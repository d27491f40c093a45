"""Constants whose pattern tells what they are at another size."""

from collections.abc import Sequence
from itertools import product
from math import isclose, prod

from tosalint.graph.attributes import Elements
from tosalint.graph.constants import constant_of
from tosalint.graph.numbers import FLOATS, Scalar
from tosalint.graph.ops import Op, Value
from tosalint.graph.types import Element
from tosalint.transforms.resize.extents import Shape
from tosalint.transforms.resize.model import Model

MOST_ELEMENTS = 1 << 22
"""Of a constant that is written anew."""
_FIRST_POSITIONS = (0, 1, 2)  # some embeddings keep their first rows for padding
_MOST_STEPS = 8


def scalar(model: Model, value: Value, steps: int = _MOST_STEPS) -> Scalar | None:
    """The number that fills a tensor, if it is a constant or computed from such numbers."""
    op = value.owner
    if value not in model.constants or not isinstance(op, Op) or not steps:
        return None
    if elements := constant_of(value):
        # A resource is a weight, unless it is too small for that; those are not worth decoding.
        stored = None if elements.is_resource and elements.count > 1 else elements.stored
        return stored[0] if stored and all(item == stored[0] for item in stored) else None
    if model.role(op) == "view" or model.kind(op) == "tile":
        return scalar(model, op.operands[0], steps - 1)
    if model.kind(op) != "elementwise":
        return None
    numbers = {op.operands[n]: scalar(model, op.operands[n], steps - 1) for n in model.data(op)}
    if None in numbers.values():
        return None
    from tosalint.transforms.resize.folding import computed_number

    return computed_number(model, value, numbers)


def is_near(value: Scalar, wanted: float, element: Element) -> bool:
    """But for rounding to the element type, or to f32 on the way to a wider one."""
    bits = min(FLOATS[element.name].mantissa_bits, 22) if element.name in FLOATS else 52
    return isclose(value, wanted, rel_tol=2.0**-bits)


def is_positions(elements: Elements) -> bool:
    """Whether it is an `arange`, with dims of 1 around it."""
    if elements.count < 3 or elements.count not in (elements.type.dims or ()):
        return False
    values = elements.stored or (None,)
    if (first := values[0]) is None or first not in _FIRST_POSITIONS:
        return False
    return len(values) > 1 and all(value == first + at for at, value in enumerate(values))


def _repeated(values: Sequence[Scalar], shape: Shape) -> Sequence[Scalar] | None:
    """For a constant that is the same all along the factors that change."""
    factors = [factor for extent in shape for factor in extent.factors]
    for index, factor in reversed(list(enumerate(factors))):
        if factor.changes:
            run, grown = prod(later.new for later in factors[index + 1 :]), list[Scalar]()
            for at in range(0, len(values), run * factor.old):
                first = list(values[at : at + run])
                if list(values[at : at + run * factor.old]) != first * factor.old:
                    return None
                grown += first * factor.new
            values = grown
    return values


def _triangle(values: Sequence[Scalar], shape: Shape) -> Sequence[Scalar] | None:
    """For a causal mask: one value on the diagonal, one above it and one below."""
    sides = [extent for extent in shape if extent.old > 1]
    if len(sides) != 2 or sides[0].old != sides[1].old or sides[0].old < 3:
        return None
    if len(set(values[: sides[0].old + 1])) < 2 or sides[0].new * sides[1].new > MOST_ELEMENTS:
        return None
    by_side = {0: values[0], 1: values[1], -1: values[sides[0].old]}

    def mask(rows: int, columns: int) -> list[Scalar]:
        return [by_side[(j > i) - (j < i)] for i, j in product(range(rows), range(columns))]

    is_mask = list(values) == mask(sides[0].old, sides[1].old)
    return mask(sides[0].new, sides[1].new) if is_mask else None


def stretched(elements: Elements, shape: Shape, is_batch: bool) -> Sequence[Scalar] | None:
    """The elements at the new size, or the one that fills it; None if nothing tells them."""
    changing = [factor for extent in shape for factor in extent.factors if factor.changes]
    # A trained weight may be all ones or zeros by chance, and has no other size. It is no i64.
    if elements.is_resource and not is_batch and elements.type.element.name != "i64":
        is_square = elements.count == changing[0].old ** 2 <= MOST_ELEMENTS
        return _triangle(elements.stored or (), shape) if is_square else None
    if not (values := elements.stored):
        return None
    if len(values) == 1:
        sizes = {prod(f.old for f in changing), *(f.old for f in changing)}
        baked = (number for size in sizes for number in (size, 1 / size))
        is_baked = any(is_near(values[0], number, elements.type.element) for number in baked)
        return None if is_baked and not is_batch else values
    if prod(extent.new for extent in shape) > MOST_ELEMENTS:
        return None
    repeated = _repeated(values, shape)
    if repeated or is_batch or any(len(extent.factors) > 1 for extent in shape):
        return repeated
    if is_positions(elements):
        return [values[0] + at for at in range(changing[0].new)]
    return _triangle(values, shape)
