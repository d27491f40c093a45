"""What several families of range rules work out alike."""

from collections.abc import Mapping
from itertools import product
from math import inf

import numpy as np

from tosalint.evaluate.kernels.arithmetic import exact, peak
from tosalint.graph.arrays import Array, dtype_of, limits_of
from tosalint.graph.types import Element
from tosalint.ranges.interval import Interval, around, between, loosened, stored
from tosalint.ranges.step import Function, Step, Turns, samples

LIBRARY_ERROR = 2.0**-48
"""A function that is computed in f64 need not be monotonic in its last bits."""

Count = tuple[int, int]
"""The least and the most."""


def sign_turns(element: Element, as_unsigned: bool) -> Turns:
    """Where an integer jumps if its bits are read with the other signedness."""
    if element.is_unsigned == as_unsigned:
        return ()
    middle = 0 if as_unsigned else 1 << element.bits - 1
    return middle - 1, middle


def unsigned(step: Step, *operands: Interval) -> Interval:
    """For a kernel that is monotonic if the first operand is read as unsigned."""
    return step.corners(operands, sign_turns(step.element, as_unsigned=True))


def monotonic(*turns: Turns) -> Function:
    return lambda step, *operands: step.corners(operands, *turns)


def fitting(*turns: Turns) -> Function:
    """As `monotonic`, for an op that requires its result to fit."""
    return lambda step, *operands: step.fitting(step.corners(operands, *turns))


def same(_step: Step, input: Interval, *_others: Interval) -> Interval:
    return input


def by_channel(_step: Step, input: Interval, *_others: Interval) -> Interval:
    return input.last(1)


def _applied(function: np.ufunc, ones: list[Array], others: list[Array]) -> Interval:
    return around([function(np.atleast_1d(a), b) for a, b in product(ones, others)])


def plus(a: Interval, b: Interval) -> Interval:
    return _applied(np.add, samples(a.map(exact)), samples(b.map(exact)))


def times(a: Interval, b: Interval) -> Interval:
    """Integers stay exact, and floats become f64."""
    if a.is_real or b.is_real:
        turns = () if a.is_finite and b.is_finite else (0,)
        a, b = (side.map(lambda end: end.astype(np.float64)) for side in (a, b))
        return _applied(np.multiply, samples(a, turns), samples(b, turns))
    growth = max(map(peak, b[:2]))
    a, b = a.map(lambda end: exact(end, growth)), b.map(exact)
    return _applied(np.multiply, samples(a), samples(b))


def less_zero_point(step: Step, name: str, values: Interval, zero_point: Interval) -> Interval:
    """Only a type of 8 bits can have a zero point other than 0."""
    element = step.site.element(name)
    if not element.is_int(8) or zero_point.ends == (0, 0):
        return values
    low, high = stored(zero_point, element).ends
    return plus(values, between(-high, -low))


def _sum(parts: Array, counts: Mapping[int, Count], end: int) -> Array:
    """An axis along which the terms do not vary counts as often as its size can be."""
    varying = tuple(axis for axis in counts if parts.shape[axis] > 1)
    factor = 1
    for axis, count in counts.items():
        factor *= 1 if axis in varying else count[end]
    total = exact(parts, parts.size).sum(varying, keepdims=True)
    return np.asarray(exact(total, factor) * factor if total.any() else total)


def summed(
    step: Step,
    terms: Interval,
    counts: Mapping[int, Count],
    element: Element,
    more: Interval | None = None,
) -> Interval:
    """Along some axes, which count from the end, in any order. `more` is one further term."""
    if terms.is_real != (dtype_of(element).kind == "f"):
        raise step.call.refusal("mixes integers and floats")
    terms = terms.at_rank(-min(counts))
    terms = terms.map(lambda end: end.astype(np.float64)) if terms.is_real else terms.map(exact)
    # What each end gains and loses: a partial sum can have all of the one and none of the other.
    parts = [
        [_sum(side(end, 0), counts, is_most), side(extra, 0)]
        for end, extra, is_high in zip(terms[:2], (more or between(0, 0))[:2], (0, 1), strict=True)
        for side, is_most in ((np.minimum, 1 - is_high), (np.maximum, is_high))
    ]
    low_loss, low_gain, high_loss, high_gain = (
        exact(total) + exact(np.atleast_1d(extra)) for total, extra in parts
    )
    if not terms.is_real:
        step.require("accumulator", between(low_loss, high_gain))
        return between(low_loss + low_gain, high_loss + high_gain).clipped(*limits_of(element))
    source = step.site.element(next(iter(step.site.operand_index)))
    limits = np.finfo(np.float64 if min(source.bits, element.bits) > 32 else np.float32)
    roundings = float(np.prod([float(count[1]) for count in counts.values()])) + 4
    grown = np.exp(np.float64(roundings * float(limits.eps)))

    def scaled(part: Array, factor: float) -> Array:
        return np.where((part == 0) | np.isinf(part), part, part * factor)

    low_loss, high_gain = scaled(low_loss, grown), scaled(high_gain, grown)
    sinks, soars = low_loss < float(limits.min), high_gain > float(limits.max)
    low = np.where(sinks, -inf, low_loss + scaled(low_gain, 1 / grown))
    high = np.where(soars, inf, high_gain + scaled(high_loss, 1 / grown))
    may_be_nan = terms.may_be_nan or bool(more and more.may_be_nan) or bool((sinks & soars).any())
    underflow = roundings * float(limits.smallest_subnormal)
    return stored(loosened(between(low, high, may_be_nan), 0, underflow), element)


def dot(
    step: Step, a: Interval, b: Interval, counts: Mapping[int, Count], element: Element
) -> Interval:
    """The sum of products along some axes, which remain with the size 1."""
    if not (a.is_finite and b.is_finite):  # then only the signs say anything
        a, b = a.last(0), b.last(0)
    return summed(step, times(a, b), counts, element)
