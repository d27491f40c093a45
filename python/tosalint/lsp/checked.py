"""One version of a file, checked as `tosalint check` does it."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from lsprotocol import types

from tosalint.analysis.memo import Memo, Outcomes
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.record import Diagnostic, Note, position_of
from tosalint.diagnostics.text import printable
from tosalint.driver.documents.text import TextDocument
from tosalint.driver.driver import Driver
from tosalint.driver.opening import check_pieces
from tosalint.driver.settings.registries import registry_for
from tosalint.driver.settings.values import Settings
from tosalint.graph.ops import Op
from tosalint.lsp.abilities import Abilities
from tosalint.lsp.bounds import Bounds
from tosalint.lsp.names import Names
from tosalint.lsp.text import Text
from tosalint.reports.module_shapes import ModuleShapes
from tosalint.syntax.pieces import split
from tosalint.syntax.repeated_lines import KnownLines
from tosalint.syntax.source import Source

_NOT_TEXT = "^\ufeff|[\ud800-\udfff]"


class Carried(NamedTuple):
    """What spares the next version most of the work. It holds nothing of older ones."""

    settings: Settings
    lines: KnownLines
    outcomes: Outcomes


class Module:
    """One piece of the file. Offsets count from its start."""

    def __init__(self, document: TextDocument, settings: Settings, text: Text, memo: Memo) -> None:
        self.document, self.driver = document, Driver(document, settings)
        self.driver.options = self.driver.options._replace(memo=memo)
        self.start, self._text = document.piece.start, text
        self._bounds: Bounds | None = None

    def range(self, start: int, end: int) -> types.Range:
        return self._text.range(self.start + start, self.start + end)

    @cached_property
    def names(self) -> Names:
        return Names(self.document.reader)

    @cached_property
    def shapes(self) -> ModuleShapes:
        return ModuleShapes(self.driver.result)

    def bounds(self) -> Bounds:
        """The first call starts the work, and `close` ends it. Raises OSError."""
        self._bounds = self._bounds or Bounds(self.driver.result)
        return self._bounds

    def close(self) -> None:
        if self._bounds:
            self._bounds.stop()

    @cached_property
    def ops(self) -> dict[int, Op]:
        """As they were read, by where their names stand."""
        reader = self.document.reader
        return {op.offset: op for op in reader.root.walk()[reader.is_wrapped :]}


class Checked:
    def __init__(self, uri: str, text: Text, settings: Settings, earlier: Carried | None) -> None:
        """Raises RequestError for settings that cannot be used."""
        self.uri, self.text = uri, text
        # Weights stay in the text, so that its offsets are the editor's.
        content = text.content if text.content.isascii() else re.sub(_NOT_TEXT, " ", text.content)
        self.source, registry = Source(uri, content), registry_for(settings)
        pieces = split(self.source, "between ops")
        if earlier is None or earlier.settings != settings:
            earlier = Carried(settings, {}, {})
        memo = Memo(earlier.outcomes)
        documents = [TextDocument(piece, registry, earlier.lines) for piece in pieces]
        self.modules = [Module(document, settings, text, memo) for document in documents]
        self.diagnostics = check_pieces(pieces, (module.driver for module in self.modules))
        lines = dict(line for d in documents for line in d.reader.lasting_lines().items())
        self.carried = Carried(settings, lines, memo.kept)

    def module_at(self, offset: int) -> tuple[Module, int] | None:
        index = bisect_right(self.modules, offset, key=lambda module: module.start) - 1
        return (self.modules[index], offset - self.modules[index].start) if index >= 0 else None

    def offset_of(self, located: Diagnostic | Note) -> int:
        return self.text.line_start((located.line or 1) - 1) + (located.column or 1) - 1

    def _range(self, located: Diagnostic | Note) -> types.Range:
        start, excerpt = self.offset_of(located), position_of(located).excerpt
        return self.text.range(start, start + (excerpt.length if excerpt else 0))

    def published(self, found: Diagnostic, client: Abilities) -> types.Diagnostic:
        lines = [found.message, *found.details]
        linked = [note for note in found.notes if note.line and client.related_information]
        for note in (note for note in found.notes if note not in linked):
            lines.append(f"note: {note.message}" + (f" (line {note.line})" if note.line else ""))
        lines += [f"help: {found.help}"] if found.help else []
        related = [
            types.DiagnosticRelatedInformation(
                types.Location(self.uri, self._range(note)), printable(note.message)
            )
            for note in linked
        ]
        is_error, severity = found.severity == "error", types.DiagnosticSeverity
        is_faded = found.code == Code.UNUSED_WAIVER and client.faded_text
        return types.Diagnostic(
            self._range(found),
            "\n".join(map(printable, lines)),
            severity.Error if is_error else severity.Warning,
            str(found.code),
            source="tosalint",
            tags=[types.DiagnosticTag.Unnecessary] if is_faded else None,
            related_information=related or None,
        )
