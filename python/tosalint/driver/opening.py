"""From files to drivers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tosalint.diagnostics.codes import UNREADABLE, Code
from tosalint.diagnostics.errors import DiagnosticError, RequestError, raise_for_errors
from tosalint.driver.documents.files import read_source
from tosalint.driver.documents.text import TextDocument
from tosalint.driver.driver import Driver
from tosalint.driver.settings.registries import registry_for
from tosalint.driver.settings.values import Settings
from tosalint.syntax.pieces import Piece, split
from tosalint.syntax.source import Source

if TYPE_CHECKING:
    from tosalint.diagnostics.record import Diagnostic
Opened = tuple[TextDocument, Driver]
_FOREIGN_DUMP = (Code.SYNTAX_ERROR, Code.UNKNOWN_OP, Code.INVALID_IR)


def open_piece(piece: Piece, settings: Settings | None = None) -> Opened:
    """Raises DiagnosticError unless the piece can be read whole."""
    settings = settings or Settings()
    document = TextDocument(piece, registry_for(settings))
    driver = Driver(document, settings)
    if refusals := [error for error in driver.errors() if error.code in UNREADABLE]:
        raise DiagnosticError(*refusals)
    raise_for_errors(driver.assume_input_shapes())
    return document, driver


def filled_pieces(source: Source) -> list[Piece]:
    pieces = split(source, "between ops")
    return [piece for piece in pieces if not piece.is_blank] or pieces[:1]


def require_one(source: Source, count: int, reason: str) -> None:
    if count > 1:
        raise RequestError(f"{source.name} holds {count} modules or IR dumps, but {reason}")


def open_pieces(source: Source, settings: Settings) -> list[Opened]:
    pieces = filled_pieces(source)
    if settings.input_shapes:
        require_one(source, len(pieces), "an input shape is for one")
    return [open_piece(piece, settings) for piece in pieces]


@contextmanager
def open_module(path: str, settings: Settings | None = None) -> Iterator[Opened]:
    """For the commands that work on one module."""
    with read_source(path) as source:
        pieces = filled_pieces(source)
        require_one(source, len(pieces), "this takes one")
        yield open_piece(pieces[0], settings)


def in_order(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    return sorted(
        diagnostics, key=lambda diagnostic: (diagnostic.line or 0, diagnostic.column or 0)
    )


def check_source(source: Source, settings: Settings) -> list[Diagnostic]:
    pieces, registry = split(source, "between ops"), registry_for(settings)
    drivers = (Driver(TextDocument(piece, registry), settings) for piece in pieces)
    return check_pieces(pieces, drivers, settings.expectations)


def check_pieces(
    pieces: list[Piece], drivers: Iterable[Driver], expectations: str | None = None
) -> list[Diagnostic]:
    """With a driver for each piece of one file."""
    found = [in_order(driver.check()) for driver in drivers]
    if any(piece.dump for piece in pieces):
        from tosalint.driver.pass_logs import blame_pass
        from tosalint.target.needs import FOREIGN

        # Once TOSA is lowered, a compiler's dumps are in dialects of its own.
        for piece, diagnostics in zip(pieces, found, strict=True):
            diagnostics[:] = [d for d in diagnostics if d._cause != FOREIGN]
            if not piece.mentions_tosa:
                diagnostics[:] = [d for d in diagnostics if d.code not in _FOREIGN_DUMP]
        blame_pass(pieces, found)
    if expectations:
        from tosalint.driver.expectations import surprises

        is_lenient, pairs = expectations == "only-expected", zip(pieces, found, strict=True)
        found = [in_order(surprises(*pair, is_lenient)) for pair in pairs]
    merged, warned = [], set()
    for diagnostic in (diagnostic for diagnostics in found for diagnostic in diagnostics):
        # These stand once in a file: the first for each op, the second for all.
        once = {Code.UNKNOWN_OP: diagnostic.message.partition(" ")[0], Code.OLD_TOSA: ""}
        name = once.get(diagnostic.code)
        if name is None or name not in warned:
            merged.append(diagnostic)
            warned.add(name)
    return merged


def check_file(path: str, settings: Settings) -> list[Diagnostic]:
    try:
        with read_source(path) as source:
            return check_source(source, settings)
    except DiagnosticError as error:
        return list(error.diagnostics)
