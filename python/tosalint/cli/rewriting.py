"""Writes what the commands that change a model have made."""

import codecs
import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence

from tosalint.cli.output import say, write_output
from tosalint.diagnostics.errors import RequestError
from tosalint.driver.files import display_name
from tosalint.driver.opening import Opened
from tosalint.driver.stages import Driver
from tosalint.driver.text import TextDocument
from tosalint.graph.ops import Syntax
from tosalint.syntax.formats import BYTECODE, FLATBUFFER, sniff
from tosalint.syntax.source import Edit, Source

_BY_SUFFIX = {".mlirbc": BYTECODE, ".tosa": FLATBUFFER}


def _binary_kind(path: str) -> str | None:
    return _BY_SUFFIX.get(os.path.splitext(path)[1].lower())


def write_module(path: str, document: TextDocument, driver: Driver, syntax: Syntax | None) -> None:
    """As edits to the text, unless there is no text to keep or another form is asked for."""
    source, kind = document.piece.source, _binary_kind(path)
    if syntax or kind or source.converted_to:
        from tosalint.driver.saving import saved

        write_output(path, saved(document, driver, kind, syntax), source.name)
    else:
        write_output(path, source.written(document.edits()), source.name)


def check_destination(options: Namespace) -> None:
    if options.in_place and not os.path.isfile(options.file):
        name = display_name(options.file)
        raise RequestError(f"{name} is not a file that can be replaced; use -o")


class Rewritten:
    """A file whose modules have been changed. Raises DiagnosticError if it cannot be written."""

    def __init__(self, source: Source, opened: Sequence[Opened]) -> None:
        self._source, self._opened = source, opened
        self.edits = [edit for document, _ in opened for edit in document.edits()]

    def deliver(self, options: Namespace) -> None:
        """To where `-o`, `--in-place` or `--diff` says."""
        source, edits = self._source, self.edits
        if options.diff:
            _print_diff(source, edits)
        elif options.output:
            # MLIR's tools read neither UTF-16 nor a byte-order mark, so only the file keeps them.
            write_output(options.output, self._chunks(_binary_kind(options.output)), source.name)
        elif edits and source.converted_to:
            with open(options.file, "rb") as file:
                kind = sniff(source.name, file.read(8))
            write_output(options.file, self._chunks(kind), options.file)
        elif edits:
            write_output(options.file, _encoded(self._chunks(None), source.encoding), options.file)

    def _chunks(self, kind: str | None) -> Iterable[bytes]:
        if kind is None:
            return self._source.written(self.edits)
        if (count := len(self._opened)) > 1:
            raise RequestError(
                f"{self._source.name} holds {count} modules, but a binary file has one"
            )
        from tosalint.driver.saving import saved

        return saved(*self._opened[0], kind)


def _encoded(chunks: Iterable[bytes], encoding: str) -> Iterable[bytes]:
    texts = codecs.iterdecode(chunks, "utf-8", "surrogateescape")
    return chunks if encoding == "utf-8" else codecs.iterencode(texts, encoding, "surrogateescape")


def _print_diff(source: Source, edits: Sequence[Edit]) -> None:
    from difflib import diff_bytes, unified_diff

    encoding = source.encoding if source.encoding.startswith("utf-8") else "utf-8"
    old, new = (b"".join(_encoded(source.written(made), encoding)) for made in ((), edits))
    before, after = (
        [line + b"\n" for line in data.removesuffix(b"\n").split(b"\n")] for data in (old, new)
    )
    if not old.endswith(b"\n"):
        for lines in (before, after):
            lines[-1] += b"\\ No newline at end of file\n"
    name = os.fsencode(source.name)
    patch = b"".join(diff_bytes(unified_diff, before, after, name, name))
    if sys.stdout.isatty():
        for line in patch.decode(errors="replace").splitlines():
            say(line)
    else:
        write_output("-", [patch])
