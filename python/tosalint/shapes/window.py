"""The window formula. The rules, the repairs and the framework arithmetic all call this one."""

from typing import Any, Generic, NamedTuple, Protocol, TypeVar, cast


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
        reach = (self.kernel - 1) * self.dilation
        return cast(Number, self.size - 1 + self.before + self.after - reach)

    def transposed_size(self) -> Number:
        """The output size of a transposed convolution."""
        spread = (self.size - 1) * self.stride
        return cast(Number, spread + self.before + self.after + self.kernel)


def positions(steps: Number) -> Number:
    """The output size of a window that moves `steps` times."""
    return cast(Number, steps + 1)


def refit(after: int, excess: int) -> tuple[int, int]:
    """Shorten a span by `excess`: the new end pad, and the rows to cut off the input.

    The pad goes first, because a pad is free and a cut needs a slice. A negative excess adds pad.
    """
    return max(after - excess, 0), max(excess - after, 0)
