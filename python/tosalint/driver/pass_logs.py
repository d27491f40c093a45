"""Names the pass that broke a model, in a log of IR dumps."""

import re
from collections.abc import Sequence

from tosalint.diagnostics.codes import UNREADABLE
from tosalint.diagnostics.record import Diagnostic, Note, replace
from tosalint.syntax.pieces import Piece


def blame_pass(pieces: Sequence[Piece], found: Sequence[list[Diagnostic]]) -> None:
    """Add a note to the first error, given the diagnostics of each piece."""
    for number, diagnostics in enumerate(found):
        for index, diagnostic in enumerate(diagnostics):
            if diagnostic.severity == "error" and diagnostic.code not in UNREADABLE:
                if note := moment_of(pieces, number, "the first error appears"):
                    diagnostics[index] = replace(diagnostic, notes=(*diagnostic.notes, note))
                return


def moment_of(pieces: Sequence[Piece], number: int, what: str) -> Note | None:
    """Says after which pass something happens that this piece is the first to show."""
    piece, previous = pieces[number], pieces[number - 1].dump if number else None
    if (dump := piece.dump or previous) is None:
        return None
    # A log's final output has no banner, and shows the work of the last pass.
    moment, name = dump.moment if piece.dump else "after", dump.pass_name
    # In a log of dumps before each pass, a dump shows the work of the pass before it.
    if moment == "before" and previous and previous.moment == "before":
        moment, name = "after", previous.pass_name
    position = piece.source.position(dump.offset)._replace(excerpt=None)
    without_options = re.sub(r"\{.*\}", "", name)
    return Note(f"{what} {moment} the pass {without_options}", position)
