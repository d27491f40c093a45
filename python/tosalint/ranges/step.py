"""One op with intervals for operands: all that a range rule can see."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import product
from math import inf, nan
from typing import Literal, NamedTuple, cast

import numpy as np

from tosalint.evaluate.call import Breach, Call
from tosalint.evaluate.kernels import KERNELS
from tosalint.graph.arrays import Array, element_of, limits_of
from tosalint.graph.numbers import Scalar
from tosalint.graph.ops import Op
from tosalint.graph.types import Element
from tosalint.ranges.interval import Interval, anything, around, exactly, stored
from tosalint.rules.core.site import Site
from tosalint.rules.core.value_bounds import Bounds
from tosalint.rules.core.well_formed import MAX_I64
from tosalint.solver.bounds import bounds as size_bounds
from tosalint.solver.forms import Poly, Size, resolve

Function = Callable[..., Interval | Sequence[Interval]]
"""Takes the Step and an interval for each operand. Its results are rounded or wrapped later."""
Turns = Sequence[Scalar]
"""The values of an operand at which an op changes its direction, or jumps."""


class Rule(NamedTuple):
    function: Function
    is_elementwise: bool = False
    kind: Literal["computes", "chooses", "moves"] = "computes"
    """An op that chooses or moves gives only values that its operands have."""


def rules(
    kind: Literal["computes", "chooses", "moves"] = "computes",
    is_elementwise: bool = False,
    **by_name: Function,
) -> dict[str, Rule]:
    return {f"tosa.{name}": Rule(rule, is_elementwise, kind) for name, rule in by_name.items()}


class Doubt(NamedTuple):
    """A `REQUIRE` that the intervals do not prove."""

    text: str
    about: tuple[str, ...] = ()
    """Its subject, and any operand that it depends on besides."""
    place: tuple[int, ...] = ()
    """Of an element that may break it, in the shape of the intervals."""
    most: float = inf
    """What the subject must not pass."""


class _Probe(Call):
    """Keeps the extremes of all that a kernel holds to a `REQUIRE`."""

    seen: dict[str, list[Array]]

    def require(self, subject: str, values: Array, **sources: Array) -> None:
        if subject in self.requirements:
            self.seen.setdefault(subject, []).append(np.asarray(values))
            super().require(subject, values, **sources)


def counts(size: Size) -> tuple[int, int]:
    """The least and the most that a size can be."""
    low, high = size_bounds(size)
    return -MAX_I64 - 1 if low is None else low, MAX_I64 if high is None else high


def samples(interval: Interval, turns: Turns = ()) -> list[Array]:
    """The values at which a function takes its extremes, if it is monotonic between the turns."""
    low, high = interval[:2]
    found = [low] if interval._replace(may_be_nan=False).is_point else [low, high]
    least, most = interval.ends if turns else (0, 0)
    for turn in (turn for turn in turns if least <= turn <= most):
        value = np.asarray(turn, low.dtype)
        found.append(np.where((low <= value) & (value <= high), value, low))
    return [*found, np.full_like(low, nan)] if interval.may_be_nan else found


class Step:
    def __init__(self, op: Op, site: Site, required: Sequence[Bounds]) -> None:
        self.op, self.site, self._required = op, site, required
        self.attained: Interval | None = None
        """For a reduction: what at least one element of each row is known to be."""
        self._broken: dict[Bounds, tuple[int, ...]] = {}
        by_subject: dict[str, list[Bounds]] = {}
        for bounds in required:
            by_subject.setdefault(bounds.subject, []).extend([bounds] * (not bounds.is_distinct))
        self.call = _Probe(op, site, by_subject, self._breached, None)
        self.call.seen = {}

    def _breached(self, breach: Breach) -> None:
        place = np.unravel_index(breach.is_broken.argmax(), breach.is_broken.shape)
        self._broken.setdefault(breach.bounds, tuple(map(int, place)))

    @property
    def element(self) -> Element:
        """That of the first result."""
        return cast(Element, element_of(self.op.results[0].type))

    def anything(self, *_operands: Interval) -> list[Interval]:
        return [anything(element_of(value.type)) for value in self.op.results]

    def dims(self, name: str) -> tuple[Size, ...] | None:
        """Those of an operand, or of a result."""
        site = self.site
        is_result = name in site.result_index
        fact = site.results[site.result_index[name]] if is_result else site.fact(name)
        dims = getattr(fact, "dims", None)
        return None if dims is None else tuple(map(resolve, dims))

    def axis(self, name: str = "input") -> tuple[int, tuple[int, int]]:
        """The op's axis, counted from the end, and how long it is. Unranked, nothing varies."""
        dims, axis = self.dims(name), self.call.axis
        return (-1, (1, MAX_I64)) if dims is None else (axis - len(dims), counts(dims[axis]))

    def kernel(self, *operands: Array) -> Array:
        """Its result is not yet rounded or wrapped."""
        found = KERNELS[self.op.name](self.call, *operands)
        return np.asarray(found[0] if isinstance(found, list | tuple) else found)

    def corners(self, operands: Sequence[Interval], *turns: Turns) -> Interval:
        """For a kernel that is monotonic in each operand, between that operand's turns."""
        shape = np.broadcast_shapes(*(operand.shape for operand in operands))
        if len(operands) == 2:  # at rank 0, NumPy drops the dtype of an integer beyond 64 bits
            operands = [operand.at_rank(1) for operand in operands]
        firsts, *others = (
            samples(operand, turns[n] if n < len(turns) else ())
            for n, operand in enumerate(operands)
        )
        firsts = [np.broadcast_to(first, shape or (1,)) for first in firsts]
        return around([self.kernel(*corner) for corner in product(firsts, *others)])

    def fitting(self, interval: Interval) -> Interval:
        """A result that is required to fit its type."""
        is_required = self.element.is_integer and not interval.is_real
        return interval.clipped(*limits_of(self.element)) if is_required else interval

    def require(self, subject: str, interval: Interval, **sources: Array) -> None:
        is_nonzero = any(b.is_nonzero for b in self.call.requirements.get(subject, ()))
        for values in samples(interval, (0,) * is_nonzero):
            self.call.require(subject, values, **sources)

    def admitted(self, operands: Sequence[Interval]) -> list[Interval]:
        """Hold the operands to their requirements, and give what is left of them."""
        positions, left = self.site.operand_index, list(operands)
        for subject in filter(positions.__contains__, self.call.requirements):
            interval, zeros = operands[positions[subject]], {}
            for bounds in (bounds for bounds in self._required if bounds.subject == subject):
                if bounds.where_zero:
                    other = operands[positions[bounds.where_zero]]
                    zeros[bounds.where_zero] = np.asarray((other.low > 0) | (other.high < 0))
                elif not self._is_met_apart(bounds, interval):
                    self._broken.setdefault(bounds, ())
                if not bounds.where_zero:
                    left[positions[subject]] = _within(bounds, left[positions[subject]])
            shape = np.broadcast_shapes(interval.shape, *(array.shape for array in zeros.values()))
            self.require(subject, interval.spread(shape), **zeros)
        return left

    def _is_met_apart(self, bounds: Bounds, interval: Interval) -> bool:
        """What no single value shows: that it differs from others, or is below a dynamic size."""
        if bounds.is_distinct:
            width = (self.dims(bounds.subject) or [None])[-1]
            low, high = interval.at_rank(1)[:2]
            order = np.argsort(low, -1)
            low, high = (np.take_along_axis(end, order, -1) for end in (low, high))
            return width == low.shape[-1] and bool((high[..., :-1] < low[..., 1:]).all())
        return not isinstance(bounds.high, Poly) or interval.ends[1] <= counts(bounds.high)[0]

    def again(self) -> "Step":
        return Step(self.op, self.site, self._required)

    def doubts(self) -> Iterator[Doubt]:
        for subject in dict.fromkeys(bounds.subject for bounds in self._broken):
            broken = [bounds for bounds in self._broken if bounds.subject == subject]
            arrays = self.call.seen[subject]
            numbers = [exactly(a).last(0).ends for a in arrays if (a == a).all()] or [(-inf, inf)]
            low, high = min(ends[0] for ends in numbers), max(ends[1] for ends in numbers)
            can_be = spell_ends(low, high, any((a != a).any() for a in arrays))
            wanted = (f"within 2^({b.bits} - 1) of 0" if b.bits else b.wanted for b in broken)
            text = f"{subject} may be {can_be}, but must be {' and '.join(wanted)}"
            about = subject, *(bounds.where_zero for bounds in broken if bounds.where_zero)
            most = min(inf if isinstance(b.high, Poly) else b.high for b in broken)
            yield Doubt(text, about, self._broken[broken[0]], most)

    def results(self, rule: Rule, operands: Sequence[Interval]) -> list[Interval]:
        made = rule.function(self, *self.admitted(operands))
        pairs = zip([made] if isinstance(made, Interval) else made, self.op.results, strict=True)
        return [stored(found, cast(Element, element_of(value.type))) for found, value in pairs]


def _within(bounds: Bounds, interval: Interval) -> Interval:
    high = counts(bounds.high)[1] if isinstance(bounds.high, Poly) else bounds.high
    if interval.is_real:
        most = float(np.finfo(interval.low.dtype).max)
        ends = (
            end if abs(end) == inf else min(max(end, -most), most) for end in (bounds.low, high)
        )
        return interval._replace(may_be_nan=False).clipped(*ends)
    with suppress(ValueError):  # a boolean has no such limits
        limits = np.iinfo(interval.low.dtype)
        return interval.clipped(
            *(int(min(max(e, limits.min), limits.max)) for e in (bounds.low, high))
        )
    return interval


def spell_ends(low: Scalar, high: Scalar, may_be_nan: bool = False) -> str:
    first, last = (f"{end:.6g}" if isinstance(end, float) else str(end) for end in (low, high))
    return (first if low == high else f"{first} to {last}") + " or NaN" * may_be_nan
