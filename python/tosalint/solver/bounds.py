"""What the bounds of symbols say about a form, and the other way round. None is unbounded."""

from __future__ import annotations

from itertools import product
from math import prod

from tosalint.solver.forms import Poly, Size, Symbol, resolve, substitute
from tosalint.tuples import NamedTuple

_MOST_POINTS = 1024


class Interval(NamedTuple):
    low: int | None
    high: int | None

    def __and__(self, other: Interval) -> Interval:
        lows = [low for low in (self.low, other.low) if low is not None]
        highs = [high for high in (self.high, other.high) if high is not None]
        return Interval(max(lows, default=None), min(highs, default=None))

    def __or__(self, other: Interval) -> Interval:
        return Interval(
            None if self.low is None or other.low is None else min(self.low, other.low),
            None if self.high is None or other.high is None else max(self.high, other.high),
        )

    def holds(self, value: int) -> bool:
        return (self.low is None or self.low <= value) and (self.high is None or value <= self.high)

    @property
    def is_empty(self) -> bool:
        return self.low is not None and self.high is not None and self.low > self.high

    @property
    def only(self) -> int | None:
        return self.low if self.low == self.high else None

    def preimage(self, factor: int, offset: int) -> Interval:
        """The x for which factor * x + offset lies in this interval."""
        low, high = self if factor > 0 else (self.high, self.low)
        return Interval(
            None if low is None else -((offset - low) // factor),
            None if high is None else (high - offset) // factor,
        )


def bounds(size: Size) -> Interval:
    """An interval that holds every value of the size; the tightest one for a linear form."""
    size = resolve(size)
    if isinstance(size, int):
        return Interval(size, size)
    if size.degree > 1:
        if any(symbol.low is None for symbol in size.symbols):
            return Interval(None, None)
        # Counted from their lower bounds, all products are monotonic: (h - 2) * (w - 2) stays >= 1.
        if not _is_monotonic(size):
            size = substitute(size, _from_zero)
            assert isinstance(size, Poly)
    low: int | None = 0
    high: int | None = 0
    for monomial, coefficient in size.terms.items():
        least, most = _product([s.low for s in monomial]), _product([s.high for s in monomial])
        if coefficient < 0:
            least, most = most, least
        low = None if low is None or least is None else low + coefficient * least
        high = None if high is None or most is None else high + coefficient * most
    return Interval(low, high)


def provably(size: Size, low: int | None = None, high: int | None = None) -> bool:
    """Whether every value of the size lies within the limits."""
    least, most = (size, size) if isinstance(size, int) else bounds(size)
    is_above = low is None or (least is not None and least >= low)
    return is_above and (high is None or (most is not None and most <= high))


def _is_monotonic(form: Poly) -> bool:
    signs = {coefficient > 0 for monomial, coefficient in form.terms.items() if monomial}
    return len(signs) == 1 and all((symbol.low or 0) >= 0 for symbol in form.symbols)


def _from_zero(symbol: Symbol) -> Size:
    assert symbol.low is not None
    return Symbol(0, None if symbol.high is None else symbol.high - symbol.low).form() + symbol.low


def _product(factors: list[int | None]) -> int | None:
    known = [factor for factor in factors if factor is not None]
    return prod(known) if len(known) == len(factors) else None


def needed_of(symbol: Symbol, form: Poly, allowed: Interval) -> Interval:
    """The values of one symbol outside which the form cannot be in `allowed`."""
    needed = Interval(None, None)
    slope, rest = form.split(symbol)
    if allowed.low is not None:
        needed &= _not_negative(bounds(slope), bounds(rest - allowed.low).high)
    if allowed.high is not None:
        needed &= _not_negative(bounds(-slope), bounds(allowed.high - rest).high)
    return needed


def _not_negative(slope: Interval, rest: int | None) -> Interval:
    """The x for which slope * x + rest can reach 0."""
    if rest is None:
        return Interval(None, None)
    if slope.low is not None and slope.low > 0:
        kindest = slope.low if rest >= 0 else slope.high
        return Interval(1, None) if kindest is None else Interval(0, None).preimage(kindest, rest)
    if slope.high is not None and slope.high < 0:
        kindest = slope.high if rest >= 0 else slope.low
        return Interval(None, -1) if kindest is None else Interval(0, None).preimage(kindest, rest)
    return Interval(None, None)


def solutions(form: Poly, allowed: Interval) -> list[tuple[int, ...]] | None:
    """All values of the form's symbols that put it in `allowed`; None if too many to try."""
    domains = []
    for symbol in form.symbols:
        if symbol.low is None or symbol.high is None or symbol.high - symbol.low > _MOST_POINTS:
            return None
        domains.append(range(symbol.low, symbol.high + 1))
    if prod(map(len, domains)) > _MOST_POINTS:
        return None
    terms = [([form.symbols.index(s) for s in m], c) for m, c in form.terms.items()]
    return [
        point
        for point in product(*domains)
        if allowed.holds(sum(c * prod(point[i] for i in places) for places, c in terms))
    ]
