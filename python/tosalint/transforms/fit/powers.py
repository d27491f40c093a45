"""pow by a whole constant, which frameworks define for a negative base and TOSA does not."""

from collections.abc import Iterator

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import listed
from tosalint.graph.attributes import Number
from tosalint.graph.constants import constant_of
from tosalint.graph.numbers import Scalar, is_float, nearest_float
from tosalint.graph.ops import Op, Template, Value
from tosalint.graph.patch import Patch
from tosalint.graph.types import TensorType, dims_of, element_named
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
_FLAG, _BYTE = element_named("i1"), element_named("i8")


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


def _has_odd(exponents: set[Scalar]) -> bool:
    return any(exponent % 2 == 1 for exponent in exponents)


def _whole_powers(root: Op, registry: Registry) -> Iterator[tuple[Op, set[Scalar]]]:
    """Each pow with a whole number among its exponents."""
    if not any(template.name == "tosa.pow" for template in root.first_by_template):
        return
    for op in root.walk():
        if op.name == "tosa.pow" and len(op.operands) == 2 and len(op.results) == 1:
            base, exponents = op.operands[0].type, _numbers_in(op.operands[1], registry)
            is_real = isinstance(base, TensorType) and is_float(base.element)
            if is_real and any(float(exponent).is_integer() for exponent in exponents):
                yield op, exponents


def _is_never_negative(value: Value, registry: Registry, depth: int = _MOST_DEPTH) -> bool:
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
        is_odd = _has_odd(_numbers_in(data[1], registry))
        return not is_odd or _is_never_negative(data[0], registry, depth - 1)
    is_kept = maker.name in _KEEPING_THE_SIGN
    return is_kept and all(_is_never_negative(operand, registry, depth - 1) for operand in data)


def _can_multiply(op: Op, exponents: set[Scalar]) -> bool:
    """Not if the exponent broadcasts the base to a larger shape."""
    base, other = (dims_of(value.type) for value in op.operands)
    if len(exponents) > 1 or not 0 < abs(min(exponents)) <= _LARGEST or other is None:
        return False
    sizes = base if base is not None and len(base) == len(other) else [None] * len(other)
    return all(dim == 1 or (dim and dim == size) for dim, size in zip(other, sizes, strict=True))


def undefined_powers(root: Op, registry: Registry) -> Iterator[Finding]:
    for op, exponents in _whole_powers(root, registry):
        if not _is_never_negative(op.operands[0], registry):
            whole = sorted(int(number) for number in exponents if float(number).is_integer())
            message = (
                f"raises to the power {listed([*map(str, whole[:3])], 'or')}, "
                "but TOSA leaves that undefined for a negative base"
            )
            how = "multiplies" if _can_multiply(op, exponents) else "raises the absolute value"
            help = f"`tosalint fix --target=...` {how} instead"
            yield Finding(op, Code.UNDEFINED_RESULT, message, help=help, cause="a whole power")


def _product(patch: Patch, op: Op, exponent: int) -> Value:
    base = product = op.operands[0]
    shift = patch.constant(op, [0], _BYTE) if abs(exponent) > 1 else base
    for bit in f"{abs(exponent):b}"[1:]:
        for factor in [product, *[base] * int(bit)]:
            product = patch.insert(op, "tosa.mul", [product, factor, shift], base.type)
    if exponent < 0 or product is base:
        name = "tosa.reciprocal" if exponent < 0 else "tosa.identity"
        product = patch.insert(op, name, [product], base.type)
    return product


def _from_magnitude(patch: Patch, op: Op, exponents: set[Scalar], rank: int) -> Value:
    """Raises |base| to |exponent|, which is defined but for 0 to the 0, and then mends the rest."""
    (base, exponent), result = op.operands, op.results[0]
    assert isinstance(base.type, TensorType)
    element = base.type.element

    def make(name: str, like: Value, *operands: Value) -> Value:
        return patch.insert(op, f"tosa.{name}", operands, like.type)

    def test(name: str, like: Value, *operands: Value) -> Value:
        assert isinstance(like.type, TensorType)
        return patch.insert(op, f"tosa.{name}", operands, like.type._replace(element=_FLAG))

    def number(value: float) -> Value:
        return patch.constant(op, [value], element, (1,) * rank)

    magnitude = make("abs", base, base)
    if 0 in exponents:
        is_zero = test("equal", exponent, exponent, number(0.0))
        magnitude = make("select", result, is_zero, number(1.0), magnitude)
    if any(value < 0 for value in exponents):
        power = make("pow", result, magnitude, make("abs", exponent, exponent))
        is_inverse = test("greater", exponent, number(0.0), exponent)
        power = make("select", result, is_inverse, make("reciprocal", result, power), power)
    else:
        power = make("pow", result, magnitude, exponent)
    if not _has_odd(exponents):
        return power
    flips = test("greater", base, number(0.0), base)
    if any(value % 2 == 0 for value in exponents):
        half = make("mul", exponent, exponent, number(0.5), patch.constant(op, [0], _BYTE))
        is_odd = test("greater", exponent, half, make("floor", exponent, half))
        flips = test("logical_and", result, flips, is_odd)
    return make("select", result, flips, make("sub", result, number(0.0), power), power)


def defined_powers(root: Op, registry: Registry) -> tuple[Patch, list[Op]]:
    patch, changed, makers = Patch(root), [], set[object]()
    for op, exponents in _whole_powers(root, registry):
        shapes = (dims_of(value.type) for value in (*op.operands, *op.results))
        rank = next((len(dims) for dims in shapes if dims is not None), None)
        if _can_multiply(op, exponents):
            last = _product(patch, op, int(min(exponents))).owner
        elif rank is not None and not _is_never_negative(op.operands[0], registry):
            last = _from_magnitude(patch, op, exponents, rank).owner
        else:
            continue
        assert isinstance(last, Op)
        patch.erased.add(last)  # the pow itself becomes the last step, and so keeps its name
        patch.set_template(op, Template(last.name, {}, op.template.result_types, op.template.form))
        patch.set_operands(op, last.operands)
        changed.append(op)
        maker = op.operands[1].owner
        while isinstance(maker, Op):
            makers.update([maker, *(value.owner for value in maker.operands[1:])])
            maker = maker.operands[0].owner if maker.operands else None
    if changed:
        patch.erase_unused(makers.__contains__)
    return patch, changed
