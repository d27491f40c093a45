"""Ops whose result has the shape of their input."""

from math import pi

import numpy as np

from tosalint.graph.arrays import Array
from tosalint.ranges.interval import Interval, around, between, either, loosened, stored
from tosalint.ranges.rules.arithmetic import (
    LIBRARY_ERROR,
    fitting,
    monotonic,
    plus,
    same,
    sign_turns,
    times,
    unsigned,
)
from tosalint.ranges.step import Function, Step, Turns, rules

_ZEROS = (0.0, -0.0)
_MOST_ANGLE = 1e6
_MOST_SPANS = 1024


def _real(turns: Turns = (), most: float = np.inf) -> Function:
    return lambda step, input: loosened(step.corners([input], turns), LIBRARY_ERROR).clipped(
        -most, most
    )


def wave(step: Step, input: Interval) -> Interval:
    """Its extremes are at the ends, or at the first four multiples of pi / 2."""
    low, high = (np.atleast_1d(end).astype(np.float64) for end in input[:2])
    turns = (np.minimum((np.ceil(low / (pi / 2)) + n) * (pi / 2), high) for n in range(5))
    found = loosened(around([step.kernel(x) for x in (low, high, *turns)]), LIBRARY_ERROR)
    found = either(np.maximum(-low, high) < _MOST_ANGLE, found, between(-1.0, 1.0))
    found = found.clipped(-1, 1).map(lambda end: end.reshape(input.shape))
    return found._replace(may_be_nan=not input.is_finite)


def negate(step: Step, input: Interval, *zps: Interval) -> Interval:
    return step.corners([input, *(stored(zp, step.element) for zp in zps)])


def cast(step: Step, input: Interval) -> Interval:
    if step.element.block:
        return step.anything()[0]
    if step.element.name == "i1":
        return step.corners([input], (0,))
    source = step.site.element("input")
    return step.corners(
        [input], sign_turns(source, True) if step.site.flag("input_unsigned") else ()
    )


def table(step: Step, input: Interval, table: Interval) -> Interval:
    """The kernel runs on every value that the input can have."""
    source = step.site.element("input")
    if not source.is_int(8, 16):
        return step.anything()[0]
    if not input.is_point and input.low.size > _MOST_SPANS:
        input = input.last(1 if input.shape[-1] <= _MOST_SPANS else 0)
    entries = table.map(lambda end: np.broadcast_to(end, 256 if source.bits == 8 else 513))
    if not table.is_point:
        slopes = plus(
            entries.map(lambda end: end[1:]),
            times(entries.map(lambda end: end[:-1]), between(-1, -1)),
        )
        step.require("slope", slopes)
    if input.is_point:
        return entries.map(
            lambda end: step.kernel(np.atleast_1d(input.low), end).reshape(input.shape)
        )
    least, most = map(int, input.ends)
    values = np.arange(least, most + 1).astype(input.low.dtype)
    results = entries.map(lambda end: step.kernel(values, end))
    spans = np.stack([input.low.ravel(), input.high.ravel()], 1).astype(np.int64) - least
    spans[:, 1] += 1

    def extremes(choice: np.ufunc, end: Array) -> Array:
        return choice.reduceat(np.append(end, end[-1]), spans.ravel())[::2].reshape(input.shape)

    return Interval(extremes(np.minimum, results.low), extremes(np.maximum, results.high))


def reverse(step: Step, input: Interval) -> Interval:
    dims = step.dims("input")
    return input.at_rank(len(dims)).map(step.kernel) if dims else input


def apply_scale(step: Step, value: Interval, multiplier: Interval, shift: Interval) -> Interval:
    least, most = shift.ends
    is_monotonic = least >= 2 and most <= 62 and multiplier.ends[0] >= 0
    return step.corners([value, multiplier, shift]) if is_monotonic else step.anything()[0]


RULES = (
    rules(
        is_elementwise=True,
        abs=fitting((0,)),
        negate=negate,
        bitwise_not=monotonic(),
        logical_not=monotonic(),
        clz=unsigned,
        ceil=monotonic(),
        floor=monotonic(),
        cos=wave,
        sin=wave,
        erf=_real(most=1),
        tanh=_real(most=1),
        sigmoid=_real(most=1),
        exp=_real(),
        log=_real(_ZEROS),
        reciprocal=_real(_ZEROS),
        rsqrt=_real(_ZEROS),
        cast=cast,
        table=table,
    )
    | rules("chooses", is_elementwise=True, identity=same, clamp=monotonic())
    | rules("moves", reverse=reverse)
    | rules(
        apply_scale=apply_scale,
        cast_from_block_scaled=lambda _step, data, scale: times(data, scale.over([-1])),
        cast_to_block_scaled=Step.anything,
    )
)
