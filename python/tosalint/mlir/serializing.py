"""Turns text into a .tosa flatbuffer, with a program of tosa-tools."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import RequestError, refusal
from tosalint.diagnostics.position import Position
from tosalint.mlir.bundled import tosa_tool
from tosalint.mlir.flatbuffer import INSTALL
from tosalint.mlir.programs import complaint_of

_FLAGS = ("--serialize", "--retain-graph-input-output-names", "--allow-unregistered-dialect")


def to_flatbuffer(text: Iterable[bytes], place: Position) -> list[bytes]:
    """Raises DiagnosticError or RequestError."""
    program = tosa_tool("tosa-translate")
    if program is None:
        raise RequestError(f"the package that writes .tosa files is not installed; run {INSTALL}")
    with TemporaryDirectory() as folder:
        source, output = Path(folder, "input"), Path(folder, "output")
        with source.open("wb") as file:
            file.writelines(text)
        if complaint := complaint_of([program, *_FLAGS, source.name, "-o", output.name], folder):
            message = f"tosa-tools cannot write this model as a .tosa file: {complaint}"
            raise refusal(Code.TARGET_UNSUPPORTED, message, place)
        return [output.read_bytes()]
