"""Opens the one module that a subcommand works on."""

from tosalint.diagnostics.codes import UNREADABLE
from tosalint.diagnostics.record import DiagnosticError, RequestError
from tosalint.mlir.file_unit import FileUnit
from tosalint.mlir.load import new_context
from tosalint.source.pieces import Piece, split
from tosalint.source.reading import read_source


def open_piece(piece: Piece, with_weights: bool = False) -> FileUnit:
    """Raises DiagnosticError unless the piece can be read whole."""
    unit = FileUnit(piece, new_context(allow_unregistered=True), with_weights)
    if refusals := [error for error in unit.rule_errors() if error.code in UNREADABLE]:
        raise DiagnosticError(*refusals)
    return unit


def open_module(path: str, with_weights: bool = False) -> FileUnit:
    source = read_source(path, with_weights)
    pieces = split(source, at_markers=True)
    filled = [piece for piece in pieces if not piece.is_blank] or pieces
    if len(filled) > 1:
        count = len(filled)
        raise RequestError(f"{source.name} holds {count} modules or IR dumps, but this takes one")
    return open_piece(filled[0], with_weights)
