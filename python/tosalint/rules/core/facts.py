"""What the analysis knows about a value."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from tosalint.graph.types import (
    Dims,
    Element,
    ShapeType,
    TensorType,
    Type,
    may_be_equal,
    spell_tensor,
)
from tosalint.solver.forms import Size, Symbol
from tosalint.solver.progression import brief
from tosalint.solver.solver import Solver
from tosalint.tuples import NamedTuple


class Tensor(NamedTuple):
    dims: tuple[Size, ...] | None
    element: Element
    constant: int | float | None = None
    """The value of a constant that has one element."""

    def __str__(self) -> str:
        return spell_tensor(None if self.dims is None else map(brief, self.dims), self.element)


class Shape(NamedTuple):
    entries: tuple[Size, ...]

    def __str__(self) -> str:
        return str(ShapeType(len(self.entries)))


class Opaque(NamedTuple):
    type: Type
    size: Size | None = None
    """The value of an integer that is worked out from sizes and constants."""

    def __str__(self) -> str:
        return str(self.type)


Fact = Tensor | Shape | Opaque


def spell_list(sizes: Sequence[Size]) -> str:
    return f"[{', '.join(map(brief, sizes))}]"


def declared(type: Type) -> Fact:
    """All that a type says, with a new symbol for each size that it leaves open."""
    if isinstance(type, ShapeType):
        return Shape(tuple(Solver.unknown(None) for _ in range(type.length)))
    if not isinstance(type, TensorType):
        return Opaque(type)
    if type.dims is None:
        return Tensor(None, type.element)
    return Tensor(tuple(Solver.unknown() if d is None else d for d in type.dims), type.element)


def sizes_in(fact: Fact) -> tuple[Size, ...]:
    if isinstance(fact, Tensor):
        return fact.dims or ()
    if isinstance(fact, Opaque):
        return () if fact.size is None else (fact.size,)
    return fact.entries


def symbols_in(*facts: Fact) -> list[Symbol]:
    symbols: list[Symbol] = []
    for fact in facts:
        for size in sizes_in(fact):
            if not isinstance(size, int):
                symbols += size.symbols
    return symbols


def mapped(fact: Fact, change: Callable[[Size], Size]) -> Fact:
    if isinstance(fact, Tensor) and fact.dims:
        return Tensor(tuple(map(change, fact.dims)), fact.element, fact.constant)
    if isinstance(fact, Opaque) and fact.size is not None:
        return Opaque(fact.type, change(fact.size))
    return Shape(tuple(map(change, fact.entries))) if isinstance(fact, Shape) else fact


def varying(fact: Fact) -> Fact:
    """The fact for a value that may be another one next time."""
    if isinstance(fact, Opaque):
        return Opaque(fact.type)
    return fact._replace(constant=None) if isinstance(fact, Tensor) else fact


def static_part(fact: Fact) -> Dims | None:
    """The sizes as a type would hold them; None for an unranked tensor."""
    if isinstance(fact, Tensor) and fact.dims is None:
        return None
    sizes = () if isinstance(fact, Opaque) else sizes_in(fact)
    return tuple(size if isinstance(size, int) else None for size in sizes)


def unify(solver: Solver, known: Fact, other: Fact) -> Fact | None:
    """Require that two facts describe one type, and give what they say together."""
    if isinstance(known, Tensor) and isinstance(other, Tensor):
        if not known.element.matches(other.element):
            return None
        if known.dims is None or other.dims is None:
            dims = other.dims if known.dims is None else known.dims
            return Tensor(dims, other.element, known.constant)
        if len(known.dims) == len(other.dims) and all(
            # Outside TOSA a tensor may be empty, which a symbol cannot be.
            solver.equal(ours, theirs) or (ours == 0 and not isinstance(theirs, int))
            for ours, theirs in zip(known.dims, other.dims, strict=True)
        ):
            return known._replace(element=other.element)
        return None
    return known if str(known) == str(other) or _may_be_alike(known, other) else None


def _may_be_alike(one: Fact, other: Fact) -> bool:
    if isinstance(one, Opaque) and isinstance(other, Opaque):
        return may_be_equal(one.type, other.type)
    return False
