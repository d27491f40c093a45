"""Drops the ops that give back an operand. This loads NumPy."""

from math import inf

from tosalint.graph.arrays import element_of, limits_of
from tosalint.graph.attributes import Elements, Enumerator, as_number
from tosalint.graph.numbers import Scalar
from tosalint.graph.ops import CAST, UNREALIZED_CAST, Op, Value
from tosalint.graph.types import TensorType, dims_of
from tosalint.rewrite.rewriter import Rewriter, pattern
from tosalint.transforms.simplify.data import may_widen, only_number, static_dims

UNUSED = "removed what is not used"
_REDUCTIONS = [f"tosa.reduce_{name}" for name in ("all", "any", "max", "min", "product", "sum")]
_NEUTRAL = {
    "tosa.add": 0, "tosa.sub": 0, "tosa.mul": 1, "tosa.intdiv": 1, "tosa.bitwise_or": 0,
    "tosa.bitwise_xor": 0, "tosa.logical_and": 1, "tosa.logical_or": 0, "tosa.logical_xor": 0,
    "tosa.logical_left_shift": 0, "tosa.logical_right_shift": 0, "tosa.arithmetic_right_shift": 0,
}  # fmt: skip
_ONE_SIDED = ("sub", "intdiv", "shift")


def bypass(op: Op, rewriter: Rewriter, value: Value) -> bool:
    """An op that broadcasts its operand, or says more or less about its sizes, has to stay."""
    if is_alike := value.type == op.results[0].type:
        rewriter.note("removed what does nothing", op)
        rewriter.replace(op, value)
    return is_alike


def ignores_nan(op: Op) -> bool:
    mode = op.attributes.get("nan_mode")
    return isinstance(mode, Enumerator) and mode.case == "IGNORE"


def number(op: Op, name: str) -> Scalar:
    return as_number(op.attributes[name]).value


@pattern("tosa.identity", "tosa.cast", CAST, UNREALIZED_CAST)
def drop_copy(op: Op, rewriter: Rewriter) -> None:
    if len(op.operands) == len(op.results) == 1:
        bypass(op, rewriter, op.operands[0])


@pattern("tosa.variable_read")
def drop_unused_read(op: Op, rewriter: Rewriter) -> None:
    if not rewriter.uses(op.results[0]):
        rewriter.note(UNUSED, op)
        rewriter.erase(op)


@pattern("tosa.reshape", "tosa.slice", "tosa.pad", "tosa.tile", "tosa.concat")
def drop_same_size(op: Op, rewriter: Rewriter) -> None:
    """With a dynamic size, equal types do not show that the sizes are equal."""
    if op.name == "tosa.concat":
        is_idle = len(op.operands) == 1
    elif op.name in ("tosa.pad", "tosa.tile"):
        is_idle = only_number(op.operands[1]) == (op.name == "tosa.tile")
    else:
        dims = dims_of(op.operands[0].type)
        is_idle = dims is not None and dims.count(None) <= (op.name == "tosa.reshape")
    if is_idle:
        bypass(op, rewriter, op.operands[0])


@pattern("tosa.transpose")
def drop_transpose_in_order(op: Op, rewriter: Rewriter) -> None:
    if (perms := list(rewriter.entries(op, "perms") or ())) == sorted(perms):
        bypass(op, rewriter, op.operands[0])


@pattern("tosa.reverse", *_REDUCTIONS)
def drop_along_one_element(op: Op, rewriter: Rewriter) -> None:
    """A logical reduction turns wider integers into 0 and 1."""
    element = element_of(op.operands[0].type)
    if op.name.endswith(("all", "any")) and not (element and element.bits == 1):
        return
    if (dims := dims_of(op.operands[0].type)) and dims[int(number(op, "axis"))] == 1:
        bypass(op, rewriter, op.operands[0])


@pattern(*_NEUTRAL)
def drop_neutral_operand(op: Op, rewriter: Rewriter) -> None:
    if op.name == "tosa.mul" and only_number(op.operands[2]) != 0:
        return
    for side in (1,) if op.name.endswith(_ONE_SIDED) else (1, 0):
        if only_number(op.operands[side]) == _NEUTRAL[op.name] and _bypass_other(
            op, rewriter, side
        ):
            return


@pattern("tosa.maximum", "tosa.minimum")
def drop_endless_bound(op: Op, rewriter: Rewriter) -> None:
    if ends := _ends(op):
        for side in (1, 0):
            is_endless = only_number(op.operands[side]) == ends[op.name == "tosa.minimum"]
            if is_endless and _bypass_other(op, rewriter, side):
                return


@pattern("tosa.clamp")
def drop_endless_clamp(op: Op, rewriter: Rewriter) -> None:
    if _ends(op) == (number(op, "min_val"), number(op, "max_val")):
        bypass(op, rewriter, op.operands[0])


@pattern("tosa.select")
def drop_decided_select(op: Op, rewriter: Rewriter) -> None:
    condition = only_number(op.operands[0])
    if condition is not None and static_dims(op.results[0]) is not None:
        bypass(op, rewriter, op.operands[1 if condition else 2])


@pattern("tosa.equal", "tosa.greater", "tosa.greater_equal")
def decide_self_comparison(op: Op, rewriter: Rewriter) -> None:
    """Exporters test for NaN with `x == x`, also where x is an integer."""
    (first, second), result = op.operands, op.results[0].type
    is_whole = isinstance(first.type, TensorType) and first.type.element.is_integer
    if first is second and is_whole and static_dims(op.results[0]) is not None:
        assert isinstance(result, TensorType)
        answer = [int(op.name != "tosa.greater")]
        flags = Elements(result, lambda: answer)
        rewriter.note("removed what does nothing", op)
        rewriter.replace(op, rewriter.before(op).const(flags))


def _bypass_other(op: Op, rewriter: Rewriter, side: int) -> bool:
    other = op.operands[1 - side]
    return not may_widen(op.operands[side], other) and bypass(op, rewriter, other)


def _ends(op: Op) -> tuple[Scalar, Scalar] | None:
    """The bounds that change no value. An op that ignores NaN turns it into a bound."""
    written = op.results[0].type
    assert isinstance(written, TensorType)
    if written.element.is_integer:
        return limits_of(written.element)
    return None if ignores_nan(op) else (-inf, inf)


PATTERNS = (
    drop_copy,
    drop_unused_read,
    drop_same_size,
    drop_transpose_in_order,
    drop_along_one_element,
    drop_neutral_operand,
    drop_endless_bound,
    drop_endless_clamp,
    drop_decided_select,
    decide_self_comparison,
)
