"""Computes parts of a model with the kernels. This loads NumPy.

The model keeps the ops that make its constants: a mask that is made from positions can be made at
another length, and its folded values would not tell how.
"""

from collections import Counter
from collections.abc import Collection, Mapping

import numpy as np

from tosalint.evaluate.call import StoppedError
from tosalint.evaluate.operation import Evaluator
from tosalint.graph.arrays import Array, held
from tosalint.graph.constants import constant_of
from tosalint.graph.numbers import Scalar
from tosalint.graph.ops import Op, Value
from tosalint.transforms.resize.model import Model, sizes_of, tensor_type


def sources(value: Value, given: Collection[Value] = ()) -> list[Op]:
    """The ops that compute a value from constants and the given values, each after its operands."""
    done: dict[Op, None] = {}
    pending = [(value, False)]
    while pending:
        value, is_ready = pending.pop()
        if value not in given and isinstance(op := value.owner, Op) and op not in done:
            if is_ready:
                done[op] = None
            else:
                pending += [(value, True), *((operand, False) for operand in op.operands)]
    return list(done)


def computed(model: Model, value: Value, given: Mapping[Value, Array]) -> Array | None:
    """None if data is elided, or an op cannot run."""
    ops, arrays, evaluator = sources(value, given), dict(given), Evaluator(model.result.registry)
    uses = Counter(operand for op in ops for operand in op.operands)
    for op in ops:
        operands = [arrays[operand] for operand in op.operands]
        if elements := constant_of(op.results[0]):
            if (array := elements.array()) is None:
                return None
            arrays[op.results[0]] = array
            continue
        try:
            arrays.update(
                zip(op.results, evaluator.apply(op, operands, any_shape=True), strict=True)
            )
        except StoppedError:
            return None
        uses.subtract(op.operands)
        for operand in {operand for operand in op.operands if not uses[operand]}:
            del arrays[operand]
    return arrays[value]


def computed_number(
    model: Model, value: Value, numbers: Mapping[Value, Scalar | None]
) -> Scalar | None:
    """What an elementwise op makes of operands that are each filled with one number."""
    given = {
        operand: held(np.full([1] * len(sizes_of(operand)), number), tensor_type(operand).element)
        for operand, number in numbers.items()
    }
    array = computed(model, value, given)
    return array.item() if array is not None and array.size == 1 else None
