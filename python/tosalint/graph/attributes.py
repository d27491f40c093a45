"""Attribute values, as far as a rule can need them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING

from tosalint.graph.locations import Location
from tosalint.graph.numbers import Raw, Scalar, unpack
from tosalint.graph.types import Element, TensorType, Type, element_named
from tosalint.tuples import NamedTuple

if TYPE_CHECKING:
    from tosalint.graph.arrays import Array


class Number(NamedTuple):
    value: Scalar
    element: Element


class Elements:
    """A dense or resource tensor. Its data is decoded when it is first asked for."""

    def __init__(
        self,
        type: TensorType,
        raw: Callable[[], Raw | None],
        is_resource: bool = False,
        is_elided: Callable[[], bool] = lambda: False,
    ) -> None:
        self.type = type
        self.is_resource = is_resource
        self.is_elided = is_elided
        """Tells that without decoding the data."""
        self.raw = raw
        """Reads the data anew: all elements, or the one of a splat; None if they were elided."""

    @classmethod
    def of_array(cls, values: Array, element: Element) -> Elements:
        """A `!quant` type gives its storage type, and a block-scaled type gets its scales."""
        from tosalint.graph.arrays import encoded

        data, written = encoded(values, element)
        return cls(written, lambda: data)

    @classmethod
    def listing(cls, values: Sequence[Scalar], element: str = "index") -> Elements:
        return cls(TensorType((len(values),), element_named(element)), lambda: values)

    @property
    def count(self) -> int:
        return prod(dim or 0 for dim in self.type.dims or ())

    @cached_property
    def stored(self) -> Sequence[Scalar] | None:
        """All elements in row-major order, or the one of a splat; None if they were elided."""
        raw = None if self.type.element.block else self.raw()
        return None if raw is None else unpack(raw, self.type.element)

    def array(self) -> Array | None:
        """Read-only, with the dims of the type; None if the data was elided. This loads NumPy."""
        return self._array

    @cached_property
    def _array(self) -> Array | None:
        from tosalint.graph.arrays import decoded

        raw = self.raw()
        return None if raw is None else decoded(raw, self.type)

    def integers(self) -> list[int] | None:
        """For a short list."""
        if self.stored is None:
            return None
        return [int(value) for value in self.stored] * (self.count if len(self.stored) == 1 else 1)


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


class Numbers(NamedTuple):
    """A list in square brackets, or an array of another type."""

    items: tuple[Scalar, ...]


class NumberLists(NamedTuple):
    """A list of lists in square brackets."""

    lists: tuple[Numbers, ...]


class Record(NamedTuple):
    """An attribute of TOSA that has named fields, such as a target."""

    name: str
    fields: dict[str, str]


class Unread(NamedTuple):
    """Any other attribute."""

    symbols: frozenset[str] = frozenset()
    """The symbols that it refers to."""


Attribute = (
    bool
    | str
    | Number
    | Integers
    | Numbers
    | NumberLists
    | Elements
    | Enumerator
    | SymbolName
    | Signature
    | Record
    | Location
    | Type
    | Unread
)


def as_number(attribute: Attribute) -> Number:
    """MLIR writes the numbers of i1 as `true` and `false`."""
    if isinstance(attribute, bool):
        return Number(int(attribute), element_named("i1"))
    assert isinstance(attribute, Number)
    return attribute


def symbols_named(attribute: Attribute) -> frozenset[str]:
    if isinstance(attribute, SymbolName):
        return frozenset([attribute.name])
    return attribute.symbols if isinstance(attribute, Unread) else frozenset()


def spell_array(values: Sequence[int], bits: int = 64) -> str:
    return f"array<i{bits}: {', '.join(map(str, values))}>" if values else f"array<i{bits}>"
