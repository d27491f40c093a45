"""Passes into the regions of cond_if and while_loop the outer values that they use."""

from collections.abc import Iterator

from tosalint.graph.ops import Block, Op, Value
from tosalint.graph.patch import Patch
from tosalint.graph.types import TensorType
from tosalint.rules.core.registry import Registry


def isolated(root: Op, registry: Registry) -> Patch:
    patch, copied = Patch(root), set[Op]()
    # Inner regions go first, as what they pass in is a use in the region around them.
    for op in reversed([op for op in root.walk() if op.regions]):
        if op.name in ("tosa.cond_if", "tosa.while_loop") and _is_sound(op):
            _isolate(patch, op, registry, copied)
    if copied:
        patch.erase_unused(copied.__contains__)
    return patch


def _is_sound(op: Op) -> bool:
    blocks = [region[0] for region in op.regions if len(region) == 1 and region[0].ops]
    return len(blocks) == 2 and all(block.ops[-1].name == "tosa.yield" for block in blocks)


def _outer_uses(patch: Patch, block: Block) -> Iterator[tuple[Op, int, Value]]:
    inside: set[object] = set()
    blocks, ops = [block], []
    for found in blocks:
        ops += (members := patch.ops_in(found))
        blocks += [inner for op in members for inner in op.blocks()]
    inside.update(blocks, ops)
    for op in ops:
        for position, value in enumerate(patch.operands_of(op)):
            if value.owner not in inside:
                yield op, position, value


def _must_stay_constant(op: Op, position: int, value: Value, registry: Registry) -> bool:
    rule, maker = registry.of(op), value.owner
    if not (rule and isinstance(maker, Op) and registry.role(maker) == "constant"):
        return False
    names = [slot.name for slot in rule.schema.operands][position : position + 1]
    return not isinstance(value.type, TensorType) or any(n in rule.compile_time for n in names)


def _isolate(patch: Patch, op: Op, registry: Registry, copied: set[Op]) -> None:
    uses: list[tuple[Block, Op, int, Value]] = []
    for block in op.blocks():
        for user, position, value in list(_outer_uses(patch, block)):
            if _must_stay_constant(user, position, value, registry):
                maker = value.owner
                assert isinstance(maker, Op)
                patch.set_operand(user, position, patch.copy_before(user, maker))
                copied.add(maker)
            elif isinstance(value.type, TensorType):
                uses.append((block, user, position, value))
    passed = list(dict.fromkeys(value for *_, value in uses))
    if not passed:
        return
    patch.set_operands(op, [*op.operands, *passed])
    inner: dict[tuple[Block, Value], Value] = {}
    for block in op.blocks():
        added = [Value(v.type, block, n) for n, v in enumerate(passed, len(block.arguments))]
        inner.update(((block, value), new) for value, new in zip(passed, added, strict=True))
        patch.arguments[block] = [*block.arguments, *added]
    for block, user, position, value in uses:
        patch.set_operand(user, position, inner[block, value])
    if op.name == "tosa.while_loop":
        body = op.regions[1][0]
        carried = [inner[body, value] for value in passed]
        patch.set_operands(body.ops[-1], [*patch.operands_of(body.ops[-1]), *carried])
        more = [Value(value.type, op, n) for n, value in enumerate(passed, len(op.results))]
        patch.results[op] = [*op.results, *more]
