"""Requirements that the solver cannot decide yet. They wait until one of their symbols changes."""

from __future__ import annotations

from collections.abc import Callable

from tosalint.solver.bounds import Interval
from tosalint.solver.forms import Poly, Size
from tosalint.tuples import NamedTuple

Speller = Callable[[Size], str]


class Range(NamedTuple):
    """A form of several symbols lies in an interval."""

    form: Poly
    allowed: Interval

    def sizes(self) -> tuple[Size, ...]:
        return (self.form,)

    def spell(self, name: Speller) -> str:
        low, high = self.allowed
        if low == high:
            return f"{name(self.form)} = {low}"
        if high is None:
            return f"{name(self.form)} >= {low}"
        return ("" if low is None else f"{low} <= ") + f"{name(self.form)} <= {high}"


class Choice(NamedTuple):
    """A size equals one of the options."""

    size: Size
    options: tuple[Size, ...]

    def sizes(self) -> tuple[Size, ...]:
        return (self.size, *self.options)

    def spell(self, name: Speller) -> str:
        return f"{name(self.size)} is {' or '.join(map(name, self.options))}"


class Function(NamedTuple):
    """An operation that polynomials cannot express, with a `str.format` pattern that spells it."""

    pattern: str
    compute: Callable[..., int]
    is_test: bool = False


class Application(NamedTuple):
    """A result equals a function of arguments that are not known yet."""

    function: Function
    arguments: tuple[Size, ...]
    result: Size

    def sizes(self) -> tuple[Size, ...]:
        return (*self.arguments, self.result)

    def spell(self, name: Speller) -> str:
        applied = self.function.pattern.format(*map(name, self.arguments))
        return applied if self.function.is_test else f"{applied} = {name(self.result)}"


Claim = Range | Choice | Application


class Condition:
    """A waiting claim, and who made it."""

    __slots__ = ("cause", "claim", "waiting")

    def __init__(self, claim: Claim, cause: object) -> None:
        self.claim = claim
        self.cause = cause
        self.waiting = True
