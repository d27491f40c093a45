"""What MLIR asks of modules, functions and blocks, whatever the shapes are."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tosalint.analysis.findings import Finding, Remark
from tosalint.analysis.result import Result
from tosalint.analysis.symbols import has_sound_body
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import MOST_SUGGESTIONS, suggestion
from tosalint.graph.ops import MODULE, RETURN_OF, UNREALIZED_CAST, Block, Op, Value
from tosalint.graph.types import ShapeType, Type, may_be_equal
from tosalint.rules.core.registry import Registry
from tosalint.syntax.statements import OLD_NAMES

_VISIBILITIES = (None, "public", "private", "nested")
_SYMBOLS = (*RETURN_OF, MODULE, "tosa.variable")


def _fault(op: Op, message: str, help: str | None = None) -> Finding:
    return Finding(op, Code.INVALID_IR, message, help=help)


def structure_faults(root: Op, registry: Registry) -> list[Finding]:
    rules = map(registry.descriptions.get, {found.name for found in root.first_by_template})
    terminators = {rule.name for rule in rules if rule and rule.role == "terminator"}
    special, faults = {*terminators, *_SYMBOLS}, list(_symbol_faults(root, None))
    templates = {
        found for found in root.first_by_template if found.name in special and not found.is_unread
    }
    invented = {found for found, op in root.first_by_template.items() if is_invented(op, registry)}
    watched, missing, blocks = templates | invented, list[Op](), list[Block]()
    parents = [root]
    for parent in parents:
        for block in parent.blocks():
            ops = [op for op in block.ops if op.regions or op.template in watched]
            parents += [op for op in ops if op.regions]
            missing += [op for op in ops if op.template in invented]
            blocks.append(block)
            ops = [op for op in ops if op.template in templates]
            for op in ops:
                if op.name in terminators:
                    faults += _terminator_faults(op, block)
                else:
                    faults += _symbol_faults(op, parent)
            faults += _repeated_symbols(ops)
            if parent.is_function:
                faults += _open_end(block, registry)
    return [*faults, *_open_shapes(root, blocks, registry), *_no_such_ops(missing, registry)]


def is_invented(op: Op, registry: Registry) -> bool:
    """Whether it has the name of a TOSA op that does not exist, and never did."""
    if registry.descriptions.get(op.template.name) or op.name in OLD_NAMES:
        return False
    return op.dialect == "tosa" and op.template.form != "broken"


def _no_such_ops(ops: Sequence[Op], registry: Registry) -> Iterator[Finding]:
    names = list(dict.fromkeys(op.name for op in ops))[:MOST_SUGGESTIONS]
    helps = {name: suggestion(name, registry.descriptions, cutoff=0.8) for name in names}
    for op in ops:
        help = helps.get(op.name) or "if it is new, give it a signature, or waive this error"
        yield Finding(op, Code.NO_SUCH_OP, "does not exist in TOSA", help=help)


def _open_shapes(root: Op, blocks: Sequence[Block], registry: Registry) -> Iterator[Finding]:
    firsts = root.first_by_template.items()
    others = (op for template, op in firsts if not template.name.startswith("tosa."))
    sources = [*(op.results for op in others), *(block.arguments for block in blocks)]
    if any(isinstance(value.type, ShapeType) for values in sources for value in values):
        ops = (op for block in blocks for op in block.ops if _takes_shapes(op, registry))
        yield from filter(None, map(_open_shape, ops))


def _takes_shapes(op: Op, registry: Registry) -> bool:
    rule = registry.of(op) if op.dialect == "tosa" else None
    return rule is not None and any(slot.kind == "shape" for slot in rule.schema.operands)


def _open_shape(op: Op) -> Finding | None:
    """A compiler must be able to work out each shape, so only shape ops may make one."""
    for index, value in enumerate(op.operands):
        if not isinstance(value.type, ShapeType) or (maker := value.owner) is None:
            continue
        if isinstance(maker, Op) and (maker.dialect == "tosa" or maker.template.form == "broken"):
            continue
        source = f"the result of '{maker.name}'" if isinstance(maker, Op) else "an argument"
        message = f"operand {index} is {source}, but a shape must come from TOSA's shape ops"
        help = "use tosa.const_shape, or pass a tensor and read its sizes with tosa.dim"
        return Finding(op, Code.MALFORMED_OP, message, help=help)
    return None


def _terminator_faults(op: Op, block: Block) -> Iterator[Finding]:
    parent, wanted = block.parent, {end: name for name, end in RETURN_OF.items()}.get(op.name)
    if op is not block.ops[-1]:
        if not all(
            other.template.form == "broken" for other in block.ops[block.ops.index(op) + 1 :]
        ):
            yield _fault(op, "must be the last op of its block")
    # An op that was not understood may be a function whose name is misspelt.
    elif wanted and parent.name != wanted and not parent.template.is_unread:
        yield _fault(op, f"must stand directly in a '{wanted}', but stands in a '{parent.name}'")


def _open_end(block: Block, registry: Registry) -> Iterator[Finding]:
    last, end = block.ops[-1] if block.ops else None, RETURN_OF[block.parent.name]
    is_known = last is None or last.name in (*_SYMBOLS, UNREALIZED_CAST) or registry.of(last)
    if is_known and not any(registry.role(op) == "terminator" for op in reversed(block.ops)):
        yield _fault(block.parent, "has a block with no terminator", f"end the block with '{end}'")


def _symbol_faults(op: Op, parent: Op | None) -> Iterator[Finding]:
    visibility = op.attributes.get("sym_visibility")
    if op.template.is_unread or op.name not in _SYMBOLS:
        return
    if visibility not in _VISIBILITIES:
        yield _fault(op, "has a sym_visibility that is not public, private or nested")
    if op.symbol and parent and (parent.is_function or parent.dialect == "tosa"):
        yield _fault(op, f"must stand in a module, but stands in a '{parent.name}'")
    if op.name != "tosa.variable" and (op.operands or op.results or len(op.regions) != 1):
        yield _fault(op, "must have one region, and no operands or results")
    elif op.name == MODULE:
        if len(op.regions[0]) != 1 or op.regions[0][0].arguments:
            yield _fault(op, "must have one block, with no arguments")
        for name in op.attributes.keys() - {"sym_name", "sym_visibility"}:
            if "." not in name:
                yield _fault(op, f"attribute '{name}' needs a dialect's prefix", f"write my.{name}")
    elif op.is_function:
        if op.symbol is None or op.signature is None:
            yield _fault(op, "needs the attributes 'sym_name' (a string) and 'function_type'")
        elif op.regions[0] and not has_sound_body(op):
            yield _fault(op, "has a first block whose arguments are not those of its function_type")
        elif not op.regions[0] and visibility in (None, "public"):
            yield _fault(
                op, "has no body, so it cannot be public", "write `private` before its name"
            )


def _repeated_symbols(ops: Sequence[Op]) -> Iterator[Finding]:
    firsts: dict[str, Op] = {}
    for op in ops:
        if op.symbol is not None and (first := firsts.setdefault(op.symbol, op)) is not op:
            remark = Remark(first, f"@{op.symbol} is first defined here")
            yield _fault(op, f"defines @{op.symbol} a second time")._replace(remarks=[remark])


def inexact_types(result: Result) -> list[Finding]:
    """Calls and returns need the very types of the signature. Inference mends that with casts."""
    faults: list[Finding] = []

    def compare(
        op: Op, role: str, values: Sequence[Value], types: Sequence[Type], whose: Op
    ) -> None:
        for index, (value, wanted) in enumerate(zip(values, types, strict=False)):
            if op not in result.failed and not may_be_equal(value.type, wanted):
                ours, theirs = value.type.text[:200], wanted.text[:200]
                message = (
                    f"{role} {index} is {ours}, but @{whose.symbol} has exactly {theirs} there"
                )
                faults.append(_fault(op, message, "use tensor.cast, or let inference add it"))
                return

    for call, callee in result.callees.items():
        if callee.signature:
            compare(call, "operand", call.operands, callee.signature.inputs, callee)
            compare(call, "result", call.results, callee.signature.results, callee)
    for function in result.tables:
        for last in (block.ops[-1] for block in function.blocks() if block.ops):
            if function.signature and result.registry.of(last) and last.name in RETURN_OF.values():
                compare(last, "operand", last.operands, function.signature.results, function)
    return faults
