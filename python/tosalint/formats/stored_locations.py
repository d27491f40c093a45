"""A flatbuffer keeps a text for each op's location, and tosa-opt wraps it in names of its own."""

import re

from tosalint.syntax.attributes import AttributeReader
from tosalint.syntax.cursor import STRING, Cursor, LimitError, ReadError
from tosalint.syntax.weights import Weights

PRINT_LOCATIONS = ("--mlir-print-debuginfo", "--mlir-print-local-scope")
"""Each stands at its op, so no line moves."""
_PLACE = rf"{STRING}:0:0"
_WRAPPED = rf" loc\((?:({STRING})\({STRING}\({_PLACE}\)\)|{STRING}\({_PLACE}\)|{_PLACE}|unknown)\)"


def _is_location(text: str) -> bool:
    reader = AttributeReader(text, Weights())
    try:
        return bool(reader.take_word("loc") and reader.location()) and reader.at == len(text)
    except (ReadError, LimitError):
        return False


def _unwrapped(found: re.Match[str]) -> str:
    # MLIR's serializer stores a printed location, and ExecuTorch stores JSON.
    stored = Cursor(found[1]).string() if found[1] else ""
    if stored in ("", "loc(unknown)"):
        return ""
    is_printed = stored.isascii() and stored.isprintable() and _is_location(stored)
    return f" {stored}" if is_printed else f" loc({found[1]})"


def with_stored_locations(text: str) -> str:
    return re.sub(_WRAPPED, _unwrapped, text)


def as_stored(printed: bytes) -> bytes:
    """The JSON of ExecuTorch goes back as it came, for the tools that read it."""
    found = re.fullmatch(rb'loc\("(\{[^"]*)"\)', printed)
    return re.sub(rb"\\(\\|[0-9A-F]{2})", _unescaped, found[1]) if found else printed


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return escape[1] if len(escape[1]) == 1 else bytes([int(escape[1], 16)])
