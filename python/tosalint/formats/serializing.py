"""Turns text into a .tosa flatbuffer, with a program of tosa-tools."""

from collections.abc import Iterable

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import RequestError, refusal
from tosalint.diagnostics.position import Position
from tosalint.formats.flat_tables import FlatGraph
from tosalint.formats.flatbuffer import INSTALL
from tosalint.formats.stored_locations import as_stored
from tosalint.mlir.bundled import tosa_tool
from tosalint.mlir.programs import converted

_FLAGS = ("--serialize", "--retain-graph-input-output-names", "--allow-unregistered-dialect")


def to_flatbuffer(text: Iterable[bytes], place: Position) -> list[bytes]:
    """Raises DiagnosticError or RequestError."""
    program = tosa_tool("tosa-translate")
    if program is None:
        raise RequestError(f"the package that writes .tosa files is not installed; run {INSTALL}")
    if isinstance(made := converted([program, *_FLAGS], text), str):
        message = f"tosa-tools cannot write this model as a .tosa file: {made}"
        raise refusal(Code.TARGET_UNSUPPORTED, message, place)
    data = bytearray(made)
    FlatGraph(data).shorten_locations(as_stored)
    return [bytes(data)]
