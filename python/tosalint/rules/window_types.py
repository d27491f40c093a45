"""The element types that window ops accept."""

from collections.abc import Iterable
from typing import NamedTuple

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import listed
from tosalint.graph.types import Element
from tosalint.rules.site import Site

_F8 = ("f8E4M3FN", "f8E5M2")
_MICRO = (*_F8, "f6E2M3FN", "f6E3M2FN", "f4E2M1FN")
_BS = "block-scaled"
_SPECIFIED = {
    "i1", "i4", "i8", "i16", "i32", "i48", "i64", "f16", "bf16", "f32",
    *_MICRO, "f8E8M0FNU", "!tosa.mxint8", _BS,
}  # fmt: skip


class Row(NamedTuple):
    """One legal combination. A field that the op does not have is empty."""

    input: str
    weight: str
    result: str
    accumulator: str


def _rows(inputs: str, weights: str, result: str, accumulators: str) -> list[Row]:
    return [
        Row(input, weight, result, accumulator)
        for input in inputs.split()
        for weight in weights.split() or [""]
        for accumulator in accumulators.split() or [""]
    ]


# Among rows for the same operands, the first is what a builder picks.
_DEPTHWISE = [
    *_rows("i8", "i8 i4", "i32", "i32"),
    *_rows("i16", "i8", "i48", "i48"),
    *(Row(f8, f8, result, result) for f8 in _F8 for result in ("f16", "f32")),
    *_rows("f16", "f16", "f16", "f32 f16"),
    *_rows("bf16", "bf16", "bf16", "f32"),
    *_rows("f32", "f32", "f32", "f32"),
]
_NARROW = " ".join([*_F8, "f16", "bf16", _BS])
_MIXED = [
    *_rows(f"{_NARROW} f32", f"{_NARROW} f32", "f32", "f32"),
    *_rows(_NARROW, _NARROW, "f16", "bf16 f32"),
]
_CONVOLUTION = list(dict.fromkeys(_DEPTHWISE + _MIXED))
_POOL_ACCUMULATORS = {
    "i8": "i32", "i16": "i32", **dict.fromkeys(_F8, "f16"),
    "f16": "f32 f16", "bf16": "f32", "f32": "f32",
}  # fmt: skip
_AVERAGE = [row for t, sums in _POOL_ACCUMULATORS.items() for row in _rows(t, "", t, sums)]
_MAXIMUM = [Row(element, "", element, "") for element in _POOL_ACCUMULATORS]
_TABLES = {
    "conv2d": _CONVOLUTION,
    "conv3d": _CONVOLUTION,
    "transpose_conv2d": _CONVOLUTION,
    "depthwise_conv2d": _DEPTHWISE,
    "conv2d_block_scaled": [Row(element, element, "f32", "") for element in _MICRO],
    "avg_pool2d": _AVERAGE,
    "avg_pool2d_adaptive": _AVERAGE,
    "max_pool2d": _MAXIMUM,
    "max_pool2d_adaptive": _MAXIMUM,
}


def _entry(element: Element | None) -> str:
    return "" if element is None else _BS if element.block else element.name


def rows_for(op: str, input: Element, weight: Element | None) -> list[Row]:
    return [row for row in _TABLES[op] if row[:2] == (_entry(input), _entry(weight))]


def is_covered(op: str, elements: Iterable[Element | None]) -> bool:
    """No table can speak for a type that the specification lacks, such as f64 or ui8."""
    return op in _TABLES and _SPECIFIED.issuperset(filter(None, map(_entry, elements)))


def usual_accumulator(
    op: str, input: Element, weight: Element | None, result: Element
) -> str | None:
    rows = rows_for(op, input, weight)
    exact = [row for row in rows if row.result == _entry(result)]
    return (exact or rows)[0].accumulator if rows else None


def legal_combination(site: Site, input: str, weight: str | None = None) -> None:
    table = _TABLES[site.name]
    operands = site.element(input), site.element(weight) if weight else None
    accumulator = site.element_attribute("acc_type") if table[0].accumulator else None
    elements = (*operands, site.element("output"), accumulator)
    found = Row(*map(_entry, elements))
    if found in table or not is_covered(site.name, elements):
        return
    given = f"{found.input} input" + (f" and {found.weight} weight" if weight else "")
    if rows := rows_for(site.name, *operands):
        message = f"{given} cannot have {_outcome(found)}"
        help = f"use {listed([_outcome(row) for row in rows], 'or')}"
    elif weights := list(dict.fromkeys(row.weight for row in table if row.input == found.input)):
        message = f"cannot combine {given}"
        help = f"with {found.input} input, the weight can be {listed(weights, 'or')}"
    else:
        message = f"does not take {found.input} input"
        inputs = list(dict.fromkeys(row.input for row in table))
        help = f"cast or rescale the input to {listed(inputs, 'or')}"
    raise site.fault(Code.TYPE_COMBINATION, message, help=help)


def _outcome(row: Row) -> str:
    return f"{row.result} output" + (f" with acc_type {row.accumulator}" if row.accumulator else "")
