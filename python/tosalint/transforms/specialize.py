"""Makes a model static for given input shapes: first the signatures, then all inside them."""

from collections import Counter
from collections.abc import Sequence

from tosalint.analysis.findings import Finding
from tosalint.analysis.frames import Frame, by_owner, reachable
from tosalint.analysis.result import Result
from tosalint.analysis.symbols import is_private
from tosalint.diagnostics.codes import Code
from tosalint.graph.attributes import SymbolName
from tosalint.graph.ops import Op, Value
from tosalint.graph.patch import Patch
from tosalint.graph.types import TensorType
from tosalint.rules.core.facts import Fact, Tensor, static_part
from tosalint.transforms.casts import CAST
from tosalint.transforms.infer import own_ops, refined


def with_arguments(result: Result, entry: Op) -> Patch:
    """Gives the entry the arguments of this analysis, and each call a callee for its shapes."""
    patch, table = Patch(result.root), result.tables[entry]
    frames = reachable(frame for frame in result.roots if frame.owner is entry)

    def key(frame: Frame) -> tuple[object, ...]:
        return frame.owner, *map(static_part, frame.arguments)

    distinct = list({key(frame): frame for frame in reversed(frames)}.values())[::-1]
    in_place = _changed_in_place(result, frames)
    taken, counts = set(table.symbols), Counter[Op]()
    functions: dict[tuple[object, ...], tuple[Op, str]] = {}
    for frame in distinct:
        function, name = frame.owner, frame.owner.symbol or ""
        counts[function] += 1
        if counts[function] > 1 or function not in in_place:
            while (name := f"{function.symbol}_{counts[function]}") in taken:
                counts[function] += 1
            taken.add(name)
            function = patch.duplicate(function)
            patch.set_attributes(function, sym_name=name, sym_visibility="private")
        functions[key(frame)] = function, name
    for frame in distinct:
        function = functions[key(frame)][0]
        twins = dict(zip(frame.owner.walk(), function.walk(), strict=True))
        for call, callee in frame.calls.items():
            if (name := functions[key(callee)][1]) != callee.owner.symbol:
                patch.set_attributes(twins[call], callee=SymbolName(name))
        _set_arguments(patch, function, frame.arguments)
    return patch


def _changed_in_place(result: Result, frames: Sequence[Frame]) -> set[Op]:
    """The entry, and the private functions that nothing will call with their old types."""
    entry = frames[0].owner
    table = result.tables[entry]
    uses: Counter[object] = Counter(
        op.attributes.get("callee")
        for op in result.root.walk()
        if result.registry.role(op) == "call"
    )
    chosen = set()
    # A function's last frame comes after all frames of its callers.
    for owner, last in reversed({frame.owner: frame for frame in reversed(frames)}.items()):
        is_hidden = is_private(owner) and owner.symbol not in table.escaped and table.complete
        if owner is entry or (is_hidden and not uses[SymbolName(owner.symbol or "")]):
            chosen.add(owner)
            uses.subtract(call.attributes["callee"] for call in last.calls)
    return chosen


def _set_arguments(patch: Patch, function: Op, arguments: Sequence[Fact]) -> None:
    """The users get a cast to the old type, which inference drops wherever it is needless."""
    block = next(function.blocks())
    values = list(block.arguments)
    for old, fact in zip(block.arguments, arguments, strict=True):
        if isinstance(fact, Tensor) and isinstance(old.type, TensorType):
            written = old.type.with_dims(static_part(fact))
            if written != old.type:
                new = values[old.index] = Value(written, block, old.index, old.name)
                patch.substitutes[old] = patch.insert(block.ops[0], CAST, [new], old.type)
    if values != list(block.arguments):
        patch.arguments[block] = values
        patch.set_signature(function, inputs=tuple(value.type for value in values))


def made_static(result: Result, entry: Op) -> Patch:
    """Refines the entry and its callees, and erases the shape arithmetic that is now done."""
    everywhere = by_owner(reachable(result.roots))
    owners = by_owner(reachable(everywhere[entry]))
    patch = refined(result, convert_results=True, static=owners)
    inside = {op for owner in owners for op in own_ops(owner, everywhere)}

    def may_go(op: Op) -> bool:
        rule = result.registry.of(op)
        if rule is None or op not in inside:
            return False
        if rule.role == "assertion":
            makers = [value.owner for value in patch.operands_of(op)]
            return all(isinstance(maker, Op) and not maker.operands for maker in makers)
        return rule.makes_shape or op.name == CAST or (rule.is_tosa and rule.role == "constant")

    patch.erase_unused(may_go)
    return patch


def still_dynamic(function: Op) -> list[Finding]:
    for op in (op for op in function.walk() if op.name != CAST):
        arguments = [value for block in op.blocks() for value in block.arguments]
        for role, values in (("argument", arguments), ("result", op.results)):
            for value in values:
                if isinstance(value.type, TensorType) and not value.type.is_static:
                    help = f"give it a shape too: {value.index}=SHAPE" if op is function else None
                    message = f"{role} {value.index} is still {value.type}"
                    return [Finding(op, Code.STILL_DYNAMIC, message, help=help)]
    return []
