"""What the bits of an element mean."""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence

from tosalint.graph.types import Element
from tosalint.tuples import NamedTuple

Scalar = int | float
Raw = bytes | bytearray | memoryview | Sequence[Scalar]
"""The elements of a constant: little-endian and each in whole bytes, or as numbers."""


class FloatFormat(NamedTuple):
    exponent_bits: int
    mantissa_bits: int
    bias: int
    specials: str
    """Where NaN is: "ieee", which has infinities too, "ones", "minus zero", or "" for nowhere."""

    def decode(self, bits: int) -> float:
        width = self.exponent_bits + self.mantissa_bits
        sign, magnitude = -1.0 if bits >> width & 1 else 1.0, bits & (1 << width) - 1
        exponent, mantissa = divmod(magnitude, 1 << self.mantissa_bits)
        if self.specials == "ieee" and exponent == (1 << self.exponent_bits) - 1:
            return math.nan if mantissa else sign * math.inf
        if {"ones": magnitude == (1 << width) - 1, "minus zero": bits == 1 << width}.get(
            self.specials
        ):
            return math.nan
        if exponent == 0 and self.mantissa_bits:
            return sign * math.ldexp(mantissa, 1 - self.bias - self.mantissa_bits)
        whole = (1 << self.mantissa_bits) + mantissa
        return sign * math.ldexp(whole, exponent - self.bias - self.mantissa_bits)

    @property
    def largest(self) -> float:
        lost = {"ieee": 1 << self.mantissa_bits, "ones": 1}.get(self.specials, 0)
        return self.decode((1 << self.exponent_bits + self.mantissa_bits) - 1 - lost)

    def nearest(self, value: float) -> float:
        if not math.isfinite(value) or self.mantissa_bits >= 52:
            return value
        least = (self.mantissa_bits > 0) - self.bias  # without a mantissa, nothing is subnormal
        step = 2.0 ** (max(math.frexp(value)[1] - 1, least) - self.mantissa_bits)
        rounded = math.copysign(round(value / step) * step, value)
        if abs(rounded) <= self.largest:
            return rounded
        beyond = {"ieee": math.inf, "": self.largest}.get(self.specials, math.nan)
        return math.copysign(beyond, value)


FLOATS = {
    "f64": FloatFormat(11, 52, 1023, "ieee"),
    "f32": FloatFormat(8, 23, 127, "ieee"),
    "f16": FloatFormat(5, 10, 15, "ieee"),
    "bf16": FloatFormat(8, 7, 127, "ieee"),
    "f8E5M2": FloatFormat(5, 2, 15, "ieee"),
    "f8E4M3": FloatFormat(4, 3, 7, "ieee"),
    "f8E3M4": FloatFormat(3, 4, 3, "ieee"),
    "f8E4M3FN": FloatFormat(4, 3, 7, "ones"),
    "f8E8M0FNU": FloatFormat(8, 0, 127, "ones"),
    "f8E5M2FNUZ": FloatFormat(5, 2, 16, "minus zero"),
    "f8E4M3FNUZ": FloatFormat(4, 3, 8, "minus zero"),
    "f8E4M3B11FNUZ": FloatFormat(4, 3, 11, "minus zero"),
    "f6E2M3FN": FloatFormat(2, 3, 1, ""),
    "f6E3M2FN": FloatFormat(3, 2, 3, ""),
    "f4E2M1FN": FloatFormat(2, 1, 1, ""),
}
FLOAT_NAMES = frozenset({*FLOATS, "f80", "f128", "tf32", "f8E5M3FNU"})
_FLOAT_CODES = {"f16": "e", "f32": "f", "f64": "d"}
_INTEGER_CODES = {8: "b", 16: "h", 32: "i", 64: "q"}


def is_float(element: Element) -> bool:
    return element.name in FLOAT_NAMES


def is_whole(element: Element) -> bool:
    return element.is_integer or element.name in ("index", "!tosa.mxint8")


def integer_range(element: Element) -> range:
    """A signless integer counts as signed, but for i1."""
    least = 0 if element.is_unsigned or element.bits <= 1 else -(1 << element.bits - 1)
    return range(least, least + (1 << element.bits))


def from_bits(bits: int, element: Element) -> Scalar:
    if is_whole(element):
        values = integer_range(element)
        return (bits - values.start) % (1 << element.bits) + values.start
    # No rule reads the floats that have no format here, and any number passes for them.
    return FLOATS[element.name].decode(bits) if element.name in FLOATS else 0.0


def nearest_float(value: float, element: Element) -> float:
    return FLOATS[element.name].nearest(value) if element.name in FLOATS else value


def saturated(value: Scalar, element: Element) -> Scalar:
    """The nearest that the type has; a finite number stays finite."""
    if element.is_integer:
        values = integer_range(element)
        return min(max(value, values[0]), values[-1])
    if element.name in FLOATS and math.isfinite(value):
        value = min(max(value, -FLOATS[element.name].largest), FLOATS[element.name].largest)
    return nearest_float(value, element)


def pack(values: Sequence[Scalar], element: Element) -> bytes | None:
    code = _code(element)
    return struct.pack(f"<{len(values)}{code}", *values) if code else None


def _code(element: Element) -> str | None:
    if is_whole(element) and (code := _INTEGER_CODES.get(element.bits)):
        return code.upper() if element.is_unsigned else code
    return _FLOAT_CODES.get(element.name)


def unpack(data: Raw, element: Element) -> Sequence[Scalar] | None:
    if not isinstance(data, bytes | bytearray | memoryview):
        return data
    size = element.bytes
    if code := _code(element):
        return struct.unpack(f"<{len(data) // size}{code}", data)
    if not (is_whole(element) or element.name in FLOATS):
        return None
    patterns = [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]
    meanings = {bits: from_bits(bits, element) for bits in set(patterns)}
    return [meanings[bits] for bits in patterns]
