"""What the patterns ask about constants and types."""

from tosalint.graph.arrays import Array
from tosalint.graph.constants import constant_of
from tosalint.graph.numbers import Scalar
from tosalint.graph.ops import Value
from tosalint.graph.types import Dims, TensorType, dims_of

SMALL = 64 * 1024
"""The bytes that a new constant may take, however little it is made from."""


def array_of(value: Value) -> Array | None:
    elements = constant_of(value)
    return elements.array() if elements else None


def is_elided(value: Value) -> bool:
    """A resource that still has its name is not: its data may be in another file."""
    elements = constant_of(value)
    if elements is None or value.maker is None or not elements.is_elided():
        return False
    spelled = value.maker.template.spelled
    return "__elided__" in spelled.get("values", spelled.get("value", "__elided__"))


def is_splat(array: Array) -> bool:
    return array.size == 1 or (array.size > 1 and not any(array.strides))


def only_number(value: Value) -> Scalar | None:
    """The number that fills a constant."""
    array = array_of(value)
    if array is None or not array.size:
        return None
    first: Scalar = array.flat[0].item()
    is_filled = is_splat(array) or (array.flat[-1] == first and (array == first).all())
    return first if is_filled else None


def static_dims(value: Value) -> tuple[int, ...] | None:
    dims = dims_of(value.type)
    return None if dims is None or not all(dims) else tuple(filter(None, dims))


def movable_dims(value: Value) -> Dims | None:
    """The dims of a tensor whose type ties nothing to an axis, as scales or an encoding do."""
    written = value.type
    if not isinstance(written, TensorType) or written.encoding or "{" in written.element.text:
        return None
    return None if written.element.block else written.dims


def may_widen(constant: Value, other: Value) -> bool:
    """A dynamic size may turn out to be 1, and then be broadcast to that of the constant."""
    ours, theirs = dims_of(constant.type) or (), dims_of(other.type)
    return theirs is None or any(a not in (1, b) for a, b in zip(ours, theirs, strict=False))
