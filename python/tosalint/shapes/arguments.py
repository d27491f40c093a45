"""Checks on what callers pass to the window arithmetic."""

import operator
from collections.abc import Iterable
from typing import NamedTuple, SupportsIndex

from tosalint.shapes.window import Window

Sizes = Iterable[SupportsIndex | None]
Integers = Iterable[SupportsIndex]
Shape = tuple[int | None, ...]


def integer(name: str, value: SupportsIndex, least: int) -> int:
    try:
        if isinstance(value, bool):
            raise TypeError
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} is {value!r}, but must be an integer") from None
    if number < least:
        raise ValueError(f"{name} is {number}, but must be at least {least}")
    return number


def _entries(name: str, values: Sizes) -> list[SupportsIndex | None]:
    try:
        return list(values)
    except TypeError:
        raise TypeError(f"{name} is {values!r}, but must be a sequence of integers") from None


def shape(name: str, values: Sizes) -> Shape:
    return tuple(
        None if size is None else integer(f"{name}[{axis}]", size, 1)
        for axis, size in enumerate(_entries(name, values))
    )


def image(values: Sizes) -> Shape:
    dims = shape("input", values)
    if len(dims) < 3:
        raise ValueError(
            f"input {list(dims)} has rank {len(dims)}, but needs rank 3 or more: "
            "a batch, spatial axes and channels"
        )
    return dims


def same_rank(name: str, values: Sizes, dims: Shape) -> Shape:
    other = shape(name, values)
    if len(other) != len(dims):
        raise ValueError(
            f"{name} {list(other)} has rank {len(other)}, but needs the input's rank {len(dims)}"
        )
    return other


def per_axis(name: str, values: Sizes, axes: int, each: int = 1) -> list[SupportsIndex | None]:
    entries = _entries(name, values)
    if len(entries) != axes * each:
        raise ValueError(
            f"{name} [{', '.join(map(str, entries))}] has length {len(entries)}, "
            f"but needs length {axes * each}: {each} for each spatial axis"
        )
    return entries


class Axis(NamedTuple):
    """One spatial axis, whose size and kernel may be unknown."""

    number: int
    size: int | None
    kernel: int | None
    stride: int
    dilation: int
    before: int
    after: int

    def window(self) -> Window[int] | None:
        if self.size is None or self.kernel is None:
            return None
        return Window(self.size, self.kernel, self.stride, self.dilation, self.before, self.after)


def axes(
    dims: Shape, kernel: Shape, strides: Integers, dilations: Integers, paddings: Integers
) -> list[Axis]:
    def known(name: str, values: Integers, least: int, each: int = 1) -> list[int]:
        numbers = []
        for index, value in enumerate(per_axis(name, values, len(kernel), each)):
            if value is None:
                raise TypeError(f"{name}[{index}] is None, but must be an integer")
            numbers.append(integer(f"{name}[{index}]", value, least))
        return numbers

    steps, gaps = known("strides", strides, 1), known("dilations", dilations, 1)
    pads = known("paddings", paddings, 0, each=2)
    rows = zip(dims[1:-1], kernel, steps, gaps, pads[::2], pads[1::2], strict=True)
    return [Axis(number, *row) for number, row in enumerate(rows, 1)]
