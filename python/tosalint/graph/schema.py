"""What an op is made of: all that the reader and the printer need to know about it."""

from __future__ import annotations

from collections.abc import Mapping

from tosalint.graph import attributes as plain
from tosalint.graph.types import OtherType
from tosalint.tuples import NamedTuple

ENUMS = {
    "nan_mode": ("PROPAGATE", "IGNORE"),
    "rounding_mode": ("SINGLE_ROUND", "INEXACT_ROUND", "DOUBLE_ROUND"),
    "resize_mode": ("NEAREST_NEIGHBOR", "BILINEAR"),
    "block_size": ("BLOCK_SIZE_32", "BLOCK_SIZE_1"),
}
ARRAY_BITS = {"i64s": 64, "i32s": 32}
_KINDS: dict[str, tuple[type | tuple[type, ...], str]] = {
    "flag": (bool, "true or false"),
    "string": (str, "a string"),
    "symbol": (plain.SymbolName, "a symbol"),
    "number": ((plain.Number, bool), "a number"),
    "i32": (plain.Number, "an i32"),
    "type": (OtherType, "an element type"),
    "elements": (plain.Elements, "a dense tensor"),
    **{kind: (plain.Integers, f"an array<i{bits}: ...>") for kind, bits in ARRAY_BITS.items()},
    **dict.fromkeys(ENUMS, (plain.Enumerator, "a TOSA enumerator")),
}


class Slot(NamedTuple):
    """An operand or result."""

    name: str
    kind: str
    """"tensor", "shape" or "any"."""
    variadic: bool


class Field(NamedTuple):
    """An attribute."""

    kind: str
    optional: bool

    @property
    def wanted(self) -> str:
        return _KINDS[self.kind][1]

    def accepts(self, value: plain.Attribute) -> bool:
        if not isinstance(value, _KINDS[self.kind][0]):
            return False
        if isinstance(value, plain.Integers):
            return value.bits == ARRAY_BITS[self.kind]
        if isinstance(value, plain.Enumerator):
            return value.kind == self.kind
        return not isinstance(value, plain.Number) or self.kind in ("number", value.element.text)


class Schema(NamedTuple):
    operands: tuple[Slot, ...]
    results: tuple[Slot, ...]
    fields: dict[str, Field]
    """In the order of the keyword syntax."""
    regions: int
    is_foreign: bool = False
    """Only the shapes are known of such an op: it may have any regions, and its own syntax."""

    @classmethod
    def parse(cls, values: str, attributes: str = "", regions: int = 0) -> Schema:
        """From `input *rest size:shape -> output` and `axis:i32 local_bound:flag? nan_mode?`.

        A value is a tensor unless it says `:shape` or `:any`, and `*` marks a list. An attribute
        without a kind is the enum of its name, and `?` marks an optional one.
        """
        sides = ([word.partition(":") for word in side.split()] for side in values.split("->"))
        operands, results = (
            tuple(Slot(name.lstrip("*"), kind or "tensor", "*" in name) for name, _, kind in side)
            for side in sides
        )
        fields = {}
        for word in attributes.split():
            name, _, kind = word.rstrip("?").partition(":")
            fields[name] = Field(kind or name, word.endswith("?"))
        return cls(operands, results, fields, regions)


Schemas = Mapping[str, Schema]
