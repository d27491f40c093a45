"""Makes a model static for given input shapes."""

from collections.abc import Sequence

from tosalint.analysis.findings import Finding
from tosalint.analysis.frames import Frame, by_owner, common, reachable
from tosalint.analysis.input_shapes import (
    InputShapes,
    entry_function,
    given_arguments,
    nearest_sizes,
)
from tosalint.analysis.legal_sizes import legal_sizes
from tosalint.analysis.refinement import CAST, own_ops
from tosalint.analysis.symbols import is_private
from tosalint.analysis.walker import Analysis, Options
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.record import Diagnostic
from tosalint.graph.attributes import spell_indices
from tosalint.graph.ops import Op
from tosalint.graph.types import Dims, ShapeType, TensorType
from tosalint.mlir.bindings import Mlir, create, ir_of, tensor_like
from tosalint.mlir.read import operations
from tosalint.mlir.unit import Unit
from tosalint.mlir.write import is_unused, set_signature
from tosalint.rules import RULES
from tosalint.rules.facts import Fact, Tensor, static_part

_WILDCARD_OPERAND = {"tosa.reshape": -1, "tosa.reshape_block_scaled": -1, "tosa.slice": 2}


def specialize(unit: Unit, shapes: InputShapes, name: str | None) -> list[Diagnostic]:
    """Changes nothing if the shapes are refused. Raises RequestError for a bad request."""
    if unit.graph.oversized:
        return unit.rule_errors()
    function = entry_function(unit.graph.root, name)
    arguments, contradictions = given_arguments(function, shapes)
    if contradictions:
        return unit.diagnostics(contradictions)
    analysis = Analysis(unit.graph.root, Options(unit.partial, entries={function: arguments}))
    if analysis.findings:
        legal = legal_sizes(unit.graph.root, function, unit, unit.partial)
        if advice := nearest_sizes(legal, shapes):  # the sizes are the one mistake
            return unit.diagnostics([analysis.findings[0]._replace(help=advice)])
        return unit.diagnostics(analysis.findings)
    if errors := [found for found in unit.verify() if found.severity == "error"]:
        return errors

    entry = unit.graph.handle(function)
    _give_each_call_its_callee(unit, analysis, function)
    _set_arguments(entry, arguments)
    unit.changed()
    function = next(op for op in unit.graph.ops if unit.graph.handle(op) == entry)
    if errors := unit.rule_errors():  # another function calls this one with other sizes
        return errors
    everywhere = by_owner(reachable(unit.analyse().roots))
    owners = by_owner(reachable(everywhere[function]))
    handles = [unit.graph.handle(owner) for owner in owners]
    folds = [fold for owner in owners for fold in _folds(unit, owner, everywhere)]
    unit.infer(convert_results=True, specialized=owners)
    for fold in folds:
        _fold(unit.ir, *fold)
    for handle in handles:
        _erase_dead_ops(handle)
    unit.changed()
    return unit.verify() or _still_dynamic(unit, entry)


def _set_arguments(function: Mlir, arguments: Sequence[Fact]) -> None:
    """The users get a cast to the old type, which inference drops wherever it is needless."""
    entry, location = function.regions[0].blocks[0], function.location
    for value, fact in zip(entry.arguments, arguments, strict=True):
        old = value.type
        if (
            isinstance(fact, Tensor)
            and (new := tensor_like(old, static_part(fact), location)) != old
        ):
            value.set_type(new)
            place = ir_of(function).InsertionPoint.at_block_begin(entry)
            cast = create(CAST, [old], [value], loc=location, ip=place)
            value.replace_all_uses_except(cast, cast.owner.operation)
    set_signature(function, inputs=[value.type for value in entry.arguments])


def _give_each_call_its_callee(unit: Unit, analysis: Analysis, entry: Op) -> None:
    """Copy each callee once for each list of shapes that it is called with."""
    graph, ir, table = unit.graph, unit.ir, analysis.tables[entry]
    copies: dict[tuple[object, ...], Mlir] = {}
    taken, frames = set(table.symbols), reachable(f for f in analysis.roots if f.owner is entry)

    def key(frame: Frame) -> tuple[object, ...]:
        return frame.owner, *map(static_part, frame.arguments)

    for frame in frames[1:]:
        if key(frame) not in copies:
            original = graph.handle(frame.owner)
            name = next(
                n
                for k in range(1, len(taken) + 2)
                if (n := f"{frame.owner.symbol}_{k}") not in taken
            )
            taken.add(name)
            copy = copies[key(frame)] = original.clone(ip=ir.InsertionPoint(original)).operation
            copy.attributes["sym_name"] = ir.StringAttr.get(name, copy.context)
            copy.attributes["sym_visibility"] = ir.StringAttr.get("private", copy.context)
    copies[key(frames[0])] = graph.handle(entry)
    for frame in frames:
        inside = operations(copies[key(frame)])
        for call, callee in frame.calls.items():
            name = copies[key(callee)].attributes["sym_name"].value
            target = ir.FlatSymbolRefAttr.get(name, unit.root.context)
            inside[call.number - frame.owner.number].attributes["callee"] = target
    for frame in {key(frame): frame for frame in frames[1:]}.values():
        _set_arguments(copies[key(frame)], frame.arguments)
    for owner, callers in by_owner(frames[1:]).items():  # callers come before their callees
        if is_private(owner) and owner.symbol not in table.escaped:
            _replace_if_uncalled(ir, graph.handle(owner), copies[key(callers[0])])


def _replace_if_uncalled(ir: Mlir, original: Mlir, copy: Mlir) -> None:
    module, name = original.parent, original.attributes["sym_name"].value
    calls = [op for op in operations(module) if op.name == "func.call"]
    if all(call.attributes["callee"].value != name for call in calls):
        original.erase()
        ir.SymbolTable.replace_all_symbol_uses(copy.attributes["sym_name"].value, name, module)
        ir.SymbolTable.set_symbol_name(copy, name)


def _folds(unit: Unit, owner: Op, frames: dict[Op, list[Frame]]) -> list[tuple[Mlir, int, Dims]]:
    """Each shape operand that can be a plain constant, with its entries."""
    folds = []
    for op in own_ops(owner, frames):
        for position, value in enumerate(op.operands):
            if not isinstance(value.type, ShapeType):
                continue
            entries = common([static_part(frame.facts[value]) for frame in frames[owner]]) or ()
            known = entries
            if _WILDCARD_OPERAND.get(op.name) in (position, position - len(op.operands)):
                dims = common([static_part(f.facts[op.results[0]]) for f in frames[owner]]) or ()
                known = tuple(new or old for new, old in zip(dims, entries, strict=True))
            is_constant = isinstance(value.owner, Op) and value.owner.name == "tosa.const_shape"
            if None not in known and (known != entries or not is_constant):
                folds.append((unit.graph.handle(op), position, known))
    return folds


def _fold(ir: Mlir, user: Mlir, position: int, entries: Dims) -> None:
    with user.context, user.location, ir.InsertionPoint(user):
        attributes = {"values": ir.Attribute.parse(spell_indices(entries))}
        written = user.operands[position].type
        user.operands[position] = create("tosa.const_shape", [written], [], attributes=attributes)


def _erase_dead_ops(function: Mlir) -> None:
    for op in reversed(operations(function)):
        if op.name == CAST and op.operands[0].type == op.results[0].type:
            op.results[0].replace_all_uses_with(op.operands[0])
        if op.name == "tosa.assert_equal_shape":
            owners = [getattr(operand.owner, "name", "") for operand in op.operands]
            removable = owners == ["tosa.const_shape"] * 2
        else:
            makes_shape = op.name in RULES and [s.kind for s in RULES[op.name].results] == ["shape"]
            removable = makes_shape or op.name in ("tosa.const", CAST)
        if removable and is_unused(op):
            op.erase()


def _still_dynamic(unit: Unit, entry: Mlir) -> list[Diagnostic]:
    function = next(op for op in unit.graph.ops if unit.graph.handle(op) == entry)
    for op in (op for op in function.walk() if op.name != CAST):
        arguments = [value for block in op.blocks() for value in block.arguments]
        for role, values in (("argument", arguments), ("result", op.results)):
            for value in values:
                written = value.type
                if isinstance(written, TensorType) and (
                    written.dims is None or None in written.dims
                ):
                    help = f"give it a shape too: {value.index}=SHAPE" if op is function else None
                    message = f"{role} {value.index} is still {written}"
                    return unit.diagnostics([Finding(op, Code.STILL_DYNAMIC, message, help=help)])
    return []
