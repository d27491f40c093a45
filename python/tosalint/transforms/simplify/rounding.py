"""Finds the floats that may not be rounded in another way."""

from tosalint.analysis.entry import entry_points
from tosalint.graph.ops import Block, Op, Value
from tosalint.graph.types import TensorType
from tosalint.rewrite.rewriter import Rewriter


def sensitive_values(rewriter: Rewriter) -> set[Value]:
    """Those that lead to an integer result or a rounding op, which a last bit can tip over."""
    ops = rewriter.walk()
    entries = set(entry_points(ops[0]))
    ends = {rewriter.ops_in(block)[-1] for f in entries for block in f.blocks() if block.ops}
    stack = [value for op in ends for value in op.operands if _is_whole(value)]
    for op in ops:
        is_quantizing = op.name == "tosa.cast" and _is_whole(op.results[0])
        if op.name in ("tosa.floor", "tosa.ceil") or is_quantizing:
            stack += (value for value in op.operands if not _is_whole(value))
    # Whatever enters or leaves a region, call or variable counts, once the search meets one.
    has_effects = rewriter.registry.has_effects
    crossing = [value for op in ops if op not in ends and has_effects(op) for value in op.operands]
    found: set[Value] = set()
    while stack:
        if (value := stack.pop()) in found:
            continue
        found.add(value)
        owner = value.owner
        if isinstance(owner, Op) and not has_effects(owner):
            stack += owner.operands
        elif not (isinstance(owner, Block) and owner.parent in entries):
            stack += crossing
            crossing.clear()
    return found


def _is_whole(value: Value) -> bool:
    return isinstance(value.type, TensorType) and value.type.element.is_integer
