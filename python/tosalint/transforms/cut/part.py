"""Makes some of a function's ops its whole body."""

from collections.abc import Collection, Iterable, Sequence

from tosalint.graph.attributes import Unread
from tosalint.graph.ops import RETURN_OF, Block, Op, Value
from tosalint.graph.types import UNKNOWN, ShapeType
from tosalint.rewrite.rewriter import Rewriter
from tosalint.rules.core.registry import Registry
from tosalint.syntax.heads import ARGUMENT_NOTES, NO_NOTES, RESULT_NOTES, notes_on

_NAMES_OF_BOTH_SIDES = "tf.entry_function"


def homes(function: Op) -> dict[Op, Block]:
    """The block of each op in a function."""
    return {
        op: block for parent in function.walk() for block in parent.blocks() for op in block.ops
    }


def has_plain_body(function: Op) -> bool:
    """Whether it is one block that ends in a return."""
    body, *others = function.blocks()
    return not others and bool(body.ops) and body.ops[-1].name in RETURN_OF.values()


def in_reach(function: Op, block: Block) -> list[Op]:
    """In order, the ops whose results the terminator of a block can see."""
    blocks, ops = homes(function), block.ops[:-1]
    while (parent := block.parent) is not function:
        block = blocks[parent]
        ops = block.ops[: block.ops.index(parent)] + ops
    return ops


def reads(op: Op) -> list[Value]:
    """Its operands, and all that the ops in its regions use."""
    return [value for inner in op.walk() for value in inner.operands]


def upstream(ops: Iterable[Op], within: Collection[Op], ends: Collection[Value] = ()) -> set[Op]:
    """These ops, and those `within` that lead to them other than through the `ends`."""
    found = set(waiting := list(ops))
    while waiting:
        for value in reads(waiting.pop()):
            maker = value.owner
            if isinstance(maker, Op) and maker in within and not (value in ends or maker in found):
                found.add(maker)
                waiting.append(maker)
    return found


def is_static(op: Op, registry: Registry) -> bool:
    """Whether it makes a constant or a shape, which an op may need at compile time."""
    is_shape = any(isinstance(value.type, ShapeType) for value in op.results)
    return is_shape or registry.role(op) == "constant"


def can_cross(value: Value) -> bool:
    """Whether it can be an argument or result. A shape must be known at compile time."""
    return value.type is not UNKNOWN and not isinstance(value.type, ShapeType)


def carve(
    rewriter: Rewriter,
    function: Op,
    kept: Sequence[Op],
    inputs: Sequence[Value] = (),
    outputs: Sequence[Value] | None = None,
) -> None:
    """Leave only the `kept` ops, which are in order and in the reach of one block.

    The arguments are the old ones that are still used, then whatever else the ops lack, and then
    the `inputs`. By default the results are those that were returned or have no user.
    """
    body = next(function.blocks())
    end, staying = body.ops[-1], set(map(rewriter.current, kept))
    returned, present = list(rewriter.current(end).operands), set(rewriter.ops_in(body))
    rewriter.move([op for op in kept if rewriter.current(op) not in present], before=end)
    rewriter.set_operands(end, ())
    for op in body.ops[:-1]:
        if rewriter.current(op) not in staying:
            rewriter.erase(op)
    if outputs is None:
        made = (value for op in rewriter.ops_in(body) if op in staying for value in op.results)
        outputs = [v for v in made if can_cross(v) and (v in returned or not rewriter.uses(v))]
    rewriter.set_operands(end, outputs)
    results, old = list(rewriter.current(end).operands), list(rewriter.current(body).arguments)
    arguments = _take_arguments(rewriter, function, [*map(rewriter.current, inputs)])
    rewriter.restate_signature(function)
    _restate_notes(
        rewriter, function, {ARGUMENT_NOTES: (old, arguments), RESULT_NOTES: (returned, results)}
    )


def _take_arguments(rewriter: Rewriter, function: Op, inputs: Sequence[Value]) -> list[Value]:
    """Gives the values that the new arguments stand for."""
    body, ops = rewriter.current(next(function.blocks())), rewriter.walk(function)[1:]
    defined = {value for op in ops for value in op.results}
    defined |= {value for op in ops for block in op.blocks() for value in block.arguments}
    used = dict.fromkeys(value for op in ops for value in op.operands)
    lacking = [value for value in body.arguments if value in used]
    lacking += [value for value in used if value not in defined and value.owner is not body]
    sources = [*(value for value in lacking if value not in inputs), *inputs]
    taken, names = {value.name for value in defined}, []
    for value in sources:
        names.append(None if value.name in taken or "#" in (value.name or "") else value.name)
        taken.add(value.name)
    rewriter.set_arguments(body, sources, names)
    return sources


def _restate_notes(
    rewriter: Rewriter, function: Op, sides: dict[str, tuple[list[Value], list[Value]]]
) -> None:
    """An argument or result that stays keeps its attributes, such as its name."""
    if all(old == new for old, new in sides.values()):
        return
    function = rewriter.current(function)
    attributes, spelled = dict(function.attributes), dict(function.template.spelled)
    attributes.pop(_NAMES_OF_BOTH_SIDES, None)
    for side, (old, new) in sides.items():
        known = dict(zip(old, notes_on(function, side, len(old)), strict=True))
        notes = [known.get(value, NO_NOTES) for value in new]
        attributes.pop(side, None)
        if set(notes) - {NO_NOTES}:
            attributes[side], spelled[side] = Unread(), f"[{', '.join(notes)}]"
    spelled = {name: text for name, text in spelled.items() if name in attributes}
    rewriter.respell(function, function.name, None, attributes, spelled)
