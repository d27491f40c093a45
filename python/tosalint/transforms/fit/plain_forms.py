"""Ops that have a plainer spelling in TOSA, or do nothing."""

from tosalint.graph.attributes import as_number
from tosalint.graph.numbers import is_float
from tosalint.graph.ops import CAST, UNREALIZED_CAST, Op, Value, written_rank
from tosalint.graph.types import TensorType, dims_of, element_named
from tosalint.rewrite.rewriter import Rewriter, pattern
from tosalint.target.needs import is_plain_constant
from tosalint.transforms.casts import keeps_types


@pattern("arith.constant")
def use_tosa_constant(op: Op, rewriter: Rewriter) -> None:
    if is_plain_constant(op):
        attributes = {"values" if k == "value" else k: item for k, item in op.attributes.items()}
        rewriter.respell(op, "tosa.const", None, attributes)
        rewriter.note("turned arith.constant into tosa.const", op)


@pattern("tosa.cast", CAST, UNREALIZED_CAST)
def drop_idle_cast(op: Op, rewriter: Rewriter) -> None:
    if keeps_types(op):
        rewriter.replace(op, *op.operands)
    elif op.name != UNREALIZED_CAST and _differ_only_in_dims(*op.operands, *op.results):
        rewriter.replace(op, rewriter.before(op).identity(op.operands[0]))
    else:
        return
    rewriter.note("removed a cast that does nothing", op)


def _differ_only_in_dims(source: Value, result: Value) -> bool:
    written = source.type
    return (
        isinstance(written, TensorType) and written.with_dims(dims_of(result.type)) == result.type
    )


@pattern("tosa.clamp")
def split_wide_clamp(op: Op, rewriter: Rewriter) -> None:
    """No target clamps an integer of more than 16 bits."""
    rank = written_rank(op)
    source = op.operands[0].type
    low, high = (as_number(op.attributes[name]) for name in ("min_val", "max_val"))
    assert isinstance(source, TensorType)
    if source.element.text in ("i32", "i64") and rank is not None:
        new = rewriter.before(op)
        least, most = (new.scalar(end.value, source.element, rank) for end in (low, high))
        rewriter.replace(op, new.minimum(new.maximum(op.operands[0], least), most))
        rewriter.note("turned clamp into maximum and minimum", op)


@pattern("tosa.cast")
def cast_flag_through_byte(op: Op, rewriter: Rewriter) -> None:
    """TOSA 1.0 has no cast from i1 to a float, which every attention mask needs."""
    source, result = op.operands[0].type, op.results[0].type
    is_real = isinstance(result, TensorType) and is_float(result.element)
    if is_real and isinstance(source, TensorType) and source.element.text == "i1":
        byte = rewriter.before(op).cast(op.operands[0], element=element_named("i8"))
        rewriter.update(op, input=byte)
        rewriter.note("cast i1 to a float through i8", op)
