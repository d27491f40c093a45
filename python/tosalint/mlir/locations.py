"""What MLIR locations say."""

from collections.abc import Iterator
from contextlib import suppress

from tosalint.diagnostics.record import Position
from tosalint.mlir.bindings import Mlir, ir_of

PARSER_FILE = "<tosalint>"
"""The file name in the locations that the parser makes, unlike any that a user writes."""

_MOST_PARTS = 200
_MOST_FRAMES = 3
_MOST_CHARACTERS = 160


def concrete(location: Mlir) -> Mlir:
    """A location as its own class. Those of diagnostics come as the base class."""
    if type(location).__name__ == "Location":
        for name in ("FileLineColLoc", "NameLoc", "CallSiteLoc", "FusedLoc"):
            with suppress(ValueError, AttributeError):
                return getattr(ir_of(location), name)(location)
    return location


def parts(location: Mlir) -> Iterator[Mlir]:
    """A location and those inside it, the innermost call first."""
    stack = [location]
    for _ in range(_MOST_PARTS):  # aliases can make a short file's location exponentially large
        if not stack:
            return
        yield (found := concrete(stack.pop()))
        kind = type(found).__name__
        if kind == "NameLoc":
            stack.append(found.child_loc)
        elif kind == "CallSiteLoc":
            stack += [found.caller, found.callee]
        elif kind == "FusedLoc":
            stack += reversed(found.locations)


def _text(part: Mlir, field: str) -> str:
    try:
        return str(getattr(part, field))
    except UnicodeDecodeError:
        return "?"


def file_positions(location: Mlir) -> Iterator[Position]:
    for part in parts(location):
        if type(part).__name__ == "FileLineColLoc":
            yield Position(_text(part, "filename"), part.start_line or None, part.start_col)


def parser_position(location: Mlir) -> Position | None:
    return next((found for found in file_positions(location) if found.path == PARSER_FILE), None)


def origin(location: Mlir, besides: Position) -> str | None:
    """The layer names and source lines in a location, unless it only says `besides`."""
    names = [
        _text(part, "name_str") for part in parts(location) if type(part).__name__ == "NameLoc"
    ]
    frames = [
        f"{found.path}:{found.line}" if found.line else f"{found.path}"
        for found in file_positions(location)
        if found.path != PARSER_FILE and found[:2] != besides[:2]
    ]
    frames = list(dict.fromkeys(frames))
    # The first frame names the layer and the last ones are the user's own code.
    del frames[1 : 1 - _MOST_FRAMES]
    words = [f"'{_shortened(name)}'" for name in names[:1]]
    words += [", under ".join(map(_shortened, frames))] if frames else []
    return " in ".join(words) or None


def _shortened(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}..."
