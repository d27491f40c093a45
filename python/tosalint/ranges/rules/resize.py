"""resize: each result is an input, or a weighted mean of four."""

import numpy as np

from tosalint.ranges.interval import Interval, between, loosened
from tosalint.ranges.rules.arithmetic import times
from tosalint.ranges.step import Step, rules


def resize(step: Step, input: Interval, scale: Interval, *_margins: Interval) -> Interval:
    input = input.last(1)
    if step.site.enumerator("mode") != "BILINEAR":
        return input
    if input.is_real:
        limits = np.finfo(np.result_type(input.low, np.float32))
        found = loosened(input, 8 * float(limits.eps), 8 * float(limits.smallest_subnormal))
        return found._replace(may_be_nan=not input.is_finite)
    low, high = (np.broadcast_to(end, 4) for end in scale[:2])
    return times(input, times(between(low[0], high[0]), between(low[2], high[2])))


RULES = rules(resize=resize)
