"""Which values of a model differ from one sample to the next."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from tosalint.graph.ops import Op, Value
from tosalint.transforms.resize.model import Model, body_of

Holder = Value | str
"""A value, or the name of a variable."""


def condition_of(model: Model, op: Op) -> Value | None:
    """What steers a branch or a loop."""
    if model.kind(op) == "loop":
        return op.regions[0][0].ops[-1].operands[0]
    return op.operands[0] if model.kind(op) == "branch" else None


def _links(model: Model, op: Op) -> Iterator[tuple[Holder, Holder]]:
    """Each pair of which the second is batched if the first is."""
    kind, blocks = model.kind(op), list(op.blocks())
    if callee := model.callee(op):
        # All calls share one body, so they must agree.
        body = body_of(callee)
        yield from zip(op.operands, body.arguments, strict=True)
        yield from zip(body.ops[-1].operands, op.results, strict=True)
    elif kind == "branch":
        for block in blocks:
            yield from zip(op.operands[1:], block.arguments, strict=False)
            yield from zip(block.ops[-1].operands, op.results, strict=True)
    elif kind == "loop":
        yield from zip(op.operands, op.results, strict=True)
        yield from zip(blocks[1].ops[-1].operands, op.results, strict=True)
        for block in blocks:
            yield from zip(op.results, block.arguments, strict=True)
    elif kind == "state":
        yield (op.operands[0], op.variable) if op.operands else (op.variable, op.results[0])
    else:
        yield from ((operand, result) for operand in op.operands for result in op.results)


def batched(model: Model, arguments: Iterable[int]) -> set[Holder]:
    followers: dict[Holder, list[Holder]] = defaultdict(list)
    for op in model.ops:
        for source, target in _links(model, op):
            followers[source].append(target)
    pending: list[Holder] = [body_of(model.function).arguments[index] for index in arguments]
    found: set[Holder] = set()
    while pending:
        if (holder := pending.pop()) not in found:
            found.add(holder)
            pending += followers[holder]
    return found
