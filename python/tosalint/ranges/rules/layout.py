"""Ops that move elements: concat, pad, slice, tile and transpose."""

from functools import reduce
from operator import or_

import numpy as np

from tosalint.ranges.interval import MOST_ELEMENTS, Interval, spread_size, stored
from tosalint.ranges.step import Step, rules
from tosalint.solver.forms import resolve


def concat(step: Step, *inputs: Interval) -> Interval:
    all_dims = [step.dims(name) for name in step.site.operand_index]
    lengths = [dims[step.call.axis] if dims else None for dims in all_dims]
    known = [length for length in lengths if isinstance(length, int)]
    if len(known) < len(inputs):
        return reduce(or_, (part.last(0) for part in inputs))
    axis = step.axis(next(iter(step.site.operand_index)))[0]
    merged = [part.at_rank(-axis).over([axis]) for part in inputs]
    if spread_size(*merged) * sum(known) > MOST_ELEMENTS:
        return reduce(or_, merged)
    shape = list(np.broadcast_shapes(*(part.shape for part in merged)))
    shapes = [(*shape[:axis], length, *shape[len(shape) + axis + 1 :]) for length in known]
    low, high = (
        np.concatenate([*map(np.broadcast_to, (part[end] for part in inputs), shapes)], axis)
        for end in (0, 1)
    )
    return Interval(low, high, any(part.may_be_nan for part in inputs))


def pad(step: Step, input: Interval, _padding: Interval, pad_const: Interval) -> Interval:
    amounts = [resolve(amount) for amount in step.site.entries("padding")]
    padded = [(n - len(amounts)) // 2 for n, amount in enumerate(amounts) if amount != 0]
    return input.over(set(padded)) | stored(pad_const, step.element) if padded else input


def tile(step: Step, input: Interval, _multiples: Interval) -> Interval:
    multiples = step.site.entries("multiples")
    return input.over(n - len(multiples) for n, size in enumerate(multiples) if resolve(size) != 1)


def slice_(step: Step, input: Interval, *_box: Interval) -> Interval:
    starts, sizes = step.site.entries("start"), step.dims("output")
    if sizes is None:
        return input.last(0)
    for axis in (axis for axis in range(-input.low.ndim, 0) if input.shape[axis] > 1):
        start, size = resolve(starts[axis]), sizes[axis]
        if isinstance(start, int) and isinstance(size, int) and start >= 0:
            input = input.at(..., slice(start, start + size), *[slice(None)] * (-1 - axis))
        else:
            input = input.over([axis])
    return input


def transpose(step: Step, input: Interval) -> Interval:
    return input.at_rank(len(step.site.integers("perms"))).map(step.kernel)


RULES = rules("moves", concat=concat, pad=pad, tile=tile, slice=slice_, transpose=transpose)
