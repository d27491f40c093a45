"""What an op asks of a target, apart from its element types."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from tosalint.graph.types import ShapeType
from tosalint.rules.core.site import Site
from tosalint.solver.forms import Size
from tosalint.tuples import NamedTuple

LEVEL_LIMITS = {
    "MAX_RANK": (6, 32),
    "MAX_KERNEL": (8192, 2**31 - 1),
    "MAX_STRIDE": (8192, 2**31 - 1),
    "MAX_SCALE": (256, 2048),
    "MAX_LOG2_SIZE": (31, 63),
    "MAX_NESTING": (6, 256),
    "MAX_TENSOR_LIST_SIZE": (64, 256),
    "MAX_SHAPE_LEN": (16, 64),
}
"""At level 8k, and at level none."""


class Limit(NamedTuple):
    what: str
    value: Size
    name: str
    is_exponent: bool = False
    """Whether the value must be below 2 to the power of the limit."""


class Need(NamedTuple):
    what: str
    parts: str
    """A version, profile or extensions; see TypeTable."""
    help: str | None = None


TargetNeeds = Callable[[Site], Iterable[Limit | Need]]


def window_limits(site: Site) -> Iterator[Limit]:
    for axis in site.axes:
        window, (_, kernel, stride, dilation, before, after) = axis.window, axis.names
        reach = f"{dilation} * {kernel}" if dilation else kernel
        yield Limit(reach, window.dilation * window.kernel, "MAX_KERNEL")
        yield Limit(stride, window.stride, "MAX_STRIDE")
        yield Limit(before, window.before, "MAX_KERNEL")
        yield Limit(after, window.after, "MAX_KERNEL")


def list_limits(site: Site) -> Iterator[Limit]:
    yield Limit("the number of inputs", len(site.group("input")), "MAX_TENSOR_LIST_SIZE")
    yield Limit("the number of outputs", len(site.group("output")), "MAX_TENSOR_LIST_SIZE")


def shape_limits(site: Site) -> Iterator[Limit]:
    yield from list_limits(site)
    for name in (*site.operand_index, *site.result_index):
        if isinstance(written := site.written(name), ShapeType):
            yield Limit(f"the length of {name}", written.length, "MAX_SHAPE_LEN")
