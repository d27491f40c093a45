"""The part of a model between some of its values."""

from collections.abc import Sequence

from tosalint.analysis.frames import by_owner, common, reachable
from tosalint.analysis.result import Result
from tosalint.analysis.symbols import functions_in
from tosalint.diagnostics.errors import RequestError
from tosalint.graph.ops import Block, Op, Value
from tosalint.graph.types import UNKNOWN, TensorType
from tosalint.rewrite.rewriter import Rewriter
from tosalint.rules.core.facts import Tensor, static_part
from tosalint.transforms.cut.naming import defined_in
from tosalint.transforms.cut.part import (
    can_cross,
    carve,
    has_plain_body,
    homes,
    in_reach,
    reads,
    upstream,
)
from tosalint.transforms.cut.symbols import READ, WRITE, Members, make_public


def function_of(root: Op, value: Value) -> Op:
    for function in reversed(functions_in(root)):
        if value in defined_in(function):
            return function
    raise RequestError(f"{_spelled(value)} is in no function")


def cut(result: Result, function: Op, inputs: Sequence[Value], outputs: Sequence[Value]) -> Op:
    """Without outputs the part goes to the end of its block. Raises RequestError."""
    if not has_plain_body(function):
        raise RequestError(f"@{function.symbol} must be one block that ends in a return")
    if repeated := [value for n, value in enumerate(inputs) if value in inputs[:n]]:
        raise RequestError(f"{_spelled(repeated[0])} can become only one argument")
    block = _innermost_block(function, [*inputs, *outputs])
    members, ops = Members(result.root), in_reach(function, block)
    if outputs:
        makers = {value.owner for value in outputs}
        ops = ops[: max((n + 1 for n, op in enumerate(ops) if op in makers), default=0)]
    acting = [] if outputs else _acting(ops, inputs, block, members)
    outputs = outputs or block.ops[-1].operands
    kept = _needed(ops, inputs, outputs, acting, members)
    if function in members.needed_by(inner for op in kept for inner in op.walk()):
        raise RequestError(f"this part calls @{function.symbol}, whose signature it would change")
    rewriter = Rewriter(result.root, result.registry)
    carve(rewriter, function, [op for op in ops if op in kept], inputs, outputs)
    for value in rewriter.current(next(function.blocks())).arguments:
        _require_crossing(value)
    _sharpen(rewriter, result, function)
    make_public(rewriter, function)
    members.keep_only(rewriter, [function])
    return rewriter.finish().root


def _spelled(value: Value) -> str:
    return value.name or "a value"


def _require_crossing(value: Value) -> None:
    if not can_cross(value):
        problem = "has no known type" if value.type is UNKNOWN else "is a shape"
        raise RequestError(f"{_spelled(value)} {problem}, so it cannot be passed in or out")


def _innermost_block(function: Op, values: Sequence[Value]) -> Block:
    blocks, own = homes(function), set(defined_in(function))
    for value in values:
        if value not in own:
            raise RequestError(f"{_spelled(value)} is not in @{function.symbol}, as the part is")
        _require_crossing(value)

    def home(value: Value) -> Block:
        assert value.owner is not None
        return value.owner if isinstance(value.owner, Block) else blocks[value.owner]

    if not values:
        return next(function.blocks())
    deepest = max(values, key=lambda value: home(value).parent.number)
    visible = {*in_reach(function, block := home(deepest)), block}
    while block.parent is not function:
        visible.add(block := blocks[block.parent])
    if hidden := [value for value in values if value.owner not in visible]:
        where = f"{_spelled(deepest)} is in a region that cannot see {_spelled(hidden[0])}"
        raise RequestError(f"{where}; cut inside the region, or around its op")
    return home(deepest)


def _acting(ops: list[Op], inputs: Sequence[Value], block: Block, members: Members) -> list[Op]:
    """The writes and assertions that follow from the inputs, or all if there are none."""
    reached, own, found = set(inputs), set(block.ops), []
    for op in ops:
        if not inputs or not reached.isdisjoint(reads(op)):
            reached.update(op.results)
            if op in own and (not op.results or members.variables(op, WRITE)):
                found.append(op)
    return found


def _needed(
    ops: list[Op],
    inputs: Sequence[Value],
    outputs: Sequence[Value],
    acting: list[Op],
    members: Members,
) -> set[Op]:
    """What leads to the outputs and the acting ops, also through a variable."""
    within, ends = set(ops), set(inputs)
    makers = {value.owner for value in outputs if value not in ends}
    writes = {op: names for op in ops if (names := members.variables(op, WRITE))}
    kept, wanted = set[Op](), [*acting, *(op for op in ops if op in makers)]
    while wanted:
        kept |= upstream(wanted, within, ends)
        read = {name for op in kept for name in members.variables(op, READ)} if writes else set()
        wanted = [op for op, names in writes.items() if names & read and op not in kept]
    return kept


def _sharpen(rewriter: Rewriter, result: Result, function: Op) -> None:
    """A new argument gets the sizes that were inferred for it, as a fault may rest on them."""
    frames = by_owner(reachable(result.roots)).get(function, [])
    body = rewriter.current(next(function.blocks()))
    for value in defined_in(function):
        argument, written = rewriter.current(value), value.type
        facts = [frame.facts.get(value) for frame in frames]
        if argument.owner is not body or value.maker is function or not facts:
            continue
        dims = common([static_part(fact) if isinstance(fact, Tensor) else None for fact in facts])
        if isinstance(written, TensorType) and dims is not None and dims != written.dims:
            # An op of another dialect, a call or a region may need the very type.
            strict = [
                (user, position)
                for user, position in rewriter.uses(argument)
                if user.dialect != "tosa" or user.regions or user.name == "tosa.yield"
            ]
            rewriter.set_dims(argument, dims)
            cast = rewriter.before(rewriter.ops_in(body)[0]).tensor_cast(argument, written)
            for user, position in strict:
                rewriter.set_operand(user, position, cast)
    rewriter.restate_signature(function)
