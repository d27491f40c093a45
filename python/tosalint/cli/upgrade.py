"""`tosalint upgrade`."""

import sys
from argparse import Namespace

from tosalint.cli.output import say
from tosalint.cli.rewriting import check_destination, write_edits
from tosalint.cli.settings import settings_for
from tosalint.diagnostics.record import Diagnostic, Report
from tosalint.driver.files import read_source
from tosalint.driver.opening import in_order, open_piece
from tosalint.syntax.pieces import split
from tosalint.syntax.source import Edit


def run(options: Namespace) -> int:
    settings = settings_for(options, options.file)
    with read_source(options.file) as source:
        check_destination(options, source)
        edits: list[Edit] = []
        errors: list[Diagnostic] = []
        for piece in split(source, "between ops"):
            document, driver = open_piece(piece, settings)
            errors += in_order(driver.upgrade())
            edits += [] if errors else document.edits()
        Report(tuple(errors)).raise_for_errors()
        write_edits(options, source, edits)
    done = "would be upgraded to" if options.diff else "is upgraded to"
    say(f"{source.name} {done if edits else 'is already'} TOSA 1.0", sys.stderr)
    return 0
