"""Makes an op from plain Python values, with the result types that its rule gives."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from tosalint.analysis.findings import Finding
from tosalint.analysis.walker import analyse
from tosalint.diagnostics.codes import Code
from tosalint.graph.attributes import Attribute, Enumerator, Integers, Number, SymbolName
from tosalint.graph.constants import constant_of
from tosalint.graph.ops import MODULE, Block, Op, Region, Template, Value
from tosalint.graph.schema import ARRAY_BITS, ENUMS, Field
from tosalint.graph.types import Element, OtherType, ShapeType, TensorType, Type, element_named
from tosalint.rules.core.description import Description
from tosalint.rules.core.facts import Fact, sizes_in, static_part
from tosalint.rules.core.registry import Registry
from tosalint.rules.core.type_tables import BLOCKS, TypeTable, entry
from tosalint.solver.forms import resolve

Wanted = Element | Type | None
"""What the caller has chosen of a result: its element type, its whole type, or nothing."""

_FLAG = element_named("i1")
_QUANTIZED_AXIS = re.compile(r"!quant\.uniform<[^,]*?:[a-z]\w*:(\d+|\{)")
_MOVED = "moves or changes the axis along which its !quant type has its scales"
_MOVED_HELP = (
    "upstream gives the result the same type, with the scales in the wrong place; "
    "rearrange the array before you make it a constant, or work on the plain storage type"
)


class Typed(NamedTuple):
    op: Op
    errors: Sequence[Finding]
    objections: Sequence[Finding]
    """Why its `!quant` types are wrong, or why upstream would refuse them."""
    facts: Mapping[Value, Fact]


def attribute_for(field: Field | None, value: Any) -> Attribute:
    """From a list, an integer, an enum's case or an element type. An attribute stays as it is."""
    kind = field.kind if field else None
    if isinstance(value, Element):
        return OtherType(value.text)
    if kind in ARRAY_BITS and not isinstance(value, Integers):
        return Integers(tuple(value), ARRAY_BITS[kind])
    if kind == "i32" and isinstance(value, int):
        return Number(value, element_named(kind))
    if kind in ENUMS and isinstance(value, str):
        return Enumerator(kind, value)
    found: Attribute = SymbolName(value) if kind == "symbol" and isinstance(value, str) else value
    return found


def op_of(template: Template, operands: Sequence[Value]) -> Op:
    op = Op(template, list(operands), 0)
    op.results = [Value(written, op, n) for n, written in enumerate(template.result_types)]
    return op


def holding(template: Template, ops: Iterable[Op], arguments: Iterable[Type] = ()) -> Op:
    """A module or function, made only to be analysed."""
    holder = Op(template, (), 0)
    holder.regions = [[block := Block(holder)]]
    block.ops = list(ops)
    block.arguments = [Value(written, block, n) for n, written in enumerate(arguments)]
    return holder


def with_makers(op: Op, counts: Callable[[Value], bool]) -> list[Op]:
    """The op, after the ops that make those of its operands that count, and so on."""
    order: dict[Op, None] = {}
    seen, stack = set[Op](), [(op, False)]
    while stack:
        found, is_ready = stack.pop()
        if is_ready:
            order[found] = None
        elif found not in seen:
            seen.add(found)
            stack.append((found, True))
            stack += (
                (value.owner, False)
                for value in reversed(found.operands)
                if isinstance(value.owner, Op) and counts(value)
            )
    return list(order)


def typed_op(
    rule: Description,
    operands: Sequence[Value],
    attributes: Mapping[str, Attribute],
    registry: Registry,
    wanted: Sequence[Wanted] = (),
    regions: Sequence[Region] = (),
    symbols: Sequence[Op] = (),
) -> Typed:
    """The rule sees the constants and shape ops that feed the op, and other operands' types.

    An op that breaks its rule gets unranked results. `symbols` are the ops that it names.
    """
    name = rule.name.partition(":")[0]
    failures = []
    for types in product(*_candidates(rule, operands, attributes, wanted)):
        op = op_of(Template(name, attributes, types), operands)
        op.regions = regions
        for block in op.blocks():
            block.parent = op
        ops = [*symbols, *with_makers(op, _steers)]
        analysis = analyse(module := holding(Template(MODULE, {}, ()), ops), registry)
        facts = analysis.roots[0].facts
        if op in analysis.failed:
            failures.append(Typed(op, analysis.errors, (), facts))
            continue
        objections = []
        for value in op.results:
            if isinstance(value.type, TensorType):
                if not _keeps_scales(rule, op, value, facts):
                    objections.append(Finding(op, Code.ELEMENT_TYPE, _MOVED, help=_MOVED_HELP))
                value.type = value.type.with_dims(static_part(facts[value]))
        op.template = Template(name, attributes, [value.type for value in op.results])
        # Upstream's other objections are to open sizes, which a later step may settle.
        if analysis.warnings and any(map(_is_quantized, operands)):
            objections += (found for found in analyse(module, registry).warnings if found.op is op)
        return Typed(op, analysis.errors, objections, facts)
    return min(failures, key=lambda failure: len(failure.errors))


def _is_quantized(value: Value) -> bool:
    return isinstance(value.type, TensorType) and value.type.element.quantized


def _steers(value: Value) -> bool:
    return isinstance(value.type, ShapeType) or constant_of(value) is not None


def _keeps_scales(rule: Description, op: Op, result: Value, facts: Mapping[Value, Fact]) -> bool:
    """A result may share a per-axis type with its operands only if that axis is as it was."""
    assert isinstance(result.type, TensorType)
    element = result.type.element
    if not (found := _QUANTIZED_AXIS.match(element.text)) or rule.role == "external":
        return True
    quantized = {
        position: value.type.element
        for position, value in enumerate(op.operands)
        if isinstance(value.type, TensorType) and value.type.element.quantized
    }
    if element not in quantized.values():
        return True
    if found[1] == "{" or len(set(quantized.values())) > 1:
        return False
    axis, worked_on = int(found[1]), op.attributes.get("axis")
    dims, *shapes = ([*map(resolve, sizes_in(facts[value]))] for value in (result, *op.operands))
    if axis >= len(dims) or (isinstance(worked_on, Number) and worked_on.value == axis):
        return False
    return any(
        position in quantized and source == axis and shapes[position][axis] == dims[axis]
        for position, source in rule.hands_on(op, shapes, dims, axis)
    )


def _candidates(
    rule: Description,
    operands: Sequence[Value],
    attributes: Mapping[str, Attribute],
    wanted: Sequence[Wanted],
) -> Iterator[Sequence[Type]]:
    """For each result, the types that it may have, the likeliest first. The rule picks."""
    if rule.makes_shape and not any(wanted):
        lengths = [value.type.length for value in operands if isinstance(value.type, ShapeType)]
        first = lengths[0] if lengths else 1
        yield [ShapeType(n) for n in dict.fromkeys([first, sum(lengths) or 1, *range(1, first)])]
        return
    tensors = {
        name: value.type.element
        for name, value in zip(rule_operands(rule, len(operands)), operands, strict=False)
        if isinstance(value.type, TensorType)
    }
    results = [slot.name for slot in rule.schema.results]
    if any(slot.variadic for slot in rule.schema.results):
        results = results[:1] * len(wanted)
    for name, chosen in zip(results, [*wanted, *[None] * len(results)], strict=False):
        if isinstance(chosen, Element):
            yield [TensorType(None, chosen)]
        elif chosen:
            yield [chosen]
        else:
            yield [TensorType(None, found) for found in _elements(rule, name, tensors, attributes)]


def rule_operands(rule: Description, count: int) -> list[str]:
    """The slot of each of so many operands."""
    slots = rule.schema.operands
    spare = count - len(slots) + 1
    return [slot.name for slot in slots for _ in range(spare if slot.variadic else 1)]


def _elements(
    rule: Description,
    result: str,
    tensors: Mapping[str, Element],
    attributes: Mapping[str, Attribute],
) -> Iterable[Element]:
    # Only the operand that the table starts with hands on its scale and zero point.
    columns = rule.types.columns if rule.types else []
    lead = next((tensors[name] for name in (*columns, *tensors) if name in tensors), _FLAG)
    plain = [element_named(other.name) for other in tensors.values()]
    options = [*([] if lead.block else [lead]), *plain, _FLAG]
    known = [(name, entry(found)) for name, found in tensors.items()]
    known += [(n, found.case) for n, found in attributes.items() if isinstance(found, Enumerator)]
    tabled = tabled_types(rule.types, result, tuple(known))
    return dict.fromkeys(
        [
            *(option for option in options if entry(option) in tabled),
            *(element_named(name) for name in tabled if name != BLOCKS),
            *options,
        ]
    )


@lru_cache(maxsize=1024)
def tabled_types(
    table: TypeTable | None, column: str, known: tuple[tuple[str, str], ...]
) -> Sequence[str]:
    """What an op's table of types has in a column, given the cells of other columns."""
    if table is None or column not in table.columns:
        return ()
    rows = (dict(zip(table.columns, row, strict=False)) for row in table.rows)
    return [
        row[column]
        for row in rows
        if column in row and all(row.get(name, cell) == cell for name, cell in known)
    ]
