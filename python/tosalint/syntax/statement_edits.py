"""The small edits that turn a statement as it was read into that of the patched op."""

import re
from collections.abc import Iterator, Sequence
from itertools import count

from tosalint.graph.attributes import Signature, SymbolName
from tosalint.graph.ops import Op, Value
from tosalint.graph.types import TensorType, Type, spell_dims
from tosalint.syntax.reader import Reader
from tosalint.syntax.source import Edit
from tosalint.syntax.spelling import entry_value, keyword_value, spell_name, spell_string
from tosalint.syntax.statements import OLD_NAMES, Statement, Written

_DIMS = re.compile(r"tensor<((?:(?:\d+|[?*])x)*)(?=[a-z!])")


class NoPlaceError(Exception):
    """The statement has no place for a change, so it must be spelled anew."""


class Names:
    """Values keep their names, and a new one is called after its op."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._given: dict[Value, str] = {}
        self._free: dict[str, Iterator[str]] = {}

    def __call__(self, value: Value) -> str:
        if value.name is not None:
            return value.name
        if value not in self._given:
            stem = value.owner.name.rpartition(".")[2] if isinstance(value.owner, Op) else "arg"
            if stem not in self._free:
                taken = set(re.findall(rf"%{re.escape(stem)}_\d+", self._text))
                names = (f"%{stem}_{number}" for number in count(1))
                self._free[stem] = (name for name in names if name not in taken)
            self._given[value] = next(self._free[stem])
        return self._given[value]


def is_as_read(op: Op) -> bool:
    """Leaving aside the ops in its regions."""
    old = op.as_read
    if op is old:
        return True
    if op.is_new or op.template is not old.template or not _are_alike(op.operands, old.operands):
        return False
    blocks = zip(op.blocks(), old.blocks(), strict=True) if op.regions else ()
    return all(_are_alike(block.arguments, before.arguments) for block, before in blocks)


def _are_alike(values: Sequence[Value], others: Sequence[Value]) -> bool:
    return [(v.name, v.type) for v in values] == [(v.name, v.type) for v in others]


def statement_edits(op: Op, reader: Reader, names: Names) -> list[Edit]:
    """Raises NoPlaceError."""
    old = op.as_read
    statement = reader.statement(old)
    if len(op.operands) != len(old.operands) or len(op.results) != len(old.results):
        raise NoPlaceError
    pairs = zip(statement.uses, map(names, op.operands), strict=False)
    edits = [Edit(*use.span, name) for use, name in pairs if name != use.name]
    if op.name != old.name:
        if old.name not in OLD_NAMES:
            raise NoPlaceError
        is_quoted = statement.form == "generic"
        edits.append(Edit(*statement.name_span, spell_string(op.name) if is_quoted else op.name))
    if op.template.is_unread:
        return edits
    for values, before, written in (
        (op.operands, old.operands, statement.operand_types),
        (op.results, old.results, statement.result_types),
    ):
        for value, earlier, place in zip(values, before, written, strict=True):
            edits += _retyped(reader.text, place, earlier.type, value.type)
    return [*edits, *_arguments(op, reader), *_attributes(op, statement, reader.text)]


def _retyped(text: str, place: Written, old: Type, new: Type) -> list[Edit]:
    if new == old:
        return []
    if place.span is None:
        raise NoPlaceError
    # The element type may be an alias, or a long list of scales.
    is_resized = isinstance(old, TensorType) and isinstance(new, TensorType) and old[1:] == new[1:]
    if is_resized and isinstance(new, TensorType) and (dims := _DIMS.match(text, *place.span)):
        return [Edit(*dims.span(1), spell_dims(new.dims))]
    return [Edit(*place.span, new.text)]


def _arguments(op: Op, reader: Reader) -> Iterator[Edit]:
    for block, before in zip(op.blocks(), op.as_read.blocks(), strict=True):
        if [v.name for v in block.arguments] != [v.name for v in before.arguments]:
            raise NoPlaceError
        for value, earlier in zip(block.arguments, before.arguments, strict=True):
            place = reader.arguments[earlier].written
            if place.span is not None:
                yield from _retyped(reader.text, place, earlier.type, value.type)
            elif value.type != op.operands[value.index].type:  # a loop's condition has these
                raise NoPlaceError


def _attributes(op: Op, statement: Statement, text: str) -> Iterator[Edit]:
    new, old = op.attributes, op.as_read.attributes
    if old.keys() - new.keys():
        raise NoPlaceError
    for name, value in new.items():
        before, place = old.get(name), statement.places.get(name)
        if value is before:
            continue
        if isinstance(value, Signature) and statement.returned_types is not None:
            if len(statement.returned_types) != len(value.results):
                raise NoPlaceError
            for written, result in zip(statement.returned_types, value.results, strict=True):
                yield from _retyped(text, written, written.type, result)
        elif place is None:
            raise NoPlaceError
        elif place.style == "symbol":
            symbol = value.name if isinstance(value, SymbolName) else str(value)
            yield Edit(*place.span, f"@{spell_name(symbol)}")
        elif place.style == "visibility":
            yield Edit(*place.span, f"{value} ")
        else:
            spell = keyword_value if place.style == "keyword" else entry_value
            yield Edit(*place.span, spell(op.template, name))
