"""Which ops decide the sizes that another op sees."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from tosalint.analysis.frames import reachable
from tosalint.analysis.result import Result
from tosalint.graph.ops import Block, Op, Value
from tosalint.graph.types import ShapeType, TensorType
from tosalint.rules.core.facts import sizes_in


def deciding(result: Result, ops: Iterable[Op]) -> set[Op]:
    """The ops whose dims past the batch reach these with no declared type in between."""
    stack = [(value, False) for op in ops for value in (*op.operands, *_handed_back(result, op))]
    if not stack:
        return set()
    facts = {
        value: fact for frame in reachable(result.roots) for value, fact in frame.facts.items()
    }
    calls: dict[Op, list[Op]] = {}
    for call, callee in result.callees.items():
        calls.setdefault(callee, []).append(call)

    def batch(value: Value) -> object:
        return sizes_in(facts[value])[:1] if value in facts else None

    found, seen = set(), set()
    while stack:
        value, only_batch = state = stack.pop()
        written = value.type
        is_open = isinstance(written, TensorType) and not written.is_static
        if state in seen or not (is_open or isinstance(written, ShapeType)):
            continue
        seen.add(state)
        if isinstance(written, TensorType) and written.dims and None not in written.dims[1:]:
            only_batch = True
        if isinstance(value.owner, Op) and not only_batch:
            found.add(value.owner)
        for source in _sources(result, value, calls):
            stack.append((source, only_batch and batch(source) == batch(value)))
    return found


def _handed_back(result: Result, op: Op) -> Iterator[Value]:
    """What the op's regions yield, or its callee returns."""
    for block in result.callees.get(op, op).blocks():
        yield from block.ops[-1].operands if block.ops else ()


def _sources(result: Result, value: Value, calls: Mapping[Op, Sequence[Op]]) -> Iterator[Value]:
    owner = value.owner
    if isinstance(owner, Block):
        for user in calls.get(owner.parent, [owner.parent]):
            yield from user.operands[-len(owner.arguments) :][value.index : value.index + 1]
    elif owner and (owner.regions or owner in result.callees):
        yield from _handed_back(result, owner)
    elif owner:
        yield from owner.operands
