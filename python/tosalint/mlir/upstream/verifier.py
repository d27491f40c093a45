"""Upstream's verifier, for what no rule covers. It can crash on IR that breaks a rule."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from tosalint.graph.ops import MODULE, RETURN_OF
from tosalint.graph.recursion import descend
from tosalint.mlir.bindings import Mlir, ir_of, operations
from tosalint.mlir.upstream.wording import complaint, named_op, notes_of


class Rejection(NamedTuple):
    op: Mlir
    message: str
    notes: Sequence[tuple[Mlir, str]]
    """The location and text of each."""


def rejections(op: Mlir, avoided: Collection[Mlir] = (), depth: int = 0) -> list[Rejection]:
    """`avoided` are the ops that must not be verified, with all ops around them."""
    diagnostics = None
    if op not in avoided:
        try:
            op.verify()
            return []
        except ir_of(op).MLIRError as error:
            diagnostics = list(error.error_diagnostics)
    first = next(iter(diagnostics or ()), None)
    # The verifier of a terminator trusts its parent, and can crash if that is not valid.
    if first and _is_about(first, op) and op.name not in (MODULE, *RETURN_OF):
        return [Rejection(op, complaint(first), notes_of(first))]
    # Upstream stops at the first fault, so each op inside gets its own turn.
    blocks = (block for region in op.regions for block in region.blocks)
    children = (child.operation for block in blocks for child in block.operations)
    inner = [r for child in children for r in descend(depth, rejections, child, avoided, depth + 1)]
    if inner or diagnostics is None:
        return inner
    return [Rejection(_culprit(op, first) if first else op, complaint(first), notes_of(first))]


def _is_about(diagnostic: Mlir, op: Mlir) -> bool:
    return bool(diagnostic.location == op.location and named_op(diagnostic) == op.name)


def _culprit(op: Mlir, diagnostic: Mlir) -> Mlir:
    """The op inside that a fault of structure, such as of dominance, is about."""
    there = [inner for inner in operations(op) if inner.location == diagnostic.location]
    named = [inner for inner in there if inner.name == named_op(diagnostic)]
    return (named or there or [op])[0]
