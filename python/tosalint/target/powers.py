"""pow by a whole constant, which frameworks define for a negative base and TOSA does not."""

from collections.abc import Iterator
from typing import NamedTuple

from tosalint.analysis.findings import Finding, Waived
from tosalint.analysis.result import Result
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import listed
from tosalint.graph.numbers import Scalar
from tosalint.graph.ops import Op
from tosalint.graph.types import dims_of

_LARGEST = 16
"""Of the exponents that are multiplied out: each multiplication rounds."""


class Power(NamedTuple):
    op: Op
    exponents: set[Scalar]
    """At least one is whole."""
    is_undefined: bool
    """Whether the base may be negative."""

    @property
    def can_multiply(self) -> bool:
        """Not if the exponent broadcasts the base to a larger shape."""
        base, other = (dims_of(value.type) for value in self.op.operands)
        if len(self.exponents) > 1 or not 0 < abs(min(self.exponents)) <= _LARGEST or other is None:
            return False
        sizes = base if base is not None and len(base) == len(other) else [None] * len(other)
        pairs = zip(other, sizes, strict=True)
        return all(dim == 1 or (dim and dim == size) for dim, size in pairs)


def whole_powers(result: Result, is_waived: Waived | None = None) -> Iterator[Power]:
    """This loads NumPy, but only if there is a pow to ask about."""
    if not any(template.name == "tosa.pow" for template in result.root.first_by_template):
        return
    ops = [
        op
        for op in result.root.walk()
        if op.name == "tosa.pow" and len(op.operands) == 2 and op not in result.failed
        if not (is_waived and is_waived(op, Code.UNDEFINED_RESULT))
    ]
    if not ops:
        return
    from tosalint.ranges.questions import ask

    intervals = ask(result, (value for op in ops for value in op.operands)).intervals
    for op in ops:
        base, exponent = map(intervals.get, op.operands)
        if base and exponent and base.is_real and exponent.is_point:
            exponents = set(exponent.low.ravel().tolist())
            if any(float(number).is_integer() for number in exponents):
                yield Power(op, exponents, base.ends[0] < 0)


def undefined_powers(result: Result, is_waived: Waived) -> Iterator[Finding]:
    for power in whole_powers(result, is_waived):
        if power.is_undefined:
            whole = sorted(int(number) for number in power.exponents if float(number).is_integer())
            message = (
                f"raises to the power {listed([*map(str, whole[:3])], 'or')}, "
                "but TOSA leaves that undefined for a negative base"
            )
            how = "multiplies" if power.can_multiply else "raises the absolute value"
            help = f"`tosalint fix --target=...` {how} instead"
            yield Finding(
                power.op, Code.UNDEFINED_RESULT, message, help=help, cause="a whole power"
            )
