"""Ops on `!tosa.shape` values. Their rules compute them, and check what they require."""

import numpy as np

from tosalint.evaluate.call import Call
from tosalint.graph.arrays import Array
from tosalint.rules.tosa.shape_values import OPS


def folded(call: Call, *_operands: Array) -> list[Array]:
    return [np.array(call.dims, np.int64) for _ in call.op.results]


KERNELS = dict.fromkeys((description.name for description in OPS), folded)
