"""`tosalint upgrade`."""

import sys
from argparse import Namespace

from tosalint.cli.output import complain, say
from tosalint.cli.rewriting import Rewritten, check_destination
from tosalint.cli.settings import settings_for
from tosalint.diagnostics.errors import raise_for_errors
from tosalint.driver.files import read_source
from tosalint.driver.opening import in_order, open_pieces


def run(options: Namespace) -> int:
    settings = settings_for(options, options.file)
    with read_source(options.file) as source:
        check_destination(options)
        opened = open_pieces(source, settings)
        errors = (error for _, driver in opened for error in in_order(driver.upgrade()))
        raise_for_errors(errors)
        rewritten = Rewritten(source, opened)
        rewritten.deliver(options)
        complain(found for text, driver in opened for found in driver.shown(text.outdated_ops()))
    done = "would be upgraded to" if options.diff else "is upgraded to"
    say(f"{source.name} {done if rewritten.edits else 'is already'} TOSA 1.0", sys.stderr)
    return 0
