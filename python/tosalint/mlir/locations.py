"""Turns the bindings' locations into plain ones."""

from contextlib import suppress

from tosalint.diagnostics.position import Position
from tosalint.graph.locations import MOST_PARTS, Location
from tosalint.mlir.bindings import Mlir, ir_of

PARSER_FILE = "<tosalint>"
"""The file name in the locations that the parser makes, unlike any that a user writes."""


def concrete(location: Mlir) -> Mlir:
    """A location as its own class. Those of diagnostics come as the base class."""
    if type(location).__name__ == "Location":
        for name in ("FileLineColLoc", "NameLoc", "CallSiteLoc", "FusedLoc"):
            with suppress(ValueError, AttributeError):
                return getattr(ir_of(location), name)(location)
    return location


def _text(part: Mlir, field: str) -> str:
    try:
        return str(getattr(part, field))
    except UnicodeDecodeError:
        return "?"


def plain_location(location: Mlir) -> Location:
    parts: list[Location] = []
    stack = [location]
    for _ in range(MOST_PARTS):
        found = concrete(stack.pop()) if stack else None
        match type(found).__name__:
            case "FileLineColLoc" if found:
                path = _text(found, "filename")
                parts.append(
                    Location(position=Position(path, found.start_line or None, found.start_col))
                )
            case "NameLoc" if found:
                parts.append(Location(name=_text(found, "name_str")))
                stack.append(found.child_loc)
            case "CallSiteLoc" if found:
                stack += [found.caller, found.callee]
            case "FusedLoc" if found:
                stack += reversed(found.locations)
        if not stack:
            break
    return Location(parts)


def first_position(location: Mlir) -> Position:
    found = next(iter(plain_location(location).positions()), Position())
    return found if found.line else Position(found.path)


def parser_line(location: Mlir) -> int | None:
    positions = plain_location(location).positions()
    return next((found.line for found in positions if found.path == PARSER_FILE), None)
