"""Keeps valid what upstream accepted before inference.

Some of its verifiers skip an unranked or dynamic operand, but trip over a more precise type: a pad
of -1 is added as a number, and an unranked operand is left out of a broadcast.
"""

from collections.abc import Iterator, Sequence

from tosalint.analysis.refinement import CAST
from tosalint.graph.ops import Op, Value
from tosalint.graph.types import TensorType
from tosalint.mlir.bindings import Mlir, create, ir_of, tensor_like
from tosalint.mlir.read import Graph


def appease(before: Graph, rejected: list[Mlir]) -> bool:
    """Cast around each rejected TOSA op until upstream accepts it. True if any was helped."""
    tosa_ops = (op for op in before.ops if op.name.startswith("tosa.") and not op.regions)
    ops = {before.handle(op): op for op in tosa_ops} if rejected else {}
    helped = [
        any(_try_types(handle, *types) for types in _options(ops[handle], handle))
        for handle in rejected
        if handle in ops
    ]
    return any(helped)


def _options(op: Op, handle: Mlir) -> Iterator[tuple[list[Mlir], list[Mlir]]]:
    """Operand and result types to try; those that keep the inferred results come first."""

    def as_before(values: Sequence[Value], handles: Mlir) -> list[Mlir]:
        return [
            tensor_like(now.type, old.type.dims, handle.location)
            if isinstance(old.type, TensorType)
            else now.type
            for old, now in zip(values, handles, strict=True)
        ]

    operands, results = as_before(op.operands, handle.operands), handle.results.types
    yield operands, results
    ir = ir_of(handle)
    if results and isinstance(results[0], ir.RankedTensorType):
        dynamic = (None,) * results[0].rank
        yield (
            [
                tensor_like(value.type, dynamic, handle.location)
                if isinstance(value.type, ir.UnrankedTensorType)
                else value.type
                for value in handle.operands
            ],
            results,
        )
    yield operands, as_before(op.results, handle.results)


def _try_types(handle: Mlir, operands: list[Mlir], results: list[Mlir]) -> bool:
    ir, inferred, casts = ir_of(handle), handle.results.types, []
    for position, (value, wanted) in enumerate(zip(handle.operands, operands, strict=True)):
        if value.type != wanted:
            cast = create(
                CAST, [wanted], [value], loc=handle.location, ip=ir.InsertionPoint(handle)
            )
            handle.operands[position] = cast
            casts.append((cast, value))
    for value, wanted in zip(handle.results, results, strict=True):
        value.set_type(wanted)
    try:
        handle.verify()
    except ir.MLIRError:
        for cast, value in casts:
            cast.replace_all_uses_with(value)
            cast.owner.erase()
        for value, written in zip(handle.results, inferred, strict=True):
            value.set_type(written)
        return False
    for value, written in zip(handle.results, inferred, strict=True):
        if value.type != written:
            place = ir.InsertionPoint.after(handle)
            cast = create(CAST, [written], [value], loc=handle.location, ip=place)
            value.replace_all_uses_except(cast, cast.owner.operation)
    return True
