"""The values that a size can take, in numbers and in words."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar

from tosalint.solver.bounds import bounds
from tosalint.solver.forms import Size, resolve
from tosalint.tuples import NamedTuple

FORMULAS: ContextVar[Callable[[Size], str | None] | None] = ContextVar("formulas", default=None)
"""While it is set, `show` asks it for the formula of an unknown size."""


class Progression(NamedTuple):
    """low, low + step, ... up to high. None is unbounded."""

    low: int | None
    high: int | None
    step: int

    @classmethod
    def of(cls, size: Size) -> Progression:
        """Holds every value of the size, and no other if it is linear in one symbol."""
        size = resolve(size)
        return cls(*bounds(size), 1 if isinstance(size, int) else size.step)

    def __str__(self) -> str:
        low, high, step = self
        if low is None:
            return "any value" if high is None else f"at most {high}"
        if high is not None and high <= low + 2 * step:
            *others, last = range(low, high + 1, step)
            return f"{', '.join(map(str, others))} or {last}" if others else str(last)
        if step == 1:
            if high is None:
                return "any size" if low == 1 else f"{low} or more"
            return f"{low} to {high}"
        start = f"{low}, {low + step}, {low + 2 * step}, ..." + (f", {high}" if high else "")
        extra = f", plus {low % step}" if low % step else ""
        return f"{start} (a multiple of {step}{extra})"

    def nearest(self, value: int) -> list[int]:
        """The members just below and just above a value, or the value itself if it is one."""
        start = self.low or 0
        below = value - (value - start) % self.step
        around = {max(below, start), max(below + (self.step if below < value else 0), start)}
        return sorted({n if self.high is None else min(n, self.high) for n in around})


def brief(size: Size) -> str:
    """A number, or `?` as in a type."""
    size = resolve(size)
    return str(size) if isinstance(size, int) else "?"


def show(size: Size) -> str:
    """A number, a formula, or `?` with what is known about it."""
    if (number := brief(size)) != "?":
        return number
    if (spell := FORMULAS.get()) and (formula := spell(size)):
        return formula
    values = Progression.of(size)
    return "?" if values in ((1, None, 1), (None, None, 1)) else f"? [{values}]"
