"""`tosalint fix`."""

import sys
from argparse import Namespace
from collections.abc import Iterator

from tosalint.cli.output import complain, say
from tosalint.cli.rewriting import Rewritten, check_destination
from tosalint.cli.settings import settings_for
from tosalint.diagnostics.codes import UNREADABLE
from tosalint.diagnostics.errors import DiagnosticError, errors_in
from tosalint.diagnostics.text import counted
from tosalint.driver.files import read_source
from tosalint.driver.opening import check_source, open_pieces
from tosalint.driver.stages import Driver
from tosalint.syntax.streaming import read_text


def _fixed(driver: Driver) -> Iterator[tuple[str, int]]:
    """Makes the changes, and gives a line and a number of ops for each."""
    document, settings = driver.document, driver.settings
    if document.is_old:
        yield f"{document.position(document.root).path}: upgraded to TOSA 1.0", 0
    for site, edit in driver.fix_strides():
        yield f"{document.position(site.op)}: fixed '{site.op.name}': {edit}", 1
    if settings.input_shapes:
        driver.settle(settings.function)
    for what, ops, caveat in driver.fit().changes:
        line = f"{document.position(ops[0])}: {what} in {counted(len(ops), 'op')}"
        yield f"{line}; {caveat}" if caveat else line, len(ops)


def run(options: Namespace) -> int:
    settings = settings_for(options, options.file)
    with read_source(options.file) as source:
        check_destination(options)
        opened = open_pieces(source, settings)
        changes = [change for _, driver in opened for change in _fixed(driver)]
        rewritten = Rewritten(source, opened)
        # The errors that are left stand at the lines of the new text.
        name = source.name if options.output in (None, "-") else options.output
        with read_text(name, source.written(rewritten.edits)) as repaired:
            left = check_source(repaired, settings._replace(input_shapes=None))
        if unreadable := [diagnostic for diagnostic in left if diagnostic.code in UNREADABLE]:
            raise DiagnosticError(*unreadable)
        rewritten.deliver(options)
    for line, _ in changes:
        say(line, sys.stderr)
    errors = errors_in(left)
    complain(errors)
    rest = f"{counted(len(errors), 'error')} could not be fixed" if errors else "no errors remain"
    done = "would fix" if options.diff else "fixed"
    say(f"{done} {counted(sum(count for _, count in changes), 'op')}; {rest}", sys.stderr)
    return int(bool(errors))
