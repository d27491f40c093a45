"""The forms that ops had before TOSA 1.0, and the rewrite of each."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from math import isfinite, lcm
from typing import NamedTuple

from tosalint.diagnostics.codes import Code
from tosalint.graph import numbers
from tosalint.graph.attributes import (
    Elements,
    Enumerator,
    Integers,
    Number,
    Numbers,
    SymbolName,
)
from tosalint.graph.constants import constant_of
from tosalint.graph.ops import Op, Value
from tosalint.graph.types import Element, OtherType, ShapeType, TensorType, dims_of, element_named
from tosalint.rewrite.builder import Entry
from tosalint.rules.core.violation import Violation
from tosalint.rules.tosa import resize as resize_rule
from tosalint.solver.bounds import provably
from tosalint.transforms.upgrade.old_op import OldOp, no_equivalent, storage_of, tensor_of

_I8, _I16, _I32 = map(element_named, ("i8", "i16", "i32"))


class Form(NamedTuple):
    rewrite: Callable[[OldOp], None]
    marks: str = ""
    """Attributes that only the old form has."""
    operands: int | None = None
    """How many the op has today, if that differs."""
    bare: int | None = None
    """How many the old form has, if it can go without any of the marks."""
    since_1_0: bool = True
    """Whether no release before 1.0 had as many as today."""

    def is_marked(self, op: Op) -> bool:
        """Beyond doubt, as opposed to a current op that has lost an operand."""
        is_short = self.operands is None or len(op.operands) != self.operands
        return is_short and any(name in op.attributes for name in self.marks.split())


def _accumulator(element: Element, of_pool: bool = False) -> OtherType:
    if element.is_integer:
        return OtherType("i48" if element.bits == 16 and not of_pool else "i32")
    return OtherType("f16" if element.bits == 8 else "f32")


def _constant(op: OldOp) -> None:
    op.rename("value", "values")
    values = op.attributes.get("values")
    # Up to LLVM 22 hex packs eight of these into a byte.
    if isinstance(values, Elements) and values.type.element.bits == 1 and not values.is_resource:
        op.attributes["values"] = Elements(values.type, lambda: values.stored)


def _require_wide_sum(op: OldOp) -> None:
    input, result = storage_of(op.operands[0]), storage_of(op.result)
    if input.is_integer and result.is_integer and result.bits < 32:
        wide = _accumulator(input)
        raise no_equivalent(
            f"its result is {result}, but today the products of {input} add up to {wide}",
            f"make the result and any bias {wide}, and narrow the result with tosa.rescale",
        )


def _convolution(op: OldOp) -> None:
    op.arity(3, 5)
    _require_wide_sum(op)
    input, weight = op.operands[:2]
    if len(op.operands) == 3:
        op.operands += op.zero_points(input_zp=input, weight_zp=weight)
    op.attributes.setdefault("acc_type", _accumulator(storage_of(input)))


def _transposed_convolution(op: OldOp) -> None:
    if "dilation" in op.attributes and set(op.integers("dilation")) != {1}:
        raise no_equivalent("a transposed convolution has no dilation today")
    op.attributes.pop("out_shape", None)  # see `loose_shapes`
    if isinstance(op.attributes.get("out_pad"), Numbers):  # in LLVM 15 a positive one crops
        op.attributes["out_pad"] = Integers(tuple(-pad for pad in op.integers("out_pad")), 64)
    _convolution(op)


def _matrix(value: Value, name: str) -> list[Entry]:
    dims = tensor_of(value).dims
    if dims is not None and len(dims) != 2:
        raise Violation(Code.RANK_MISMATCH, f"{name} has rank {len(dims)}, but needs rank 2")
    return [(value, axis) if dim is None else dim for axis, dim in enumerate(dims or (None, None))]


def _fully_connected(op: OldOp) -> None:
    op.arity(3)
    _require_wide_sum(op)
    input, weight, bias = op.operands
    (batch, channels), (outputs, inputs) = _matrix(input, "input"), _matrix(weight, "weight")
    zero_points = op.zero_points(input_zp=input, weight_zp=weight)
    channels = channels if isinstance(channels, int) or not isinstance(inputs, int) else inputs
    product = op.new.conv2d(
        op.new.reshape(input, [batch, 1, 1, channels]),
        op.new.reshape(weight, [outputs, 1, 1, inputs]),
        bias,
        *zero_points,
        pad=[0] * 4,
        stride=[1, 1],
        dilation=[1, 1],
        acc_type=_accumulator(storage_of(input)),
        element=tensor_of(op.result).element,
    )
    op.name, op.operands = "tosa.reshape", [product, op.new.new_shape([batch, outputs])]


def _matmul(op: OldOp) -> None:
    op.arity(2)
    _require_wide_sum(op)
    op.operands += op.zero_points(a_zp=op.operands[0], b_zp=op.operands[1])


def _negate(op: OldOp) -> None:
    op.arity(1)
    op.operands += op.zero_points(input_zp=op.operands[0], output_zp=op.result)


def _average_pool(op: OldOp) -> None:
    _negate(op)
    op.attributes.setdefault("acc_type", _accumulator(storage_of(op.operands[0]), of_pool=True))


def _mul(op: OldOp) -> None:
    op.arity(2)
    shift = op.integer("shift") if "shift" in op.attributes else 0
    op.operands.append(op.constant("shift", [shift], _I8))


def _rounding(op: OldOp) -> None:
    if "rounding_mode" not in op.attributes:
        mode = "DOUBLE_ROUND" if op.flag("double_round") else "SINGLE_ROUND"
        op.attributes["rounding_mode"] = Enumerator("rounding_mode", mode)


def _rescale(op: OldOp) -> None:
    op.arity(1, 3, 5)
    _rounding(op)
    if len(op.operands) == 1:
        wide = _I32 if op.attributes.get("scale32") else _I16
        for name, element in (("multiplier", wide), ("shift", _I8)):
            op.operands.append(op.constant(name, op.integers(name), element))
    for side, tensor in (("input", op.operands[0]), ("output", op.result)):
        element = storage_of(tensor)
        is_unsigned = op.attributes.get(f"{side}_unsigned") is True or element.is_unsigned
        op.attributes[f"{side}_unsigned"] = is_unsigned
        if len(op.operands) < 5:
            zero = op.integer(f"{side}_zp")
            if is_unsigned and element.is_integer and 0 <= zero < 1 << element.bits:
                element = element_named(f"i{element.bits}")
                zero = int(numbers.from_bits(zero, element))
            op.operands.append(op.constant(f"{side}_zp", [zero], element))


def _clamp(op: OldOp) -> None:
    op.arity(1)
    element = storage_of(op.operands[0])
    for end in ("min", "max"):
        if op.name == "tosa.reluN" and end == "min":
            whole, real = 0, 0.0
        else:
            whole, real = op.integer(f"{end}_int"), op.number(f"{end}_fp")
        bound = numbers.saturated(whole if element.is_integer else real, element)
        op.attributes[f"{end}_val"] = Number(bound, element)
    op.name = "tosa.clamp"


def _pad(op: OldOp) -> None:
    op.arity(2, 3)
    input, padding, *given = op.operands
    if not isinstance(padding.type, ShapeType):
        amounts = op.constant_operand(1, "padding")
        if min(amounts, default=0) < 0:
            raise Violation(
                Code.VALUE_RANGE, f"padding holds {min(amounts)}, but must be at least 0"
            )
        padding = op.new.shape(amounts)
    (zero,) = op.offsets("input_zp")
    elements = constant_of(given[0]) if given else None
    if not given:
        filler = op.constant("input_zp", [zero], storage_of(input))
    elif dims_of(given[0].type) not in ((), None):
        filler = given[0]
    elif elements and elements.stored:
        filler = op.constant("pad_const", elements.stored, elements.type.element)
    else:
        filler = op.new.reshape(given[0], [1])
    op.operands = [input, padding, filler]


def _reshape(op: OldOp) -> None:
    op.arity(1)
    # Some versions write a dynamic size as the least i64.
    entries = [-1 if entry == -(2**63) else entry for entry in op.integers("new_shape")]
    dims = tensor_of(op.result).dims
    if entries.count(-1) > 1 and dims and len(dims) == len(entries):
        entries = [
            dim if entry == -1 and dim else entry for entry, dim in zip(entries, dims, strict=True)
        ]
    op.operands.append(op.new.shape(entries))


def _lists_to_operands(names: str, op: OldOp) -> None:
    op.arity(1)
    op.operands += [op.new.shape(op.integers(name)) for name in names.split()]


def _transpose(op: OldOp) -> None:
    op.arity(2)
    op.attributes["perms"] = Integers(tuple(op.constant_operand(1, "perms")), 32)
    op.operands.pop()


def _resize(op: OldOp) -> None:
    op.arity(1)
    sizes = [*(tensor_of(op.operands[0]).dims or ())[1:3], None, None][:2]
    if "output_size" in op.attributes:
        scale, offset, border = _steps_of_llvm_15(op, sizes)
    else:
        scale, offset, border = (
            op.integers("scale", 4),
            op.integers("offset", 2),
            op.integers("border", 2),
        )
        for axis, size in enumerate(sizes):
            numerator, denominator = scale[2 * axis : 2 * axis + 2]
            if size and denominator > 0:  # the size was rounded down; the border changes no value
                border[axis] -= (
                    resize_rule.span_of(size, numerator, offset[axis], border[axis]) % denominator
                )
    op.operands += map(op.new.shape, (scale, offset, border))


def _steps_of_llvm_15(op: OldOp, sizes: list[int | None]) -> tuple[list[int], list[int], list[int]]:
    outputs, shift = op.integers("output_size", 2), op.integer("shift")
    wholes = op.integers("stride", 2), op.integers("offset", 2)
    reals = op.numbers("stride_fp", 2), op.numbers("offset_fp", 2)
    scale, offsets, borders = [], [], []
    for axis, (size, output) in enumerate(zip(sizes, outputs, strict=True)):
        if size is None:
            raise no_equivalent("a fixed output size now needs a static input size")
        if storage_of(op.operands[0]).is_integer:
            # The ratio is not reduced, as a bilinear result is multiplied by the numerators.
            numerator, (step, offset) = 1 << min(max(shift, 0), 64), (side[axis] for side in wholes)
        elif all(isfinite(side[axis]) for side in reals):
            exact = [Fraction(side[axis]) for side in reals]
            numerator = lcm(*(value.denominator for value in exact))
            step, offset = (int(value * numerator) for value in exact)
        else:
            raise no_equivalent("its stride or offset is not a finite number")
        border = (output - 1) * step - resize_rule.span_of(size, numerator, offset, 0)
        checks = zip((step, offset, border), resize_rule.ranges(numerator), strict=True)
        if numerator > resize_rule.MAX_NUMERATOR or any(
            not (provably(value - low, low=0) and provably(end - value, low=1))
            for value, (low, end) in checks
        ):
            raise no_equivalent(
                f"it needs a scale of {numerator}/{step}, an offset of {offset} and a border of "
                f"{border}, which are outside today's ranges"
            )
        scale += [numerator, step]
        offsets.append(offset)
        borders.append(border)
    return scale, offsets, borders


def _renamed(name: str, op: OldOp) -> None:
    op.name = f"tosa.{name}"


def _custom(op: OldOp) -> None:
    op.rename("identifier", "operator_name")
    op.rename("config", "domain_name")
    for name in ("domain_name", "implementation_attrs"):
        op.attributes.setdefault(name, "")


def _variable(op: OldOp) -> None:
    op.rename("name", "sym_name")
    if isinstance(written := op.attributes.get("type"), TensorType):
        dims = [-1 if dim is None else dim for dim in written.dims or ()]
        op.attributes |= {
            "var_shape": Elements.listing(dims),
            "type": OtherType(written.element.text),
        }


def _variable_access(op: OldOp) -> None:
    op.name = op.name.replace("variable.", "variable_")
    if isinstance(name := op.attributes.get("name"), SymbolName):
        op.attributes["name"] = name.name


_QUANTIZED = "quantization_info"
GONE: dict[str, Callable[[OldOp], None]] = {
    "tosa.fully_connected": _fully_connected,
    "tosa.reluN": _clamp,
    "tosa.div": partial(_renamed, "intdiv"),
    "tosa.int_div": partial(_renamed, "intdiv"),
    "tosa.reduce_prod": partial(_renamed, "reduce_product"),
    "tosa.variable.read": _variable_access,
    "tosa.variable.write": _variable_access,
}
CHANGED = {
    "tosa.const": Form(_constant, "value"),
    "tosa.const_shape": Form(_constant, "value"),
    "tosa.conv2d": Form(_convolution, _QUANTIZED, 5, 3),
    "tosa.conv3d": Form(_convolution, _QUANTIZED, 5, 3),
    "tosa.depthwise_conv2d": Form(_convolution, _QUANTIZED, 5, 3),
    "tosa.transpose_conv2d": Form(_transposed_convolution, f"{_QUANTIZED} out_shape", 5, 3),
    "tosa.matmul": Form(_matmul, _QUANTIZED, 4, 2),
    "tosa.avg_pool2d": Form(_average_pool, _QUANTIZED, 3, 1),
    "tosa.negate": Form(_negate, _QUANTIZED, 3, 1),
    "tosa.mul": Form(_mul, "shift", 3, 2, since_1_0=False),
    "tosa.rescale": Form(_rescale, "double_round input_zp"),
    "tosa.apply_scale": Form(_rounding, "double_round"),
    "tosa.clamp": Form(_clamp, "min_int max_int"),
    "tosa.pad": Form(_pad, _QUANTIZED, 3, since_1_0=False),
    "tosa.reshape": Form(_reshape, "new_shape", 2),
    "tosa.slice": Form(partial(_lists_to_operands, "start size"), "start size", 3),
    "tosa.tile": Form(partial(_lists_to_operands, "multiples"), "multiples", 2, since_1_0=False),
    "tosa.transpose": Form(_transpose, "", 1, 2),
    "tosa.resize": Form(_resize, "scale output_size", 4),
    "tosa.custom": Form(_custom, "identifier"),
    "tosa.variable": Form(_variable, "name"),
}
