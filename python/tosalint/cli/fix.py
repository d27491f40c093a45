"""`tosalint fix`."""

import sys
from argparse import Namespace
from difflib import unified_diff

from tosalint.analysis.repairs import plan_repairs
from tosalint.cli.checker import Settings, check_source
from tosalint.cli.inputs import open_piece
from tosalint.cli.output import complain, say, write_output
from tosalint.diagnostics.codes import UNREADABLE
from tosalint.diagnostics.record import DiagnosticError, RequestError
from tosalint.diagnostics.text import counted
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
        for repair in plan_repairs(unit.graph.root, unit.partial) if unit.rule_errors() else ():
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


def _print_diff(name: str, old: str, new: str) -> None:
    sides = ([f"{line}\n" for line in text.removesuffix("\n").split("\n")] for text in (old, new))
    before, after = sides
    if not old.endswith("\n"):
        for lines in (before, after):
            lines[-1] += "\\ No newline at end of file\n"
    patch = "".join(unified_diff(before, after, name, name))
    if sys.stdout.isatty():
        for line in patch.splitlines():
            say(line)
    else:
        write_output("-", patch.encode(errors="surrogateescape"))


def run(options: Namespace) -> int:
    source = read_source(options.file, keep_weights=True)
    if options.in_place and (options.file == "-" or source.converted_to):
        raise RequestError(f"{source.name} is not a text file that can be replaced; use -o")
    edits, changes = _repairs(source)
    repaired = _text(source, edits)
    data = repaired.encode()
    name = source.name if options.output in (None, "-") else options.output
    left = check_source(read_text(name, [data], keep_weights=False), Settings())
    if unreadable := [diagnostic for diagnostic in left if diagnostic.code in UNREADABLE]:
        raise DiagnosticError(*unreadable)

    if options.diff:
        _print_diff(source.name, _text(source, []), repaired)
    elif options.output or edits:
        write_output(options.output or options.file, data)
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
