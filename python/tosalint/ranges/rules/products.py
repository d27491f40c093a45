"""Matrix products."""

from tosalint.ranges.interval import MOST_ELEMENTS, Interval, spread_size
from tosalint.ranges.rules.arithmetic import dot, less_zero_point, times
from tosalint.ranges.step import Step, counts, rules


def _product(step: Step, a: Interval, b: Interval) -> Interval:
    """Both have C as their last axis."""
    a = a.at_rank(2).at(..., None, slice(None))
    b = b.at_rank(2).at(..., None, slice(None), slice(None))
    if spread_size(a, b) > max(MOST_ELEMENTS, a.low.size, b.low.size):
        a, b = (a, b.last(1)) if a.is_point and not b.is_point else (a.last(1), b)
    total = dot(step, a, b, {-1: counts(step.site.letters["C"])}, step.element)
    return total.at(..., 0)


def matmul_t(step: Step, a: Interval, b: Interval, a_zp: Interval, b_zp: Interval) -> Interval:
    return _product(step, less_zero_point(step, "a", a, a_zp), less_zero_point(step, "b", b, b_zp))


def matmul(step: Step, a: Interval, b: Interval, *zps: Interval) -> Interval:
    return matmul_t(step, a, b.at_rank(2).map(lambda end: end.mT), *zps)


def block_scaled(step: Step, *operands: Interval) -> Interval:
    a, a_scale, b, b_scale = (operand.last(0) for operand in operands)
    return _product(step, times(a, a_scale), times(b, b_scale))


RULES = rules(matmul=matmul, matmul_t=matmul_t, matmul_t_block_scaled=block_scaled)
