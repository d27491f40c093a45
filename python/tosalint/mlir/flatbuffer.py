"""Turns a .tosa flatbuffer into text, with a program of tosa-tools."""

import re
import struct
from importlib.metadata import version
from pathlib import Path

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.position import Position
from tosalint.diagnostics.record import refusal
from tosalint.mlir.bundled import tosa_tool
from tosalint.mlir.programs import complaint_of
from tosalint.mlir.stored_locations import PRINT_LOCATIONS

INSTALL = "`pip install tosa-tools`, which is tosalint's extra `tosa`: `pip install '.[tosa]'`"
_LEAST_TOOLS = (2026, 11)
_AGAIN = "copy or export it again"


def _specification(path: Path) -> tuple[int, int] | None:
    """The version is the first field of the root table, and starts with its major and minor."""
    with path.open("rb") as file:

        def number(kind: str, at: int) -> int:
            file.seek(at)
            return int(struct.unpack(kind, file.read(struct.calcsize(kind)))[0])

        def field(table: int, index: int) -> int | None:
            layout, entry = table - number("<i", table), 4 + 2 * index
            offset = number("<H", layout + entry) if entry < number("<H", layout) else 0
            return table + offset if offset else None

        try:
            if (link := field(number("<I", 0), 0)) is None:
                return None
            places = (field(link + number("<I", link), index) for index in (0, 1))
            major, minor = (number("<i", at) if at else 0 for at in places)
        except (struct.error, OSError):
            return None
    return major, minor


def _tool(name: str, program: str) -> str:
    found = tosa_tool(program)
    if found is None:
        message = "this is a .tosa flatbuffer, and the package that reads it is not installed"
        raise refusal(Code.OTHER_FORMAT, message, Position(name), f"run {INSTALL}")
    installed = version("tosa-tools")
    if tuple(map(int, re.findall(r"\d+", installed)[:2])) < _LEAST_TOOLS:
        least = ".".join(map(str, _LEAST_TOOLS))
        message = f"tosa-tools {installed} is too old for .tosa flatbuffers: {least} is needed"
        raise refusal(Code.OTHER_FORMAT, message, Position(name), "run `pip install -U tosa-tools`")
    return found


def to_text(name: str, source: Path, output: Path) -> None:
    """Both paths are in one folder. Raises DiagnosticError."""
    found = _specification(source)
    if found and found[0] == 0:
        message = f"this .tosa flatbuffer has TOSA 0.{found[1]}, but only 1.0 and later can be read"
        help = "export the model again with a converter that writes TOSA 1.0"
        raise refusal(Code.UNREADABLE_FILE, message, Position(name), help)
    flags = [f"--tosa-deserialize=tosa-flatbuffer-filename={source.name}", "-o", output.name]
    flags += ["--verify-each=0", "--mlir-print-op-generic", *PRINT_LOCATIONS]
    command = [_tool(name, "tosa-opt"), *flags]
    if complaint := complaint_of(command, str(source.parent)) if found else "it has no version":
        message = f"this .tosa flatbuffer is cut short or damaged: {complaint}"
        raise refusal(Code.UNREADABLE_FILE, message, Position(name), _AGAIN)
