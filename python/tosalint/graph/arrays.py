"""Elements as NumPy arrays. Import this late.

A type that NumPy lacks is held in the next wider dtype, and a float in float32. An array of a
block-scaled type holds each value times its scale.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import nan
from typing import Any

import numpy as np
import numpy.typing as npt

from tosalint.graph.numbers import FLOATS, Raw, Scalar, integer_range
from tosalint.graph.types import Element, OtherType, ShapeType, TensorType, Type, element_named

Array = npt.NDArray[Any]

_MXINT8 = "!tosa.mxint8"
_MXINT8_UNIT = 64
_SCALE = element_named("f8E8M0FNU")
_NATIVE = ("f16", "f32", "f64")


def _value_type(element: Element) -> Element:
    return element_named(element.name.rpartition(":")[2][:-1]) if element.block else element


def element_of(written: Type) -> Element | None:
    """What an array for a value of this type holds; None if tosalint has no such arrays."""
    if isinstance(written, ShapeType):
        return element_named("index")
    element = element_named(written.text) if isinstance(written, OtherType) else written.element
    is_known = element.block or element.name in (*FLOATS, _MXINT8, "index")
    return element if is_known or (element.is_integer and 0 < element.bits <= 64) else None


@lru_cache(maxsize=1024)
def dtype_of(element: Element) -> np.dtype[Any]:
    if element.name == "i1":
        return np.dtype(bool)
    if element.is_integer or element.name == "index":
        size = 1 << (element.bytes - 1).bit_length()
        return np.dtype(f"{'u' if element.is_unsigned else 'i'}{size}")
    return np.dtype(f"f{element.bytes}" if element.name in _NATIVE else np.float32)


def limits_of(element: Element) -> tuple[Scalar, Scalar]:
    """The least and the largest finite value."""
    if element.name == _MXINT8:
        return -128 / _MXINT8_UNIT, 127 / _MXINT8_UNIT
    if dtype_of(element).kind != "f":
        return integer_range(element)[0], integer_range(element)[-1]
    largest = FLOATS["f32" if element.block else element.name].largest
    return 1 / largest if element == _SCALE else -largest, largest


def epsilon_of(element: Element) -> float:
    """The step from 1 to the next float."""
    name = _value_type(element).name
    return 1 / _MXINT8_UNIT if name == _MXINT8 else 2.0 ** -FLOATS[name].mantissa_bits


@lru_cache
def _narrow_dtype(element: Element) -> np.dtype[Any]:
    import ml_dtypes

    name = re.sub(r"f(\d+)", r"float\1_", element.name).rstrip("_").lower()
    return np.dtype(getattr(ml_dtypes, name))


def held(values: Array, element: Element) -> Array:
    """In the type's dtype: floats are rounded to the nearest, and integers keep their low bits."""
    dtype = dtype_of(element)
    if dtype.kind != "f":
        if values.dtype == object:
            values = np.asarray(np.asarray(values % 2**64).astype(np.uint64))
        if element.bits == 1:
            return values if values.dtype == bool else np.asarray(values % 2 != 0)
        values, spare = values.astype(dtype, copy=False), 8 * dtype.itemsize - element.bits
        return np.asarray(values << spare >> spare) if spare else values
    if element.name in _NATIVE or element.block:
        return values.astype(dtype, copy=False)
    if element.name == _MXINT8:
        return np.asarray(
            np.clip(np.rint(values * np.float64(_MXINT8_UNIT)), -128, 127) / _MXINT8_UNIT, dtype
        )
    return _rounded_to_odd(values).astype(_narrow_dtype(element)).astype(dtype)


def _rounded_to_odd(values: Array) -> Array:
    """As float32, such that a second rounding gives what a single one would."""
    if values.dtype == np.float32:
        return values
    wide, narrow = values.astype(np.float64), values.astype(np.float32)
    bits = narrow.view(np.uint32) - (abs(narrow) > abs(wide)) | (narrow != wide)
    return np.asarray(bits, np.uint32).view(np.float32)


def block_scales(values: Array, value_type: Element, block: int) -> Array:
    """For each block, the least power of two that keeps its values from overflowing."""
    peak = np.abs(values.astype(np.float64)).reshape(*values.shape[:-1], -1, block).max(-1)
    most = limits_of(value_type)[1]
    step = 2.0 ** np.floor(np.log2(most)) * epsilon_of(value_type)
    fraction, exponent = np.frexp(peak / (most + step / 2))
    # The tie above the largest f8E4M3FN rounds down, and that of each other type rounds up.
    exponent -= (fraction == 0.5) & (value_type.name == "f8E4M3FN")
    scales = np.clip(np.ldexp(np.sign(peak), exponent), *limits_of(_SCALE))
    return np.where(np.isfinite(peak), scales, nan)


def block_scaled(values: Array, element: Element) -> Array:
    """Rounded to a block-scaled type."""
    value_type, block = _value_type(element), element.block or 1
    scales = np.repeat(block_scales(values, value_type, block), block, -1)
    return held(held(values / scales, value_type) * scales, element)


def decoded(raw: Raw, written: TensorType) -> Array | None:
    """A view of the bytes where NumPy has the type, and of the one element of a splat."""
    dims, element = [dim or 0 for dim in written.dims or ()], written.element
    if element_of(written) is None:
        return None
    value_type = _value_type(element)
    coded = element_named("i8") if value_type.name == _MXINT8 else value_type
    if isinstance(raw, bytes | bytearray | memoryview):
        values = _from_bytes(raw, coded)
    else:
        values = np.array(raw, dtype_of(coded))
    if value_type.name == _MXINT8:
        values = values / np.float32(_MXINT8_UNIT)
    values = np.broadcast_to(values[0] if len(values) == 1 else values.reshape(dims), dims)
    if not element.block:
        return values
    listed = re.findall(r"[^\s,{}>]+", element.text.partition("{")[2])
    scales = held(np.array([nan if "x" in text else float(text) for text in listed]), _SCALE)
    if scales.size * element.block != values.size:
        return None
    with np.errstate(all="ignore"):
        return np.asarray(values * np.repeat(scales, element.block).reshape(dims))


def _from_bytes(data: bytes | bytearray | memoryview, element: Element) -> Array:
    dtype = dtype_of(element)
    if dtype.kind == "f" and element.name not in _NATIVE:
        codes = np.frombuffer(data, f"<u{element.bytes}") & (1 << element.bits) - 1
        return np.asarray(codes.view(_narrow_dtype(element)), dtype)
    if element.bytes == dtype.itemsize:
        return held(
            np.frombuffer(data, "u1" if element.bits == 1 else dtype.newbyteorder("<")), element
        )
    rows = np.frombuffer(data, np.uint8).reshape(-1, element.bytes)
    return held(np.pad(rows, [(0, 0), (0, 8 - element.bytes)]).view("<i8").ravel(), element)


def encoded(values: Array, element: Element) -> tuple[memoryview, TensorType]:
    """The bytes of a constant, which are those of one element for a splat, and their type.

    They may be the array's own memory.
    """
    if element.quantized:  # an attribute has the storage type
        element = element_named(element.name)
    value_type, dims = _value_type(element), values.shape
    if element.block:
        # The least mxint8 is larger than the largest, and needs no larger scale.
        sizes = np.where(
            values < 0, values * (127 / 128 if value_type.name == _MXINT8 else 1), values
        )
        scales = block_scales(sizes, value_type, element.block)
        values = values / np.repeat(scales, element.block, -1)
        element = element_named(
            f"{element.name[:-1]}, {{{_spell_scales(scales.ravel().tolist())}}}>"
        )
    if values.size and not any(values.strides):
        values = np.asarray(values.flat[0])
    with np.errstate(all="ignore"):
        codes = _codes(held(values, value_type).ravel(), value_type)
    is_splat = len(codes) > 1 and codes.min() == codes.max()
    rows = (codes[:1].copy() if is_splat else codes).view(np.uint8).reshape(-1, codes.itemsize)
    return rows[:, : value_type.bytes].ravel().data, TensorType(dims, element)


def _spell_scales(scales: Sequence[float]) -> str:
    return ", ".join("0xFF" if scale != scale else f"{scale:.6e}" for scale in scales)


def _codes(values: Array, element: Element) -> Array:
    """The bits of each element, as a little-endian unsigned integer."""
    if element.name == _MXINT8:
        values = (values * _MXINT8_UNIT).astype(np.int8)
    elif values.dtype.kind == "f" and element.name not in _NATIVE:
        values = values.astype(_narrow_dtype(element))
    codes = values.view(f"u{values.itemsize}")
    if element.bits < 8 * values.itemsize:
        codes = codes & (1 << element.bits) - 1
    return np.asarray(codes, f"<u{values.itemsize}")
