"""A short cut through the location aliases, of which an export can have one for each op."""

import re
from typing import Any

from tosalint.diagnostics.position import Position
from tosalint.graph.locations import Location
from tosalint.syntax.cursor import Span

# It matches the empty string in any other place, so that a search never leaps ahead.
_LINE = re.compile(
    r'(#loc\d*+) = loc\((?:"([^"\\\n]*+)"(?::(\d{1,9}):(\d{1,9})|\((#loc\d*+)\))?'
    r"|callsite\((#loc\d*+) at (#loc\d*+)\))\)()\r?\n|",
    re.ASCII,
)


def plain_locations(text: str, start: int, aliases: dict[str, Any]) -> list[Span]:
    """Define the aliases from here on that have a printer's usual forms, and no fault."""
    spans = []
    for found in _LINE.finditer(text, start):
        alias, name, line, column, *others, _ = found.groups()
        parts: list[Any] = [aliases.get(other) for other in others if other]
        if alias is None or alias in aliases or not all(isinstance(p, Location) for p in parts):
            break
        place = line and Position(name, int(line) or None, int(column))
        aliases[alias] = Location(position=place) if place else Location(parts, name)
        spans.append(Span(found.start(), found.start(8)))
    return spans
