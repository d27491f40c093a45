"""Folds the scales and shifts that follow a convolution into its weights and bias."""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

import numpy as np

from tosalint.graph.arrays import Array, epsilon_of, held
from tosalint.graph.attributes import Elements
from tosalint.graph.ops import Op, Value
from tosalint.graph.types import Element, TensorType, dims_of
from tosalint.rewrite.rewriter import Rewriter, pattern
from tosalint.transforms.simplify.data import (
    SMALL,
    array_of,
    is_splat,
    may_widen,
    movable_dims,
    only_number,
)
from tosalint.transforms.simplify.rounding import sensitive_values

_SCALABLE = ("f16", "bf16", "f32", "f64")
_DEPTHWISE = "tosa.depthwise_conv2d"


class _Step(NamedTuple):
    """An op that gives `source * scale + shift`, with a number for each channel or one for all."""

    op: Op
    side: int
    """Which operand the source is."""
    scale: Array
    shift: Array


def fold_scales_and_shifts(rewriter: Rewriter) -> None:
    sensitive = sensitive_values(rewriter)

    @pattern("tosa.conv2d", "tosa.conv3d", _DEPTHWISE, "tosa.transpose_conv2d")
    def fold(op: Op, rewriter: Rewriter) -> None:
        if _element(op.results[0]).is_integer or op.results[0] not in sensitive:
            _fold_into(op, rewriter)

    rewriter.apply([fold])


def _fold_into(op: Op, rewriter: Rewriter) -> None:
    """All in one go, so that each weight is rounded once."""
    _, weight, bias, *_ = op.operands
    steps = list(_steps(op.results[0], rewriter))
    if not steps or (old_bias := array_of(bias)) is None or _element(bias).quantized:
        return
    scale, shift, done = np.ones(1), old_bias.astype(np.float64), []
    peaks = _peaks(op) if any((step.scale != 1).any() for step in steps) else None
    with np.errstate(all="ignore"):
        for step in steps:
            scaled, shifted = scale * step.scale, shift * step.scale + step.shift
            if not (_can_scale(weight, peaks, scaled) and _can_hold(shifted, _element(bias))):
                break
            scale, shift = scaled, shifted
            done.append(step)
    if not done:
        return
    new = rewriter.before(op)
    if (scale != 1).any():
        rewriter.update(op, weight=new.const(_scaled_weights(op, scale)))
    rewriter.update(op, bias=new.const(Elements.of_array(shift, _element(bias))))
    for step in done:
        rewriter.note("folded a scale or shift into a convolution", step.op)
        rewriter.substitute(step.op.results[0], step.op.operands[step.side])
        rewriter.erase(step.op)


def _element(value: Value) -> Element:
    assert isinstance(value.type, TensorType)
    return value.type.element


def _steps(value: Value, rewriter: Rewriter) -> Iterator[_Step]:
    """It follows the channels through transposes and reshapes, while there is no other user."""
    axis = len(movable_dims(value) or ()) - 1
    while (dims := movable_dims(value)) and dims[axis] and (op := rewriter.only_user(value)):
        if op.name == "tosa.transpose":
            axis = list(rewriter.entries(op, "perms") or ()).index(axis)
        elif op.name == "tosa.reshape":
            after = dims_of(op.results[0].type) or ()
            place = _place(dims, axis)
            axis = next((n for n in range(len(after)) if place and _place(after, n) == place), -1)
            if axis < 0:
                return
        elif step := _step(op, value, axis):
            yield step
        else:
            return
        value = op.results[0]


def _place(dims: tuple[int | None, ...], axis: int) -> tuple[int | None, int] | None:
    """The size of an axis, and the distance of its elements."""
    return (dims[axis], stride) if (stride := prod(dim or 0 for dim in dims[axis + 1 :])) else None


def _step(op: Op, source: Value, axis: int) -> _Step | None:
    if op.name not in ("tosa.add", "tosa.sub", "tosa.mul") or op.results[0].type != source.type:
        return None
    side, element = op.operands.index(source), _element(source)
    array = array_of(op.operands[side == 0])
    if array is None or side > 1 or element.quantized or array.ndim <= axis:
        return None
    if may_widen(op.operands[side == 0], source):
        return None
    by_channel = array[tuple(slice(None if n == axis else 1) for n in range(array.ndim))]
    if not (is_splat(array) or (array == by_channel).all()):
        return None
    numbers = by_channel.ravel()[: 1 if is_splat(array) else None].astype(np.float64)
    one = np.ones(1)
    if op.name == "tosa.mul":
        return _Step(op, side, numbers, 0 * one) if only_number(op.operands[2]) == 0 else None
    if op.name == "tosa.add":
        return _Step(op, side, one, numbers)
    return _Step(op, side, -one, numbers) if side else _Step(op, side, one, -numbers)


def _peaks(op: Op) -> Array | None:
    """The largest weight of each output channel. None if the weights cannot be scaled."""
    weights = array_of(op.operands[1])
    if weights is None or _element(op.operands[1]).text not in _SCALABLE:
        return None
    if is_splat(weights):
        return np.abs(weights.flat[:1].astype(np.float64))
    others = (0, 1) if op.name == _DEPTHWISE else tuple(range(1, weights.ndim))
    return np.asarray(np.maximum(weights.max(others), -weights.min(others)), np.float64).ravel()


def _can_scale(weight: Value, peaks: Array | None, scale: Array) -> bool:
    if (scale == 1).all():
        return True
    if peaks is None or (weights := array_of(weight)) is None:
        return False
    if is_splat(weights) and scale.size > 1 and weights.nbytes > SMALL:
        return False
    element, wanted = _element(weight), peaks * scale
    rounded = held(wanted, element)
    # The weights of an f16 model easily become too small for its digits.
    is_precise = np.isclose(rounded, wanted, epsilon_of(element), np.finfo(np.float32).tiny)
    return bool((np.isfinite(rounded) & is_precise).all())


def _can_hold(bias: Array, element: Element) -> bool:
    rounded = held(bias, element)
    is_exact = (rounded == bias) & (np.abs(bias) < 2**53)
    return bool((is_exact if element.is_integer else np.isfinite(rounded)).all())


def _scaled_weights(op: Op, scale: Array) -> Elements:
    weights, element = array_of(op.operands[1]), _element(op.operands[1])
    assert weights is not None
    if is_splat(weights) and scale.size == 1:
        return Elements.of_array(np.broadcast_to(weights.flat[0] * scale, weights.shape), element)
    dims = weights.shape[2:] if op.name == _DEPTHWISE else (-1, *[1] * (weights.ndim - 1))
    # NumPy rounds the products in chunks, so they never exist in f64 all at once.
    scaled = np.empty(weights.shape, weights.dtype)
    np.multiply(weights, scale.reshape(dims) if scale.size > 1 else scale, out=scaled)
    return Elements.of_array(scaled, element)
