"""What several families of kernels compute alike."""

from collections.abc import Callable, Sequence
from math import prod

import numpy as np

from tosalint.evaluate.call import Call, Kernel
from tosalint.graph.arrays import Array, held, limits_of
from tosalint.graph.types import Element

REAL, WHOLE, BITS = "f", "iu", "biu"


class _Exact(np.ndarray[tuple[()], np.dtype[np.object_]]):
    """Stays an array at rank 0, where a plain one becomes a Python int that wraps in 64 bits."""


def is_real(array: Array) -> bool:
    return array.dtype.kind == "f"


def only(kinds: str, kernel: Kernel) -> Kernel:
    """Upstream takes more types than have a meaning. `kinds` are NumPy's, for the first operand."""

    def guarded(call: Call, first: Array, *others: Array) -> Array | Sequence[Array]:
        if first.dtype.kind not in kinds:
            element = call.site.element(next(iter(call.site.operand_index)))
            raise call.refusal(f"is not defined for {element}, so it cannot run")
        return kernel(call, first, *others)

    return guarded


def plain(function: Callable[..., Array]) -> Kernel:
    return lambda _call, *operands: function(*operands)


def peak(array: Array) -> int:
    return max(-int(array.min()), int(array.max()))


def exact(array: Array, growth: int = 2) -> Array:
    """Integers in a dtype in which they can grow by a factor without wrapping. Floats stay."""
    if is_real(array):
        return array
    if (array.itemsize <= 4 and growth <= 2**31) or peak(array) * growth < 2**62:
        return array.astype(np.int64)
    return np.asarray(array).astype(object).view(_Exact if array.ndim == 0 else np.ndarray)


def extended(array: Array, bits: int, is_unsigned: bool) -> Array:
    """The same bits, as signed or as unsigned integers."""
    if array.dtype == bool:
        return array
    same_width = array.astype(f"{'u' if is_unsigned else 'i'}{array.itemsize}", copy=False)
    is_padded = is_unsigned and bits < 8 * array.itemsize
    return same_width & (1 << bits) - 1 if is_padded else same_width


def saturated(values: Array, element: Element) -> Array:
    return np.clip(np.asarray(values), *limits_of(element))


def less_zero_point(values: Array, zero_point: Array) -> Array:
    if not zero_point:
        return values
    return np.subtract(values, zero_point.astype(values.dtype), dtype=np.int16)  # both have 8 bits


def scaled(data: Array, scale: Array) -> Array:
    """The values of block-scaled data."""
    return data * np.repeat(scale, data.shape[-1] // scale.shape[-1], -1)


def maximum(call: Call) -> np.ufunc:
    return np.fmax if call.ignores_nan else np.maximum


def minimum(call: Call) -> np.ufunc:
    return np.fmin if call.ignores_nan else np.minimum


def apply_scale(value: Array, multiplier: Array, shift: Array, double_round: bool = False) -> Array:
    """`value` has a dtype that is exact for the product."""
    multiplier, shift = multiplier.astype(value.dtype), shift.astype(value.dtype)
    result = value * multiplier
    result += 1 << shift >> 1
    if double_round:
        result += ((value >= 0) * 2**31 - 2**30) * (shift > 31)
    result >>= shift
    return result


def summed(call: Call, values: Array, axes: tuple[int, ...], element: Element) -> Array:
    """In an accumulator of that type, where every partial sum of integers must fit."""
    if is_real(values):
        return held(values.sum(axes, np.float64).reshape(call.dims), element)
    count = prod(values.shape[axis] for axis in axes)
    if count * peak(values) <= limits_of(element)[1]:
        return values.sum(axes, np.int64).reshape(call.dims)
    rows = np.moveaxis(values, axes, range(-len(axes), 0)).reshape(*call.dims, count)
    sums = np.cumsum(exact(rows, count), -1)
    low, high = sums.min(-1), sums.max(-1)
    call.require("accumulator", np.where(low < limits_of(element)[0], low, high))
    return sums[..., -1]


class Accumulator:
    """A sum of products. Integers go through BLAS too, in a float that holds them exactly."""

    def __init__(self, call: Call, element: Element, a: Array, b: Array, count: int) -> None:
        """Each element of the result is a sum of up to `count` products from `a` and `b`."""
        self._call, self._element = call, element
        self._most = limits_of(element)[1]
        self._may_overflow = self._may_go_negative = False
        self.dtype = np.result_type(a, b, np.float32)
        if not is_real(a):
            bound = peak(a) * peak(b) * count
            self._may_go_negative = not limits_of(element)[0] and min(a.min(), b.min()) < 0
            self._may_overflow = bound > self._most or self._may_go_negative
            widths = (np.float32, 24), (np.float64, 53), (np.int64, 63)
            self.dtype = np.dtype(next((d for d, bits in widths if bound < 2**bits), object))
        self._is_real = is_real(a)
        self._sum: Array = np.zeros(call.dims, self.dtype)

    def add(self, a: Array, b: Array, where: tuple[slice, ...] = ()) -> None:
        """Add the matrix product of factors in `dtype`, which has the elements of that part."""
        part, half = self._sum[where], a.shape[-1] // 2
        if not self._may_overflow or not half or self._stays_inside(part, a, b):
            self.add_terms(a @ b, where)
        else:  # every partial sum must fit, and one of these may not
            self.add(a[..., :half], b[..., :half, :], where)
            self.add(a[..., half:], b[..., half:, :], where)

    def _stays_inside(self, part: Array, a: Array, b: Array) -> bool:
        sizes = (abs(a) @ abs(b)).reshape(part.shape)
        if self._may_go_negative and ((sizes - (a @ b).reshape(part.shape)) // 2 > part).any():
            return False
        return bool((abs(part) + sizes).max() <= self._most)

    def add_terms(self, terms: Array, where: tuple[slice, ...] = ()) -> None:
        part = self._sum[where]
        part += terms.reshape(part.shape)
        if self._may_overflow:
            self._call.require("accumulator", self._whole())

    def _whole(self) -> Array:
        return self._sum.astype(np.int64) if is_real(self._sum) else self._sum

    def total(self) -> Array:
        return held(self._sum, self._element) if self._is_real else self._whole()
