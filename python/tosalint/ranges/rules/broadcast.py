"""Elementwise ops whose operands broadcast."""

import numpy as np

from tosalint.evaluate.kernels.arithmetic import exact
from tosalint.graph.arrays import Array
from tosalint.ranges.interval import Interval, between, either, loosened, stored
from tosalint.ranges.rules.arithmetic import LIBRARY_ERROR, fitting, monotonic, times, unsigned
from tosalint.ranges.step import Step, rules


def mul(step: Step, input1: Interval, input2: Interval, shift: Interval) -> Interval:
    least, most = shift.ends
    if input1.is_real:
        return step.corners([input1, input2, shift.clipped(0, 0)], (0,), (0,))
    if not most:
        return times(input1, input2)
    shifted = step.fitting(step.corners([input1, input2, shift.clipped(1, most)]))
    return shifted if least else shifted | stored(times(input1, input2), step.element)


def left_shift(step: Step, input1: Interval, input2: Interval) -> Interval:
    if input1.is_real:
        return step.anything()[0]
    return times(input1, input2.map(lambda end: np.uint64(1) << end.astype(np.uint64)))


def _ones(values: Array) -> Array:
    """Each bit below the highest is set too."""
    for step in (1, 2, 4, 8, 16, 32):
        values = values | values >> step
    return values


def bitwise(step: Step, input1: Interval, input2: Interval) -> Interval:
    """The bits above all that differ between an operand's ends are the same for all its values."""
    if input1.low.dtype == bool:
        return step.corners([input1, input2])
    fixed = np.atleast_1d(step.kernel(input1.low, input2.low))
    a, b = input1.at_rank(1).map(exact), input2.at_rank(1).map(exact)
    free = _ones(np.asarray((a.low ^ a.high) | (b.low ^ b.high)))
    reach = _ones(np.asarray(np.maximum(np.maximum(a.high, ~a.low), np.maximum(b.high, ~b.low))))
    low, high = exact(fixed) & ~free, exact(fixed) | free
    low, high = np.where(free < 0, ~reach, low), np.where(free < 0, reach, high)
    for side in (a, b) if step.op.name == "tosa.bitwise_and" else ():  # a mask
        low = np.where(side.low >= 0, np.maximum(low, 0), low)
        high = np.where(side.low >= 0, np.minimum(high, side.high), high)
    return between(low, high)


def equal(_step: Step, input1: Interval, input2: Interval) -> Interval:
    may_be = (input1.low <= input2.high) & (input2.low <= input1.high)
    must_be = (input1.low == input2.high) & (input2.low == input1.high)
    return between(must_be & (not (input1.may_be_nan or input2.may_be_nan)), may_be)


def select(_step: Step, condition: Interval, then: Interval, otherwise: Interval) -> Interval:
    return either(condition.low, then, otherwise) | either(condition.high, then, otherwise)


RULES = rules(
    is_elementwise=True,
    add=fitting(),
    sub=fitting(),
    mul=mul,
    intdiv=fitting((), (-1, 1)),
    pow=lambda step, *operands: loosened(step.corners(operands), LIBRARY_ERROR),
    arithmetic_right_shift=monotonic(),
    logical_left_shift=left_shift,
    logical_right_shift=unsigned,
    bitwise_and=bitwise,
    bitwise_or=bitwise,
    bitwise_xor=bitwise,
    logical_and=monotonic(),
    logical_or=monotonic(),
    logical_xor=monotonic(),
    equal=equal,
    greater=monotonic(),
    greater_equal=monotonic(),
) | rules("chooses", is_elementwise=True, maximum=monotonic(), minimum=monotonic(), select=select)
