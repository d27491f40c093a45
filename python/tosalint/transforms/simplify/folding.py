"""Computes the ops whose operands are all constants. This loads NumPy.

`rewriter.apply([fold_constants])` needs no other pattern.
"""

from collections.abc import Sequence
from math import prod
from operator import methodcaller

import numpy as np

from tosalint.evaluate.call import StoppedError
from tosalint.evaluate.operation import Evaluator
from tosalint.graph.arrays import Array
from tosalint.graph.attributes import Elements, Number
from tosalint.graph.constants import constant_of
from tosalint.graph.ops import Op, Value
from tosalint.graph.types import ShapeType, TensorType, dims_of
from tosalint.rewrite.builder import Builder
from tosalint.rewrite.rewriter import Rewriter, pattern
from tosalint.rules.core.description import Description
from tosalint.transforms.self_check.elided import Rearranged
from tosalint.transforms.simplify.data import SMALL, array_of, is_elided, is_splat, static_dims

_FOLDED = "folded constants"
_KEEPS_A_SPLAT = ("transpose", "reshape", "slice", "tile", "reverse")


@pattern()
def fold_constants(op: Op, rewriter: Rewriter) -> None:
    """An op stays if it breaks a `REQUIRE`, or would make a large constant from less data."""
    if not op.operands or not all(map(constant_of, op.operands)):
        return
    rule = rewriter.registry.of(op)
    if (
        not (rule and rule.is_tosa)
        or rule.has_effects
        or not all(map(_can_be_constant, op.results))
    ):
        return
    arrays = [array for array in map(array_of, op.operands) if array is not None]
    if len(arrays) < len(op.operands):
        return
    try:
        results = _computed(op, rule, arrays, Evaluator(rewriter.registry))
    except StoppedError:
        return
    if results:
        new = rewriter.before(op)
        rewriter.note(_FOLDED, op)
        rewriter.replace(op, *map(_constant, [new] * len(results), op.results, results))


@pattern("tosa.transpose", "tosa.reshape")
def rearrange_elided(op: Op, rewriter: Rewriter) -> None:
    """Whatever an elided weight holds, it could have been stored in the new order."""
    old, written = constant_of(op.operands[0]), op.results[0].type
    if old and is_elided(op.operands[0]) and _can_be_constant(op.results[0]):
        assert isinstance(written, TensorType)
        maker, perms = op.operands[0].maker, rewriter.entries(op, "perms")
        dims = static_dims(op.results[0])
        view = methodcaller("transpose", perms) if perms else methodcaller("reshape", dims)
        assert maker
        elided = Rearranged(old.type.with_dims(dims), maker, view)
        rewriter.note(_FOLDED, op)
        rewriter.replace(op, rewriter.before(op).const(elided, written.element))


@pattern("tosa.dim")
def fold_static_dim(op: Op, rewriter: Rewriter) -> None:
    dims, axis = dims_of(op.operands[0].type), op.attributes["axis"]
    if dims and isinstance(axis, Number) and (size := dims[int(axis.value)]):
        rewriter.note(_FOLDED, op)
        rewriter.replace(op, rewriter.before(op).shape([size]))


def _can_be_constant(value: Value) -> bool:
    if isinstance(written := value.type, TensorType):
        return static_dims(value) is not None and not (written.encoding or written.element.block)
    return isinstance(written, ShapeType)


def _computed(
    op: Op, rule: Description, arrays: list[Array], evaluator: Evaluator
) -> Sequence[Array] | None:
    dims = static_dims(op.results[0])
    if dims is not None and rule.batching in _KEEPS_A_SPLAT and is_splat(arrays[0]):
        return [np.broadcast_to(arrays[0].flat[0], dims)]
    if dims is not None and rule.batching == "elementwise" and all(map(is_splat, arrays)):
        firsts = [array[(*[slice(1)] * array.ndim, ...)] for array in arrays]
        if prod(dims) > 1 and op.name != "tosa.table" and not op.attributes.get("per_channel"):
            return [np.broadcast_to(evaluator.apply(op, firsts, any_shape=True)[0], dims)]
    pairs = dict(zip(op.operands, arrays, strict=True)).items()
    stored = sum(_bytes(value) for value, array in pairs if not is_splat(array))
    # A splat counts as an operand too, as the kernel goes through all of its elements.
    is_cheap = max(*map(_bytes, op.operands), sum(map(_bytes, op.results))) <= max(stored, SMALL)
    return evaluator.apply(op, arrays) if is_cheap else None


def _bytes(value: Value) -> int:
    if isinstance(value.type, TensorType):
        return prod(static_dims(value) or ()) * value.type.element.bytes
    return 0


def _constant(new: Builder, like: Value, array: Array) -> Value:
    if isinstance(like.type, TensorType):
        return new.const(Elements.of_array(array, like.type.element), like.type.element)
    return new.shape(array.tolist())
