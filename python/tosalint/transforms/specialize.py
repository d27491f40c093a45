"""Makes a model static for given input shapes: first the signatures, then all inside them."""

from collections import Counter
from collections.abc import Sequence

from tosalint.analysis.entry import InputShapes, entry_function, given_arguments
from tosalint.analysis.findings import Finding
from tosalint.analysis.frames import Frame, by_owner, reachable
from tosalint.analysis.result import Result
from tosalint.analysis.symbols import is_private
from tosalint.analysis.walker import analyse
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import errors_in
from tosalint.diagnostics.record import Diagnostic
from tosalint.graph.attributes import SymbolName
from tosalint.graph.constants import constant_of
from tosalint.graph.ops import CAST, Op
from tosalint.graph.types import TensorType
from tosalint.reports.sizes import legal_sizes, nearest_sizes
from tosalint.rewrite.rewriter import Patch, Rewriter
from tosalint.rules.core.facts import Fact, Tensor, static_part
from tosalint.transforms.checked import Checked
from tosalint.transforms.infer import own_ops, refine
from tosalint.transforms.strides import repair_strides


def specialize(
    model: Checked, shapes: InputShapes, name: str | None, padding: str | None = None
) -> list[Diagnostic]:
    """Raises RequestError for a bad request."""
    document = model.document
    if faults := document.faults():
        return faults
    if document.is_old and (contradictions := assume(model, shapes, name, padding)):
        return contradictions
    function = entry_function(model.result.root, name)
    arguments, misfits = given_arguments(function, shapes)
    if misfits:
        return document.diagnostics(misfits)
    result = _analysed_with(model.result, function, arguments)
    if errors := model.shown(result.errors):
        # If some sizes are legal, the given ones are the one mistake.
        advice = nearest_sizes(legal_sizes(model.result, function.symbol, document)[0], shapes)
        return model.shown([result.errors[0]._replace(help=advice)]) if advice else errors
    trial = model.trial()
    # The commit fails if another function calls this one with other sizes.
    if errors := errors_in(model.verify()) or trial.commit(_with_arguments(result, function)):
        return errors
    static = _made_static(trial.result, _twin(function, trial.result.root))
    warnings = model.shown(_still_dynamic(_twin(function, static.root)))
    return model.commit(static) or model.verify() or warnings


def assume(
    model: Checked, shapes: InputShapes, name: str | None, padding: str | None
) -> list[Diagnostic]:
    """Give the arguments these shapes, even if the model then has errors."""
    if model.document.faults():
        return []
    function = entry_function(model.result.root, name)
    arguments, contradictions = given_arguments(function, shapes)
    if contradictions:
        return model.document.diagnostics(contradictions)
    result = _analysed_with(model.result, function, arguments)
    model.commit(_with_arguments(result, function), despite_errors=True)
    # An old compiler took a remainder.
    if model.document.is_old and (questions := repair_strides(model, padding).questions):
        return model.document.diagnostics(questions)
    settle(model, function.symbol)
    return []


def settle(model: Checked, name: str | None) -> None:
    """Write all that is known into the types of a function and its callees."""
    entry = entry_function(model.result.root, name)
    model.commit(_made_static(model.result, entry), despite_errors=True)


def _analysed_with(plain: Result, function: Op, arguments: Sequence[Fact]) -> Result:
    return analyse(
        plain.root, plain.registry, plain.options._replace(entries={function: arguments})
    )


def _twin(function: Op, root: Op) -> Op:
    twins = (op for op in root.walk() if op.as_read is function.as_read)
    return next(op for op in twins if op.symbol == function.symbol)


def _with_arguments(result: Result, entry: Op) -> Patch:
    """Gives the entry the arguments of this analysis, and each call a callee for its shapes."""
    rewriter, table = Rewriter(result.root, result.registry), result.tables[entry]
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
            function = rewriter.duplicate(function)
            rewriter.update(function, sym_name=name, sym_visibility="private")
        functions[key(frame)] = function, name
    for frame in distinct:
        function = functions[key(frame)][0]
        twins = dict(zip(frame.owner.walk(), function.walk(), strict=True))
        for call, callee in frame.calls.items():
            if (name := functions[key(callee)][1]) != callee.owner.symbol:
                rewriter.update(twins[call], callee=SymbolName(name))
        _set_arguments(rewriter, function, frame.arguments)
    return rewriter.finish()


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


def _set_arguments(rewriter: Rewriter, function: Op, arguments: Sequence[Fact]) -> None:
    """The users get a cast to the old type, which inference drops wherever it is needless."""
    block = next(function.blocks())
    for value, fact in zip(block.arguments, arguments, strict=True):
        old = value.type
        if (
            isinstance(fact, Tensor)
            and isinstance(old, TensorType)
            and static_part(fact) != old.dims
        ):
            uses = rewriter.uses(value)
            rewriter.set_dims(value, static_part(fact))
            cast = rewriter.before(block.ops[0]).tensor_cast(value, old)
            for user, position in uses:
                rewriter.set_operand(user, position, cast)
    rewriter.set_signature(function, inputs=map(rewriter.type_of, block.arguments))


def _made_static(result: Result, entry: Op) -> Patch:
    """Refines the entry and its callees, and erases the shape arithmetic that is now done."""
    everywhere = by_owner(reachable(result.roots))
    owners = by_owner(reachable(everywhere[entry]))
    rewriter = Rewriter(result.root, result.registry)
    refine(rewriter, result, convert_results=True, static=owners)
    for op in (op for owner in owners for op in own_ops(owner, everywhere)):
        if (rule := result.registry.of(op)) is None:
            continue
        if rule.role == "assertion" and all(map(constant_of, rewriter.current(op).operands)):
            rewriter.erase(op)
        elif rule.makes_shape or op.name == CAST or (rule.is_tosa and rule.role == "constant"):
            rewriter.erase_if_dead(op)
    return rewriter.finish()


def _still_dynamic(function: Op) -> list[Finding]:
    for op in (op for op in function.walk() if op.name != CAST):
        arguments = [value for block in op.blocks() for value in block.arguments]
        for role, values in (("argument", arguments), ("result", op.results)):
            for value in values:
                if isinstance(value.type, TensorType) and not value.type.is_static:
                    help = f"give it a shape too: {value.index}=SHAPE" if op is function else None
                    message = f"{role} {value.index} is still {value.type}"
                    return [Finding(op, Code.STILL_DYNAMIC, message, help=help)]
    return []
