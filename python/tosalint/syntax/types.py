"""Reads types."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod

from tosalint.diagnostics.text import MOST_SUGGESTIONS, listed, suggestion
from tosalint.graph.attributes import Attribute, Signature
from tosalint.graph.numbers import FLOAT_NAMES
from tosalint.graph.ops import MAX_RANK, MAX_SHAPE_LENGTH
from tosalint.graph.types import OtherType, ShapeType, TensorType, Type, element_named
from tosalint.syntax.cursor import (
    BLANK,
    SUFFIX,
    Cursor,
    LimitError,
    ReadError,
    integer,
    without_comments,
)
from tosalint.syntax.limits import MAX_TYPE_CHARACTERS

_PLAIN = re.compile(r"tensor<[\w?*]{1,200}>|!tosa\.shape<\d{1,3}>|[if]\d\d?\b(?![$.])", re.ASCII)
_USUAL = re.compile(r"tensor<((?:[0-9]{1,9}x|\?x){0,16}+)(f32|b?f16|i(?:1|8|16|32|48|64)|index)>")
_DIM = rf"([0-9]+|\?|\[{BLANK}[0-9]+{BLANK}\]){BLANK}x"
_INTEGER_TYPE = re.compile(r"[su]?i([0-9]{1,8})")
ALIAS_OR_NAME = re.compile(rf"[!#]{SUFFIX}")
_LONG_FORM = r"(?s)<\s*(\w+)\s*(<.*>)?\s*>"
_CONTAINERS = ("tensor", "memref", "vector", "complex", "tuple")
_SCALARS = FLOAT_NAMES | {"index", "none", "token"}
_NO_ELEMENTS = ("tensor<", "memref<", "tuple<", "(", "none", "token")
_MOST_BITS = 2**24 - 1


class EchoError(ReadError):
    """The statement rests on a mistake that has been reported."""


def is_type_word(word: str) -> bool:
    return word in _CONTAINERS or word in _SCALARS or _INTEGER_TYPE.fullmatch(word) is not None


def spell_signature(signature: Signature) -> str:
    inputs, results = (", ".join(written.text for written in side) for side in signature)
    is_bare = len(signature.results) == 1 and not results.startswith("(")
    return f"({inputs}) -> {results if is_bare else f'({results})'}"


class TypeReader(Cursor, ABC):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._undefined = 0
        self.aliases: dict[str, Attribute | None] = {}
        """By their names with ! or #. None stands for one that could not be read."""
        self.types: dict[str, Type] = {}
        """By their text."""

    @abstractmethod
    def attribute(self) -> Attribute: ...

    def type(self) -> Type:
        if plain := _PLAIN.match(self.text, self.next()):
            if known := self.types.get(plain[0]) or self._usual_type(plain[0]):
                self.at = plain.end()
                return known
            return self.types.setdefault(plain[0], self._value_type())
        return self._value_type()

    def _usual_type(self, text: str) -> Type | None:
        if text[0] == "!":
            return self.types.setdefault(text, ShapeType(int(text[len("!tosa.shape<") : -1])))
        if (found := _USUAL.fullmatch(text)) is None:
            return None
        dims = [None if dim == "?" else int(dim) for dim in found[1].split("x")[:-1]]
        return self.types.setdefault(text, TensorType(tuple(dims), element_named(found[2])))

    def _value_type(self) -> Type:
        start, found = self.next(), self.any_type()
        written = OtherType(spell_signature(found)) if isinstance(found, Signature) else found
        if len(written.text) > MAX_TYPE_CHARACTERS:
            message = f"this type is longer than the limit of {MAX_TYPE_CHARACTERS} characters"
            raise LimitError(start, message)
        return written

    def any_type(self) -> Type | Signature:
        first = self.peek()
        if first == "(":
            return self.nested(self._signature)
        if first == "!":
            return self._dialect_type()
        start, word = self.next(), self.peek_word()
        if not is_type_word(word):
            error = self.expected("a type")
            error.help = suggestion(word, [*_CONTAINERS, *_SCALARS])
            raise error
        self.at = start + len(word)
        if word in _CONTAINERS:
            self.expect("<")
            written = self.nested(lambda: self._container(word, start))
            self.expect(">")
            return written
        if (width := _INTEGER_TYPE.fullmatch(word)) is None:
            return OtherType(word)
        if int(width[1]) > _MOST_BITS:
            raise ReadError(start, f"an integer has at most {_MOST_BITS} bits")
        return OtherType(f"{word[: width.start(1)]}{int(width[1])}")

    def _signature(self) -> Signature:
        self.expect("(")
        inputs = tuple(self.type() for _ in self.each(")"))
        self.expect("->")
        results = [self.type() for _ in self.each(")")] if self.take("(") else [self.type()]
        return Signature(inputs, tuple(results))

    def _container(self, kind: str, start: int) -> Type:
        if kind == "tuple":
            members = [] if self.peek() == ">" else [self.type().text]
            while self.take(","):
                members.append(self.type().text)
            return OtherType(f"tuple<{', '.join(members)}>")
        dims = [] if kind == "complex" else self._dims(kind, start)
        at, element = self.next(), self.type().text
        if element.startswith(_NO_ELEMENTS) and not kind == element[:6] == "memref":
            raise ReadError(at, f"a {kind} cannot have elements of type {element}")
        extras: list[str] = []
        while kind in ("tensor", "memref") and self.take(","):
            if kind == "tensor" and not extras and self.peek() == ">":
                break  # upstream takes a comma with no encoding behind it
            at = self.next()
            self.attribute()
            extras.append(without_comments(self.text[at : self.at]))
        if kind != "tensor":
            sizes = "*x" if dims is None else "".join(f"{dim}x" for dim in dims)
            return OtherType(f"{kind}<{', '.join([sizes + element, *extras])}>")
        if len(extras) > (dims is not None):
            raise ReadError(
                at, "a ranked tensor has at most one encoding, and an unranked one none"
            )
        known = None if dims is None else tuple(None if d == "?" else int(d) for d in dims)
        return TensorType(known, element_named(element), "".join(extras))

    def _dims(self, kind: str, start: int) -> list[str] | None:
        if kind != "vector" and self.take("*"):
            self.expect("x")
            return None
        dims: list[str] = []
        while found := self.match(re.compile(_DIM)):
            dim = re.sub(BLANK, "", found[1])
            if len(dims) == MAX_RANK:
                raise LimitError(start, f"this type's rank is above the limit of {MAX_RANK}")
            is_open_or_zero = not dim.strip("?[0]")
            if is_open_or_zero if kind == "vector" else dim[0] == "[":
                raise ReadError(found.start(), f"a {kind} cannot have the dim {dim}")
            if dim.isdigit() and integer(dim, found.start()) >= 2**63:
                raise ReadError(found.start(), f"the dim {dim[:40]} does not fit in 64 bits")
            dims.append(str(int(dim)) if dim.isdigit() else dim)
        return dims

    def symbol(self) -> tuple[str, str]:
        """An alias, or the name and body of a dialect's type or attribute, as in `!a.b<c>`."""
        name = self.need(ALIAS_OR_NAME, "a name")[0]
        if name[1] in ".$-" and "." in name:
            raise ReadError(
                self.at - len(name), f"{name} does not start with the name of a dialect"
            )
        body = self.bracketed() if self.text.startswith("<", self.at) else ""
        if (dialect := name[1:].partition(".")[0]) in ("builtin", "func") and (body or "." in name):
            message = f"the dialect {dialect} has no type or attribute that starts with {name[0]}"
            raise ReadError(self.at - len(name + body), message)
        if body and "." not in name and (long_form := re.fullmatch(_LONG_FORM, body)):
            return f"{name}.{long_form[1]}", long_form[2] or ""
        return name, body

    def alias(self, name: str, offset: int) -> Attribute:
        if name not in self.aliases:
            self.aliases[name], self._undefined = None, self._undefined + 1
            known = (a for a, to in self.aliases.items() if a[0] == name[0] and to is not None)
            help = suggestion(name, known) if self._undefined <= MOST_SUGGESTIONS else None
            raise ReadError(offset, f"the alias {name} is not defined", help)
        if (found := self.aliases[name]) is None:
            raise EchoError(offset, name)
        return found

    def _dialect_type(self) -> Type | Signature:
        start = self.next()
        name, body = self.symbol()
        if "." not in name and not body:
            found = self.alias(name, start)
            assert isinstance(found, Type | Signature)
            return found
        if name + body not in self.types:
            self.types[name + body] = self._named_type(name, body, start)
        return self.types[name + body]

    def _named_type(self, name: str, body: str, start: int) -> Type:
        if not name.startswith(("!tosa.", "!quant.")):
            return OtherType(name + body)
        inside = re.sub(r"![\w$-]++(?![.<])", self._spelled_out, without_comments(body[1:-1]))
        if name == "!tosa.shape":
            if not re.fullmatch(r"\s*(?:0x[0-9a-fA-F]+|[0-9]+)\s*", inside):
                raise ReadError(start, "a shape type needs its length, as in !tosa.shape<4>")
            if (length := integer(inside.strip(), start)) > MAX_SHAPE_LENGTH:
                message = f"this shape's length is above the limit of {MAX_SHAPE_LENGTH}"
                raise LimitError(start, message)
            return ShapeType(length)
        from tosalint.syntax import dialect_types

        if name not in dialect_types.SPELLERS:
            dialect = name.partition(".")[0]
            known = [n for n in ("!tosa.shape", *dialect_types.SPELLERS) if n.startswith(dialect)]
            raise ReadError(start, f"there is no type {name}", f"use {listed(known, 'or')}")
        try:
            return OtherType(name + dialect_types.SPELLERS[name](inside))
        except ValueError as error:
            raise ReadError(start, f"this {name} type {error}") from None

    def _spelled_out(self, alias: re.Match[str]) -> str:
        found = self.aliases.get(alias[0])
        return found.text if isinstance(found, OtherType) else alias[0]
