"""The five convolutions: for each output channel, the sum of what each weight can add."""

from functools import partial

import numpy as np

from tosalint.ranges.interval import Interval, stored
from tosalint.ranges.rules.arithmetic import dot, less_zero_point, plus, times
from tosalint.ranges.step import Step, counts, rules
from tosalint.solver.forms import resolve


def _taps(step: Step, input: Interval) -> Interval:
    """What a weight can meet, by channel: the input, or a 0 where the window has none."""
    sides = (side for axis in step.site.axes for side in (axis.window.before, axis.window.after))
    has_gaps = step.op.name == "tosa.transpose_conv2d" or any(map(resolve, sides))
    input = input.last(1)
    return input | input.map(np.zeros_like) if has_gaps or not step.site.axes else input


def convolution(
    rank: int, step: Step, input: Interval, weight: Interval, bias: Interval, *zps: Interval
) -> Interval:
    site, is_depthwise = step.site, step.op.name == "tosa.depthwise_conv2d"
    if zps:
        input = less_zero_point(step, "input", input, zps[0])
        weight = less_zero_point(step, "weight", weight, zps[1])
    dims, taps = step.dims("weight" if zps else "weight_data"), _taps(step, input)
    axes = (-4, -3) if is_depthwise else range(1 - rank, 0)
    lengths = {axis: counts(dims[axis] if dims else site.solver.unknown()) for axis in axes}
    taps = taps.at(..., None) if is_depthwise else taps
    total = dot(step, taps, weight, lengths, site.element("acc_type") if zps else step.element)
    if is_depthwise and total.low.size > 1:
        channels = [size for size in (dims or ())[-2:] if isinstance(size, int)]
        total = total.last(2).spread(channels) if len(channels) == 2 else total.last(0)
    total = total.map(np.ravel)
    if bias.is_real:
        return plus(stored(total, step.element), bias)
    result = plus(total, bias)
    step.require("sum", result)
    return step.fitting(result)


def block_scaled(step: Step, *operands: Interval) -> Interval:
    input, input_scale, weight, weight_scale = (operand.last(0) for operand in operands[:4])
    return convolution(4, step, times(input, input_scale), times(weight, weight_scale), operands[4])


RULES = rules(
    conv2d=partial(convolution, 4),
    conv3d=partial(convolution, 5),
    depthwise_conv2d=partial(convolution, 4),
    transpose_conv2d=partial(convolution, 4),
    conv2d_block_scaled=block_scaled,
)
