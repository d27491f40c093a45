"""A part of a document as a file of its own. Unlike a rewritten model, it may have errors."""

import re
from collections.abc import Collection, Iterable, Sequence

from tosalint.analysis.entry import entry_function
from tosalint.analysis.result import Result
from tosalint.analysis.walker import analyse
from tosalint.diagnostics.codes import UNREADABLE, Code
from tosalint.diagnostics.errors import RequestError
from tosalint.driver.documents.text import TextDocument
from tosalint.driver.driver import Driver
from tosalint.driver.opening import open_piece
from tosalint.driver.settings.values import Settings
from tosalint.graph.ops import Op, Value
from tosalint.syntax import pruning
from tosalint.syntax.pieces import Piece
from tosalint.syntax.reader import Reader
from tosalint.syntax.source import Edit, Source, edited
from tosalint.syntax.writer import Writer
from tosalint.transforms.cut.between import cut, function_of
from tosalint.transforms.cut.naming import Finder
from tosalint.transforms.reduce.steps import Trace

_GAP = re.compile(r"(\{\r?\n|\n\r?\n)(?:\r?\n)+")
"""The empty lines that were between ops which are gone."""


class Whole:
    """The model that parts are taken from. Old TOSA stays old, for the compiler that it is for."""

    def __init__(self, document: TextDocument, driver: Driver) -> None:
        self.document, self.settings = document, driver.settings
        if not document.is_old:
            self.result: Result = driver.result
        elif self.settings.input_shapes:
            raise RequestError("an input shape needs today's TOSA; run `tosalint upgrade` first")
        else:
            self.result = analyse(document.as_written, document.registry, driver.options)

    def named(self, *lists: Sequence[str]) -> list[list[Value]]:
        """Each word is the name of a value, or a line. Raises RequestError."""
        root, name, (source, start, *_) = (
            self.result.root,
            self.settings.function,
            self.document.piece,
        )
        function = entry_function(root, name) if name else None
        return Finder(root, function, lambda offset: source.line_of(start + offset)).values(*lists)

    def between(self, inputs: Sequence[Value], outputs: Sequence[Value]) -> Op:
        """Raises RequestError."""
        root, values = self.result.root, [*outputs, *inputs]
        function = (
            function_of(root, values[0]) if values else entry_function(root, self.settings.function)
        )
        return cut(self.result, function, inputs, outputs)

    def text_of(self, root: Op, hidden: Collection[Trace] = ()) -> Source:
        """It shares the document's weights, so it needs no closing."""
        reader = self.document.reader
        edits = Writer(reader, reader.syntax, is_part=True).edits(root)
        text = _GAP.sub(r"\1", edited(reader.text, edits)) if edits else reader.text
        reader = Reader(text, reader.weights, reader.schemas)
        edits = [
            *(pruning.locations(reader) if "locations" in hidden else ()),
            *(pruning.comments_with_paths(reader) if "comments with paths" in hidden else ()),
        ]
        keeps_external = "external resources" not in hidden
        edits += pruning.unused_definitions(reader, [*edits], keeps_external=keeps_external)
        return self._source(reader.text, edits)

    def text(self) -> Source:
        """All of the model, with whatever is unused."""
        reader = self.document.reader
        return self._source(reader.text, Writer(reader, reader.syntax).edits(self.result.root))

    def _source(self, text: str, edits: Iterable[Edit]) -> Source:
        whole = self.document.piece.source
        lines = re.sub(r"\r?\n", whole.newline, edited(text, edits).strip() + "\n")
        source = Source(whole.name, lines, whole.weights)
        source.converted_to = whole.converted_to
        return source


def part_as(source: Source, kind: str | None, settings: Settings) -> Iterable[bytes]:
    """In a binary format, or as text. Raises DiagnosticError."""
    if kind is None:
        return source.written()
    from tosalint.driver.saving import saved

    # What the format itself cannot hold is still refused.
    ignored = frozenset(Code) - UNREADABLE
    lenient = settings._replace(ignored=ignored, input_shapes=None)
    return saved(*open_piece(Piece(source, 0, len(source.text)), lenient), kind)
