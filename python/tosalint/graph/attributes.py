"""Attribute values, as far as a rule can need them. Weights are never decoded."""

from collections.abc import Sequence
from typing import NamedTuple

from tosalint.graph.types import Element, TensorType, Type


class Number(NamedTuple):
    value: int | float
    element: Element


class Elements(NamedTuple):
    """A dense or resource tensor."""

    type: TensorType
    values: tuple[int | float, ...] | None
    """Only for a list of indices or a single element."""


class Enumerator(NamedTuple):
    kind: str
    case: str


class SymbolName(NamedTuple):
    name: str


class Signature(NamedTuple):
    inputs: tuple[Type, ...]
    results: tuple[Type, ...]


class Integers(NamedTuple):
    """An `array<i64: ...>` or `array<i32: ...>`."""

    values: tuple[int, ...]
    bits: int


class Unread(NamedTuple):
    """Any other attribute."""

    symbols: tuple[str, ...] = ()
    """The symbols that it refers to."""


Attribute = (
    bool | str | Number | Integers | Elements | Enumerator | SymbolName | Signature | Type | Unread
)


def spell_indices(values: Sequence[object]) -> str:
    """The `values` attribute of a const_shape."""
    return f"dense<{list(values) or ''}> : tensor<{len(values)}xindex>"


def spell_array(values: Sequence[int]) -> str:
    return f"array<i64: {', '.join(map(str, values))}>"
