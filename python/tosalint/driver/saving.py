"""A document as a whole new file: printed text, MLIR bytecode or a .tosa flatbuffer."""

from collections.abc import Iterable

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import raise_for_errors, refusal
from tosalint.driver.documents.text import TextDocument
from tosalint.driver.driver import Driver
from tosalint.driver.opening import open_piece
from tosalint.driver.pipeline.runner import Output, run_pipeline
from tosalint.driver.settings.values import Settings
from tosalint.formats.detection import BYTECODE, FLATBUFFER
from tosalint.graph.ops import Syntax
from tosalint.mlir.bundled import new_context
from tosalint.syntax.pieces import Piece
from tosalint.syntax.printer import Printer
from tosalint.syntax.streaming import read_text


def has_locations(document: TextDocument) -> bool:
    return any(op.location for op in document.reader.root.walk())


def saved(
    document: TextDocument, driver: Driver, kind: str | None, syntax: Syntax | None = None
) -> Iterable[bytes]:
    """Raises DiagnosticError."""
    if kind == FLATBUFFER:
        return _flatbuffer(document, driver)
    output = Output(syntax, has_locations(document), is_bytecode=kind == BYTECODE)
    diagnostics, chunks = run_pipeline(document, driver, [], new_context(True), output)
    raise_for_errors(diagnostics)
    return chunks or ()


def as_flatbuffer(name: str, printed: Iterable[bytes], settings: Settings) -> Iterable[bytes]:
    """Of what a pipeline made from the named file. Raises DiagnosticError."""
    with read_text(f"<{name} after the passes>", printed) as source:
        return _flatbuffer(*open_piece(Piece(source, 0, len(source.text)), settings))


def _flatbuffer(document: TextDocument, driver: Driver) -> Iterable[bytes]:
    from tosalint.formats import serializing
    from tosalint.transforms.serializable import serializable

    document.require_writable()
    raise_for_errors(driver.errors())
    root, obstacles = serializable(driver.result)
    raise_for_errors(document.diagnostics(obstacles))
    reader, place = document.reader, document.position(root)
    printer = Printer(reader, lambda _: "loc(unknown)")
    if printer.sections(external=True):
        message = "this module has external_resources, which a .tosa file cannot hold"
        raise refusal(Code.TARGET_UNSUPPORTED, message, place, "remove them, or write text")
    text = printer.text(root) + printer.sections(external=False)
    return serializing.to_flatbuffer(root, reader.weights.refilled(text), place)
