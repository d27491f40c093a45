"""Sizes as integer polynomials over symbols, in a normal form. A known size is a plain int."""

from __future__ import annotations

from bisect import insort
from collections.abc import Callable, Iterable
from itertools import count
from math import gcd
from operator import attrgetter
from typing import Any, TypeAlias

_clock = count()
_AGE = attrgetter("number")


def now() -> int:
    """A number above that of every symbol made so far."""
    return next(_clock)


class Symbol:
    """An unknown integer. Only the solver changes it, so that every change can be undone."""

    __slots__ = ("causes", "high", "low", "number", "value", "watchers")

    def __init__(self, low: int | None = None, high: int | None = None) -> None:
        self.number = now()
        self.low = low
        self.high = high
        self.value: Size | None = None
        self.causes: tuple[object, ...] = ()
        self.watchers: list[Any] | None = None
        """The solver's conditions that wait for a change."""

    def __lt__(self, other: Symbol) -> bool:
        return self.number < other.number

    def form(self) -> Poly:
        return _Lone(self)


Monomial: TypeAlias = tuple[Symbol, ...]
Terms: TypeAlias = dict[Monomial, int]


class Poly:
    """A polynomial with at least one symbol. Equal polynomials compare and hash equal."""

    __slots__ = ("_hash", "symbols", "terms")

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.symbols = tuple(sorted(set().union(*terms), key=_AGE))
        self._hash = 0

    def __hash__(self) -> int:
        if not self._hash:
            self._hash = hash(frozenset(self.terms.items()))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __add__(self, other: Size) -> Size:
        return total((self, other))

    __radd__ = __add__

    def __neg__(self) -> Size:
        return self * -1

    def __sub__(self, other: Size) -> Size:
        return self + -other

    def __rsub__(self, other: Size) -> Size:
        return -self + other

    def __mul__(self, other: Size) -> Size:
        if other == 1:
            return self
        terms: Terms = {}
        for theirs, factor in terms_of(other).items():
            for ours, coefficient in self.terms.items():
                monomial = tuple(sorted(ours + theirs)) if theirs else ours
                terms[monomial] = terms.get(monomial, 0) + coefficient * factor
        return from_terms(terms)

    __rmul__ = __mul__

    @property
    def constant(self) -> int:
        return self.terms.get((), 0)

    @property
    def degree(self) -> int:
        return max(map(len, self.terms))

    @property
    def step(self) -> int:
        """Any two values of this form differ by a multiple of the step."""
        return gcd(*(coefficient for monomial, coefficient in self.terms.items() if monomial))

    def primitive(self) -> tuple[int, Poly]:
        """The `factor` and `part` with self = factor * part + constant, alike for all multiples."""
        factor = self.step if self.terms[_leading(self.terms)] > 0 else -self.step
        return factor, Poly({m: c // factor for m, c in self.terms.items() if m})

    def split(self, symbol: Symbol) -> tuple[Size, Size]:
        """The `slope` and `rest` with self = slope * symbol + rest, and no `symbol` in `rest`."""
        slope: Terms = {}
        rest: Terms = {}
        for monomial, coefficient in self.terms.items():
            if symbol in monomial:
                slope[_without(monomial, (symbol,))] = coefficient
            else:
                rest[monomial] = coefficient
        return from_terms(slope), from_terms(rest)


class _Lone(Poly):
    """A symbol by itself. Each `?` is one, so it saves the memory of its terms."""

    __slots__ = ()

    def __init__(self, symbol: Symbol) -> None:
        self.symbols, self._hash = (symbol,), 0

    @property
    def terms(self) -> Terms:  # type: ignore[override]
        return {self.symbols: 1}


Size: TypeAlias = int | Poly


def terms_of(size: Size) -> Terms:
    return {(): size} if isinstance(size, int) else size.terms


def symbols_of(size: Size) -> tuple[Symbol, ...]:
    return () if isinstance(size, int) else size.symbols


def from_terms(terms: Terms) -> Size:
    kept = {monomial: coefficient for monomial, coefficient in terms.items() if coefficient}
    return Poly(kept) if any(kept) else kept.get((), 0)


def total(sizes: Iterable[Size]) -> Size:
    terms: Terms = {}
    for size in sizes:
        for monomial, coefficient in terms_of(size).items():
            terms[monomial] = terms.get(monomial, 0) + coefficient
    return from_terms(terms)


def substitute(size: Size, value_of: Callable[[Symbol], Size]) -> Size:
    if isinstance(size, int):
        return size
    values = {symbol: value_of(symbol) for symbol in size.symbols}
    parts = []
    for monomial, coefficient in size.terms.items():
        part: Size = coefficient
        for symbol in monomial:
            part = part * values[symbol]
        parts.append(part)
    return total(parts)


def resolve(size: Size) -> Size:
    """The size in terms of symbols that are still free."""
    while isinstance(size, Poly) and any(symbol.value is not None for symbol in size.symbols):
        size = substitute(size, lambda s: s.form() if s.value is None else s.value)
    return size


def numbers_of(sizes: Iterable[Size]) -> list[int]:
    """None at all, unless all are known."""
    known = []
    for size in sizes:
        if not (isinstance(size, int) or isinstance(size := resolve(size), int)):
            return []
        known.append(size)
    return known


def divide(dividend: Size, divisor: Size) -> Size | None:
    """The polynomial quotient, if the division leaves nothing over."""
    if isinstance(dividend, int) and isinstance(divisor, int):
        return None if divisor == 0 or dividend % divisor else dividend // divisor
    if divisor == 0:
        return None
    head = _leading(terms_of(divisor))
    others = [term for term in terms_of(divisor).items() if term[0] != head]
    rest = dict(terms_of(dividend))
    waiting = sorted(rest, key=_rank)
    quotient: Terms = {}
    while waiting:
        if not (coefficient := rest.pop(lead := waiting.pop())):
            continue
        factor, remainder = divmod(coefficient, terms_of(divisor)[head])
        monomial = _without(lead, head)
        if remainder or len(monomial) + len(head) != len(lead):
            return None
        quotient[monomial] = factor
        for theirs, coefficient in others:
            if (lower := tuple(sorted(theirs + monomial))) not in rest:
                insort(waiting, lower, key=_rank)
            rest[lower] = rest.get(lower, 0) - coefficient * factor
    return from_terms(quotient)


def remainder(dividend: Size, divisor: int) -> int | None:
    """The remainder, if it is the same for all values of the symbols."""
    dividend = resolve(dividend)
    if isinstance(dividend, int):
        return dividend % divisor
    return None if dividend.step % divisor else dividend.constant % divisor


def _rank(monomial: Monomial) -> tuple[int, Monomial]:
    return len(monomial), monomial[::-1]


def _leading(terms: Terms) -> Monomial:
    return max(terms, key=_rank)


def _without(monomial: Monomial, factors: Monomial) -> Monomial:
    kept = list(monomial)
    for factor in factors:
        if factor in kept:
            kept.remove(factor)
    return tuple(kept)
