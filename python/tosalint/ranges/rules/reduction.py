"""Ops that reduce one axis."""

import numpy as np

from tosalint.ranges.interval import Interval, between, loosened, stored
from tosalint.ranges.rules.arithmetic import LIBRARY_ERROR, summed, times
from tosalint.ranges.step import Step, rules

_MOST_FACTORS = 256


def extreme(step: Step, input: Interval) -> Interval:
    dims = step.dims("input")
    if dims is None or input.may_be_nan:  # any element may be the only one that counts
        return input.over([step.axis()[0]])
    return input.at_rank(len(dims)).map(step.kernel)


def logical(step: Step, input: Interval) -> Interval:
    return extreme(step, input) if input.low.dtype == bool else between(False, True)


def reduce_sum(step: Step, input: Interval) -> Interval:
    axis, (least, most) = step.axis()
    if step.attained is None:
        return summed(step, input, {axis: (least, most)}, step.element)
    others = {axis: (least - 1, most - 1)}
    return summed(step, input.over([axis]), others, step.element, step.attained)


def reduce_product(step: Step, input: Interval) -> Interval:
    axis, (least, most) = step.axis()
    factor = result = input.over([axis])
    if most > _MOST_FACTORS:
        low, high = factor.ends
        is_small = low >= -1 and high <= 1
        return between(-(low < 0), 1, factor.may_be_nan) if is_small else step.anything()[0]
    found = result if least == 1 else None
    for count in range(2, most + 1):
        result = times(result, factor)
        result = loosened(result, LIBRARY_ERROR) if input.is_real else stored(result, step.element)
        found = found if count < least else result | (found or result)
    assert found is not None
    return found._replace(may_be_nan=not found.is_finite)


def search(step: Step, _input: Interval) -> Interval:
    index = between(np.int64(0), np.int64(step.axis()[1][1] - 1))
    step.require("index", index)
    return step.fitting(index)


RULES = rules("chooses", reduce_max=extreme, reduce_min=extreme) | rules(
    reduce_all=logical,
    reduce_any=logical,
    reduce_sum=reduce_sum,
    reduce_product=reduce_product,
    argmax=search,
    argmin=search,
)
