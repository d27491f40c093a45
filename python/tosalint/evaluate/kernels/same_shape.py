"""Ops whose result has the shape of their input."""

import math
from collections.abc import Callable

import numpy as np

from tosalint.evaluate.call import Call, Kernel, kernels
from tosalint.evaluate.kernels import arithmetic
from tosalint.evaluate.kernels.arithmetic import (
    BITS,
    REAL,
    WHOLE,
    exact,
    extended,
    is_real,
    only,
    plain,
    saturated,
    scaled,
)
from tosalint.graph.arrays import Array, block_scaled, block_scales, dtype_of, held, limits_of
from tosalint.graph.types import Element
from tosalint.rules.core.block_scale import BLOCK


def absolute(call: Call, input: Array) -> Array:
    result = np.abs(exact(input))
    call.require("magnitude", result, input=input)
    return result


def negate(call: Call, input: Array, input_zp: Array, output_zp: Array) -> Array:
    if is_real(input):
        return -input
    value = np.negative(exact(input) - int(input_zp.astype(input.dtype)))
    call.require("negation", value, input=input)
    return saturated(value + int(output_zp.astype(input.dtype)), call.element)


def clz(call: Call, input: Array) -> Array:
    bits, rest = call.element.bits, extended(input, call.element.bits, is_unsigned=True)
    for step in (1, 2, 4, 8, 16, 32):  # set every bit below the highest
        rest = rest | rest >> step
    return bits - np.bitwise_count(rest)


def clamp(call: Call, input: Array) -> Array:
    low, high = (
        held(np.asarray(call.site.number(name).value), call.element)
        for name in ("min_val", "max_val")
    )
    return arithmetic.minimum(call)(arithmetic.maximum(call)(input, low), high)


def cast(call: Call, input: Array) -> Array:
    element = call.element
    if element.block:
        return block_scaled(input, element)
    if element.name == "i1":
        return input != 0
    if is_real(input) and dtype_of(element).kind != "f":
        return nearest_integers(input, element)
    if call.site.flag("input_unsigned"):
        return extended(input, call.site.element("input").bits, is_unsigned=True)
    return input


def nearest_integers(values: Array, element: Element) -> Array:
    """A tie goes to the even one, and what is out of range saturates."""
    (least, most), whole = limits_of(element), np.rint(values, dtype=np.float64)
    # No float64 is the largest i64.
    inside = held(np.asarray(np.clip(whole, least, most)), element)
    return np.where(whole >= most, np.asarray(most, inside.dtype), inside)


def table(call: Call, input: Array, table: Array) -> Array:
    bits = call.site.element("input").bits
    if bits not in (8, 16) or is_real(input):
        raise call.refusal(f"has {call.site.element('input')} input, but a table takes i8 or i16")
    value = extended(input, bits, is_unsigned=False).astype(np.int32)
    if bits == 8:
        return table[value + 128]
    index, fraction, entries = value + 32768 >> 7, value & 0x7F, table.astype(np.int64)
    slope = entries[index + 1] - entries[index]
    call.require("slope", slope, input=input)
    return (entries[index] << 7) + slope * fraction


def apply_scale(call: Call, value: Array, multiplier: Array, shift: Array) -> Array:
    is_double = call.site.enumerator("rounding_mode") == "DOUBLE_ROUND"
    return arithmetic.apply_scale(exact(value, 2**31), multiplier, shift, is_double)


def cast_to_block_scaled(call: Call, input_data: Array) -> tuple[Array, Array]:
    scale = block_scales(input_data, call.element, BLOCK)
    return scaled(input_data, 1 / scale), scale


def _erf(x: Array) -> Array:
    return np.fromiter(map(math.erf, x.ravel().data), np.float64, x.size).reshape(x.shape)


def _real(function: Callable[[Array], Array]) -> Kernel:
    """Computed in f64, and so rounded only once."""
    return only(REAL, lambda _call, input: function(input.astype(np.float64)))


KERNELS = kernels(
    abs=absolute,
    negate=negate,
    bitwise_not=only(BITS, plain(np.invert)),
    logical_not=plain(np.logical_not),
    clz=only(WHOLE, clz),
    ceil=only(REAL, plain(np.ceil)),
    floor=only(REAL, plain(np.floor)),
    cos=_real(np.cos),
    erf=_real(_erf),
    exp=_real(np.exp),
    log=_real(np.log),
    reciprocal=_real(np.reciprocal),
    rsqrt=_real(lambda x: 1 / np.sqrt(x)),
    sigmoid=_real(lambda x: 1 / (1 + np.exp(-x))),
    sin=_real(np.sin),
    tanh=_real(np.tanh),
    identity=lambda _call, input: input,
    clamp=clamp,
    cast=cast,
    table=table,
    apply_scale=apply_scale,
    reverse=lambda call, input: np.flip(input, call.axis),
    cast_from_block_scaled=plain(scaled),
    cast_to_block_scaled=cast_to_block_scaled,
)
