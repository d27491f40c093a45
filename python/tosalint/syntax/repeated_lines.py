"""A short cut for the reader: a line as a printer writes it, of which no part is parsed twice."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping
from typing import Any

from tosalint.graph.locations import Location
from tosalint.graph.ops import Block, Op, Template, Value
from tosalint.graph.types import Type
from tosalint.syntax.cursor import BLANK, SUFFIX, LimitError, ReadError, Span
from tosalint.syntax.scopes import Scopes
from tosalint.syntax.statements import Statement, StatementReader

_USE = r"%[A-Za-z0-9_#$.-]++"
# A line's result, head, operands and tail. The head and the tail say which op it is.
# The next line must not go on with the op, as with its location or its types.
# The pattern matches the empty string in any other place, so that a search never leaps ahead.
_LINE = re.compile(
    rf'(?:\n *+|{BLANK})(%{SUFFIX}) = ([A-Za-z0-9_."]++[ (])({_USE}(?:, {_USE})*+|)'
    r"(.{1,8192}+)(?=\n *+%|\n(?:\s|//.*+)*+[^l:{\0])|"
)
_NUMBERED_ALIAS = re.compile(r"loc\(#loc[0-9]*+\)")
_NEEDS_FILE = r"[#!](?!tosa\.|quant\.)|dense_resource(?!<__elided__>)|\0"

Known = tuple[Template, list[Type]]
"""An op, and the types of its operands."""
KnownLines = Mapping[tuple[str, str], Known]
"""By the line's head and tail."""


class RepeatedLines:
    def __init__(
        self,
        reader: StatementReader,
        scopes: Scopes,
        locations: dict[str, Location | int],
        firsts: list[Op],
        earlier: KnownLines,
    ) -> None:
        """The first op of each template is added to `firsts`."""
        self.has_keywords = False
        """Whether one of the lines that were read here has that syntax."""
        self._reader, self._scopes, self._locations = reader, scopes, locations
        self._firsts, self._earlier = firsts, earlier
        self._known_lines: dict[tuple[str, str], Known] = {}
        self._attributes: dict[tuple[str, str], Statement] = {}
        """By the head, and the tail up to its types."""
        self._location_texts: dict[str, str] = {}
        """Those that have ended a line, by what follows their `loc(`."""

    def read(self, block: Block, count: int) -> re.Match[str] | None:
        """Read ops up to one that is unusual or has a fault, and give its line.

        `count` is the number of the first.
        """
        text, append, lines = self._reader.text, block.ops.append, self._known_lines
        values, locations = self._scopes.values, self._location_texts
        at, may_repeat = self._reader.at, not self._scopes.forward
        # This loop is most of a run's time on a large graph, so it makes as few calls as it can.
        for line in _LINE.finditer(text, at):
            name, head, names, rest = line.groups()
            if not (name and may_repeat) or name in values:
                break
            offset, end, location = line.start(2), line.end(), None
            if rest[-1] == "\r":
                rest, end = rest[:-1], end - 1
            tail, is_placed, place = rest.rpartition(" loc(")
            tail = tail if is_placed else rest
            seen = lines.get((head, tail))
            if (known := seen or self._new(head, tail, line.start(4))) is None:
                break
            template, types = known
            operands, used = [], []
            try:
                for operand in names.split(", ") if names else ():
                    operands.append(value := values[operand])
                    used.append(value.type)
            except KeyError:
                break
            if used != types:
                break
            if is_placed and not (location := locations.get(place) or self._location(place, end)):
                break
            op = Op(template, (*operands,), count, line.start(1), offset, end, location)
            values[name] = value = Value(template.result_types[0], op, 0, name)
            op.results = (value,)
            append(op)
            if not seen:
                lines[head, tail] = known
                self._firsts.append(op)
                self.has_keywords |= template.form == "keyword"
            at, count = end, count + 1
        self._reader.at = at
        return line if name else None

    def learn(self, line: re.Match[str], op: Op, last: Statement) -> None:
        """From a line that was parsed in full."""
        tail = line[4][: max(last.end - line.start(4), 0)]
        is_whole = last.end == line.start(4) + len(tail) and len(op.results) == 1
        if is_whole and ", ".join(use.name for use in last.uses) == line[3]:
            types = [written.type for written in last.operand_types]
            self._known_lines.setdefault((line[2], tail), (op.template, types))

    def _new(self, head: str, tail: str, start: int) -> Known | None:
        """Put an op together from its attributes and types, most of which have been seen."""
        if known := self._earlier.get((head, tail)):
            return known
        middle, colon, signature = tail.rpartition(" : (")
        inputs, arrow, result = signature.partition(") -> ")
        # To report an undefined alias is left to the full parser, which does so only once.
        if not (colon and arrow) or self._has_alias(tail):
            return None
        try:
            found = self._attributes.get((head, middle)) or self._parsed(head, middle, start)
            texts = [*inputs.split(", "), result] if inputs else [result]
            types: list[Any] = [*map(self._reader.types.get, texts)]
            if None in types:
                types = self._types(start + len(middle) + len(" : ("), start + len(tail))
        except (ReadError, LimitError):
            return None
        if found is None or not types:
            return None
        result_types = [types.pop()]
        return Template(
            found.name, found.attributes, result_types, found.form, found.spelled
        ), types

    @staticmethod
    def _has_alias(tail: str) -> bool:
        marks = tail.count("#") + tail.count("!")
        return marks > 0 and marks > sum(map(tail.count, ("!tosa.", "!quant.", "#tosa.")))

    def _parsed(self, head: str, middle: str, start: int) -> Statement | None:
        reader = self._reader
        is_generic = head[0] == '"' and head.endswith('"(') and middle.startswith(")")
        name = head[1:-2] if is_generic else head.removesuffix(" ")
        schema = reader.schemas.get(name)
        if schema is None or schema.is_foreign or name in reader.forms:
            return None
        found = Statement(name, "generic" if is_generic else "dictionary", Span(start, start))
        reader.at = start + is_generic
        reader.own_attributes(found)
        if reader.at != start + len(middle) or found.is_stale:
            return None
        self._attributes[head, middle] = found
        return found

    def _types(self, start: int, end: int) -> list[Type]:
        """Those of the operands and the one result, from behind the opening bracket."""
        reader = self._reader
        reader.at = start
        types = [reader.type() for _ in reader.each(")")]
        reader.expect("->")
        if reader.peek() == "(":
            return []
        types.append(reader.type())
        return types if reader.at == end else []

    def lasting(self, aged: Container[Template]) -> KnownLines:
        """Those that mean the same in any text."""
        earlier, self._earlier = self._earlier, {}
        return {
            line: known
            for line, known in self._known_lines.items()
            if line in earlier or not (known[0] in aged or re.search(_NEEDS_FILE, line[1]))
        }

    def _location(self, place: str, end: int) -> str | None:
        reader, location = self._reader, f"loc({place}"
        if _NUMBERED_ALIAS.fullmatch(location):
            self._locations.setdefault(location, end - len(location))
            return self._location_texts.setdefault(place, location)
        reader.at, aliases = end - len(location), len(reader.aliases)
        try:
            if reader.trailing_location() == location:
                return self._location_texts.setdefault(place, location)
        except ReadError:
            # An undefined alias is noted as reported, but this fault is not.
            while len(reader.aliases) > aliases:
                reader.aliases.popitem()
        return None
