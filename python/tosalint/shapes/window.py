"""The window formula. The rules, the repairs and the framework arithmetic all call this one."""

from __future__ import annotations

from typing import Any, Generic, Protocol, TypeVar, cast

from tosalint.tuples import NamedTuple


class Arithmetic(Protocol):
    """An integer, a symbolic size or a formula that is being spelled out."""

    def __add__(self, other: Any, /) -> Any: ...
    def __sub__(self, other: Any, /) -> Any: ...
    def __mul__(self, other: Any, /) -> Any: ...


Number = TypeVar("Number", bound=Arithmetic)


class Window(NamedTuple, Generic[Number]):
    """A sliding window along one spatial axis."""

    size: Number
    kernel: Number
    stride: Number
    dilation: Number
    before: Number
    after: Number

    def span(self) -> Number:
        """How far the window can slide; negative if it does not fit."""
        size, kernel, _, dilation, before, after = self
        span: Number = size - 1 + before + after - (kernel - 1) * dilation
        return span

    def transposed_size(self) -> Number:
        """The output size of a transposed convolution."""
        spread = (self.size - 1) * self.stride
        return cast(Number, spread + self.before + self.after + self.kernel)


def positions(steps: Number) -> Number:
    """The output size of a window that moves `steps` times."""
    return cast(Number, steps + 1)


Pads = tuple[int, int]
"""Before and after; a negative second one cuts rows off the input."""


def steps_of(window: Window[int], ceil: bool = False, drop_last: bool = False) -> int:
    """How often a framework moves the window; negative if it does not fit.

    With `drop_last`, rounding up adds no window that starts in the end padding, as in PyTorch.
    """
    if not ceil:
        return window.span() // window.stride
    steps = -(-window.span() // window.stride)
    return steps - (drop_last and steps * window.stride >= window.size + window.before)


def pads_for_steps(window: Window[int], steps: int) -> Pads:
    return window.before, window.after + steps * window.stride - window.span()


def same_pads(window: Window[int], lower: bool = False) -> Pads:
    """Those of TensorFlow's SAME. With `lower`, the odd row comes first."""
    total = sum(pads_for_steps(window, (window.size - 1) // window.stride))
    before = (max(total, 0) + lower) // 2
    return before, total - before


def pad_and_cut(after: int) -> tuple[int, int]:
    """The end pad and the rows to cut off the input, of which only the cut needs a slice."""
    return max(after, 0), max(-after, 0)
