"""The four pools."""

from math import inf, prod

import numpy as np

from tosalint.graph.arrays import dtype_of, epsilon_of, limits_of
from tosalint.ranges.interval import Interval, loosened, stored
from tosalint.ranges.rules.arithmetic import by_channel, less_zero_point, plus, summed
from tosalint.ranges.step import Step, counts, rules
from tosalint.rules.core.well_formed import MAX_I64


def avg_pool(
    step: Step, input: Interval, input_zp: Interval, output_zp: Interval, *_window: Interval
) -> Interval:
    """A mean lies between the least and the largest of its terms."""
    values, acc = (
        less_zero_point(step, "input", input.last(1), input_zp),
        step.site.element("acc_type"),
    )
    most = (
        prod(counts(axis.window.kernel)[1] for axis in step.site.axes)
        if step.site.axes
        else MAX_I64
    )
    total = summed(step, values, {-2: (1, most)}, acc).last(1)
    if values.is_real:
        share = min(2 * epsilon_of(acc) + most * 2.0**-52, 1)
        low, high, _ = loosened(values, share, float(np.finfo(dtype_of(acc)).smallest_subnormal))
        low, high = np.where(total.low == -inf, -inf, low), np.where(total.high == inf, inf, high)
        return Interval(low, high, total.may_be_nan)
    if step.element.bits > 16:  # the division is by a reciprocal of 30 bits
        return step.anything()[0]
    return plus(values, stored(output_zp, step.element)).clipped(*limits_of(step.element))


RULES = rules("chooses", max_pool2d=by_channel, max_pool2d_adaptive=by_channel) | rules(
    avg_pool2d=avg_pool, avg_pool2d_adaptive=avg_pool
)
