"""A document as a whole new file: printed text, MLIR bytecode or a .tosa flatbuffer."""

from collections.abc import Iterable

from tosalint.diagnostics.errors import raise_for_errors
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
    raise_for_errors(diagnostics)
    return chunks or ()


def _flatbuffer(document: TextDocument, driver: Driver) -> Iterable[bytes]:
    document.require_writable()
    raise_for_errors(driver.errors())
    root, obstacles = serializable(driver.result)
    raise_for_errors(document.diagnostics(obstacles))
    reader = document.reader
    printer = Printer(reader)
    text = printer.text(root) + printer.sections(external=False)
    return serializing.to_flatbuffer(reader.weights.refilled(text), document.position(root))
