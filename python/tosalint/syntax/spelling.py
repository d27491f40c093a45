"""Spells attributes and ops, in each of the three syntaxes."""

import re
from collections.abc import Sequence

from tosalint.graph import attributes as plain
from tosalint.graph.attributes import Attribute, Elements, Signature, spell_array
from tosalint.graph.numbers import pack, unpack
from tosalint.graph.ops import Op, Syntax, Template, Value
from tosalint.graph.schema import ENUMS, Schema
from tosalint.graph.types import OtherType, ShapeType, TensorType
from tosalint.syntax.cursor import WORD
from tosalint.syntax.literals import spell_scalar
from tosalint.syntax.types import spell_signature
from tosalint.syntax.weights import Data, Weights

_MOST_LISTED = 100
_MOST_HELD = 4096
_WORD = re.compile(WORD)


def spell_string(text: str) -> str:
    data = text.encode(errors="surrogateescape")
    escaped = re.sub(rb'[^ -~]|["\\]', lambda found: b"\\%02X" % found[0][0], data)
    return f'"{escaped.decode()}"'


def spell_name(name: str) -> str:
    return name if _WORD.fullmatch(name) else spell_string(name)


def _spell_elements(elements: Elements) -> str:
    dims, element, _ = elements.type
    if (raw := elements.raw()) is None:
        return f"dense_resource<__elided__> : {elements.type.text}"
    is_coded = isinstance(raw, bytes | bytearray | memoryview)
    # A microscaling type has no plain list, and versions of LLVM disagree on the bytes of an i1.
    is_long = len(raw) > _MOST_LISTED * (element.bytes if is_coded else 1) and element.bits > 1
    if is_long or element.name.startswith("!"):
        data = raw if isinstance(raw, bytes | bytearray | memoryview) else pack(raw, element)
        if data:
            return f'dense<"0x{data.hex().upper()}"> : {elements.type.text}'
    items = [spell_scalar(value, element) for value in unpack(raw, element) or ()]
    if len(items) > 1:
        for dim in filter(None, reversed(dims or ())):
            items = [f"[{', '.join(items[at : at + dim])}]" for at in range(0, len(items), dim)]
    return f"dense<{''.join(items)}> : {elements.type.text}"


def spell_with_gaps(template: Template, weights: Weights) -> None:
    """Settle the text of its new large constants, so that their digits are never in memory."""
    # A text without gaps gets none, as it may be an editor's.
    for name, value in template.attributes.items() if weights else ():
        if isinstance(value, Elements) and name not in template.spelled:
            raw = value.raw() if value.type.element.bits > 1 else None
            if isinstance(raw, Data) and len(raw) > _MOST_HELD:
                text = f'dense<"0x{weights.gap_for(raw)}"> : {value.type.text}'
                template.spelled = {**template.spelled, name: text}


def spell_attribute(value: Attribute) -> str:
    """For an attribute that tosalint has made; one from a file has its own text."""
    match value:
        case bool():
            return str(value).lower()
        case str():
            return spell_string(value)
        case plain.Number(number, element):
            return f"{spell_scalar(number, element)} : {element.text}"
        case plain.Integers(values, bits):
            return spell_array(values, bits)
        case plain.Enumerator(kind, case):
            return f"#tosa.{kind}<{case}>"
        case plain.SymbolName(name):
            return f"@{spell_name(name)}"
        case Signature():
            return spell_signature(value)
        case Elements():
            return _spell_elements(value)
    assert isinstance(value, TensorType | ShapeType | OtherType)
    return value.text


def entry_value(template: Template, name: str) -> str:
    return template.spelled.get(name) or spell_attribute(template.attributes[name])


def keyword_value(template: Template, name: str) -> str:
    match template.attributes[name]:
        case plain.Integers(values, _):
            return str(list(values))
        case plain.Enumerator(_, case):
            return case
        case plain.Number(number, element) if name == "axis" and element.name == "i32":
            return str(number)
    return entry_value(template, name)


def spell_dictionary(template: Template, names: Sequence[str]) -> str:
    entries = (f"{spell_name(name)} = {entry_value(template, name)}" for name in names)
    return f" {{{', '.join(entries)}}}" if names else ""


def spell_types(operands: Sequence[Value], results: Sequence[Value]) -> str:
    sides = (tuple(value.type for value in side) for side in (operands, results))
    return spell_signature(Signature(*sides))


def spell_results(names: Sequence[str]) -> str:
    """`%a:2 = ` for `%a` and `%a#1`."""
    groups: dict[str, int] = {}
    for name in names:
        group = name.partition("#")[0]
        groups[group] = groups.get(group, 0) + 1
    spelled = (name if count == 1 else f"{name}:{count}" for name, count in groups.items())
    return f"{', '.join(spelled)} = " if names else ""


def generic_ends(op: Op, operands: Sequence[str]) -> tuple[str, str]:
    """The generic form before and behind the regions. Every LLVM takes properties in `{}`."""
    attributes = spell_dictionary(op.template, list(op.attributes))
    head = f"{spell_string(op.name)}({', '.join(operands)})"
    return head, f"{attributes} : {spell_types(op.operands, op.results)}"


def spell_tosa(op: Op, operands: Sequence[str], syntax: Syntax, schema: Schema) -> str:
    """A TOSA op in the custom form that most have. Constants have none in the dictionary syntax."""
    if syntax == "generic" or (syntax == "dictionary" and op.name == "tosa.const"):
        return "".join(generic_ends(op, operands))
    keywords = [name for name in schema.fields if name in op.attributes and syntax == "keyword"]
    words = [op.name, ", ".join(operands)]
    for name in keywords:
        opening, closing = "<>" if schema.fields[name].kind in ENUMS else "()"
        words.append(f"{name}{opening}{keyword_value(op.template, name)}{closing}")
    rest = spell_dictionary(op.template, [name for name in op.attributes if name not in keywords])
    return f"{' '.join(filter(None, words))}{rest} : {spell_types(op.operands, op.results)}"
