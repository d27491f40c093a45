"""pow by a whole constant, which frameworks define for a negative base and TOSA does not."""

from collections.abc import Iterator

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.codes import Code
from tosalint.graph.attributes import Number
from tosalint.graph.numbers import Scalar, is_float
from tosalint.graph.ops import Op, Template, Value
from tosalint.graph.patch import Patch
from tosalint.graph.types import TensorType, dims_of, element_named
from tosalint.rules.quirks import constant_behind
from tosalint.rules.registry import Registry

_LARGEST = 16
_MOST_DEPTH = 8
_NEVER_NEGATIVE = ("tosa.abs", "tosa.exp", "tosa.sigmoid", "tosa.rsqrt", "tosa.pow")
_KEEPING_THE_SIGN = (
    "tosa.add",
    "tosa.reduce_sum",
    "tosa.reciprocal",
    "tosa.reshape",
    "tosa.transpose",
)


def _uniform(value: Value, registry: Registry) -> Scalar | None:
    """The one number that fills a constant. Exporters often cast it from an integer."""
    while isinstance(maker := value.owner, Op) and maker.operands:
        is_exact = isinstance(value.type, TensorType) and value.type.element.name in ("f32", "f64")
        if registry.role(maker) != "view" and not (
            registry.role(maker) == "conversion" and is_exact
        ):
            return None
        value = maker.operands[0]
    constant = constant_behind(value)
    found = set(constant.stored or ()) if constant else ()
    return next(iter(found)) if len(found) == 1 else None


def _whole_powers(root: Op, registry: Registry) -> Iterator[tuple[Op, int]]:
    if not any(template.name == "tosa.pow" for template in root.samples):
        return
    for op in root.walk():
        if op.name == "tosa.pow" and len(op.operands) == 2 and len(op.results) == 1:
            base, exponent = op.operands[0].type, _uniform(op.operands[1], registry)
            is_real = isinstance(base, TensorType) and is_float(base.element)
            if is_real and exponent is not None and float(exponent).is_integer():
                yield op, int(exponent)


def _is_never_negative(value: Value, depth: int = _MOST_DEPTH) -> bool:
    maker = value.owner
    if constant := constant_behind(value):
        return min(constant.stored or [-1]) >= 0
    if not isinstance(maker, Op) or not depth:
        return False
    if maker.name == "tosa.clamp":
        return isinstance(low := maker.attributes.get("min_val"), Number) and low.value >= 0
    data = [operand for operand in maker.operands[:2] if isinstance(operand.type, TensorType)]
    if maker.name in _NEVER_NEGATIVE or (maker.name == "tosa.mul" and len(set(data)) == 1):
        return True
    is_kept = maker.name in (*_KEEPING_THE_SIGN, "tosa.mul")
    return is_kept and all(_is_never_negative(operand, depth - 1) for operand in data)


def _can_multiply(op: Op, exponent: int) -> bool:
    """Not if the exponent broadcasts the base to a larger shape."""
    base, other = (dims_of(value.type) for value in op.operands)
    if not 0 < abs(exponent) <= _LARGEST or other is None:
        return False
    sizes = base if base is not None and len(base) == len(other) else [None] * len(other)
    return all(dim == 1 or (dim and dim == size) for dim, size in zip(other, sizes, strict=True))


def undefined_powers(root: Op, registry: Registry) -> Iterator[Finding]:
    for op, exponent in _whole_powers(root, registry):
        if not _is_never_negative(op.operands[0]):
            message = (
                f"raises to the power {exponent}, "
                "but TOSA leaves that undefined for a negative base"
            )
            how = (
                "`tosalint fix --target=...` multiplies"
                if _can_multiply(op, exponent)
                else "multiply"
            )
            yield Finding(
                op, Code.UNDEFINED_RESULT, message, help=f"{how} instead", cause="a whole power"
            )


def multiplied(root: Op, registry: Registry) -> tuple[Patch, list[Op]]:
    patch, changed, exponents = Patch(root), [], set[object]()
    for op, exponent in _whole_powers(root, registry):
        if not _can_multiply(op, exponent):
            continue
        base = product = op.operands[0]
        shift = patch.constant(op, [0], element_named("i8")) if abs(exponent) > 1 else base
        for bit in f"{abs(exponent):b}"[1:]:
            for factor in [product, *[base] * int(bit)]:
                product = patch.insert(op, "tosa.mul", [product, factor, shift], base.type)
        if exponent < 0:
            product = patch.insert(op, "tosa.reciprocal", [product], base.type)
        last = product.owner if product is not base else None
        if isinstance(last, Op):  # the pow itself becomes the last step, and so keeps its name
            patch.erased.add(last)
        name, operands = (
            (last.name, last.operands) if isinstance(last, Op) else ("tosa.identity", [base])
        )
        patch.set_template(op, Template(name, {}, op.template.result_types, op.template.form))
        patch.set_operands(op, operands)
        changed.append(op)
        maker = op.operands[1].owner
        while isinstance(maker, Op):
            exponents.update([maker, *(value.owner for value in maker.operands[1:])])
            maker = maker.operands[0].owner if maker.operands else None
    if changed:
        patch.erase_unused(exponents.__contains__)
    return patch, changed
