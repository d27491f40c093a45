"""Makes an op from plain Python values, with the result types that its rule gives."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from tosalint.analysis.result import Result
from tosalint.analysis.walker import analyse
from tosalint.graph.attributes import Attribute, Enumerator, Integers, Number, SymbolName
from tosalint.graph.constants import constant_of
from tosalint.graph.ops import MODULE, Block, Op, Template, Value
from tosalint.graph.schema import ARRAY_BITS, ENUMS, Field
from tosalint.graph.types import Element, OtherType, ShapeType, TensorType, Type, element_named
from tosalint.rules.core.description import Description
from tosalint.rules.core.facts import static_part
from tosalint.rules.core.registry import Registry
from tosalint.rules.core.type_tables import BLOCKS, entry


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


def typed_op(
    rule: Description,
    operands: Sequence[Value],
    attributes: Mapping[str, Attribute],
    registry: Registry,
    element: Element | None = None,
) -> Op:
    """`element` is the first result's, where the rule leaves it open.

    An op that breaks its rule gets unranked results, and the checked commit reports it.
    """
    tried = []
    for types in product(*_candidates(rule, operands, attributes, element)):
        tried.append(op := op_of(Template(rule.name, attributes, types), operands))
        analysis = _analysed_alone(op, registry)
        if op not in analysis.failed:
            for value in op.results:
                if isinstance(value.type, TensorType):
                    value.type = value.type.with_dims(static_part(analysis.roots[0].facts[value]))
            op.template = Template(rule.name, attributes, [value.type for value in op.results])
            return op
    return tried[0]


def _analysed_alone(op: Op, registry: Registry) -> Result:
    """With the constants and shape ops that feed it. Other operands have their written types."""
    order: dict[Op, None] = {}
    stack = [(op, False)]
    while stack:
        found, is_ready = stack.pop()
        if is_ready:
            order[found] = None
        elif found not in order:
            stack.append((found, True))
            stack += (
                (value.owner, False)
                for value in found.operands
                if isinstance(value.owner, Op)
                and (isinstance(value.type, ShapeType) or constant_of(value))
            )
    module = Op(Template(MODULE, {}, ()), (), 0)
    module.regions = [[block := Block(module)]]
    block.ops = list(order)
    return analyse(module, registry)


def _candidates(
    rule: Description,
    operands: Sequence[Value],
    attributes: Mapping[str, Attribute],
    element: Element | None,
) -> Iterator[Sequence[Type]]:
    """For each result, the types that it may have, the likeliest first. The rule picks."""
    if rule.makes_shape:
        lengths = [value.type.length for value in operands if isinstance(value.type, ShapeType)]
        yield [ShapeType(length) for length in dict.fromkeys([*lengths[:1], sum(lengths), 1])]
        return
    names = (slot.name for slot in rule.schema.operands)
    tensors = {
        name: value.type.element
        for name, value in zip(names, operands, strict=False)
        if isinstance(value.type, TensorType)
    }
    # Only the operand that the table starts with hands on its scale and zero point.
    columns = rule.types.columns if rule.types else []
    lead = next(tensors[name] for name in (*columns, *tensors) if name in tensors)
    options = [lead, *(element_named(other.name) for other in tensors.values()), _FLAG]
    known = {name: entry(found) for name, found in tensors.items()}
    known |= {
        name: found.case for name, found in attributes.items() if isinstance(found, Enumerator)
    }
    for position, slot in enumerate(rule.schema.results):
        tabled = _tabled(rule, slot.name, known)
        ordered = [
            *(option for option in options if entry(option) in tabled),
            *(element_named(name) for name in tabled if name != BLOCKS),
            *options,
        ]
        chosen = [element] if element and not position else dict.fromkeys(ordered)
        yield [TensorType(None, option) for option in chosen]


def _tabled(rule: Description, result: str, known: Mapping[str, str]) -> list[str]:
    """What the op's table of types has for a result, given the other columns."""
    if rule.types is None or result not in rule.types.columns:
        return []
    rows = (dict(zip(rule.types.columns, row, strict=False)) for row in rule.types.rows)
    return [
        row[result]
        for row in rows
        if result in row and all(row.get(name, cell) == cell for name, cell in known.items())
    ]


_FLAG = element_named("i1")
