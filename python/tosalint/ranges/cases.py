"""Follows a chain of elementwise ops for each value, or each small piece, of the chain's source.

Intervals alone forget that the operands of `x * clamp(x + 3)` are tied to each other.
"""

from collections.abc import Sequence
from functools import lru_cache, reduce
from math import prod

import numpy as np

from tosalint.graph.arrays import Array
from tosalint.graph.attributes import Number
from tosalint.graph.ops import Op, Value
from tosalint.ranges.interval import Interval
from tosalint.ranges.known import Known, Source

MOST_VALUES = 1 << 16
"""Up to so many values are followed one by one."""
_MOST_CELLS = 1 << 18
_MOST_SOURCES = 3
_MOST_PIECES = 1 << 14
_REAL_PIECES = 128


@lru_cache(maxsize=64)
def _cuts(first: int, last: int) -> Array:
    """From 2^first to 2^last, closest above each power of two, where a reciprocal peaks."""
    steps = 1 << min(max((_MOST_PIECES // ((last - first) * last + 1)).bit_length() - 1, 2), 8)
    shares = np.outer(2.0 ** np.arange(-last, 0), 1 + np.arange(steps) / steps).ravel()
    sizes = np.outer(2.0 ** np.arange(first, last), 1 + np.append(shares, 0))
    return np.unique(sizes.astype(np.uint64))


def _whole_pieces(low: int, high: int, dtype: np.dtype[np.generic]) -> Interval:
    wide = np.dtype(np.int64 if low < 0 else np.uint64)
    if high - low < MOST_VALUES:
        values = (np.arange(high - low + 1, dtype=wide) + wide.type(low)).astype(dtype)
        return Interval(values, values)
    first, last = max(low, -high, 1).bit_length() - 1, max(-low, high).bit_length()
    sizes = _cuts(first, min(last, 63)).astype(wide)
    cuts = np.concatenate([np.array([low, 0, high], wide), sizes, -sizes[: len(sizes) * (low < 0)]])
    starts = np.unique(cuts[(low <= cuts) & (cuts <= high)]).astype(dtype)
    return Interval(starts, np.append(starts[1:] - 1, starts[-1]))


def _real_pieces(low: float, high: float, dtype: np.dtype[np.generic]) -> Interval:
    powers = 2.0 ** np.arange(-16, 17)
    even = np.linspace(max(low, -powers[-1]), min(high, powers[-1]), _REAL_PIECES)
    edges = np.concatenate([[low, 0, high], powers, -powers, even]).astype(dtype)
    edges = np.unique(edges[(low <= edges) & (edges <= high)])
    return Interval(edges, np.append(edges[1:], edges[-1]))


def make_source(value: Value, known: Known, is_shared: bool, zero_axis: int | None = None) -> None:
    """Where that can pay: a value that few numbers exhaust, or one that several ops read."""
    interval = known.interval
    if zero_axis is None and any(
        cases.is_point or source.value is value for source, cases in known.cases.items()
    ):
        return
    low, high = interval.ends
    is_small = not interval.is_real and high - low < MOST_VALUES
    if is_small or is_shared or zero_axis is not None:
        if interval.is_real:
            pieces = _real_pieces(low, high, interval.low.dtype)
        else:
            pieces = _whole_pieces(int(low), int(high), interval.low.dtype)
        pieces = pieces._replace(may_be_nan=interval.may_be_nan)
        if len(known.cases) >= _MOST_SOURCES:
            del known.cases[[*known.cases][1]]
        known.cases[Source(value, pieces, zero_axis)] = pieces


def shared_sources(varying: Sequence[Known], others: Sequence[Interval]) -> dict[Source, int]:
    """Those of all varying operands, each with the rank of its cases at this op."""
    found = {}
    for source in varying[0].cases if varying else ():
        if all(source in known.cases for known in varying):
            shapes = [known.cases[source].shape[1:] for known in varying]
            shape = np.broadcast_shapes(*shapes, *(other.shape for other in others))
            if len(source.pieces.low) * prod(shape) <= _MOST_CELLS:
                found[source] = 1 + len(shape)
    return found


def aligned(cases: Interval, rank: int) -> Interval:
    ones = (1,) * (rank - cases.low.ndim)
    return cases.reshaped([cases.shape[0], *ones, *cases.shape[1:]])


def as_cases(result: Interval, source: Source, rank: int) -> Interval:
    shape = (len(source.pieces.low), *result.at_rank(rank).shape[1:])
    return result if result.shape == shape else result.spread(shape)


def narrowed(interval: Interval, all_cases: Sequence[Interval]) -> Interval:
    return reduce(Interval.__and__, (c.last(c.low.ndim - 1) for c in all_cases), interval)


def less_its_maximum(op: Op, known: Known, dims: Sequence[object] | None) -> None:
    """If a sub is `x - reduce_max(x)`, as in a softmax, the largest result of each row is 0."""
    maker = op.operands[1].owner
    if not (isinstance(maker, Op) and maker.name == "tosa.reduce_max"):
        return
    if [*maker.operands] == [op.operands[0]] and isinstance(
        axis := maker.attributes.get("axis"), Number
    ):
        known.interval, known.cases = known.interval.map(lambda end: np.minimum(end, 0)), {}
        if dims is not None and not known.interval.may_be_nan:
            make_source(op.results[0], known, True, int(axis.value) - len(dims))


def attained(known: Known, axis: int) -> Interval | None:
    """What one element of each row along the axis, which counts from the end, is sure to be."""
    for source, cases in known.cases.items():
        if source.zero_axis == axis:
            return cases.at(-1).last(0)
    return None
