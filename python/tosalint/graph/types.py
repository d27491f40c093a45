"""Types as they are written in the IR."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from tosalint.tuples import NamedTuple

_QUANT_STORAGE = r"!quant\.(?!calibrated)\w+<\s*(\w+)"
_WIDTH = re.compile(r"(?:[su]?i|b?f)(\d+)")
_INTEGER = re.compile(r"[su]?i\d+")
_BLOCK_SCALED = r"!tosa\.block_scaled<BLOCK_SHAPE_(\d+):\w+:([!\w.]+)"
_OTHER_WIDTHS = {"index": 64, "tf32": 32, "!tosa.mxint8": 8}
_UNREAD_PARAMETERS = r"(?s)(!(?!tosa\.|quant\.uniform<\w+[:<])[\w.]+|memref<[^,>]*).*"


class Element(NamedTuple):
    """An element type."""

    name: str
    """What the rules compare: the storage type of `!quant`, and no list of block scales."""
    bits: int
    is_integer: bool
    text: str
    """The whole type, spelled alike wherever it is the same."""
    quantized: bool = False
    block: int | None = None
    """For `!tosa.block_scaled`, how many elements share a scale."""

    def __str__(self) -> str:
        return self.name

    def matches(self, other: Element, *, any_sign: bool = False) -> bool:
        # MLIR stores an unsigned quantized type as a signless integer, so either spelling is its.
        if self.quantized != other.quantized:
            any_sign |= (self if self.quantized else other).is_unsigned
        if any_sign and self.is_integer and other.is_integer:
            return self.bits == other.bits
        return self.name == other.name

    def is_int(self, *widths: int) -> bool:
        """Whether this is an integer of one of the widths, of any signedness."""
        return self.is_integer and self.bits in widths

    @property
    def is_unsigned(self) -> bool:
        return self.name.startswith("ui")

    @property
    def bytes(self) -> int:
        return (self.bits + 7) // 8 or 1


@lru_cache(maxsize=1024)
def element_named(text: str) -> Element:
    if text.startswith("!quant") and (storage := re.match(_QUANT_STORAGE, text)):
        name = re.sub(r"^u(?=\d)", "ui", storage[1])
        return element_named(name)._replace(text=text, quantized=True)
    if text.startswith("!tosa.block") and (scaled := re.match(_BLOCK_SCALED, text)):
        bits = element_named(scaled[2]).bits
        return Element(f"{scaled[0]}>", bits, False, text, block=int(scaled[1]))
    width = _WIDTH.match(text)
    bits = int(width[1]) if width else _OTHER_WIDTHS.get(text, 8)
    return Element(text, bits, _INTEGER.fullmatch(text) is not None, text)


Dims = tuple[int | None, ...]


def spell_dims(dims: Iterable[object] | None) -> str:
    return "*x" if dims is None else "".join("?x" if dim is None else f"{dim}x" for dim in dims)


def spell_tensor(dims: Iterable[object] | None, element: object) -> str:
    return f"tensor<{spell_dims(dims)}{element}>"


class TensorType(NamedTuple):
    dims: Dims | None
    """None if unranked; a dynamic dim is None."""
    element: Element
    encoding: str = ""

    def __str__(self) -> str:
        return spell_tensor(self.dims, self.element)

    @property
    @lru_cache(maxsize=1024)  # noqa: B019 - types are values, and few
    def text(self) -> str:
        return spell_tensor(self.dims, ", ".join(filter(None, [self.element.text, self.encoding])))

    @property
    def is_static(self) -> bool:
        return self.dims is not None and None not in self.dims

    def with_dims(self, dims: Dims | None) -> TensorType:
        return TensorType(dims, self.element, "" if dims is None else self.encoding)


class ShapeType(NamedTuple):
    length: int

    def __str__(self) -> str:
        return self.text

    @property
    def text(self) -> str:
        return f"!tosa.shape<{self.length}>"


class OtherType(NamedTuple):
    text: str

    def __str__(self) -> str:
        return self.text


Type = TensorType | ShapeType | OtherType

UNKNOWN = OtherType("?")
"""The type of a value that an op in an unknown syntax makes, until a use spells it out."""


def dims_of(written: Type) -> Dims | None:
    return written.dims if isinstance(written, TensorType) else None


def may_be_equal(one: Type, other: Type) -> bool:
    """Layouts, encodings and the parameters of other dialects' types have several spellings."""

    def outline(written: Type) -> object:
        if isinstance(written, TensorType):
            return written.dims, outline(OtherType(written.element.text)), bool(written.encoding)
        return re.sub(_UNREAD_PARAMETERS, r"\1", written.text)

    return one == other or outline(one) == outline(other)
