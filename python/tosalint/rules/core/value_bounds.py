"""What an op requires of values, as data for the check of constants, the kernels and the ranges."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import compress
from math import inf
from typing import Any

from tosalint.diagnostics.codes import Code
from tosalint.graph.numbers import integer_range
from tosalint.graph.types import Element
from tosalint.rules.core.data import Constant
from tosalint.rules.core.site import Site
from tosalint.solver.forms import Poly, Size
from tosalint.tuples import NamedTuple


class Bounds(NamedTuple):
    """A `REQUIRE` of the specification on each element of a subject. NaN is outside all bounds."""

    subject: str
    """An operand, or an intermediate of the kernel, such as "accumulator"."""
    wanted: str
    """For the message, after "must be"."""
    low: float = -inf
    high: Size | float = inf
    """Both ends are included. Only where a size is dynamic can this one be a symbol."""
    is_nonzero: bool = False
    is_distinct: bool = False
    """No value stands twice along the last axis."""
    bits: str = ""
    """An operand that gives, element by element, the width of a signed integer to fit in."""
    where_zero: str = ""
    """An operand. The bounds hold only for the elements that meet a 0 of it."""
    help: str | None = None

    def admit(self, values: Any) -> Any:
        """By `low`, `high` and `is_nonzero`; for a number, or for each element of an array."""
        high = inf if isinstance(self.high, Poly) else self.high
        return (values >= self.low) & (values <= high) & ((values != 0) | (not self.is_nonzero))


Requires = Callable[[Site], Iterable[Bounds]]
"""An op's bounds for its types, flags and sizes."""


def fit(subject: str, element: Element) -> list[Bounds]:
    """An integer must not wrap. Nothing is required of a float."""
    if not element.is_integer:
        return []
    low, high = integer_range(element)[0], integer_range(element)[-1]
    return [Bounds(subject, f"from {low} to {high} to fit in {element}", low, high)]


def fitting(**types: str) -> Requires:
    """Each subject must fit the element type of the operand, result or attribute that it names."""
    return lambda site: [b for subject, of in types.items() for b in fit(subject, site.element(of))]


def check_constants(site: Site, requires: Requires, reads: str) -> None:
    """Report the first element of each of these operands, if constant, that is out of bounds."""
    constants = {name: found for name in reads.split() if (found := site.constant(name))}
    faulty: set[str] = set()
    for bounds in requires(site) if constants else ():
        names = [*filter(None, (bounds.where_zero, bounds.subject))]
        is_checked = all(name in constants and name not in faulty for name in names)
        if is_checked and (problem := _problem(site, bounds, constants)):
            site.report(site.fault(Code.VALUE_RANGE, problem, *names, help=bounds.help))
            faulty.add(bounds.subject)


def _problem(site: Site, bounds: Bounds, constants: dict[str, Constant]) -> str | None:
    name, constant = bounds.subject, constants[bounds.subject]
    if bounds.is_distinct:
        found = _repeat(constant)
    elif bounds.where_zero:
        found = _beside_zero(bounds, constant, constants[bounds.where_zero])
    else:
        found = constant.first(lambda value: not bounds.admit(value))
        if found is None and isinstance(bounds.high, Poly) and constant.elements.stored:
            largest = int(max(constant.elements.stored))
            if not site.solver.within(bounds.high - largest, 0):
                found = constant.first(lambda value: value == largest)
    return found and f"{constant.spell(name, found[0])} is {found[1]}, but must be {bounds.wanted}"


def _repeat(constant: Constant) -> tuple[int, float] | None:
    values, width = constant.values(), constant.dims[-1] if constant.dims else 1
    seen: dict[tuple[int, float], int] = {}
    for index, value in enumerate([*values] * min(width, 2) if len(values) == 1 else values):
        if seen.setdefault((index // width, value), index) != index:
            return index, value
    return None


def _beside_zero(bounds: Bounds, constant: Constant, other: Constant) -> tuple[int, float] | None:
    if len(constant.dims) != len(other.dims):
        return None
    values, others = constant.values(), other.values()
    varies = len(values) > 1 and len(others) > 1
    shared = [varies and min(pair) > 1 for pair in zip(constant.dims, other.dims, strict=True)]

    def meeting(side: Constant, index: int) -> tuple[int, ...]:
        return tuple(compress(side.place(index), shared))

    zeros = {meeting(other, index) for index, value in enumerate(others) if value == 0}
    for index, value in enumerate(values if zeros else ()):
        if not bounds.admit(value) and meeting(constant, index) in zeros:
            return index, value
    return None
