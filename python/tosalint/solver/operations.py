"""Arithmetic beyond sums: each gives a form where there is one, and otherwise a waiting symbol."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd
from operator import floordiv, mod, mul

from tosalint.solver.bounds import bounds, provably
from tosalint.solver.conditions import Function
from tosalint.solver.forms import Poly, Size, divide, remainder, resolve, terms_of, total
from tosalint.solver.solver import Solver

MOST_TERMS = 64
_MOST_DEGREE = 8

# A function may be computed just before its domain is checked, so each must be total.
_PRODUCT = Function("({}) * ({})", mul)
_SAME = Function("{}", int)
_FLOOR = Function("floor(({}) / ({}))", lambda a, b: floordiv(a, b or 1))
_MODULO = Function("mod({}, {})", lambda a, b: mod(a, b or 1))
_MAXIMUM = Function("max({}, {})", max)
_MINIMUM = Function("min({}, {})", min)
_EXP2 = Function("exp2({})", lambda a: 1 << min(max(a, 0), 64))
_LOG2_FLOOR = Function("floor(log2({}))", lambda a: a.bit_length() - 1)
_LOG2_CEIL = Function("ceil(log2({}))", lambda a: (a - 1).bit_length())
_POWER_OF_TWO = Function("{} is a power of two", lambda a: int(a.bit_count() == 1), is_test=True)


def _apply(
    solver: Solver,
    function: Function,
    *arguments: Size,
    low: int | None = None,
    high: int | None = None,
) -> Size:
    if low is not None and low == high:
        return low
    key = function, *map(resolve, arguments)
    if key not in solver.derived:
        solver.trail.store(solver.derived, key, solver.unknown(low, high))
        solver.applies(function, arguments, solver.derived[key])
    return resolve(solver.derived[key])


def product(solver: Solver, *factors: Size) -> Size:
    """Multiply out, unless the polynomial would grow without measure."""
    result: Size = 1
    for factor in map(resolve, factors):
        if (
            isinstance(result, Poly)
            and isinstance(factor, Poly)
            and (
                len(result.terms) * len(factor.terms) > MOST_TERMS
                or result.degree + factor.degree > _MOST_DEGREE
            )
        ):
            positive = provably(result, low=1) and provably(factor, low=1)
            result = _apply(solver, _PRODUCT, result, factor, low=1 if positive else None)
        else:
            result = result * factor
    return result


def summed(solver: Solver, parts: Sequence[Size]) -> Size:
    """A long sum becomes one symbol, or each op that uses it would pay for its length."""
    whole = total(parts)
    if len(terms_of(whole)) <= MOST_TERMS:
        return whole
    low, high = bounds(whole)
    return _apply(solver, _SAME, whole, low=low, high=high)


def same_product(solver: Solver, left: Sequence[Size], right: Sequence[Size]) -> bool:
    """Require equal products of positive factors, cancelling those that both sides have."""
    ours, theirs = [resolve(size) for size in left], [resolve(size) for size in right]
    _cancel(ours, theirs)
    ours, theirs = [product(solver, *ours)], [size for size in theirs if size != 1]
    _cancel(ours, theirs)
    theirs = [product(solver, *theirs)]
    _cancel(ours, theirs)
    return solver.equal(ours[0], theirs[0])


def _cancel(left: list[Size], right: list[Size]) -> None:
    for ours, theirs in ((left, right), (right, left)):
        for index, factor in enumerate(ours):
            if isinstance(factor, int):
                continue
            content = gcd(factor.step, factor.constant)
            core = divide(factor, content) or factor
            for place, other in enumerate(theirs):
                if (quotient := divide(other, core)) is not None:
                    ours[index], theirs[place] = content, quotient
                    break


def floor_quotient(solver: Solver, dividend: Size, divisor: Size) -> Size:
    """For a dividend of 0 or more and a positive divisor."""
    dividend, divisor = resolve(dividend), resolve(divisor)
    left_over = remainder(dividend, divisor) if isinstance(divisor, int) else None
    exact = divide(dividend - (left_over or 0), divisor)
    return _apply(solver, _FLOOR, dividend, divisor, low=0) if exact is None else exact


def ceil_quotient(solver: Solver, dividend: Size, divisor: Size) -> Size:
    exact = divide(resolve(dividend), resolve(divisor))
    return floor_quotient(solver, dividend + divisor - 1, divisor) if exact is None else exact


def modulo(solver: Solver, dividend: Size, divisor: Size) -> Size:
    dividend, divisor = resolve(dividend), resolve(divisor)
    if isinstance(divisor, int) and (known := remainder(dividend, divisor)) is not None:
        return known
    if divide(dividend, divisor) is not None:
        return 0
    return _apply(solver, _MODULO, dividend, divisor, low=0, high=bounds(divisor - 1).high)


def maximum(solver: Solver, left: Size, right: Size) -> Size:
    if provably(left - right, low=0):
        return left
    if provably(left - right, high=0):
        return right
    ours, theirs = bounds(left), bounds(right)
    return _apply(solver, _MAXIMUM, left, right, low=(ours & theirs).low, high=(ours | theirs).high)


def minimum(solver: Solver, left: Size, right: Size) -> Size:
    if provably(left - right, low=0):
        return right
    if provably(left - right, high=0):
        return left
    ours, theirs = bounds(left), bounds(right)
    return _apply(solver, _MINIMUM, left, right, low=(ours | theirs).low, high=(ours & theirs).high)


def exp2(solver: Solver, exponent: Size) -> Size:
    return _apply(solver, _EXP2, exponent, low=1)


def log2_floor(solver: Solver, size: Size) -> Size:
    return _apply(solver, _LOG2_FLOOR, size, low=0)


def log2_ceil(solver: Solver, size: Size) -> Size:
    return _apply(solver, _LOG2_CEIL, size, low=0)


def power_of_two(solver: Solver, size: Size) -> bool:
    """Require a power of two."""
    return solver.applies(_POWER_OF_TWO, [size], 1)


def broadcast(solver: Solver, left: Size, right: Size) -> Size | None:
    """Require that two dims are equal or that one is 1, and give the other. None if they cannot."""
    left, right = resolve(left), resolve(right)
    if left in (1, right):
        return right
    if right == 1:
        return left
    for large, other in ((left, right), (right, left)):
        if provably(large, low=2) or provably(large, high=0):
            return resolve(large) if solver.one_of(other, (1, large)) else None
    if (known := solver.derived.get(frozenset([left, right]))) is not None:
        return resolve(known)
    result = solver.unknown(*(bounds(left) | bounds(right)))
    choices = ((left, (1, result)), (right, (1, result)), (result, (left, right)))
    if not all(solver.one_of(*choice) for choice in choices):
        return None
    for pair in ((left, right), (result, left), (result, right)):
        solver.trail.store(solver.derived, frozenset(pair), result)
    return resolve(result)
