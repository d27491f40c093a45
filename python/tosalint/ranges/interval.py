"""The least and the largest value of each element of a tensor."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from math import inf, isfinite, nan, prod
from types import EllipsisType
from typing import NamedTuple

import numpy as np

from tosalint.evaluate.kernels.arithmetic import exact
from tosalint.graph.arrays import Array, dtype_of, held, limits_of
from tosalint.graph.numbers import Scalar
from tosalint.graph.types import Element

MOST_ELEMENTS = 1 << 20
"""An interval is not spread over more elements than this; a constant may have more."""
_MOST_COMPARED = 1 << 14


class Interval(NamedTuple):
    """The two ends have one shape, which broadcasts to that of the tensor: `[C]` is by channel.

    Both are included, may be infinite, and are never NaN. A float 0 stands for both zeros.
    """

    low: Array
    high: Array
    may_be_nan: bool = False

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.low.shape)

    @property
    def is_real(self) -> bool:
        return self.low.dtype.kind == "f"

    @property
    def is_point(self) -> bool:
        """Whether each element has one value."""
        return not self.may_be_nan and (
            self.low is self.high or bool((self.low == self.high).all())
        )

    @property
    def ends(self) -> tuple[Scalar, Scalar]:
        """Over all elements, as Python's numbers."""
        low, high = (np.asarray(end).item() for end in (self.low.min(), self.high.max()))
        return low + 0, high + 0

    @property
    def is_finite(self) -> bool:
        return not self.is_real or (not self.may_be_nan and all(map(isfinite, self.ends)))

    def map(self, move: Callable[[Array], Array]) -> Interval:
        """`move` must keep the order of values."""
        low = np.asarray(move(self.low))
        high = low if self.low is self.high else np.asarray(move(self.high))
        return Interval(low, high, self.may_be_nan)

    def at_rank(self, rank: int) -> Interval:
        return self if rank <= self.low.ndim else self.at(*[None] * (rank - self.low.ndim))

    def spread(self, dims: Sequence[int]) -> Interval:
        return self.map(lambda end: np.broadcast_to(end, dims))

    def reshaped(self, dims: Sequence[int]) -> Interval:
        return self.map(lambda end: end.reshape(dims))

    def at(self, *index: slice | int | EllipsisType | None) -> Interval:
        return self.map(lambda end: end[index])

    def over(self, axes: Iterable[int]) -> Interval:
        """One interval for all places along these axes, which count from the end."""
        varying = tuple(a for a in axes if -a <= self.low.ndim and self.shape[a] > 1)
        if not varying:
            return self
        low, high = self.low.min(varying, keepdims=True), self.high.max(varying, keepdims=True)
        return Interval(low, high, self.may_be_nan)

    def last(self, count: int) -> Interval:
        """It varies only along the last `count` axes: 1 for channels, and 0 for nowhere."""
        if self.low.ndim <= count:
            return self
        merged = self.over(range(-self.low.ndim, -count))
        return merged.reshaped(merged.shape[self.low.ndim - count :])

    def compact(self) -> Interval:
        """Without the repeats that are cheap to find."""
        found = self
        for axis in (axis for axis, size in enumerate(self.shape) if size > 1):
            first = (*[slice(None)] * axis, slice(1))
            if all(_repeats(end, axis, first) for end in found[:2]):
                found = found.at(*first)
        leading = next((n for n, size in enumerate(found.shape) if size > 1), found.low.ndim)
        return found.last(found.low.ndim - leading)

    def holds(self, other: Interval) -> bool:
        if other.may_be_nan > self.may_be_nan or not _broadcast(self, other):
            return False
        return bool(((self.low <= other.low) & (other.high <= self.high)).all())

    def __or__(self, other: Interval) -> Interval:
        if not _broadcast(self, other):
            return self.last(0) | other.last(0)
        low, high = np.minimum(self.low, other.low), np.maximum(self.high, other.high)
        return between(low, high, self.may_be_nan or other.may_be_nan)

    def __and__(self, other: Interval) -> Interval:
        """Where the two have nothing in common, no run gets here, and any answer is right."""
        low, high = (np.minimum(np.maximum(end, other.low), other.high) for end in self[:2])
        return between(low, high, self.may_be_nan and other.may_be_nan)

    def clipped(self, low: Scalar, high: Scalar) -> Interval:
        least, most = self.ends
        if low <= least and most <= high:
            return self
        return self.map(lambda end: np.clip(end, low, high))


def _repeats(end: Array, axis: int, first: tuple[slice, ...]) -> bool:
    return not end.strides[axis] or (end.size <= _MOST_COMPARED and bool((end == end[first]).all()))


def _broadcast(one: Interval, other: Interval) -> bool:
    pairs = zip(one.shape[::-1], other.shape[::-1], strict=False)
    return all(a == b or 1 in (a, b) for a, b in pairs)


def between(low: object, high: object, may_be_nan: bool = False) -> Interval:
    lows, highs = np.asarray(low), np.asarray(high)
    if lows.shape != highs.shape:
        lows, highs = np.broadcast_arrays(lows, highs)
    return Interval(lows, highs, may_be_nan)


def around(values: Sequence[Array]) -> Interval:
    """The least interval that holds all of these."""
    low, high = (np.asarray(reduce(choice, values)) for choice in (np.fmin, np.fmax))
    if low.dtype.kind != "f" or not any(np.isnan(array).any() for array in values):
        return Interval(low, high)
    return Interval(np.where(low != low, -inf, low), np.where(low != low, inf, high), True)


def exactly(array: Array) -> Interval:
    return around([Interval(array, array).compact().low])


def anything(element: Element | None) -> Interval:
    if element is None:
        return between(-inf, inf, True)
    dtype = dtype_of(element)
    if dtype.kind == "f":
        return stored(between(-inf, inf, True), element)
    least, most = np.array(limits_of(element), dtype)
    return between(least, most)


def either(condition: Array, one: Interval, other: Interval) -> Interval:
    low, high = np.where(condition, one.low, other.low), np.where(condition, one.high, other.high)
    return Interval(low, high, one.may_be_nan or other.may_be_nan)


def spread_size(*intervals: Interval) -> int:
    return prod(np.broadcast_shapes(*(interval.shape for interval in intervals)))


def stored(interval: Interval, element: Element) -> Interval:
    """What becomes of the values in a tensor of the type, which rounds or wraps them."""
    if dtype_of(element).kind == "f":
        return _rounded(interval, element)
    (low, high), (least, most) = interval.ends, limits_of(element)
    wrapped = interval.map(lambda end: held(end, element))
    if least <= low and high <= most:
        return wrapped
    width = exact(np.atleast_1d(interval.high)) - exact(np.atleast_1d(interval.low))
    is_kept = (width.reshape(interval.shape) <= most - least) & (wrapped.low <= wrapped.high)
    return either(is_kept, wrapped, anything(element))


def _rounded(interval: Interval, element: Element) -> Interval:
    with np.errstate(all="ignore"):
        found = interval.map(lambda end: held(end, element))
        if element.block or element.name in ("f16", "f32", "f64", "bf16"):
            return found
        # Some of the narrow types have NaN in place of infinity, and some have no NaN.
        (least, most), (low, high) = limits_of(element), found[:2]
        is_lost = bool(np.isnan(low).any() or np.isnan(high).any())
        low, high = np.where(low != low, least, low), np.where(high != high, most, high)
        for_nan = held(np.asarray(nan), element)
    if interval.may_be_nan and for_nan == for_nan:
        return Interval(low, high) | exactly(for_nan)
    return Interval(low, high, is_lost or interval.may_be_nan)


def loosened(interval: Interval, share: float, amount: float = 0.0) -> Interval:
    """Room for rounding errors, as float64. No rounding changes a sign."""
    low, high = (end.astype(np.float64) for end in interval[:2])
    lower = np.where(low < 0, low * (1 + share) - amount, np.fmax(low * (1 - share) - amount, 0))
    upper = np.where(high > 0, high * (1 + share) + amount, np.fmin(high * (1 - share) + amount, 0))
    return Interval(lower, upper, interval.may_be_nan)
