"""Reads attributes and locations."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager

from tosalint.diagnostics.position import Position
from tosalint.diagnostics.text import listed, suggestion
from tosalint.graph import attributes as plain
from tosalint.graph.attributes import Attribute, Elements, Enumerator, Unread, symbols_named
from tosalint.graph.locations import Location
from tosalint.graph.schema import ENUMS
from tosalint.graph.types import OtherType, TensorType, Type, element_named
from tosalint.syntax import literals
from tosalint.syntax.cursor import BLANK, COMMENT, STRING, WORD, ReadError, Span, without_comments
from tosalint.syntax.types import TypeReader, is_type_word
from tosalint.syntax.weights import Weights
from tosalint.tuples import NamedTuple

_SHORT_ARRAY = re.compile(r"array<i(64|32): ([0-9]{1,9}(?:, [0-9]{1,9})*+)>")
_NUMBER = re.compile(rf"(?:-{BLANK})?(?:{literals.HEX}|{literals.DECIMAL}|[0-9]+)")
_LIST = re.compile(rf"(?:[-+\w\s.,\[\]()]++|{COMMENT}|{STRING})*+", re.ASCII)
_TYPED_LIST = rf"(?a)(?:[-+\w\s.,:\[\]()]++|{COMMENT}|{STRING})*+"
_SYMBOL = re.compile(rf"@(?={WORD}|\")")
_RECORDS = ("target_env", "conv_quant", "matmul_quant", "unary_quant", "pad_quant")
_OTHER_ENUMS = ("level", "profile", "ext", "specification_version", "block_shape")
_RECORD_FIELD = r'\s*(\w+)\s*=\s*(\[[\w\s,"]*\]|"[\w.]+"|-?\w+)\s*(?:,(?!\s*$)|$)'
_NOWHERE = Location()


class Entry(NamedTuple):
    value: Attribute
    span: Span
    """Of the value; empty for a name that stands alone."""


@contextmanager
def literal_at(offset: int) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ReadError(offset, str(error)) from None


def enumerator(kind: str, case: str, offset: int) -> Enumerator:
    if case not in ENUMS[kind]:
        message = f"{kind} is {case}, but must be {listed(list(ENUMS[kind]), 'or')}"
        raise ReadError(offset, message, suggestion(case, ENUMS[kind]))
    return Enumerator(kind, case)


class AttributeReader(TypeReader):
    def __init__(self, text: str, weights: Weights) -> None:
        super().__init__(text)
        self.weights = weights
        self.blobs: dict[str, str] = {}
        self.resource_uses: list[tuple[str, Elements]] = []
        self.last_type: Type | None = None
        """The type of the attribute that was read last, if it has one."""
        self._readers: dict[str, Callable[[], Attribute]] = {
            "true": lambda: self._flag(True),
            "false": lambda: self._flag(False),
            "unit": Unread,
            "array": self._array,
            "dense": self._dense,
            "dense_resource": self._resource,
            "loc": self.location,
            "distinct": self._distinct,
            **dict.fromkeys(("affine_map", "affine_set", "strided", "sparse"), self._skipped),
        }

    def attribute(self) -> Attribute:
        start = self.next()
        if short := _SHORT_ARRAY.match(self.text, start):
            self.at = short.end()
            return plain.Integers(tuple(map(int, short[2].split(","))), int(short[1]))
        word, first = self.peek_word(), self.text[start : start + 1]
        if word in self._readers:
            self.at = start + len(word)
            return self._readers[word]()
        if first in ("(", "!") or is_type_word(word):
            return self.any_type()
        if first == '"':
            text = self.string()
            self._optional_type()
            return text
        if first == "@":
            names = [self.symbol_name()]
            while self.take("::"):
                names.append(self.symbol_name())
            return plain.SymbolName(names[0]) if len(names) == 1 else Unread(frozenset(names))
        if first == "#":
            return self._dialect_attribute()
        if first in ("[", "{"):
            return self.nested(self._collection)
        return self._number()

    def symbol_name(self) -> str:
        self.need(_SYMBOL, "a symbol, such as @main")
        return self.name("a name")

    def dictionary(self, bare_words: Container[str] = ()) -> dict[str, Entry]:
        """The values of `bare_words` may be words without quotes."""
        entries: dict[str, Entry] = {}
        self.expect("{")
        for _ in self.each("}"):
            start, name = self.next(), self.name("the name of an attribute")
            if not name or name in entries:
                problem = f"the attribute '{name}' is given twice"
                raise ReadError(start, problem if name else "an attribute needs a name")
            if self.take("="):
                start = self.next()
                is_bare = name in bare_words and self.peek_word().isupper()
                value = self.word("") if is_bare else self.attribute()
                entries[name] = Entry(value, Span(start, self.at))
            else:
                entries[name] = Entry(Unread(), Span(self.at, self.at))
        return entries

    def _collection(self) -> Attribute:
        if self.take("["):
            members = [self.attribute() for _ in self.each("]")]
            if all(isinstance(member, plain.Number) for member in members):
                return plain.Numbers(tuple(m.value for m in members if isinstance(m, plain.Number)))
            if len(lists := [m for m in members if isinstance(m, plain.Numbers)]) == len(members):
                return plain.NumberLists(tuple(lists))
        else:
            members = [entry.value for entry in self.dictionary().values()]
        return Unread(frozenset().union(*map(symbols_named, members)))

    def _optional_type(self) -> Type | None:
        self.last_type = self.type() if self.take(":") else None
        return self.last_type

    def _flag(self, value: bool) -> bool:
        self.last_type = OtherType("i1")
        return value

    def _number(self) -> Attribute:
        found = self.need(_NUMBER, "a value")
        self.last_type = self._optional_type() or OtherType("f64" if "." in found[0] else "i64")
        element = element_named(self.last_type.text)
        with literal_at(found.start()):
            value = literals.scalar(without_comments(found[0]), element)
        return bool(value) if element.name == "i1" else plain.Number(value, element)

    def _array(self) -> Attribute:
        self.expect("<")
        start, element = self.next(), element_named(self.type().text)
        if element.name == "index" or (element.bits % 8 and element.bits != 1):
            raise ReadError(start, f"an array cannot hold {element}")
        body = self._body(_LIST) if self.take(":") else None
        self.expect(">")
        with literal_at(start):
            length = body.count(",") + 1 if body is not None else 0
            values = literals.listed_elements(f"[{body or ''}]", [length], element)() or ()
        if element.name in ("i64", "i32"):
            return plain.Integers(tuple(map(int, values)), element.bits)
        return plain.Numbers(tuple(values))

    def _body(self, pattern: re.Pattern[str]) -> str:
        return without_comments(self.need(pattern, "elements")[0]).strip()

    def _dense(self) -> Attribute:
        self.expect("<")
        start = self.next()
        is_typed = self.peek() == "!" or is_type_word(self.peek_word())
        if is_typed:
            written = self._shaped_type()
            self.expect(":")
        body = self._body(re.compile(_TYPED_LIST) if is_typed else _LIST)
        if self.peek() == '"':
            self.string()
        self.expect(">")
        if not is_typed:
            self.expect(":")
            written = self._shaped_type()
        if not isinstance(written, TensorType):
            return Unread()
        if not written.is_static:
            raise ReadError(start, f"dense data needs a static shape, but its type is {written}")
        dims, element = [dim or 0 for dim in written.dims or ()], written.element
        if is_typed:
            element = literals.value_element(element)
        with literal_at(start):
            body = literals.untyped(body, element) if is_typed else body
            if body.startswith('"'):
                decode = literals.hex_elements(body, dims, element, self.weights)
            elif element.name.startswith("complex") or ('"' in body and element.text[0] == "!"):
                return Elements(written, lambda: None)
            else:
                decode = literals.listed_elements(body, dims, element)
        return Elements(written, decode)

    def _shaped_type(self) -> Type:
        start = self.next()
        self.last_type = self.type()
        if not self.last_type.text.startswith(("tensor<", "vector<", "memref<", "!")):
            raise ReadError(
                start, f"the type of dense data is {self.last_type}, which has no shape"
            )
        return self.last_type

    def _resource(self) -> Attribute:
        self.expect("<")
        name = self.name("the name of a resource")
        self.expect(">")
        self.expect(":")
        written, blobs, weights = self._shaped_type(), self.blobs, self.weights
        if not isinstance(written, TensorType):
            return Unread()
        found: Elements = Elements(
            written,
            lambda: literals.blob_elements(blobs.get(name), found.count, written.element, weights),
            is_resource=True,
            is_elided=lambda: name not in blobs,
        )
        self.resource_uses.append((name, found))
        return found

    def _skipped(self) -> Attribute:
        if self.peek() != "<":
            raise self.expected("'<'")
        self.bracketed(compares=True)
        self._optional_type()
        return Unread()

    def _distinct(self) -> Attribute:
        self.expect("[")
        self.natural()
        self.expect("]")
        return self._skipped()

    def _dialect_attribute(self) -> Attribute:
        start = self.next()
        name, body = self.symbol()
        if "." not in name and not body:
            found = self.alias(name, start)
            self.last_type = found.type if isinstance(found, Elements) else None
            return found
        self._optional_type()
        dialect, _, kind = name.partition(".")
        inside = without_comments(body[1:-1]).strip()
        if dialect != "#tosa" or kind in _OTHER_ENUMS:
            return Unread(frozenset(re.findall(rf"@({WORD})", body)))
        if kind in ENUMS:
            return enumerator(kind, inside.strip('"'), start)
        if kind not in _RECORDS:
            known = [f"#tosa.{other}" for other in (*ENUMS, *_RECORDS)]
            raise ReadError(start, f"TOSA has no attribute {name}", suggestion(name, known))
        if not re.fullmatch(f"(?:{_RECORD_FIELD})+", inside):
            raise ReadError(start, f"{name} must list its fields, as in <name = 1, other = 2>")
        return plain.Record(kind, dict(re.findall(_RECORD_FIELD, inside)))

    def location(self) -> Location:
        """What follows the word `loc`."""
        self.expect("(")
        found = self.nested(self._place)
        self.expect(")")
        return found

    def _place(self) -> Location:
        start = self.next()
        if self.peek() == "#":
            alias = self._dialect_attribute()
            if not isinstance(alias, Location) and self.text[start : self.at] in self.aliases:
                raise ReadError(start, f"{self.text[start : self.at]} is not a location")
            return alias if isinstance(alias, Location) else _NOWHERE
        if self.peek() == '"':
            name = self.string()
            if self.take(":"):
                return Location(position=self._position(name))
            return Location([self.location()] if self.peek() == "(" else [], name)
        if self.take_word("callsite"):
            self.expect("(")
            callee = self.nested(self._place)
            self.expect("at")
            parts = [callee, self.nested(self._place)]
            self.expect(")")
            return Location(parts)
        if self.take_word("fused"):
            if self.take("<"):
                self.nested(self.attribute)
                self.expect(">")
            self.expect("[")
            return Location([self.nested(self._place) for _ in self.each("]")])
        if self.take_word("unknown"):
            return _NOWHERE
        raise self.expected("a location")

    def _position(self, path: str) -> Position:
        start, line = self.next(), self.natural("a line number")
        column = self.natural("a column") if self.take(":") else 0
        if max(line, column) >> 32:
            raise ReadError(start, "a line or column must fit in 32 bits")
        if self.take_word("to"):
            if self.peek() != ":":
                self.natural("a line number")
            self.expect(":")
            self.natural("a column")
        return Position(path, line or None, column)
