"""A short cut for the reader: a line that repeats an earlier one is not parsed again."""

import re
from collections.abc import Container, Mapping
from typing import Any

from tosalint.graph.locations import Location
from tosalint.graph.ops import Block, Op, Template, Value
from tosalint.graph.types import Type
from tosalint.syntax.cursor import BLANK, SUFFIX, ReadError
from tosalint.syntax.scopes import Scopes
from tosalint.syntax.statements import Statement, StatementReader

# One line as a printer writes it. Its name and all behind the operands say which op it is.
# It matches the empty string in any other place, so that a search never leaps ahead.
_LINE = re.compile(
    rf"[ \t\r\n]*+(?:(?=[/\0]){BLANK})?+(%{SUFFIX}) = ([A-Za-z0-9_.\"]++[ (])"
    r"((?:%[A-Za-z0-9_#$.-]++(?:, )?+)*+)([^\n]{0,8192}+)"
    rf"(?=\n *+%|(?![^\n]|{BLANK}(?:loc\b|[:{{])))|"
)
_NUMBERED_ALIAS = re.compile(r"#loc[0-9]*+\)")
_NEEDS_FILE = re.compile(r"[#!](?!tosa\.|quant\.)|dense_resource(?!<__elided__>)|\0")

KnownLines = Mapping[tuple[str, str], tuple[Template, list[Type]]]
"""By the text before and behind an op's operands: the op, and the types of those."""


def _without_location(tail: str, end: int) -> tuple[str, str | None, int]:
    """Also gives the location, and where the line ends before any carriage return."""
    if tail[-1:] == "\r":
        tail, end = tail[:-1], end - 1
    if tail[-1:] == ")" and (cut := tail.rfind(" loc(")) >= 0:
        return tail[:cut], tail[cut + 1 :], end
    return tail, None, end


class RepeatedLines:
    def __init__(
        self,
        reader: StatementReader,
        scopes: Scopes,
        locations: dict[str, Location | int],
        earlier: KnownLines,
    ) -> None:
        self.has_keywords = False
        """Whether one of the earlier lines that were used has that syntax."""
        self._reader, self._scopes, self._locations = reader, scopes, locations
        self._earlier = earlier
        self._known_lines: dict[tuple[str, str], tuple[Template, list[Type]]] = {}
        self._location_texts: dict[str, str] = {}
        """Those that have ended a line, by what follows their `loc(`."""

    def read(self, block: Block, count: int) -> re.Match[str] | None:
        """Read the ops that differ from an earlier one only in names; give the next line.

        `count` is the number of the first.
        """
        text, append, lines = self._reader.text, block.ops.append, self._known_lines
        values, locations = self._scopes.values, self._location_texts
        at, value_named = self._reader.at, values.get
        may_repeat = not self._scopes.forward
        # This loop is most of a run's time on a large graph, so it makes as few calls as it can.
        for line in _LINE.finditer(text, at):
            name, head, names, tail = line.groups()
            if not (name and may_repeat):
                break
            location, end = None, line.end()
            if not tail or tail[-1] != ">":
                bare, _, rest = tail.rpartition(" loc(")
                if location := locations.get(rest):
                    tail = bare
                elif _NUMBERED_ALIAS.fullmatch(rest) and (head, bare) in lines:
                    tail = bare
                    location = locations[rest] = f"loc({rest}"
                    self._locations.setdefault(location, end - len(location))
                else:
                    tail, location, end = _without_location(tail, end)
                    # What looks like a location may stand in a comment.
                    is_op = (head, tail) in lines or (head, tail) in self._earlier
                    if location and not (is_op and self._is_location(end, location)):
                        break
            known = lines.get((head, tail)) or self._recalled((head, tail))
            if known is None or name in values:
                break
            template, types = known
            operands: Any = ()
            if names or types:
                operands, index = names.split(", "), 0
                for wanted in types if len(types) == len(operands) else ():
                    operands[index] = used = value_named(operands[index])
                    if used is None or (used.type is not wanted and used.type != wanted):
                        break
                    index += 1
                if index != len(operands):
                    break
                operands = tuple(operands)  # a third of the list's size
            op = Op(template, operands, count)
            values[name] = value = Value(template.result_types[0], op, 0, name)
            op.results, op.offset = (value,), line.start(2)
            op.start, op.end, op.location = op.offset - len(name) - 3, end, location
            append(op)
            at, count = end, count + 1
        self._reader.at = at
        return line if name else None

    def learn(self, line: re.Match[str], op: Op, last: Statement) -> None:
        tail = _without_location(line[4], 0)[0]
        is_whole = last.end == line.start(4) + len(tail) and len(op.results) == 1
        if is_whole and ", ".join(use.name for use in last.uses) == line[3]:
            types = [written.type for written in last.operand_types]
            self._known_lines.setdefault((line[2], tail), (op.template, types))

    def _recalled(self, line: tuple[str, str]) -> tuple[Template, list[Type]] | None:
        if known := self._earlier.get(line):
            self._known_lines[line] = known
            self.has_keywords |= known[0].form == "keyword"
        return known

    def lasting(self, aged: Container[Template]) -> KnownLines:
        """Those that mean the same in any text."""
        earlier, self._earlier = self._earlier, {}
        return {
            line: known
            for line, known in self._known_lines.items()
            if line in earlier or not (known[0] in aged or _NEEDS_FILE.search(line[1]))
        }

    def _is_location(self, end: int, location: str) -> bool:
        reader = self._reader
        before, reader.at, aliases = reader.at, end - len(location), len(reader.aliases)
        try:
            if reader.trailing_location() != location:
                return False
            self._location_texts[location.removeprefix("loc(")] = location
            return True
        except ReadError:
            # An undefined alias is noted as reported, but this fault is not.
            while len(reader.aliases) > aliases:
                reader.aliases.popitem()
            return False
        finally:
            reader.at = before
