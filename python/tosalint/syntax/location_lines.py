"""A short cut through the location aliases, of which an export can have one for each op."""

from __future__ import annotations

import re
from typing import Any

from tosalint.diagnostics.position import Position
from tosalint.graph.locations import Location
from tosalint.syntax.cursor import Span

# It matches the empty string in any other place, so that a search never leaps ahead.
_LINE = (
    r'(?a)(#loc\d*+) = loc\((?:"([^"\\\n]*+)"(?::(\d{1,9}):(\d{1,9})|\((#loc\d*+)\))?'
    r"|callsite\((#loc\d*+) at (#loc\d*+)\))\)()\r?\n|"
)


def plain_locations(text: str, start: int, aliases: dict[str, Any]) -> list[Span]:
    """Define the aliases from here on that have a printer's usual forms, and no fault."""
    spans = []
    for found in re.compile(_LINE).finditer(text, start):
        alias, name, line, column, inner, callee, caller, _ = found.groups()
        if alias is None or alias in aliases:
            break
        if line:
            aliases[alias] = Location((), None, Position(name, int(line) or None, int(column)))
        else:
            parts: list[Any] = [aliases.get(other) for other in (inner, callee, caller) if other]
            if not all(isinstance(part, Location) for part in parts):
                break
            aliases[alias] = Location(parts, name)
        spans.append(Span(found.start(), found.start(8)))
    return spans
