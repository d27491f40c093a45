"""Types as they are written in the IR."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

_QUANT_STORAGE = re.compile(r"!quant\.(?!calibrated)\w+<\s*(\w+)")
_WIDTH = re.compile(r"(?:[su]?i|b?f)(\d+)")
_INTEGER = re.compile(r"[su]?i\d+")
_BLOCK_SCALED = re.compile(r"!tosa\.block_scaled<BLOCK_SHAPE_(\d+):\w+:([!\w.]+)")
_OTHER_WIDTHS = {"index": 64, "tf32": 32, "!tosa.mxint8": 8}


class Element(NamedTuple):
    """An element type."""

    name: str
    """What the rules compare: the storage type of `!quant`, and no list of block scales."""
    bits: int
    is_integer: bool
    quantized: bool = False
    block: int | None = None
    """For `!tosa.block_scaled`, how many elements share a scale."""

    def __str__(self) -> str:
        return self.name

    def matches(self, other: "Element", *, any_sign: bool = False) -> bool:
        # MLIR stores an unsigned quantized type as a signless integer, so either spelling is its.
        any_sign |= any(e.quantized and e.name.startswith("u") for e in (self, other))
        if any_sign and self.is_integer and other.is_integer:
            return self.bits == other.bits
        return self.name == other.name

    def is_int(self, *widths: int) -> bool:
        """Whether this is an integer of one of the widths, of any signedness."""
        return self.is_integer and self.bits in widths


@lru_cache(maxsize=1024)
def element_named(text: str) -> Element:
    if storage := _QUANT_STORAGE.match(text):
        name = re.sub(r"^u(?=\d)", "ui", storage[1])
        return element_named(name)._replace(quantized=True)
    if scaled := _BLOCK_SCALED.match(text):
        return Element(f"{scaled[0]}>", element_named(scaled[2]).bits, False, block=int(scaled[1]))
    width = _WIDTH.match(text)
    bits = int(width[1]) if width else _OTHER_WIDTHS.get(text, 8)
    return Element(text, bits, _INTEGER.fullmatch(text) is not None)


Dims = tuple[int | None, ...]


def spell_tensor(dims: Iterable[object] | None, element: object) -> str:
    sizes = ["*"] if dims is None else ["?" if dim is None else str(dim) for dim in dims]
    return f"tensor<{'x'.join([*sizes, str(element)])}>"


class TensorType(NamedTuple):
    dims: Dims | None
    """None if unranked; a dynamic dim is None."""
    element: Element

    def __str__(self) -> str:
        return spell_tensor(self.dims, self.element)


class ShapeType(NamedTuple):
    length: int

    def __str__(self) -> str:
        return f"!tosa.shape<{self.length}>"


class OtherType(NamedTuple):
    text: str

    def __str__(self) -> str:
        return self.text


Type = TensorType | ShapeType | OtherType
