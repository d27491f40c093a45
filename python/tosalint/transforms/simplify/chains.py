"""Makes one op, or none, of several in a row."""

from tosalint.graph.ops import Op
from tosalint.graph.types import Element, TensorType
from tosalint.rewrite.rewriter import Rewriter, pattern
from tosalint.transforms.simplify.data import movable_dims, only_number
from tosalint.transforms.simplify.idle import bypass, ignores_nan, number
from tosalint.transforms.simplify.permutations import permuted

MERGED = "merged ops in a row"


def _inner(op: Op, rewriter: Rewriter) -> Op | None:
    """The op of the same kind that makes the first operand."""
    inner = rewriter.producer(op.operands[0], op.name)
    values = (inner.operands[0], *inner.results, *op.results) if inner else ()
    return inner if all(movable_dims(value) is not None for value in values) else None


@pattern("tosa.transpose")
def merge_transposes(op: Op, rewriter: Rewriter) -> None:
    if inner := _inner(op, rewriter):
        first, second = (rewriter.entries(found, "perms") or () for found in (inner, op))
        rewriter.update(op, input=inner.operands[0], perms=permuted(first, second))
        rewriter.note(MERGED, op)


@pattern("tosa.reshape")
def merge_reshapes(op: Op, rewriter: Rewriter) -> None:
    if inner := _inner(op, rewriter):
        rewriter.update(op, input=inner.operands[0])
        rewriter.note(MERGED, op)


@pattern("tosa.slice")
def merge_slices(op: Op, rewriter: Rewriter) -> None:
    if inner := _inner(op, rewriter):
        first, second = rewriter.entries(inner, "start"), rewriter.entries(op, "start")
        size = rewriter.entries(op, "size")
        if first and second and size and min(*first, *second, *size) >= 0:
            start = [a + b for a, b in zip(first, second, strict=True)]
            rewriter.update(op, input=inner.operands[0], start=start)
            rewriter.note(MERGED, op)


@pattern("tosa.pad")
def merge_pads(op: Op, rewriter: Rewriter) -> None:
    if (inner := _inner(op, rewriter)) and (filling := only_number(op.operands[2])) is not None:
        first, second = rewriter.entries(inner, "padding"), rewriter.entries(op, "padding")
        if only_number(inner.operands[2]) == filling and first and second:
            padding = [a + b for a, b in zip(first, second, strict=True) if min(a, b) >= 0]
            if len(padding) == len(first):
                rewriter.update(op, input=inner.operands[0], padding=padding)
                rewriter.note(MERGED, op)


@pattern("tosa.clamp")
def merge_clamps(op: Op, rewriter: Rewriter) -> None:
    if (inner := _inner(op, rewriter)) and ignores_nan(inner) == ignores_nan(op):
        low = max(inner, op, key=lambda clamp: number(clamp, "min_val"))
        high = min(inner, op, key=lambda clamp: number(clamp, "max_val"))
        if number(low, "min_val") <= number(high, "max_val"):
            bounds = {"min_val": low.attributes["min_val"], "max_val": high.attributes["max_val"]}
            rewriter.update(op, input=inner.operands[0], **bounds)
            rewriter.note(MERGED, op)


@pattern("tosa.reverse")
def cancel_reverses(op: Op, rewriter: Rewriter) -> None:
    if (inner := _inner(op, rewriter)) and number(inner, "axis") == number(op, "axis"):
        bypass(op, rewriter, inner.operands[0])


@pattern("tosa.cast")
def cancel_casts(op: Op, rewriter: Rewriter) -> None:
    """To a type that holds every value, and back."""
    inner = _inner(op, rewriter)
    if inner and not any(cast.attributes.get("input_unsigned") for cast in (inner, op)):
        narrow, wide = inner.operands[0].type, inner.results[0].type
        assert isinstance(narrow, TensorType) and isinstance(wide, TensorType)
        if _holds(wide.element, narrow.element):
            bypass(op, rewriter, inner.operands[0])


def _holds(wide: Element, narrow: Element) -> bool:
    if wide.is_integer and narrow.is_integer:
        return wide.bits > narrow.bits
    return wide.name in ("f32", "f64") and narrow.name in ("f16", "bf16", "f32")


PATTERNS = (
    merge_transposes,
    merge_reshapes,
    merge_slices,
    merge_pads,
    merge_clamps,
    cancel_reverses,
    cancel_casts,
)
