"""Follows a chain of elementwise ops for each value, or each small piece, of the chain's source.

Intervals alone forget that the operands of `x * clamp(x + 3)` are tied to each other.
"""

from collections.abc import Sequence
from functools import reduce
from math import prod

import numpy as np

from tosalint.graph.ops import Op, Value
from tosalint.ranges.interval import Interval, between
from tosalint.ranges.known import Known, Source

MOST_VALUES = 1 << 16
"""Up to so many values are followed one by one."""
_MOST_CELLS = 1 << 18
_MOST_SOURCES = 3
_PIECES_PER_OCTAVE = 32
_REAL_PIECES = 128


def _whole_pieces(low: int, high: int, dtype: np.dtype[np.generic]) -> Interval:
    """As with floats, no piece is wide for its size, and none crosses a power of two."""
    if high - low < MOST_VALUES:
        values = np.arange(low, high + 1, dtype=np.int64 if low < 0 else np.uint64).astype(dtype)
        return Interval(values, values)
    steps = range(_PIECES_PER_OCTAVE, 2 * _PIECES_PER_OCTAVE)
    sizes = {step << n >> 5 for n in range(max(-low, high).bit_length()) for step in steps}
    edges = {0, high, *sizes, *(-size for size in sizes)}
    starts = [low, *sorted(edge for edge in edges if low < edge <= high)]
    return Interval(np.array(starts, dtype), np.array([*(s - 1 for s in starts[1:]), high], dtype))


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


def less_its_maximum(op: Op, known: Known) -> Op | None:
    """For `x - reduce_max(x)`, as in a softmax: the reduce_max. No result is then above 0."""
    maker = op.operands[1].owner if op.name == "tosa.sub" else None
    if not (isinstance(maker, Op) and maker.name == "tosa.reduce_max"):
        return None
    if maker.operands[0] is not op.operands[0]:
        return None
    low, high, may_be_nan = known.interval
    zero = np.zeros_like(low)
    known.interval, known.cases = (
        between(np.minimum(low, zero), np.minimum(high, zero), may_be_nan),
        {},
    )
    return maker


def attained(known: Known, axis: int) -> Interval | None:
    """What one element of each row along the axis, which counts from the end, is sure to be."""
    for source, cases in known.cases.items():
        if source.zero_axis == axis:
            return cases.at(-1).last(0)
    return None
