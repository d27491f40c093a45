"""Elementwise ops whose operands broadcast."""

from functools import partial

import numpy as np

from tosalint.evaluate.call import Call, kernels
from tosalint.evaluate.kernels.arithmetic import (
    BITS,
    REAL,
    WHOLE,
    exact,
    extended,
    is_real,
    maximum,
    minimum,
    only,
    plain,
)
from tosalint.graph.arrays import Array, dtype_of


def add(call: Call, input1: Array, input2: Array) -> Array:
    result = np.add(exact(input1), exact(input2))
    call.require("sum", result, input1=input1, input2=input2)
    return result


def sub(call: Call, input1: Array, input2: Array) -> Array:
    result = np.subtract(exact(input1), exact(input2))
    call.require("difference", result, input1=input1, input2=input2)
    return result


def mul(call: Call, input1: Array, input2: Array, shift: Array) -> Array:
    if is_real(input1) or not shift:
        return np.multiply(input1, input2, dtype=dtype_of(call.element), casting="unsafe")
    product = np.multiply(input1, input2, dtype=np.int64)
    result = (product >> int(shift) - 1) + 1 >> 1
    call.require("product", result, input1=input1, input2=input2, shift=shift)
    return result


def intdiv(call: Call, input1: Array, input2: Array) -> Array:
    dividend, divisor = exact(input1), exact(np.where(input2 == 0, 1, input2))
    size = abs(dividend) // abs(divisor)
    result = np.multiply(size, np.where((dividend < 0) == (divisor < 0), 1, -1))
    call.require("quotient", result, input1=input1, input2=input2)
    return result


def arithmetic_right_shift(call: Call, input1: Array, input2: Array) -> Array:
    result = input1 >> input2
    return result + ((input2 > 0) & (input1 >> input2 - 1)) if call.site.flag("round") else result


def logical_right_shift(call: Call, input1: Array, input2: Array) -> Array:
    value = extended(input1, call.element.bits, is_unsigned=True)
    return value >> input2.astype(value.dtype)


KERNELS = kernels(
    add=add,
    sub=sub,
    mul=mul,
    intdiv=intdiv,
    pow=only(REAL, plain(partial(np.power, dtype=np.float64))),
    maximum=lambda call, input1, input2: maximum(call)(input1, input2),
    minimum=lambda call, input1, input2: minimum(call)(input1, input2),
    arithmetic_right_shift=only(WHOLE, arithmetic_right_shift),
    logical_left_shift=only(WHOLE, plain(np.left_shift)),
    logical_right_shift=only(WHOLE, logical_right_shift),
    bitwise_and=only(BITS, plain(np.bitwise_and)),
    bitwise_or=only(BITS, plain(np.bitwise_or)),
    bitwise_xor=only(BITS, plain(np.bitwise_xor)),
    logical_and=plain(np.logical_and),
    logical_or=plain(np.logical_or),
    logical_xor=plain(np.logical_xor),
    equal=plain(np.equal),
    greater=plain(np.greater),
    greater_equal=plain(np.greater_equal),
    select=plain(np.where),
)
