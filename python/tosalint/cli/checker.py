"""Finds all that is wrong in one file."""

import gc
from typing import NamedTuple

from tosalint.cli.dumps import blame_pass
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.record import Diagnostic, DiagnosticError, Report
from tosalint.mlir.bindings import Mlir
from tosalint.mlir.file_unit import FileUnit
from tosalint.mlir.load import new_context
from tosalint.source.pieces import Piece, split
from tosalint.source.reading import read_source
from tosalint.source.text import Source

_CHARACTERS_PER_CONTEXT = 2_000_000
_FOREIGN_DUMP = (Code.SYNTAX_ERROR, Code.UNKNOWN_OP, Code.INVALID_IR)


class Settings(NamedTuple):
    ignored: frozenset[Code] = frozenset()
    target: tuple[tuple[str, object], ...] = ()
    """The fields of the target that were given."""


class _Workspace:
    """A context is slow to make and never frees what it has seen, so small files share one."""

    def __init__(self) -> None:
        self._context: Mlir = None
        self._seen = 0
        self.unit: FileUnit | None = None
        """Kept until the next, since taking the last one apart would only delay the exit."""

    def open(self, piece: Piece) -> FileUnit:
        if self._context is None or self._seen > _CHARACTERS_PER_CONTEXT:
            if self._context is not None:
                self.unit = self._context = None
                gc.collect()
            self._context, self._seen = new_context(allow_unregistered=True), 0
        self._seen += piece.span.end - piece.span.start
        self.unit = FileUnit(piece, self._context, with_weights=False)
        return self.unit


_workspace = _Workspace()


def _check_piece(piece: Piece, settings: Settings) -> list[Diagnostic]:
    try:
        unit = _workspace.open(piece)
        found = unit.verify()
    except DiagnosticError as error:
        return list(error.diagnostics)
    if Report(tuple(found)).ok and (settings.target or "tosa.target_env" in unit.root.attributes):
        from tosalint.mlir.targets import check_target

        found += check_target(unit, dict(settings.target))
    found += unit.unknown_ops()
    return [diagnostic for diagnostic in found if diagnostic.code not in settings.ignored]


def check_source(source: Source, settings: Settings) -> list[Diagnostic]:
    pieces = split(source, at_markers=True)
    found = [_check_piece(piece, settings) for piece in pieces]
    if any(piece.dump for piece in pieces):
        # Once TOSA is lowered, a compiler's dumps are in dialects of its own.
        for piece, diagnostics in zip(pieces, found, strict=True):
            if not piece.mentions_tosa:
                diagnostics[:] = [d for d in diagnostics if d.code not in _FOREIGN_DUMP]
    blame_pass(pieces, found)
    merged, warned = [], set()
    for diagnostic in (diagnostic for diagnostics in found for diagnostic in diagnostics):
        name = diagnostic.message.partition(" ")[0] if diagnostic.code == Code.UNKNOWN_OP else None
        if name is None or name not in warned:
            merged.append(diagnostic)
            warned.add(name)
    return sorted(merged, key=lambda diagnostic: (diagnostic.line or 0, diagnostic.column or 0))


def check_file(path: str, settings: Settings) -> list[Diagnostic]:
    try:
        return check_source(read_source(path, keep_weights=False), settings)
    except DiagnosticError as error:
        return list(error.diagnostics)
