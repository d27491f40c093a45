"""Writes what the commands that change a model have made."""

import codecs
import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence

from tosalint.cli.output import say, write_output
from tosalint.diagnostics.record import Report, RequestError
from tosalint.driver.stages import Driver
from tosalint.driver.text import TextDocument
from tosalint.graph.ops import Syntax
from tosalint.syntax.source import Edit, Source


def write_module(path: str, document: TextDocument, driver: Driver, syntax: Syntax | None) -> None:
    """As edits to the text, unless there is no text to keep or another syntax is asked for."""
    source = document.piece.source
    if syntax is None and not source.converted_to:
        write_output(path, source.written(document.edits()))
        return
    from tosalint.driver.running import Output, run_pipeline
    from tosalint.mlir.bundled import new_context

    output = Output(syntax, with_locations=any(op.location for op in document.reader.root.walk()))
    diagnostics, chunks = run_pipeline(document, driver, [], new_context(True), output)
    Report(tuple(diagnostics)).raise_for_errors()
    write_output(path, chunks or ())


def check_destination(options: Namespace, source: Source) -> None:
    if options.in_place and (options.file == "-" or source.converted_to):
        raise RequestError(f"{source.name} is not a text file that can be replaced; use -o")


def write_edits(options: Namespace, source: Source, edits: Sequence[Edit]) -> None:
    """To where `-o`, `--in-place` or `--diff` says."""
    if options.diff:
        _print_diff(source, edits)
    elif options.output:
        # MLIR's tools read neither UTF-16 nor a byte-order mark, so only the file itself keeps them.
        write_output(options.output, source.written(edits))
    elif edits:
        write_output(options.file, _encoded(source.written(edits), source.encoding))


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
