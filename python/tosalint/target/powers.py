"""pow by a whole constant, which frameworks define for a negative base and TOSA does not."""

from collections.abc import Iterator

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import listed
from tosalint.graph.attributes import Number
from tosalint.graph.constants import constant_of
from tosalint.graph.numbers import Scalar, is_float, nearest_float
from tosalint.graph.ops import Op, Value
from tosalint.graph.types import TensorType, dims_of
from tosalint.rules.core.registry import Registry

_LARGEST = 16
"""Of the exponents that are multiplied out: each multiplication rounds."""
_MOST_DEPTH = 8
_NEVER_NEGATIVE = ("tosa.abs", "tosa.exp", "tosa.sigmoid", "tosa.rsqrt")
_KEEPING_THE_SIGN = (
    "tosa.add",
    "tosa.mul",
    "tosa.reduce_sum",
    "tosa.reciprocal",
    "tosa.reshape",
    "tosa.select",
    "tosa.transpose",
)


def _numbers_in(value: Value, registry: Registry) -> set[Scalar]:
    """Those of a constant, or none. Exporters often cast it from an integer."""
    casts = []
    while isinstance(maker := value.owner, Op) and maker.operands:
        written, role = value.type, registry.role(maker)
        if role == "conversion" and isinstance(written, TensorType) and is_float(written.element):
            casts.append(written.element)
        elif role != "view":
            return set()
        value = maker.operands[0]
    constant = constant_of(value)
    found = set(constant.stored or ()) if constant else set()
    for element in reversed(casts):
        found = {nearest_float(number, element) for number in found}
    return found


def has_odd(exponents: set[Scalar]) -> bool:
    return any(exponent % 2 == 1 for exponent in exponents)


def whole_exponents(op: Op, registry: Registry) -> set[Scalar]:
    """All exponents of a pow, if a whole number is among them."""
    if len(op.operands) != 2 or len(op.results) != 1:
        return set()
    base, exponents = op.operands[0].type, _numbers_in(op.operands[1], registry)
    is_real = isinstance(base, TensorType) and is_float(base.element)
    return exponents if is_real and any(float(n).is_integer() for n in exponents) else set()


def is_never_negative(value: Value, registry: Registry, depth: int = _MOST_DEPTH) -> bool:
    maker = value.owner
    if constant := constant_of(value):
        return min(constant.stored or [-1]) >= 0
    if not isinstance(maker, Op) or not depth:
        return False
    if maker.name == "tosa.clamp":
        return isinstance(low := maker.attributes.get("min_val"), Number) and low.value >= 0
    operands = maker.operands[1:] if maker.name == "tosa.select" else maker.operands[:2]
    data = [operand for operand in operands if isinstance(operand.type, TensorType)]
    if maker.name in _NEVER_NEGATIVE or (maker.name == "tosa.mul" and len(set(data)) == 1):
        return True
    if maker.name == "tosa.pow" and len(data) == 2:
        is_odd = has_odd(_numbers_in(data[1], registry))
        return not is_odd or is_never_negative(data[0], registry, depth - 1)
    is_kept = maker.name in _KEEPING_THE_SIGN
    return is_kept and all(is_never_negative(operand, registry, depth - 1) for operand in data)


def can_multiply(op: Op, exponents: set[Scalar]) -> bool:
    """Not if the exponent broadcasts the base to a larger shape."""
    base, other = (dims_of(value.type) for value in op.operands)
    if len(exponents) > 1 or not 0 < abs(min(exponents)) <= _LARGEST or other is None:
        return False
    sizes = base if base is not None and len(base) == len(other) else [None] * len(other)
    return all(dim == 1 or (dim and dim == size) for dim, size in zip(other, sizes, strict=True))


def undefined_powers(root: Op, registry: Registry) -> Iterator[Finding]:
    if not any(template.name == "tosa.pow" for template in root.first_by_template):
        return
    for op in root.walk():
        exponents = whole_exponents(op, registry) if op.name == "tosa.pow" else None
        if exponents and not is_never_negative(op.operands[0], registry):
            whole = sorted(int(number) for number in exponents if float(number).is_integer())
            message = (
                f"raises to the power {listed([*map(str, whole[:3])], 'or')}, "
                "but TOSA leaves that undefined for a negative base"
            )
            how = "multiplies" if can_multiply(op, exponents) else "raises the absolute value"
            help = f"`tosalint fix --target=...` {how} instead"
            yield Finding(op, Code.UNDEFINED_RESULT, message, help=help, cause="a whole power")
