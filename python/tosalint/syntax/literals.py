"""Numbers and dense data as text. What does not fit its type raises ValueError."""

from __future__ import annotations

import math
import re
from binascii import unhexlify
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from math import prod

from tosalint.graph import numbers
from tosalint.graph.numbers import FLOATS, Raw, Scalar
from tosalint.graph.types import Element, element_named
from tosalint.syntax.weights import GAP, Weights

Decoder = Callable[[], Raw | None]

HEX = r"0x[0-9a-fA-F]{1,1000}+"
DECIMAL = r"[0-9]++\.[0-9]*+(?:[eE][-+]?[0-9]++)?+"
FLOAT = rf"{HEX}|-?{DECIMAL}"
_MINUS = r"(?:-\s*+(?!(?:0x)?0++\b))?"
"""Of an integer. MLIR refuses -0."""
_ITEMS = {
    "float": rf"{HEX}|(?:-\s*+)?{DECIMAL}",
    "whole": rf"{_MINUS}(?:{HEX}|[0-9]{{1,1000}}+)",
    "bit": rf"true|false|{_MINUS}(?:0x)?[0-9]{{1,1000}}+",
}
_ITEM = r"[^\s,\[\]]+(?:(?<=-)\s+[^\s,\[\]]+)?"
_ALL_BUT_BRACKETS = {code: None for code in range(128) if chr(code) not in "[],"}
_ALIGNMENT_BYTES = 4


def spell_float(value: float, element: str) -> str:
    if math.isfinite(value):
        return re.sub(r"^(-?\d+)e", r"\1.0e", repr(float(value)))
    form = FLOATS[element]
    width = form.exponent_bits + form.mantissa_bits
    if math.isnan(value):
        return f"0x{(1 << width) - 1:X}"
    return f"0x{(value < 0) << width | (1 << width) - (1 << form.mantissa_bits):X}"


def spell_scalar(value: Scalar, element: Element) -> str:
    return spell_float(value, element.name) if numbers.is_float(element) else str(int(value))


@lru_cache(maxsize=64)
def _kind(element: Element) -> str:
    if element.quantized or not (numbers.is_whole(element) or numbers.is_float(element)):
        raise ValueError(f"a number cannot have the type {element.text}")
    return "float" if numbers.is_float(element) else "bit" if element.name == "i1" else "whole"


@cache
def _items_of(kind: str) -> re.Pattern[str]:
    """Matches a list or a single number, as far as it is sound."""
    return re.compile(rf"(?:[\[\s]*+(?:{_ITEMS[kind]})[\]\s]*+(?:,(?!\s*\Z)|\Z))*+")


@lru_cache(maxsize=64)
def _ranges(element: Element) -> tuple[range, range]:
    """The integers that may be written, and those that are read back as they are written."""
    read_back, half = numbers.integer_range(element), 1 << max(element.bits - 1, 0)
    is_signless = element.name.startswith("i") and element.is_integer
    return range(-half, 2 * half) if is_signless else read_back, read_back


def _whole(literal: str) -> int:
    if literal in ("true", "false"):
        return int(literal == "true")
    return int("".join(literal.split()), 16 if "x" in literal else 10)


def _wholes(literals: Sequence[str], element: Element) -> list[int]:
    try:
        values = list(map(int, literals))
    except ValueError:
        values = [_whole(literal.strip()) for literal in literals]
    written, read_back = _ranges(element)
    low, high = (min(values), max(values)) if values else (0, 0)
    if low in read_back and high in read_back:
        return values
    for value in (low, high):
        if value not in written:
            raise ValueError(f"{value} does not fit in {element}")
    return [int(numbers.from_bits(value, element)) for value in values]


def _float(literal: str, element: Element) -> float:
    if "x" not in literal:
        return numbers.nearest_float(float("".join(literal.split())), element)
    if (bits := int(literal, 16)) >> element.bits:
        raise ValueError(f"{literal.strip()} has more bits than {element}")
    return numbers.from_bits(bits, element)


def _misfit(literal: str, element: Element) -> ValueError:
    if numbers.is_float(element) and re.fullmatch(r"-?\d+", literal):
        return ValueError(f"{element} needs a decimal point: write {literal}.0, not {literal}")
    return ValueError(f"'{literal[:40]}' is no value of type {element}")


def scalar(literal: str, element: Element) -> Scalar:
    if not _items_of(kind := _kind(element)).fullmatch(literal):
        raise _misfit(literal, element)
    return _float(literal, element) if kind == "float" else _wholes([literal], element)[0]


def _skeleton(dims: Sequence[int]) -> str:
    """The brackets and commas of a list of this shape."""
    text = ""
    for dim in reversed(dims):
        text = f"[{','.join([text] * dim)}]"
    return text


def listed_elements(
    body: str, dims: Sequence[int], element: Element
) -> Callable[[], Sequence[Scalar]]:
    """For a splat, or for nested lists of numbers."""
    count, skeleton = prod(dims), body.translate(_ALL_BUT_BRACKETS)
    if count == 0 and not re.search(r"\w", body):
        return lambda: ()
    if not body.strip():
        raise ValueError(f"there are no elements, but the type has {count}")
    sound = _items_of(kind := _kind(element)).match(body)
    if rest := body[sound.end() if sound else 0 :]:
        first, *others = re.findall(_ITEM, rest[:200].partition(",")[0]) or [""]
        if not first or re.fullmatch(_ITEMS[kind], first):
            raise ValueError("a comma is missing" if others else "an element is missing")
        raise _misfit(first, element)
    found = skeleton.count(",") + 1
    if skeleton and (found != count or skeleton != _skeleton(dims)):
        how = f"has {found} elements" if found != count else "is not nested alike"
        raise ValueError(f"the list {how}, but the type has the shape {list(dims)}")

    def literals() -> list[str]:
        return body.replace("[", "").replace("]", "").split(",")

    if kind != "float":
        values = _wholes(literals(), element)
        return lambda: values
    for pattern in set(re.findall(HEX, body)) if "x" in body else ():
        _float(pattern, element)
    return lambda: [_float(literal, element) for literal in literals()]


def untyped(body: str, element: Element) -> str:
    """The numbers of `dense<TYPE : ...>`, where each states its type unless that is the default."""
    bare, typed = re.subn(rf":\s*+{re.escape(element.name)}\b", "", body)
    if not _has_numbers(element) or not re.search(r"\w", body):
        return bare
    if '"' in body:
        raise ValueError('hex data stands before its type, as in dense<"0x00"> : tensor<...>')
    if other := re.search(r":\s*+(\w{1,40})", bare):
        raise ValueError(f"a value has the type {other[1]}, but the elements are {element}")
    typed += body.count("true") + body.count("false")
    if typed <= body.count(",") and element.name not in ("f64", "i64"):
        example = f"{spell_scalar(1, element)} : {element}"
        raise ValueError(f"a value has no type; write each as in `{example}`")
    return bare


def hex_length(string: str, weights: Weights) -> int:
    """How many bytes a string such as `"0x00FF"` holds."""
    if not re.fullmatch(r'"0x(?:[0-9a-fA-F]{2})*+"', GAP.sub("", string)):
        raise ValueError("the data must be pairs of hex digits after 0x")
    return (weights.length(string) - 4) // 2


def _hex_data(string: str, weights: Weights, skipped: int = 0) -> bytearray:
    """A chunk at a time, so that the digits are never in memory whole."""
    data, odd = bytearray(), b""
    for chunk in weights.refilled(string[3:-1]):
        digits = odd + chunk
        odd = digits[len(digits) & ~1 :]
        data += unhexlify(digits[: len(digits) & ~1])
    del data[:skipped]
    return data


def _has_numbers(element: Element) -> bool:
    return numbers.is_whole(element) or numbers.is_float(element)


def hex_elements(string: str, dims: Sequence[int], element: Element, weights: Weights) -> Decoder:
    element = value_element(element)
    if not _has_numbers(element):
        return lambda: None
    size, count = hex_length(string, weights), prod(dims)
    if size in (element.bytes, element.bytes * count):
        return lambda: _hex_data(string, weights)
    if element.bits != 1 or size != (count + 7) // 8:
        raise ValueError(f"the data has {size} bytes, but the type needs {element.bytes * count}")

    def bits() -> list[int]:  # LLVM 22 and earlier pack eight to a byte
        data = _hex_data(string, weights)
        return [data[index >> 3] >> (index & 7) & 1 for index in range(count)]

    return bits


def check_blob(string: str, weights: Weights) -> None:
    """A resource starts with its alignment."""
    if hex_length(string, weights) < _ALIGNMENT_BYTES:
        raise ValueError(f"the data must start with {_ALIGNMENT_BYTES} bytes for its alignment")
    alignment = int.from_bytes(bytes.fromhex(string[3:11]), "little")
    if alignment.bit_count() > 1:
        raise ValueError(
            f"the data starts with the alignment {alignment}, which is no power of two"
        )


def check_blob_length(string: str, count: int, element: Element, weights: Weights) -> None:
    """Only types whose elements fill whole bytes have one right length."""
    size, wanted = hex_length(string, weights) - _ALIGNMENT_BYTES, count * element.bytes
    if _has_numbers(element) and element.bits in (8, 16, 32, 64) and size != wanted:
        raise ValueError(f"holds {size} bytes, but {count} elements of {element} need {wanted}")


def blob_elements(string: str | None, count: int, element: Element, weights: Weights) -> Raw | None:
    data = _hex_data(string, weights, _ALIGNMENT_BYTES) if string else None
    return data if data and len(data) == count * element.bytes else None


def value_element(element: Element) -> Element:
    """What the numbers of a microscaling constant are written as."""
    name = element.name.rpartition(":")[2].removesuffix(">") if element.block else element.name
    return element_named("i8" if name == "!tosa.mxint8" else name)
