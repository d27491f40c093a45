"""Takes requirements on sizes one by one, and refuses one only if it provably cannot hold."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence

from tosalint.solver.bounds import Interval, bounds, needed_of, provably, solutions
from tosalint.solver.conditions import Application, Choice, Claim, Condition, Function, Range
from tosalint.solver.forms import Poly, Size, Symbol, divide, now, resolve, symbols_of
from tosalint.solver.trail import Trail

_MOST_NARROWINGS = 64  # x < y, y < z and z < x would raise each other's bounds for ever
_MOST_SYMBOLS_TO_NARROW = 8
_MOST_CAUSES = 4
_ZERO, _ANY = Interval(0, 0), Interval(None, None)


class _ConflictError(Exception):
    pass


class Solver:
    """Each requirement returns False, and changes nothing, if it contradicts the earlier ones."""

    def __init__(self) -> None:
        self.trail = Trail()
        self.broken: Condition | None = None
        """The waiting condition that the last refused requirement ran into, if any."""
        self.derived: dict[object, Size] = {}
        """The unknowns that stand for a function of other sizes, so that each is made once."""
        self.changed: list[Symbol] = []
        """For an observer to read and clear."""
        self.postponed = 0
        """How many conditions have had to wait."""
        self._cause: object = None
        self._born = 0
        self._conditions: dict[object, Condition] = {}
        self._woken: deque[Condition] = deque()
        self._narrowings = 0

    def begin(self, cause: object) -> None:
        """Name who makes the following requirements."""
        self._cause, self._born, self.broken = cause, now(), None

    @staticmethod
    def unknown(low: int | None = 1, high: int | None = None) -> Poly:
        return Symbol(low, high).form()

    def waiting(self) -> list[Condition]:
        return [condition for condition in self._conditions.values() if condition.waiting]

    def settled(self, size: Size) -> Size:
        """As `resolve`, but it also knows the equations that wait, such as h * w = 56."""
        size = resolve(size)
        if isinstance(size, int) or not self._conditions:
            return size
        factor, form = size.primitive()
        value = self._waiting_range(form).only
        return size if value is None else factor * value + size.constant

    def _waiting_range(self, form: Poly) -> Interval:
        found = self._conditions.get(form)
        if found and found.waiting and isinstance(found.claim, Range):
            return found.claim.allowed
        return _ANY

    def equal(self, left: Size, right: Size) -> bool:
        return left == right or self.within(left - right, 0, 0)

    def within(self, size: Size, low: int | None, high: int | None = None) -> bool:
        if isinstance(size, int):
            return (low is None or low <= size) and (high is None or size <= high)
        return self._require(Range(size, Interval(low, high)))

    def one_of(self, size: Size, options: Sequence[Size]) -> bool:
        return size in options or self._require(Choice(size, tuple(options)))

    def applies(self, function: Function, arguments: Sequence[Size], result: Size) -> bool:
        return self._require(Application(function, tuple(arguments), result))

    def _require(self, claim: Claim) -> bool:
        mark, cause, condition = self.trail.mark(), self._cause, None
        self._narrowings = _MOST_NARROWINGS
        try:
            self._assert(claim)
            while self._woken:
                condition = self._woken.popleft()
                if condition.waiting:
                    self.trail.set(condition, "waiting", False)
                    self._cause = condition.cause
                    self._assert(condition.claim)
        except _ConflictError:
            self.broken = condition
            self._woken.clear()
            self.trail.rollback(mark)
            return False
        finally:
            self._cause = cause
        return True

    def _assert(self, claim: Claim) -> None:
        if isinstance(claim, Range):
            self._confine(claim.form, claim.allowed)
        elif isinstance(claim, Choice):
            self._choose(resolve(claim.size), tuple(dict.fromkeys(map(resolve, claim.options))))
        else:
            arguments = tuple(map(resolve, claim.arguments))
            if any(isinstance(argument, Poly) for argument in arguments):
                claim = Application(claim.function, arguments, resolve(claim.result))
                self._wait(claim, claim)
            else:
                self._confine(claim.result - claim.function.compute(*arguments), _ZERO)

    def _wait(self, key: object, claim: Claim) -> None:
        if (earlier := self._conditions.get(key)) and earlier.waiting:
            if earlier.claim == claim:
                return
            self.trail.set(earlier, "waiting", False)
        condition = Condition(claim, self._cause)
        self.postponed += 1
        self.trail.store(self._conditions, key, condition)
        for symbol in dict.fromkeys(s for size in claim.sizes() for s in symbols_of(size)):
            if symbol.watchers is None:  # most symbols never need the list
                symbol.watchers = []
            self.trail.append(symbol.watchers, condition)

    def _choose(self, size: Size, options: tuple[Size, ...]) -> None:
        if size in options:
            return
        options = tuple(option for option in options if self._may_be_zero(size - option))
        if not options:
            raise _ConflictError
        first, last = options[0], options[-1]
        if len(options) == 1:
            self._confine(size - first, _ZERO)
        elif len(options) == 2 and isinstance(first, int) and isinstance(last, int):
            # Two numbers are a short arithmetic progression, so nothing has to wait.
            either = min(first, last) + abs(last - first) * self.unknown(0, 1)
            self._confine(size - either, _ZERO)
        else:
            claim = Choice(size, options)
            self._wait(claim, claim)

    def _may_be_zero(self, size: Size) -> bool:
        mark, woken, self._woken = self.trail.mark(), self._woken, deque()
        try:
            self._confine(size, _ZERO)
        except _ConflictError:
            return False
        finally:
            self.trail.rollback(mark)
            self._woken = woken
        return True

    def _confine(self, size: Size, allowed: Interval) -> None:
        size = resolve(size)
        if isinstance(size, int):
            if not allowed.holds(size):
                raise _ConflictError
            return
        factor, form = size.primitive()
        allowed = allowed.preimage(factor, size.constant)
        if len(form.terms) == form.degree == 1:
            self._narrow(form.symbols[0], allowed)
            return
        allowed &= self._waiting_range(form)
        natural = bounds(form)
        possible = natural & allowed
        if possible.is_empty:
            raise _ConflictError
        if possible == natural:
            return
        if possible.only is not None and possible.only in natural and form.degree == 1:
            self._pin(form, to_least=possible.only == natural.low)
            return
        if possible.only is not None and self._eliminate(form, possible.only):
            return
        self._wait(form, Range(form, allowed))
        if len(form.symbols) <= _MOST_SYMBOLS_TO_NARROW:
            self._narrow_each(form, allowed)

    def _pin(self, form: Poly, to_least: bool) -> None:
        """A sum is at its least or most only if each term is."""
        for (symbol,), coefficient in form.terms.items():
            end = symbol.low if (coefficient > 0) == to_least else symbol.high
            self._narrow(symbol, Interval(end, end))

    def _eliminate(self, form: Poly, value: int) -> bool:
        """Turn form = value into a substitution or a simpler equation, if there is a way."""
        linear: list[tuple[Symbol, int, Poly]] = []
        for symbol in reversed(form.symbols):
            slope, rest = form.split(symbol)
            if isinstance(slope, int) and isinstance(rest, Poly):
                # An older symbol may stand in products already, so it stays linear.
                if abs(slope) == 1 and (rest.degree == 1 or symbol.number > self._born):
                    self._assign(symbol, (value - rest) * slope)
                    return True
                linear.append((symbol, slope, rest))
            elif value == 0 and rest == 0 and provably(symbol.form(), low=1):
                self._confine(slope, _ZERO)
                return True
        for symbol, slope, rest in linear:
            if (modulus := rest.step) > 1:
                residue = value * pow(slope, -1, modulus) % modulus
                self._assign(symbol, modulus * self.unknown(None) + residue)
                self._confine(form - value, _ZERO)
                return True
        return False

    def _narrow_each(self, form: Poly, allowed: Interval) -> None:
        points = solutions(form, allowed)
        if points == []:
            raise _ConflictError
        if points:
            needs = [Interval(min(column), max(column)) for column in zip(*points, strict=True)]
        elif self._narrowings:
            self._narrowings -= 1
            needs = [needed_of(symbol, form, allowed) for symbol in form.symbols]
        else:
            return
        for symbol, need in zip(form.symbols, needs, strict=True):
            self._narrow(symbol, need)

    def _narrow(self, symbol: Symbol, allowed: Interval) -> None:
        before = Interval(symbol.low, symbol.high)
        after = before & allowed
        if after.is_empty:
            raise _ConflictError
        if after.only is not None:
            self._assign(symbol, after.only)
        elif after != before:
            self.trail.set(symbol, "low", after.low)
            self.trail.set(symbol, "high", after.high)
            self._changed(symbol)

    def _assign(self, symbol: Symbol, value: Size) -> None:
        self.trail.set(symbol, "value", value)
        self._changed(symbol)
        for heir in symbols_of(value):
            self._blame(heir, symbol.causes)
        self._confine(value, Interval(symbol.low, symbol.high))

    def _changed(self, symbol: Symbol) -> None:
        self.changed.append(symbol)
        if symbol.number < self._born:
            self._blame(symbol, (self._cause,))
        if symbol.watchers:
            self.trail.set(symbol, "watchers", [c for c in symbol.watchers if c.waiting])
            self._woken.extend(symbol.watchers)

    def _blame(self, symbol: Symbol, causes: tuple[object, ...]) -> None:
        if causes:
            merged = tuple(dict.fromkeys(symbol.causes + causes))
            self.trail.set(symbol, "causes", merged[-_MOST_CAUSES:])

    def quotient(self, dividend: Size, divisor: Size) -> Size | None:
        """Require that a positive divisor divides exactly. None if it cannot."""
        result = divide(resolve(dividend), resolve(divisor))
        if result is None:
            if isinstance(dividend, int) and isinstance(divisor, int):
                return None
            result = self.unknown(0 if provably(dividend, low=0) else None)
            if not self.equal(dividend, divisor * result):
                return None
        return resolve(result)


def causes_of(sizes: Iterable[Size]) -> list[object]:
    """Who restricted the symbols in these sizes."""
    symbols = list(dict.fromkeys(symbol for size in sizes for symbol in symbols_of(size)))
    for symbol in symbols:
        if symbol.value is not None:
            symbols += [heir for heir in symbols_of(symbol.value) if heir not in symbols]
    return list(dict.fromkeys(cause for symbol in symbols for cause in symbol.causes))
