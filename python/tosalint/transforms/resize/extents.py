"""A dim at the old and the new size, with what it is a product or a sum of."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import NamedTuple

from tosalint.graph.ops import Op


class Origin(NamedTuple):
    """A size that is written in the model, and may be another dim's: that of a tile, say."""

    op: Op
    axis: int
    operand: int | None = None
    """For a dim of a constant, which of the op's operands that is."""


@dataclass(frozen=True)
class Factor:
    old: int
    new: int
    parts: tuple["Extent", ...] = ()
    """What a concat has joined."""
    origin: Origin | None = None
    """If there is one, the size follows that of the dims that it meets."""
    around: tuple[int, int] = (1, 1)
    """What a reshape has split off the origin's size, before and behind this factor."""
    is_restored: bool = False
    """Whether the new size has the rows again that the exporter had cut off for a window."""
    overhang: int = 0
    """The rows that a window has added, and that a slice is expected to remove."""
    is_padded: bool = False
    is_block: bool = False
    """Whether it is the size of one of a fixed number of blocks."""

    @property
    def changes(self) -> bool:
        return self.old != self.new or self.is_restored or any(p.changes for p in self.parts)


class Extent(NamedTuple):
    factors: tuple[Factor, ...] = ()
    """The major one first."""

    @classmethod
    def of(cls, old: int, new: int | None = None) -> "Extent":
        return cls.single(Factor(old, old if new is None else new))

    @classmethod
    def single(cls, factor: Factor) -> "Extent":
        return cls((factor,) if factor.old != 1 or factor.changes else ())

    @property
    def old(self) -> int:
        return prod(factor.old for factor in self.factors)

    @property
    def new(self) -> int:
        return prod(factor.new for factor in self.factors)

    @property
    def changes(self) -> bool:
        return any(factor.changes for factor in self.factors)

    @property
    def is_open(self) -> bool:
        return any(factor.origin for factor in self.factors)

    def settled(self) -> "Extent":
        return Extent(tuple(replace(factor, origin=None) for factor in self.factors))


Shape = tuple[Extent, ...]
Splitter = Callable[[Factor, int], Sequence[Factor] | None]
"""Splits a changing factor so that the first piece had the given size, if it can."""


def unchanged(sizes: Iterable[int]) -> Shape:
    return tuple(map(Extent.of, sizes))


def new_sizes(shape: Shape) -> tuple[int, ...]:
    return tuple(extent.new for extent in shape)


def joined(parts: Sequence[Extent]) -> Extent:
    if len(parts) == 1:
        return parts[0]
    old, new = sum(part.old for part in parts), sum(part.new for part in parts)
    return Extent.single(Factor(old, new, tuple(part.settled() for part in parts)))


def _split_unchanged(factor: Factor, major: int) -> list[Factor]:
    minor, (before, behind) = factor.old // major, factor.around
    return [
        Factor(major, major, origin=factor.origin, around=(before, minor * behind)),
        Factor(minor, minor, origin=factor.origin, around=(before * major, behind)),
    ]


def regrouped(shape: Shape, sizes: Sequence[int], split: Splitter) -> Shape | None:
    """What a reshape to these old sizes makes of a shape; None if it cuts across a changing dim."""
    pending = [f for extent in shape for f in extent.factors if f.old != 1 or f.changes][::-1]
    if any(factor.old == 1 for factor in pending):
        return None
    result = []
    for size in sizes:
        taken = []
        while size > 1:
            factor = pending.pop()
            if size % factor.old == 0:
                taken.append(factor)
                size //= factor.old
            elif factor.old % size == 0:
                pieces = (split if factor.changes else _split_unchanged)(factor, size)
                if pieces is None:
                    return None
                pending += reversed(pieces)
            elif factor.changes or pending[-1].changes:
                return None
            else:
                merged = factor.old * pending.pop().old
                pending.append(Factor(merged, merged))
        result.append(Extent(tuple(taken)))
    return tuple(result)
