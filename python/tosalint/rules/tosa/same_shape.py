"""Ops whose result has the shape of their input."""

from __future__ import annotations

import re
from math import isnan

from tosalint.diagnostics.codes import Code
from tosalint.graph.numbers import is_float
from tosalint.graph.types import TensorType, element_named
from tosalint.rules.core import block_scale, quirks, require
from tosalint.rules.core.description import describe
from tosalint.rules.core.elements import (
    same_element,
    same_storage,
    scales_kept,
    zero_point_types,
    zero_point_values,
)
from tosalint.rules.core.site import Site
from tosalint.rules.core.target_needs import Need
from tosalint.rules.core.type_tables import BLOCKS, F8, FLOATS, MOVED, SCALED, STORED, TypeTable
from tosalint.rules.core.value_bounds import Bounds, fit, fitting
from tosalint.solver.progression import show

_TABLE_SIZES = {8: 256, 16: 513}
(SLOPE,) = fit("slope", element_named("i16"))
"""The step between the two entries of a table that an input lies between."""


def same_shape(site: Site, *operands: str) -> None:
    rank = site.rank(*operands, "output")
    if rank is not None:
        layout = require.numbered(rank)
        require.bind(site, dict.fromkeys(operands, layout))
        require.result(site, "output", [site.letters[dim] for dim in layout], about=operands[0])


def unary(site: Site) -> None:
    with site.independently():
        same_element(site, "input", "output")
    same_shape(site, "input")


def identity(site: Site) -> None:
    with site.independently():
        same_storage(site, "input", "output")
        scales_kept(site)
    same_shape(site, "input")


def cast(site: Site) -> None:
    for scaled, other in (("input", "output"), ("output", "input")):
        if site.element(scaled).block and not is_float(site.element(other)) and not site.violations:
            message = f"{other} is {site.element(other)}, but a block-scaled {scaled} needs a float"
            site.report(site.fault(Code.TYPE_COMBINATION, message, help="cast through f32"))
    with site.independently():
        if site.flag("input_unsigned") and not site.element("input").is_integer:
            message = f"input_unsigned is true, but the input is {site.element('input')}"
            raise site.fault(Code.UNSUPPORTED_MODE, message)
    same_shape(site, "input")


def _castable(site: Site) -> list[Bounds]:
    output = site.element("output")
    is_rounded = is_float(site.element("input")) and output.is_integer and output.bits > 1
    return [Bounds("input", f"a number to become {output}")] if is_rounded else []


def _unsigned_cast(site: Site) -> list[Need]:
    return [Need("input_unsigned", "1.1")] if site.flag("input_unsigned") else []


def apply_scale(site: Site) -> None:
    """It takes scalars and vectors too. A scalar operand goes with every element."""
    holders: dict[str, str] = {}
    for name in (*site.operand_index, "output"):
        written = site.written(name)
        if isinstance(written, TensorType):
            holders[name] = "a tensor"
            continue
        wanted = "i8" if name == "shift" else r"u?i\d+"
        if not (found := re.fullmatch(rf"(vector<[][\dx ]*)?{wanted}>?", written.text)):
            kind = "i8" if name == "shift" else "signless or unsigned integers"
            raise site.fault(Code.ELEMENT_TYPE, f"{name} is {written}, but must hold {kind}")
        if found[1]:
            holders[name] = f"a {found[1]}...>"
    given = holders.pop("output", "a scalar")
    for name, holder in (holders or {"value": "a scalar"}).items():
        if holder != given:
            raise site.fault(Code.MALFORMED_OP, f"{name} is {holder}, but output is {given}")
    if given == "a tensor":
        same_shape(site, *holders)


def negate(site: Site) -> None:
    with site.independently():
        same_element(site, "input", "output", per_axis=False)
        zero_point_types(site, input_zp="input", output_zp="output")
    with site.independently():
        zero_point_values(site, "input_zp", "output_zp")
    same_shape(site, "input")


def _negation(site: Site) -> list[Bounds]:
    """A narrower type is negated in i32, and then saturates."""
    return fit("negation", site.element("output")) if site.element("output").bits >= 32 else []


def clamp(site: Site) -> None:
    with site.independently():
        same_element(site, "input", "output")
        low, high = _clamp_bound(site, "min_val"), _clamp_bound(site, "max_val")
        if high < low:
            raise site.fault(Code.VALUE_RANGE, f"max_val {high} is less than min_val {low}")
    same_shape(site, "input")


def _clamp_bound(site: Site, name: str) -> int | float:
    (value, written), element = site.number(name), site.element("input")
    if not written.matches(element, any_sign=True):
        help = (
            "write both bounds in the input's type, "
            f"as in `{name} = {0 if element.is_integer else 0.0} : {element}`"
        )
        raise site.fault(
            Code.ELEMENT_TYPE, f"{name} is {written}, but the input is {element}", help=help
        )
    if isnan(value):
        raise site.fault(Code.VALUE_RANGE, f"{name} is NaN, but must be a number")
    return value % (1 << element.bits) if element.is_unsigned else value


def reverse(site: Site) -> None:
    with site.independently():
        same_element(site, "input", "output")
    require.axis(site, "input", site.rank("input", "output"))
    same_shape(site, "input")


def table(site: Site) -> None:
    with site.independently():
        element = site.element("input")
        (length,) = require.dims(site, "table", 1)
        wanted = _TABLE_SIZES.get(element.bits) if element.is_integer else None
        if wanted and not site.solver.equal(length, wanted):
            message = f"table has {show(length)} entries, but {element} input needs {wanted}"
            raise site.fault(Code.DIM_MISMATCH, message, "table")
    same_shape(site, "input")


def _slope(site: Site) -> list[Bounds]:
    return [SLOPE] if site.element("input").is_int(16) else []


def cast_from_block_scaled(site: Site) -> None:
    block_scale.block_size(site)
    rank = site.rank("input_data", "input_scale", "output")
    if rank is not None:
        block_scale.scales(site, "input_data", "input_scale", require.numbered(rank))
        same_shape(site, "input_data")


def cast_to_block_scaled(site: Site) -> None:
    block_scale.block_size(site)
    rank = site.rank("input_data", "output_data", "output_scale")
    if rank is not None:
        dims = require.dims(site, "input_data", rank)
        scales = block_scale.scale_dims(site, "input_data", dims)
        require.result(site, "output_scale", scales, about="input_data")
        require.result(site, "output_data", dims, about="input_data")


_UNARY = "input -> output"
_CASTS = f"""
    i1 i8|i16|i32: pro_int; i8 i1|i16|i32: pro_int; i16 i1|i8|i32: pro_int; i32 i1|i8|i16: pro_int
    i1|i32 i64; i64 i1|i32; i1 f32: 1.1; f32 i1: 1.1
    i8|i16|i32 {FLOATS}; {FLOATS} i8|i16|i32; f16|bf16 f32; f32 f16|bf16
    {FLOATS} {F8}|{BLOCKS}; {F8}|{BLOCKS} {FLOATS}; {F8} {BLOCKS}; {BLOCKS} {F8}
"""

OPS = [
    *describe(
        "abs",
        _UNARY,
        unary,
        types=TypeTable("input", f"i32: pro_int; i64|{FLOATS}"),
        batching="elementwise",
        requires=fitting(magnitude="output"),
    ),
    *describe(
        "bitwise_not",
        _UNARY,
        unary,
        types=TypeTable("input", "i8|i16|i32: pro_int; i64"),
        batching="elementwise",
    ),
    *describe(
        "clz",
        _UNARY,
        unary,
        counts_bits=True,
        types=TypeTable("input", "i32: pro_int; i64"),
        batching="elementwise",
    ),
    *describe(
        "logical_not",
        _UNARY,
        unary,
        takes="input:i1",
        types=TypeTable("input", "i1"),
        batching="elementwise",
    ),
    *describe(
        "ceil erf exp floor log reciprocal rsqrt sigmoid tanh",
        _UNARY,
        unary,
        types=TypeTable("input", FLOATS),
        batching="elementwise",
    ),
    *describe(
        "cos sin",
        _UNARY,
        unary,
        takes="input:float",
        types=TypeTable("input", FLOATS),
        batching="elementwise",
    ),
    *describe(
        "identity",
        _UNARY,
        identity,
        role="view",
        types=TypeTable("input", STORED),
        batching="elementwise",
    ),
    *describe(
        "cast",
        _UNARY,
        cast,
        "input_unsigned:flag?",
        role="conversion",
        target_needs=_unsigned_cast,
        types=TypeTable("input output", _CASTS),
        batching="elementwise",
        requires=_castable,
    ),
    *describe(
        "apply_scale",
        "value:any multiplier:any shift:any -> output:any",
        apply_scale,
        "rounding_mode",
        parameters="multiplier shift",
        takes="value:integer multiplier:integer shift:i8 output:integer",
        is_in_specification=False,
    ),
    *describe(
        "negate",
        "input input_zp output_zp -> output",
        negate,
        parameters="input_zp output_zp",
        types=TypeTable("input", f"i8|i16|i32: pro_int; i64|{FLOATS}"),
        batching="elementwise",
        requires=_negation,
    ),
    *describe(
        "clamp",
        _UNARY,
        clamp,
        "min_val:number max_val:number nan_mode?",
        types=TypeTable("input", f"i8: pro_int; i16: int16; {FLOATS}"),
        batching="elementwise",
    ),
    *describe(
        "reverse",
        _UNARY,
        reverse,
        "axis:i32",
        types=TypeTable("input", f"{MOVED}|{BLOCKS}"),
        batching="reverse",
    ),
    *describe(
        "table",
        "input table -> output",
        table,
        fixed="table",
        quirk=quirks.dynamic_lookup,
        types=TypeTable("input table output", "i8 i8 i8: pro_int; i16 i16 i32: int16"),
        batching="elementwise",
        requires=_slope,
    ),
    *describe(
        "cast_from_block_scaled",
        "input_data input_scale -> output",
        cast_from_block_scaled,
        "block_size",
        takes=f"input_data:{SCALED} input_scale:f8E8M0FNU",
        types=TypeTable("input_data input_scale output", f"{SCALED} f8E8M0FNU bf16|f32: scaled"),
        batching="rows",
    ),
    *describe(
        "cast_to_block_scaled",
        "input_data -> output_data output_scale",
        cast_to_block_scaled,
        "block_size",
        takes=f"output_data:{SCALED} output_scale:f8E8M0FNU",
        types=TypeTable(
            "input_data output_data output_scale", f"bf16|f32 {SCALED} f8E8M0FNU: scaled"
        ),
        batching="rows",
    ),
]
