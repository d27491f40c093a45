"""Names the pass that broke a model, in a log of IR dumps."""

from collections.abc import Sequence
from dataclasses import replace

from tosalint.diagnostics.codes import UNREADABLE
from tosalint.diagnostics.record import Diagnostic, Note
from tosalint.syntax.pieces import Dump, Piece


def blame_pass(pieces: Sequence[Piece], found: Sequence[list[Diagnostic]]) -> None:
    """Add a note to the first error, given the diagnostics of each piece."""
    previous: Dump | None = None
    for piece, diagnostics in zip(pieces, found, strict=True):
        for index, diagnostic in enumerate(diagnostics):
            if diagnostic.severity == "error" and diagnostic.code not in UNREADABLE:
                if dump := piece.dump or previous:
                    position = piece.source.position(dump.offset)._replace(excerpt=None)
                    # A log's final output has no banner, and shows the work of the last pass.
                    text = _moment(piece.dump or dump._replace(moment="after"), previous)
                    note = Note(text, position)
                    diagnostics[index] = replace(diagnostic, notes=(*diagnostic.notes, note))
                return
        previous = piece.dump


def _moment(dump: Dump, previous: Dump | None) -> str:
    # In a log of dumps before each pass, a dump shows the work of the pass before it.
    if dump.moment == "before" and previous and previous.moment == "before":
        return f"the first error appears after the pass {previous.pass_name}"
    return f"the first error appears {dump.moment} the pass {dump.pass_name}"
