"""Passes into the regions of cond_if and while_loop the outer values that they use."""

from tosalint.graph.ops import Block, Op, Value
from tosalint.graph.types import TensorType
from tosalint.rewrite.rewriter import Rewriter
from tosalint.rules.core.registry import Registry


def isolate_regions(rewriter: Rewriter) -> None:
    # Inner regions go first, as what they pass in is a use in the region around them.
    for op in reversed(rewriter.walk()):
        if op.name in ("tosa.cond_if", "tosa.while_loop") and _is_sound(op):
            _isolate(rewriter, op)


def _is_sound(op: Op) -> bool:
    blocks = [region[0] for region in op.regions if len(region) == 1 and region[0].ops]
    return len(blocks) == 2 and all(block.ops[-1].name == "tosa.yield" for block in blocks)


def _outer_uses(rewriter: Rewriter, block: Block) -> list[tuple[Op, int, Value]]:
    ops = [inner for op in rewriter.ops_in(block) for inner in rewriter.walk(op)]
    inside = {block, *ops, *(inner for op in ops for inner in op.blocks())}
    uses = ((op, *operand) for op in ops for operand in enumerate(op.operands))
    return [use for use in uses if use[2].owner not in inside]


def _must_stay_constant(op: Op, position: int, value: Value, registry: Registry) -> bool:
    rule, maker = registry.of(op), value.owner
    if not (rule and isinstance(maker, Op) and registry.role(maker) == "constant"):
        return False
    names = [slot.name for slot in rule.schema.operands][position : position + 1]
    return not isinstance(value.type, TensorType) or any(n in rule.compile_time for n in names)


def _isolate(rewriter: Rewriter, op: Op) -> None:
    uses: list[tuple[Block, Op, int, Value]] = []
    for block in op.blocks():
        for user, position, value in _outer_uses(rewriter, block):
            if _must_stay_constant(user, position, value, rewriter.registry):
                assert isinstance(value.owner, Op)
                rewriter.set_operand(user, position, *rewriter.before(user).copy(value.owner))
            elif isinstance(value.type, TensorType):
                uses.append((block, user, position, value))
    passed = list(dict.fromkeys(value for *_, value in uses))
    if not passed:
        return
    rewriter.set_operands(op, [*op.operands, *passed])
    inner = {(b, v): rewriter.add_argument(b, v.type) for b in op.blocks() for v in passed}
    for block, user, position, value in uses:
        rewriter.set_operand(user, position, inner[block, value])
    if op.name == "tosa.while_loop":
        last = (body := op.regions[1][0]).ops[-1]
        rewriter.set_operands(last, [*last.operands, *(inner[body, value] for value in passed)])
        for value in passed:
            rewriter.add_result(op, value.type)
