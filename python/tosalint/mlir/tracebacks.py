"""Locations in the user's Python code: making them, and quoting their lines."""

import linecache
import os
import sys
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.position import Excerpt, Position
from tosalint.diagnostics.record import Diagnostic, Note, replace
from tosalint.graph.locations import MOST_PARTS, Location
from tosalint.graph.ops import Op
from tosalint.mlir.bindings import Mlir, ir_of
from tosalint.mlir.locations import concrete, first_position, plain_location

_MOST_CALLERS = 5
_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep


def caller_location(given: Mlir, point: Mlir) -> Mlir:
    """Where the bindings would put an op that the user made; if nowhere, at the op behind it."""
    ir, context = ir_of(point), point.block.owner.context
    if _globals(ir).loc_tracebacks_enabled():
        with context:
            return ir.Operation.create("builtin.module", loc=given, ip=False).location
    current, unknown = ir.Location.current, ir.Location.unknown(context)
    if given or (current and current.context is context and current != unknown):
        return given or current
    return unknown if point.ref_operation is None else point.ref_operation.location


@cache
def _globals(ir: Mlir) -> Mlir:
    found = sys.modules[ir.__name__.removesuffix(".ir")].globals
    found.register_traceback_file_exclusion(_PACKAGE)
    return found


@cache
def _folder_of(ir: Mlir) -> str:
    core = sys.modules[ir.__name__.removesuffix(".ir")]
    return os.path.dirname(os.path.dirname(core.__file__ or "")) + os.sep


class _Traceback(NamedTuple):
    names: list[str]
    """Those around the whole traceback, such as a layer's."""
    frames: list[Position]
    """The innermost first."""
    hidden: list[Position]
    """The frames that are not the user's Python, such as that of a command's launcher."""


def _traceback(location: Mlir) -> _Traceback | None:
    """None unless the location starts at a line of Python that can be read."""
    found, stack = _Traceback([], [], []), [location]
    for _ in range(MOST_PARTS):
        part = concrete(stack.pop())
        match type(part).__name__:
            case "CallSiteLoc":
                stack += [part.caller, part.callee]
            case "NameLoc":
                if type(concrete(part.child_loc)).__name__ != "FileLineColLoc":
                    found.names.append(plain_location(part).parts[0].name or "")
                stack.append(part.child_loc)
            case "FileLineColLoc":
                frame = _quoted(part)
                if (frame.path or "").startswith(_folder_of(ir_of(part))):
                    pass  # the bindings' helpers, such as the constructor of a function
                elif frame.excerpt:
                    found.frames.append(frame)
                elif not found.frames:
                    return None
                else:
                    found.hidden.append(frame)
        if not stack:
            break
    return found if found.frames else None


def _quoted(place: Mlir) -> Position:
    position = first_position(place)
    path, number = position.path or "", position.line or 0
    is_python = path in linecache.cache or (path.endswith(".py") and os.path.isfile(path))
    line = linecache.getline(path, number).rstrip() if is_python else ""
    if not line:
        return position
    indent = len(line) - len(line.lstrip())
    start, end = indent, len(line)
    if (place.end_line, place.end_col) != (number, place.start_col):
        # Python gives the stretch of a call in bytes, from 0.
        start, end = (
            len(line.encode()[:offset].decode(errors="ignore"))
            for offset in (place.start_col, place.end_col if place.end_line == number else None)
        )
        position = position._replace(column=start + 1)
    return position._replace(excerpt=Excerpt(line[indent:], max(start - indent, 0), end - start))


class LiveLocator:
    """Places findings by their ops' locations. In Python code it adds the line and its callers."""

    def __init__(self, location_of: Callable[[Op], Mlir]) -> None:
        self._location_of = location_of

    def position(self, op: Op) -> Position:
        location = self._location_of(op)
        return found.frames[0] if (found := _traceback(location)) else first_position(location)

    def location(self, op: Op) -> Location:
        location = self._location_of(op)
        if (found := _traceback(location)) and len(found.frames) + len(found.hidden) > 1:
            return Location([Location(name=name) for name in found.names])
        return plain_location(location)

    def diagnostic(self, finding: Finding) -> Diagnostic:
        diagnostic, found = finding.diagnostic(self), _traceback(self._location_of(finding.op))
        callers = found.frames[1 : _MOST_CALLERS + 1] if found else ()
        notes = (*(Note("called from here", frame) for frame in callers), *diagnostic.notes)
        return replace(diagnostic, notes=notes)
