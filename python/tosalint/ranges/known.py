"""All that is known of a value at one visit, and how that merges where paths meet."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from tosalint.graph.ops import Block, Op, Value
from tosalint.graph.types import Element
from tosalint.ranges.interval import Interval, anything

Origins = frozenset[int | str]
"""What a value depends on: the numbers of arguments, and the two below."""
ELIDED = "elided"
"""Data that the model does not hold, or that was not followed."""
UNWRITTEN = "unwritten"


class ZeroPoint(NamedTuple):
    value: int
    writer: Op


class Source:
    """A tensor whose range is cut into pieces, so that what is made of it can go piece by piece."""

    def __init__(self, value: Value, pieces: Interval, zero_axis: int | None) -> None:
        self.value, self.pieces = value, pieces
        self.zero_axis = zero_axis
        """Each row along this axis, which counts from the end, has a 0. That is the last piece."""


@dataclass(eq=False, slots=True)
class Known:
    interval: Interval
    element: Element | None
    origins: Origins = frozenset()
    zero_point: ZeroPoint | None = None
    cases: dict[Source, Interval] = field(default_factory=dict)
    """For each source, the interval for each of its pieces, along a new first axis."""

    def anew(self, interval: Interval | None = None) -> Known:
        """For another value, which may differ from this one within the interval."""
        return Known(interval or self.interval, self.element, self.origins, self.zero_point)

    def under(self, flag: Known | None) -> Known:
        """As the outcome of a condition."""
        found = self.anew()
        found.origins |= flag.origins if flag else frozenset()
        return found

    def __or__(self, other: Known) -> Known:
        ours, theirs = self.zero_point, other.zero_point
        zero_point = ours if ours and theirs and ours.value == theirs.value else None
        interval = self.interval | other.interval
        return Known(interval, self.element, self.origins | other.origins, zero_point)

    def holds(self, other: Known) -> bool:
        return other.origins <= self.origins and self.interval.holds(other.interval)

    def widened(self, other: Known) -> Known:
        """An end that has moved goes to 0 or to the limit of the type, so that moving ends."""
        joined = self | other
        if self.interval.holds(other.interval):
            return joined
        (low, high, is_nan), old = joined.interval.last(0), self.interval.last(0)
        (least, most, _), zero = anything(self.element), np.zeros_like(low)
        low = low if low == old.low else zero if low >= 0 else least
        high = high if high == old.high else zero if high <= 0 else most
        return joined.anew(Interval(low, high, is_nan) | joined.interval.last(0))

    def unbounded(self) -> Known:
        """No input is then blamed for what follows."""
        interval = anything(self.element) | self.interval.last(0)
        return Known(interval, self.element, self.origins | {ELIDED})


def origins_of(knowns: Sequence[Known]) -> Origins:
    return frozenset().union(*(known.origins for known in knowns))


Variables = Mapping[Op, Known]
"""By declaration. A write replaces the whole mapping."""


class State(NamedTuple):
    """What flows out of a region, or around a loop."""

    values: Sequence[Known]
    variables: Variables

    def _paired(self, other: State, merge: Callable[[Known, Known], Known]) -> State:
        values = [merge(*pair) for pair in zip(self.values, other.values, strict=True)]
        ours, theirs = self.variables, other.variables
        return State(values, {key: merge(ours[key], theirs[key]) for key in ours})

    def __or__(self, other: State) -> State:
        return self._paired(other, Known.__or__)

    def widened(self, other: State) -> State:
        return self._paired(other, Known.widened)

    def unbounded(self) -> State:
        return self._paired(self, lambda known, _: known.unbounded())

    def holds(self, other: State) -> bool:
        ours = [*self.values, *self.variables.values()]
        theirs = [*other.values, *map(other.variables.__getitem__, self.variables)]
        return all(map(Known.holds, ours, theirs))


class Machine(Protocol):
    """What the walker does for the rule of an op with regions, a callee or a variable."""

    variables: Variables

    @property
    def is_tired(self) -> bool:
        """Whether loops should no longer be followed step by step."""

    @property
    def is_exhausted(self) -> bool:
        """Whether each region should get one last visit, with any values."""

    def known(self, value: Value) -> Known: ...

    def run_block(
        self, block: Block, arguments: Sequence[Known], flag: Known | None
    ) -> list[Known]:
        """Gives the operands of its last op. `flag` is what decides whether it runs."""

    def run_call(self, call: Op, arguments: Sequence[Known]) -> Sequence[Known]: ...

    def read(self, op: Op) -> Known: ...

    def write(self, op: Op, known: Known) -> None: ...


FlowRule = Callable[[Machine, Op, Sequence[Known]], Sequence[Known]]
