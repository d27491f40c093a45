"""Turns text into a .tosa flatbuffer, with a program of tosa-tools."""

from collections.abc import Iterable

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import RequestError, refusal
from tosalint.diagnostics.position import Position
from tosalint.formats.flat_tables import FlatGraph
from tosalint.formats.flatbuffer import INSTALL, require_tools
from tosalint.formats.stored_locations import as_stored
from tosalint.graph.ops import Op
from tosalint.mlir.bundled import tosa_tool
from tosalint.mlir.programs import OUTPUT, converted

_FLAGS = (
    f"--tosa-serialize=tosa-flatbuffer-filename={OUTPUT} retain-graph-input-output-names",
    "--allow-unregistered-dialect",
    # The module is printed as well, and nobody reads it.
    "--mlir-elide-elementsattrs-if-larger=1",
    "--mlir-elide-resource-strings-if-larger=1",
)


def to_flatbuffer(root: Op, text: Iterable[bytes], place: Position) -> list[bytes]:
    """The text is that of the root. Raises DiagnosticError or RequestError."""
    program = tosa_tool("tosa-opt")
    if program is None:
        raise RequestError(f"the package that writes .tosa files is not installed; run {INSTALL}")
    # An earlier release would write a signed cast, without a word.
    if any(op.name == "tosa.cast" and op.attributes.get("input_unsigned") for op in root.walk()):
        require_tools((2026, 11), "a cast with input_unsigned", place)
    if isinstance(made := converted([program, *_FLAGS], text), str):
        message = f"tosa-tools cannot write this model as a .tosa file: {made}"
        raise refusal(Code.TARGET_UNSUPPORTED, message, place)
    data = bytearray(made)
    FlatGraph(data).shorten_locations(as_stored)
    return [bytes(data)]
