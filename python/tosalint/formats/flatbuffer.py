"""Turns a .tosa flatbuffer into text, with a program of tosa-tools."""

import re
from importlib.metadata import PackageNotFoundError, version
from mmap import mmap
from pathlib import Path

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import DiagnosticError, refusal
from tosalint.diagnostics.position import Position
from tosalint.formats.flat_tables import DamageError, FlatGraph
from tosalint.formats.stored_locations import PRINT_LOCATIONS
from tosalint.mlir.bundled import tosa_tool
from tosalint.mlir.programs import complaint_of

INSTALL = "`pip install tosa-tools`, which is tosalint's extra `tosa`: `pip install '.[tosa]'`"
_LEAST_TOOLS = (2026, 11)
_LATEST = (1, 1)
"""The specification that the least tosa-tools knows. It takes that only as a first draft."""
_FLAGS = ("--verify-each=0", "--mlir-print-op-generic", *PRINT_LOCATIONS)


def _spelled(release: tuple[int, ...]) -> str:
    return ".".join(map(str, release))


def _installed() -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version("tosa-tools"))[:2]))


def _too_old(place: Position, what: str) -> DiagnosticError:
    message = f"tosa-tools {_spelled(_installed())} is too old for {what}"
    return refusal(Code.OTHER_FORMAT, message, place, "run `pip install -U tosa-tools`")


def tosa_program(name: str, place: Position) -> str:
    """Raises DiagnosticError unless a tosa-tools that is new enough is installed."""
    found = tosa_tool(name)
    # The early releases keep their programs elsewhere, so the version is asked for first.
    try:
        if _installed() < _LEAST_TOOLS:
            raise _too_old(place, f".tosa flatbuffers: {_spelled(_LEAST_TOOLS)} is needed")
    except PackageNotFoundError:
        found = None
    if found is None:
        message = "a .tosa flatbuffer needs the package tosa-tools, which is not installed"
        raise refusal(Code.OTHER_FORMAT, message, place, f"run {INSTALL}")
    return found


def to_text(name: str, source: Path, output: Path) -> None:
    """Both paths are in one folder, and the source is changed. Raises DiagnosticError."""
    place = Position(name)
    try:
        with source.open("r+b") as file, mmap(file.fileno(), 0) as data:
            _convert(FlatGraph(data), source, output, place)
    except DamageError as error:
        message = f"this .tosa flatbuffer is cut short or damaged: {error}"
        raise refusal(Code.UNREADABLE_FILE, message, place, "copy or export it again") from None


def _convert(graph: FlatGraph, source: Path, output: Path, place: Position) -> None:
    major, written = graph.specification[0], f"TOSA {_spelled(graph.specification)}"
    if major != 1:
        message = f"this .tosa flatbuffer has {written}, but only 1.x can be read"
        help = "export the model again with a converter that writes TOSA 1.0"
        raise refusal(Code.UNREADABLE_FILE, message, place, help)
    flag = f"--tosa-deserialize=tosa-flatbuffer-filename={source.name}"
    command = [tosa_program("tosa-opt", place), flag, *_FLAGS, "-o", output.name]
    if complaint_of(command, str(source.parent)) is None:
        return
    # A minor version only adds to the format, and the format leaves the order of operators open.
    if graph.specification >= _LATEST:
        graph.stamp_draft(_LATEST[1])
    graph.sort_operators()
    if complaint_of(command, str(source.parent)) is None:
        return
    if (least := graph.least_reader()) and least > _installed():
        raise _too_old(place, f"this .tosa flatbuffer: {_spelled(least)} is needed")
    if graph.specification > _LATEST:
        raise _too_old(place, f"this .tosa flatbuffer, which has {written}")
    raise DamageError("tosa-tools cannot load it")
