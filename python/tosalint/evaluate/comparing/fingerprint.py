"""A few hundred bytes that tell whether two tensors have the same values, in any layout."""

from functools import lru_cache
from hashlib import sha1
from typing import NamedTuple

import numpy as np

from tosalint.graph.arrays import Array

_SAMPLES = 64


class Sketch(NamedTuple):
    """Of a list of numbers. Integers must have the same digest, and floats close samples."""

    digest: bytes
    samples: Array


class Fingerprint(NamedTuple):
    in_order: Sketch
    ascending: Sketch
    """The same for every layout. Sorting never moves two lists further apart."""


@lru_cache(maxsize=1024)
def _places(size: int) -> tuple[Array, Array]:
    """Scattered ones, as even steps would keep to one channel; and even ones, with both ends."""
    if size <= _SAMPLES:
        return np.arange(size), np.arange(size)
    golden = np.arange(_SAMPLES) * (5**0.5 - 1) / 2 % 1
    return (golden * size).astype(int), np.linspace(0, size - 1, _SAMPLES).astype(int)


def _sketch(flat: Array, places: Array) -> Sketch:
    return Sketch(sha1(flat.data, usedforsecurity=False).digest(), flat[places])


def _narrowest(flat: Array) -> Array:
    """So that equal integers have equal bytes, whatever their types."""
    ends = (int(flat.min()), int(flat.max())) if flat.size else (0, 0)
    signed = np.min_scalar_type(min(ends[0], -ends[1] - 1))
    return flat if signed.kind == "O" else flat.astype(signed, copy=False)


def fingerprint(array: Array, like: Fingerprint | None = None) -> Fingerprint:
    """`like` is that of a tensor with the same elements."""
    flat = np.ascontiguousarray(array).ravel()
    flat = flat if flat.dtype.kind == "f" else _narrowest(flat)
    scattered, even = _places(flat.size)
    if like:
        return like._replace(in_order=_sketch(flat, scattered))
    # NumPy's stable sort of short integers is a radix sort.
    ascending = np.sort(flat, kind="stable" if flat.itemsize == 1 else None)
    return Fingerprint(_sketch(flat, scattered), _sketch(ascending, even))
