"""Arithmetic on the `perms` of transposes."""

from collections.abc import Sequence
from typing import TypeVar

from tosalint.graph.types import Dims

Perms = tuple[int, ...]
Item = TypeVar("Item")


def permuted(items: Sequence[Item], perms: Sequence[int]) -> tuple[Item, ...]:
    """Of two perms, those of the first transpose and then the second."""
    return tuple(items[axis] for axis in perms)


def in_order(rank: int) -> Perms:
    return tuple(range(rank))


def inverse(perms: Perms) -> Perms:
    return tuple(map(perms.index, range(len(perms))))


def element_order(perms: Sequence[int], dims: Dims) -> Perms:
    """Where a dim of 1 stands has no bearing on it."""
    return tuple(axis for axis in perms if dims[axis] != 1)


def keeps_order(perms: Sequence[int], dims: Dims) -> bool:
    """Whether the transpose is a mere reshape."""
    return element_order(perms, dims) == element_order(sorted(perms), dims)
