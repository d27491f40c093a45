"""`tosalint fix`."""

import os
import sys
from argparse import Namespace
from difflib import diff_bytes, unified_diff

from tosalint.analysis.repairs import plan_repairs
from tosalint.cli.checker import Settings, check_source
from tosalint.cli.inputs import open_piece
from tosalint.cli.output import complain, say, write_output
from tosalint.diagnostics.codes import UNREADABLE
from tosalint.diagnostics.record import DiagnosticError, RequestError
from tosalint.diagnostics.text import counted
from tosalint.source.formats import decode
from tosalint.source.pieces import split
from tosalint.source.reading import read_source
from tosalint.source.repairing import TextRepairer
from tosalint.source.scanning import Edit, Span, edited, in_order
from tosalint.source.streaming import read_text
from tosalint.source.text import Source


def _repairs(source: Source) -> tuple[list[Edit], list[str]]:
    edits: list[Edit] = []
    changes = []
    for piece in split(source, at_markers=True):
        unit = open_piece(piece)
        repairer = TextRepairer(piece, unit.syntax if not source.converted_to else "generic")
        for repair in plan_repairs(unit.analyse()):
            if (offset := unit.offset(repair.op)) is not None:
                edits += repairer.edits(repair, offset)
                changes.append(
                    f"{source.position(offset)}: fixed '{repair.op.name}': {repair.summary}"
                )
    return edits, changes


def _text(source: Source, edits: list[Edit]) -> str:
    whole = Span(0, len(source.text))
    text = edited(source.text, in_order([*edits, *source.refills(whole)]), whole)
    return text if source.newline == "\n" else text.replace("\n", source.newline)


def _print_diff(source: Source, old: bytes, new: bytes) -> None:
    before, after = (
        [line + b"\n" for line in data.removesuffix(b"\n").split(b"\n")] for data in (old, new)
    )
    if not old.endswith(b"\n"):
        for lines in (before, after):
            lines[-1] += b"\\ No newline at end of file\n"
    name = os.fsencode(source.name)
    patch = b"".join(diff_bytes(unified_diff, before, after, name, name))
    if sys.stdout.isatty():
        for line in decode(patch).splitlines():
            say(line)
    else:
        write_output("-", patch)


def run(options: Namespace) -> int:
    source = read_source(options.file, keep_weights=True)
    if options.in_place and (options.file == "-" or source.converted_to):
        raise RequestError(f"{source.name} is not a text file that can be replaced; use -o")
    edits, changes = _repairs(source)
    repaired = _text(source, edits)
    # MLIR's tools read neither UTF-16 nor a byte-order mark, so only the file itself keeps them.
    is_wide = source.encoding not in ("utf-8", "latin-1")
    encoding, mark = ("utf-8", b"") if is_wide else (source.encoding, source.mark)
    data = repaired.encode(encoding)
    name = source.name if options.output in (None, "-") else options.output
    left = check_source(read_text(name, [data], keep_weights=False), Settings())
    if unreadable := [diagnostic for diagnostic in left if diagnostic.code in UNREADABLE]:
        raise DiagnosticError(*unreadable)

    if options.diff:
        _print_diff(source, mark + _text(source, []).encode(encoding), mark + data)
    elif options.output:
        write_output(options.output, data)
    elif edits:
        write_output(options.file, source.mark + repaired.encode(source.encoding))
    for change in changes:
        say(change, sys.stderr)
    errors = [diagnostic for diagnostic in left if diagnostic.severity == "error"]
    complain(errors)
    rest = f"{counted(len(errors), 'error')} could not be fixed" if errors else "no errors remain"
    say(
        f"{'would fix' if options.diff else 'fixed'} {counted(len(changes), 'op')}; {rest}",
        sys.stderr,
    )
    return int(bool(errors))
