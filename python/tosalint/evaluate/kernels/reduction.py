"""Ops that reduce one axis."""

from collections.abc import Callable
from functools import partial

import numpy as np

from tosalint.evaluate.call import Call, kernels
from tosalint.evaluate.kernels.arithmetic import is_real, maximum, minimum, summed
from tosalint.graph.arrays import Array

Choice = Callable[[Call], np.ufunc]


def extreme(choice: Choice, call: Call, input: Array) -> Array:
    return choice(call).reduce(input, call.axis, keepdims=True)


def search(choice: Choice, call: Call, input: Array) -> Array:
    """The first place of the extreme, which may be NaN."""
    best = extreme(choice, call, input)
    index = np.asarray(((input == best) | ((input != input) & (best != best))).argmax(call.axis))
    call.require("index", index)
    return index


def reduce_product(call: Call, input: Array) -> Array:
    return input.prod(call.axis, np.float64 if is_real(input) else None, keepdims=True)


KERNELS = kernels(
    reduce_all=lambda call, input: input.all(call.axis, keepdims=True),
    reduce_any=lambda call, input: input.any(call.axis, keepdims=True),
    reduce_max=partial(extreme, maximum),
    reduce_min=partial(extreme, minimum),
    reduce_product=reduce_product,
    reduce_sum=lambda call, input: summed(call, input, (call.axis,), call.element),
    argmax=partial(search, maximum),
    argmin=partial(search, minimum),
)
