"""The elements of a constant operand, and conditions on each of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate
from operator import mul

from tosalint.graph.attributes import Elements
from tosalint.graph.numbers import Scalar
from tosalint.tuples import NamedTuple


class Constant(NamedTuple):
    elements: Elements
    dims: tuple[int, ...]
    transposes: tuple[tuple[tuple[int, ...], tuple[int, ...]], ...] = ()
    """For each that it went through: the dims before it, and its perms."""

    def values(self) -> Sequence[Scalar]:
        """In row-major order. A splat has one, and a constant that was elided has none."""
        values = self.elements.stored or ()
        for dims, perms in self.transposes if len(values) > 1 else ():
            strides = [*accumulate(reversed(dims), mul, initial=1)][-2::-1]
            order = [0]
            for axis in perms:
                order = [at + step * strides[axis] for at in order for step in range(dims[axis])]
            values = [values[at] for at in order]
        return values

    def place(self, index: int) -> list[int]:
        place = []
        for dim in reversed(self.dims):
            index, at = divmod(index, max(dim, 1))
            place.append(at)
        return place[::-1]

    def spell(self, name: str, index: int) -> str:
        return f"{name}{self.place(index) or ''}"

    def first(self, is_wrong: Callable[[Scalar], bool]) -> tuple[int, Scalar] | None:
        if not any(map(is_wrong, set(self.elements.stored or ()))):
            return None
        return next(found for found in enumerate(self.values()) if is_wrong(found[1]))
