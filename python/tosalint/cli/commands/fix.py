"""`tosalint fix`."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import NamedTuple

from tosalint.cli.output import complain, say
from tosalint.cli.rewriting import Rewritten, check_destination
from tosalint.cli.settings import settings_for
from tosalint.cli.value_flags import self_check_of
from tosalint.diagnostics.codes import UNREADABLE
from tosalint.diagnostics.errors import DiagnosticError, errors_in, raise_for_errors
from tosalint.diagnostics.record import Diagnostic, note_line
from tosalint.diagnostics.text import counted
from tosalint.driver.documents.files import read_source
from tosalint.driver.driver import Driver
from tosalint.driver.opening import check_pieces, check_source, open_pieces
from tosalint.syntax.streaming import read_text
from tosalint.transforms.fit.steps import fit
from tosalint.transforms.self_check.request import SelfCheck
from tosalint.transforms.specialize import settle
from tosalint.transforms.strides import repair_strides


class _Change(NamedTuple):
    line: str
    ops: int
    is_lossy: bool = False


def _self_check(options: Namespace) -> SelfCheck:
    """Reading the input flags loads NumPy, which a model that already fits does not need."""
    is_said = options.input or options.input_range or options.seed or options.fill_elided
    return self_check_of(options) if is_said else SelfCheck(options.verify)


def _fixed(driver: Driver, options: Namespace) -> Iterator[_Change]:
    """Makes the changes."""
    document, settings = driver.document, driver.settings
    if document.is_old:
        yield _Change(f"{document.position(document.root).path}: upgraded to TOSA 1.0", 0)
    repairs, questions = repair_strides(driver, settings.padding)
    raise_for_errors(document.diagnostics(questions))
    for site, edit in repairs:
        yield _Change(f"{document.position(site.op)}: fixed '{site.op.name}': {edit}", 1)
    if settings.input_shapes:
        settle(driver, settings.function)
    if not settings.target:
        return
    changes, notes = fit(driver, settings.target, _self_check(options))
    for what, ops, caveat in changes:
        line = f"{document.position(ops[0])}: {what} in {counted(len(ops), 'op')}"
        yield _Change(f"{line}; {caveat}" if caveat else line, len(ops), bool(caveat))
    yield from (_Change(note_line(note), 0) for note in notes)


def _unfixed(errors: list[Diagnostic]) -> str:
    return f"{counted(len(errors), 'error')} could not be fixed" if errors else "no errors remain"


def run(options: Namespace) -> int:
    settings = settings_for(options, options.file)
    with read_source(options.file) as source:
        check_destination(options)
        opened = open_pieces(source, settings)
        changes = [change for _, driver in opened for change in _fixed(driver, options)]
        rewritten = Rewritten(source, opened)
        is_binary = bool(rewritten.kind(options))
        # The errors that are left stand at the lines of the new text.
        name = source.name if is_binary or options.output in (None, "-") else options.output
        with read_text(name, source.written(rewritten.edits)) as repaired:
            left = check_source(repaired, settings._replace(input_shapes=None))
        if unreadable := [diagnostic for diagnostic in left if diagnostic.code in UNREADABLE]:
            raise DiagnosticError(*unreadable)
        errors = errors_in(left)
        # Half a repair is worth having only as text that has lost nothing.
        loses_sizes = bool(settings.input_shapes) and rewritten.replaces_input(options)
        if errors and (is_binary or loses_sizes or any(change.is_lossy for change in changes)):
            pieces, drivers = [text.piece for text, _ in opened], [driver for _, driver in opened]
            errors = errors_in(check_pieces(pieces, drivers)) or errors
            complain(errors)
            say(f"nothing is written; {_unfixed(errors)}", sys.stderr)
            return 1
        rewritten.deliver(options)
    for change in changes:
        say(change.line, sys.stderr)
    complain(errors)
    done, count = "would fix" if options.diff else "fixed", sum(change.ops for change in changes)
    say(f"{done} {counted(count, 'op')}; {_unfixed(errors)}", sys.stderr)
    return int(bool(errors))
