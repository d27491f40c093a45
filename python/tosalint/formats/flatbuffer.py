"""Turns a .tosa flatbuffer into text, with a program of tosa-tools."""

import re
from importlib.metadata import PackageNotFoundError, version
from mmap import mmap
from pathlib import Path

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import DiagnosticError, refusal
from tosalint.diagnostics.position import Position
from tosalint.formats.flat_tables import DamageError, FlatGraph
from tosalint.formats.stored_locations import PRINT_LOCATIONS, with_stored_locations
from tosalint.mlir.bundled import tosa_tool
from tosalint.mlir.programs import complaint_of

INSTALL = "`pip install tosa-tools`, which is tosalint's extra `tosa`: `pip install '.[tosa]'`"
_LEAST_TOOLS = (2026, 5)
_LATEST = (1, 1)
"""The specification that the least tosa-tools knows. It takes that only as a first draft."""
_FLAGS = ("--verify-each=0", "--mlir-print-op-generic", *PRINT_LOCATIONS)
_INVENTED = (
    r'(?<=\{)tf_saved_model\.(?:semantics|index_path = \["\w+"\]), '
    r"| \{tf\.entry_function = \{[^}]*\}, "
    r'tf_saved_model\.exported_names = \["tosa_deserialized"\]\}'
)
"""tosa-tools 2026.5 marks every model as TensorFlow's, which would decide how it is padded."""


def _spelled(release: tuple[int, ...]) -> str:
    return ".".join(map(str, release))


def _installed() -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version("tosa-tools"))[:2]))


def _too_old(place: Position, what: str) -> DiagnosticError:
    message = f"tosa-tools {_spelled(_installed())} is too old for {what}"
    return refusal(Code.OTHER_FORMAT, message, place, "run `pip install -U tosa-tools`")


def require_tools(least: tuple[int, int], what: str, place: Position) -> None:
    """Raises DiagnosticError."""
    if _installed() < least:
        raise _too_old(place, f"{what}: {_spelled(least)} is needed")


def tosa_program(name: str, place: Position) -> str:
    """Raises DiagnosticError unless a tosa-tools that is new enough is installed."""
    found = tosa_tool(name)
    try:
        require_tools(_LEAST_TOOLS, ".tosa flatbuffers", place)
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


def as_written(text: str) -> str:
    """Without what tosa-opt adds to a model that it reads."""
    return re.sub(_INVENTED, "", with_stored_locations(text))


def _convert(graph: FlatGraph, source: Path, output: Path, place: Position) -> None:
    major, written = graph.specification[0], f"TOSA {_spelled(graph.specification)}"
    if major != 1:
        message = f"this .tosa flatbuffer has {written}, but only 1.x can be read"
        help = "export the model again with a converter that writes TOSA 1.0"
        raise refusal(Code.UNREADABLE_FILE, message, place, help)
    flag = f"--tosa-deserialize=tosa-flatbuffer-filename={source.name}"
    command = [tosa_program("tosa-opt", place), flag, *_FLAGS, "-o", output.name]
    least = graph.least_reader() or _LEAST_TOOLS
    # tosa-tools 2026.5 would read an unsigned cast as a signed one, without a word.
    if graph.has_later_features():
        require_tools(least, "this .tosa flatbuffer", place)
    if complaint_of(command, str(source.parent)) is None:
        return
    # A minor version only adds to the format, and the format leaves the order of operators open.
    if graph.specification >= _LATEST:
        graph.stamp_draft(_LATEST[1])
    graph.sort_operators()
    if complaint_of(command, str(source.parent)) is None:
        return
    require_tools(least, "this .tosa flatbuffer", place)
    if graph.specification > _LATEST:
        raise _too_old(place, f"this .tosa flatbuffer, which has {written}")
    raise DamageError("tosa-tools cannot load it")
