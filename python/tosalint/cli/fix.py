"""`tosalint fix`."""

import sys
from argparse import Namespace

from tosalint.cli.output import complain, say
from tosalint.cli.rewriting import check_destination, write_edits
from tosalint.diagnostics.codes import UNREADABLE
from tosalint.diagnostics.record import DiagnosticError
from tosalint.diagnostics.text import counted
from tosalint.driver.files import read_source
from tosalint.driver.opening import check_source, open_piece
from tosalint.driver.settings import Settings
from tosalint.syntax.pieces import split
from tosalint.syntax.source import Edit, Source
from tosalint.syntax.streaming import read_text


def _repairs(source: Source) -> tuple[list[Edit], list[str]]:
    edits: list[Edit] = []
    changes = []
    for piece in split(source, "between ops"):
        document, driver = open_piece(piece)
        for site, edit in driver.fix_strides():
            changes.append(f"{document.position(site.op)}: fixed '{site.op.name}': {edit}")
        edits += document.edits()
    return edits, changes


def run(options: Namespace) -> int:
    with read_source(options.file) as source:
        check_destination(options, source)
        edits, changes = _repairs(source)
        # The errors that are left stand at the lines of the new text.
        name = source.name if options.output in (None, "-") else options.output
        with read_text(name, source.written(edits)) as repaired:
            left = check_source(repaired, Settings())
        if unreadable := [diagnostic for diagnostic in left if diagnostic.code in UNREADABLE]:
            raise DiagnosticError(*unreadable)
        write_edits(options, source, edits)
    for change in changes:
        say(change, sys.stderr)
    errors = [diagnostic for diagnostic in left if diagnostic.severity == "error"]
    complain(errors)
    rest = f"{counted(len(errors), 'error')} could not be fixed" if errors else "no errors remain"
    done = "would fix" if options.diff else "fixed"
    say(f"{done} {counted(len(changes), 'op')}; {rest}", sys.stderr)
    return int(bool(errors))
