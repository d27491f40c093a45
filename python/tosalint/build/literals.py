"""Turns NumPy arrays, numbers and lists into the data of constants. NumPy is never imported."""

import math
import operator
import re
from collections.abc import Callable, Sequence
from typing import Any

from tosalint.graph.attributes import Elements
from tosalint.graph.numbers import FLOATS, Scalar, integer_range, is_whole, nearest_float, pack
from tosalint.graph.types import Element, TensorType, element_named

_DTYPE = re.compile(r"(u?)int(\d+)|(b?f)loat(\d+)(?:_(\w+))?")


class PackedElements(Elements):
    """With the bytes that MLIR stores, which it takes much faster than text."""

    def __init__(self, type: TensorType, decode: Callable[[], Sequence[Scalar]], data: bytes):
        super().__init__(type, decode)
        self.data = data


def _packed(array: Any, element: Element) -> PackedElements:
    native = array if array.dtype.isnative else array.astype(array.dtype.newbyteorder())
    wide = native.dtype if element.bits == 64 else "int64" if element.is_integer else "float64"
    written = TensorType(tuple(array.shape), element)
    return PackedElements(written, lambda: array.astype(wide).ravel().tolist(), native.tobytes())


def is_array(given: object) -> bool:
    """NumPy's scalars are arrays too, but for its float64, which is a Python float."""
    return hasattr(given, "dtype") and hasattr(given, "tobytes") and not isinstance(given, float)


def element_of(name: str, array: Any) -> Element:
    if array.dtype.name == "bool":
        return element_named("i1")
    if not (found := _DTYPE.fullmatch(array.dtype.name)):
        raise TypeError(f"{name} has dtype {array.dtype}, but must hold integers or floats")
    if found[2]:
        return element_named(f"{found[1]}i{found[2]}")
    return element_named(f"{found[3]}{found[4]}{(found[5] or '').upper()}")


def elements_of(name: str, given: Any, element: Element, rank: int = 0) -> Elements:
    """From an array, a number or nested lists. A number gets `rank` dims of 1."""
    stored = element_named(element.name)
    if is_array(given):
        if element_of(name, given) == stored:
            return _packed(given if given.shape else given.reshape((1,) * rank), stored)
        given = given.tolist()
    dims, items = [], [given]
    while items and all(isinstance(item, list | tuple | range) for item in items):
        dims.append(len(items[0]))
        if any(len(item) != dims[-1] for item in items):
            raise ValueError(f"{name} has rows of different lengths")
        items = [inner for item in items for inner in item]
    values = [scalar_of(name, item, stored) for item in items]
    written = TensorType(tuple(dims) or (1,) * rank, stored)
    if data := pack(values, stored):
        return PackedElements(written, lambda: values, data)
    return Elements(written, lambda: values)


def scalar_of(name: str, given: Any, element: Element) -> Scalar:
    """An integer must fit exactly. A float is rounded, but a finite one must stay finite."""
    if isinstance(given, str) or not hasattr(given, "__float__"):
        raise TypeError(f"{name} is a {type(given).__name__}, but must be a number or a tensor")
    if is_whole(element):
        if given % 1 == 0 and int(given) in integer_range(element):
            return int(given)
    elif element.name in FLOATS:
        form, number = FLOATS[element.name], float(given)
        rounded = nearest_float(number, element)
        is_special = form.specials == "ieee" or (math.isnan(number) and form.specials)
        if math.isfinite(rounded) if math.isfinite(number) else is_special:
            return rounded
    raise ValueError(f"{name} is {given}, but must fit in {element}")


def integers_of(name: str, given: Any, bits: int = 64) -> Sequence[int]:
    try:
        numbers = [operator.index(value) for value in given]
    except TypeError:
        raise TypeError(f"{name} is {given!r}, but must be a sequence of integers") from None
    if any(abs(number) >> bits - 1 for number in numbers):
        raise ValueError(f"{name} is {numbers}, but each entry must fit in {bits} bits")
    return numbers
