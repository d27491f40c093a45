"""A document as a whole new file: printed text, MLIR bytecode or a .tosa flatbuffer."""

from collections.abc import Iterable

from tosalint.diagnostics.record import Report
from tosalint.driver.running import Output, run_pipeline
from tosalint.driver.stages import Driver
from tosalint.driver.text import TextDocument
from tosalint.features.serializable import serializable
from tosalint.graph.ops import Syntax
from tosalint.mlir import serializing
from tosalint.mlir.bundled import new_context
from tosalint.syntax.formats import BYTECODE, FLATBUFFER
from tosalint.syntax.printer import Printer


def saved(
    document: TextDocument, driver: Driver, kind: str | None, syntax: Syntax | None = None
) -> Iterable[bytes]:
    """Raises DiagnosticError."""
    if kind == FLATBUFFER:
        return _flatbuffer(document, driver)
    has_locations = any(op.location for op in document.reader.root.walk())
    output = Output(syntax, has_locations, is_bytecode=kind == BYTECODE)
    diagnostics, chunks = run_pipeline(document, driver, [], new_context(True), output)
    Report(tuple(diagnostics)).raise_for_errors()
    return chunks or ()


def _flatbuffer(document: TextDocument, driver: Driver) -> Iterable[bytes]:
    document.require_writable()
    Report(tuple(driver.errors())).raise_for_errors()
    root, obstacles = serializable(driver.result)
    Report(tuple(document.diagnostics(obstacles))).raise_for_errors()
    reader = document.reader
    printer = Printer(reader)
    text = printer.text(root) + printer.sections(external=False)
    return serializing.to_flatbuffer(reader.weights.refilled(text), document.position(root))
