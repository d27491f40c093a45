"""One op as it runs: all that a kernel can see."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.codes import Code
from tosalint.graph.arrays import Array
from tosalint.graph.attributes import Elements, Enumerator
from tosalint.graph.ops import Block, Op
from tosalint.graph.types import Element
from tosalint.rules.core.facts import sizes_in
from tosalint.rules.core.site import Site
from tosalint.rules.core.value_bounds import Bounds
from tosalint.solver.forms import Size, resolve

Kernel = Callable[..., Array | Sequence[Array]]
"""Takes the Call and an array for each operand; a parameter of one element has rank 0.

A result may have any dtype. It is rounded or wrapped to the result's type afterwards.
"""


def kernels(**by_name: Kernel) -> dict[str, Kernel]:
    return {f"tosa.{name}": kernel for name, kernel in by_name.items()}


class StoppedError(Exception):
    """An op that gives no result."""

    def __init__(self, finding: Finding) -> None:
        self.finding = finding


class Breach(NamedTuple):
    """The elements that are outside their bounds."""

    bounds: Bounds
    is_broken: Array
    finding: Finding
    """About the first of them."""


OnBreach = Callable[[Breach], None]
"""If it returns, the kernel goes on, and gives any value for the elements in question."""


class Machine(Protocol):
    """What the interpreter does for a kernel."""

    def run_block(self, block: Block, arguments: Sequence[Array]) -> list[Array]:
        """Gives the operands of its last op."""

    def run_function(self, call: "Call", name: str, arguments: Sequence[Array]) -> list[Array]: ...

    def read(self, call: "Call", name: str) -> Array: ...

    def write(self, name: str, value: Array) -> None: ...

    def filled(self, op: Op) -> Array | None:
        """What stands in for the elided data of a constant or variable."""


class Call(NamedTuple):
    op: Op
    site: Site
    """What the op's shape rule has found for these operands."""
    requirements: Mapping[str, Sequence[Bounds]]
    """By subject."""
    on_breach: OnBreach
    running: Machine | None

    @property
    def machine(self) -> Machine:
        if self.running is None:
            raise self.refusal("can only run as a part of its function")
        return self.running

    @property
    def element(self) -> Element:
        """That of the first result."""
        return self.site.element(next(iter(self.site.result_index)))

    @property
    def dims(self) -> list[int]:
        """Those of the first result."""
        fact = self.site.results[0]
        return self.known(sizes_in(fact) if fact else ())

    @property
    def axis(self) -> int:
        return int(self.site.number("axis").value)

    @property
    def ignores_nan(self) -> bool:
        mode = self.op.attributes.get("nan_mode")
        return isinstance(mode, Enumerator) and mode.case == "IGNORE"

    def known(self, sizes: Sequence[Size]) -> list[int]:
        found = [size for size in map(resolve, sizes) if isinstance(size, int)]
        if len(found) < len(sizes):
            raise self.refusal("has a size that its operands do not settle")
        return found

    def data(self, op: Op, elements: Elements) -> Array:
        """That of a constant, or the initial value of a variable."""
        found = elements.array()
        if found is None and self.running:
            found = self.running.filled(op)
        if found is None:
            help = "export the model with its weights, or pass --fill-elided for random ones"
            raise StoppedError(Finding(op, Code.CANNOT_RUN, "has elided data", help=help))
        return found

    def refusal(self, message: str, help: str | None = None) -> StoppedError:
        return StoppedError(Finding(self.op, Code.CANNOT_RUN, message, help=help))

    def require(self, subject: str, values: Array, **sources: Array) -> None:
        """Hold an intermediate to the bounds that the description gives it, if there are any.

        `sources` are the operands that it was made from, element by element.
        """
        for bounds in self.requirements.get(subject, ()):
            is_broken = _broken(bounds, np.asarray(values), sources)
            if is_broken is not None and is_broken.any():
                finding = self._explained(bounds, is_broken, {subject: values, **sources})
                self.on_breach(Breach(bounds, is_broken, finding))

    def _explained(self, bounds: Bounds, is_broken: Array, named: dict[str, Array]) -> Finding:
        place = np.unravel_index(is_broken.argmax(), is_broken.shape)

        def at_place(name: str) -> tuple[str, object]:
            array = np.asarray(named[name])
            ends = zip(place[len(place) - array.ndim :], array.shape, strict=True)
            index = [int(at) if size > 1 else 0 for at, size in ends]
            return f"{name}{index or ''}", array[tuple(index)]

        label, value = at_place(bounds.subject)
        wanted = bounds.wanted
        if bounds.bits:
            width = int(str(at_place(bounds.bits)[1]))
            wanted = f"from {-(1 << width - 1)} to {(1 << width - 1) - 1} {wanted}"
        others = [at_place(name) for name in named if name != bounds.subject]
        details = [", ".join(f"{name} = {found!s}" for name, found in others)] * bool(others)
        if (count := np.count_nonzero(is_broken)) > 1:
            details.append(f"{count:,} of {is_broken.size:,} elements break this requirement")
        message = f"{label} is {value!s}, but must be {wanted}"
        return Finding(self.op, Code.UNDEFINED_RESULT, message, details, help=bounds.help)


def _broken(bounds: Bounds, values: Array, sources: Mapping[str, Array]) -> Array | None:
    """None if the extremes show that all is well."""
    if bounds.is_distinct:
        order = np.argsort(values, axis=-1, kind="stable")
        is_repeat = np.diff(np.take_along_axis(values, order, -1)) == 0
        is_broken = np.zeros(values.shape, bool)
        np.put_along_axis(is_broken, order[..., 1:], is_repeat, -1)
        return is_broken
    if bounds.bits:
        return np.asarray(abs((values >> (sources[bounds.bits] - 1)) * 2 + 1) != 1)
    ends = (values,) if values.size == 1 else map(np.asarray, (values.min(), values.max()))
    if not bounds.is_nonzero and all(bounds.admit(end.item()) for end in ends):
        return None
    wide = values.astype(np.float64) if values.dtype.kind == "f" else values
    is_broken = ~np.asarray(bounds.admit(wide), bool)
    return np.asarray(is_broken & (sources[bounds.where_zero] == 0 if bounds.where_zero else True))
