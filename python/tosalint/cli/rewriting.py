"""Writes what the commands that change a model have made."""

import os
import re
import sys
from argparse import Namespace
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from contextlib import suppress

from tosalint.cli.output import say, write_output
from tosalint.diagnostics.errors import RequestError
from tosalint.driver.documents.files import display_name
from tosalint.driver.documents.text import TextDocument
from tosalint.driver.driver import Driver
from tosalint.driver.opening import Opened
from tosalint.formats.detection import BYTECODE, FLATBUFFER, sniff
from tosalint.graph.ops import Syntax
from tosalint.syntax.encoding import as_saved
from tosalint.syntax.source import Edit, Source

_BY_SUFFIX = {".mlirbc": BYTECODE, ".tosa": FLATBUFFER}


def _is_input(path: str, source: Source) -> bool:
    with suppress(OSError):
        return os.path.samefile(path, source.name)
    return False


def binary_kind(path: str, source: Source) -> str | None:
    """The format of an output: that which its name says, or that of the input which it replaces."""
    named = _BY_SUFFIX.get(os.path.splitext(path)[1].lower())
    return named or (sniff(source.name, source.head) if _is_input(path, source) else None)


def require_one_module(source: Source, count: int) -> None:
    if count > 1:
        raise RequestError(f"{source.name} holds {count} modules, but a binary file has one")


def write_module(path: str, document: TextDocument, driver: Driver, syntax: Syntax | None) -> None:
    """As edits to the text, unless there is no text to keep or another form is asked for."""
    source = document.piece.source
    kind = binary_kind(path, source)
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

    def replaces_input(self, options: Namespace) -> bool:
        return bool(options.in_place) or _is_input(options.output or "", self._source)

    def kind(self, options: Namespace) -> str | None:
        """The binary format that `deliver` writes, if any."""
        if options.in_place:
            return sniff(self._source.name, self._source.head)
        return None if options.diff else binary_kind(options.output, self._source)

    def deliver(self, options: Namespace) -> None:
        """To where `-o`, `--in-place` or `--diff` says."""
        source, kind = self._source, self.kind(options)
        if options.diff:
            _print_diff(source, self.edits)
        elif not options.in_place:
            # MLIR's tools read neither UTF-16 nor a byte-order mark, so only the file keeps them.
            write_output(options.output, self._chunks(kind), source.name)
        elif self.edits:
            chunks = self._chunks(kind)
            write_output(
                options.file, chunks if kind else as_saved(chunks, source.head), options.file
            )

    def _chunks(self, kind: str | None) -> Iterable[bytes]:
        if kind is None:
            return self._source.written(self.edits)
        require_one_module(self._source, len(self._opened))
        from tosalint.driver.saving import saved

        return saved(*self._opened[0], kind)


def _diff_name(name: bytes) -> bytes:
    """As git writes it, so that `patch` finds where it ends."""
    escaped = re.sub(rb'[\0-\x1f"\\]', lambda found: b"\\%03o" % found[0][0], name)
    return b'"%s"' % escaped if escaped != name else name + b"\t" * (b" " in name)


def _print_diff(source: Source, edits: Sequence[Edit]) -> None:
    from difflib import diff_bytes, unified_diff

    mark = BOM_UTF8 * source.head.startswith(BOM_UTF8)
    old, new = (b"".join([mark, *source.written(made)]) for made in ((), edits))
    before, after = (
        [line + b"\n" for line in data.removesuffix(b"\n").split(b"\n")] for data in (old, new)
    )
    if not old.endswith(b"\n"):
        for lines in (before, after):
            lines[-1] += b"\\ No newline at end of file\n"
    name = _diff_name(os.fsencode(source.name))
    patch = b"".join(diff_bytes(unified_diff, before, after, name, name))
    if sys.stdout.isatty():
        for line in patch.decode(errors="replace").splitlines():
            say(line)
    else:
        write_output("-", [patch])
