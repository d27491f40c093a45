"""Control flow whose condition differs between samples: all run everything, and select."""

from collections.abc import Container, Sequence

from tosalint.graph.ops import Block, Op, Value
from tosalint.rewrite.rewriter import Rewriter
from tosalint.transforms.resize.model import Model, sizes_of
from tosalint.transforms.resize.refusal import RefusalError
from tosalint.transforms.resize.samples import batched, condition_of


def next_divergent(model: Model, arguments: Sequence[int], done: Container[Op]) -> Op | None:
    """Inner ops come first, as only ops without regions can be copied."""
    varying = batched(model, arguments)
    ops = (op for op in reversed(model.ops) if op.as_read not in done)
    return next((op for op in ops if condition_of(model, op) in varying), None)


def with_selects(model: Model, op: Op) -> Rewriter:
    """The same model, in which it does no harm to run the op's regions when there is no need."""
    rewriter, (first, second) = model.rewriter(), op.blocks()
    for inner in op.walk():
        if inner is not op and model.role(inner) != "terminator" and not inner.results:
            raise RefusalError(op, f"is steered by each sample, and holds a '{inner.name}'")
    if model.kind(op) == "branch":
        yielded = [_inlined(rewriter, op, block, op.operands[1:]) for block in (first, second)]
        for result, chosen, other in zip(op.results, *yielded, strict=True):
            rewriter.substitute(result, _select(rewriter, op, op.operands[0], chosen, other))
        rewriter.erase(op)
        rewriter.note("replaced a branch on each sample's data by both sides and a select", op)
        return rewriter
    last = second.ops[-1]
    (goes_on,) = _inlined(rewriter, last, first, second.arguments)
    pairs = zip(last.operands, second.arguments, strict=True)
    rewriter.set_operands(last, [_select(rewriter, last, goes_on, *pair) for pair in pairs])
    rewriter.note("made a loop run until the last sample is done, and hold the others still", op)
    return rewriter


def _inlined(rewriter: Rewriter, user: Op, block: Block, arguments: Sequence[Value]) -> list[Value]:
    twins = dict(zip(block.arguments, arguments, strict=False))
    for op in block.ops[:-1]:
        if op.regions or op.template.is_unread or op.dialect != "tosa":
            raise RefusalError(block.parent, f"is steered by each sample, and holds a '{op.name}'")
        operands = [twins.get(value, value) for value in op.operands]
        twins.update(zip(op.results, rewriter.before(user).copy(op, operands), strict=True))
    return [twins.get(value, value) for value in block.ops[-1].operands]


def _select(rewriter: Rewriter, user: Op, flag: Value, chosen: Value, other: Value) -> Value:
    new = rewriter.before(user)
    return new.select(new.reshape(flag, (1,) * len(sizes_of(chosen))), chosen, other)
