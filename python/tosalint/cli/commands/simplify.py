"""`tosalint simplify`."""

import gc
import sys
from argparse import Namespace
from collections import Counter

from tosalint.cli.output import complain, say
from tosalint.cli.rewriting import Rewritten, check_destination
from tosalint.cli.settings import settings_for
from tosalint.cli.value_flags import self_check_of
from tosalint.diagnostics.record import note_line, position_of
from tosalint.diagnostics.text import counted
from tosalint.driver.documents.files import read_source
from tosalint.driver.opening import Opened, open_pieces
from tosalint.transforms.simplify.steps import simplify

_MOST_GARBAGE = 100_000


def _counts(opened: list[Opened]) -> Counter[str]:
    """Of the ops that compute."""
    return Counter(
        op.name
        for document, _ in opened
        for op in document.root.walk()
        if op.results and document.registry.role(op) != "constant"
    )


def run(options: Namespace) -> int:
    # Each new op and each cut leaves garbage, which reading and analysing do not.
    gc.set_threshold(_MOST_GARBAGE)
    gc.enable()
    settings, check = settings_for(options, options.file), self_check_of(options)
    with read_source(options.file) as source:
        check_destination(options)
        opened = open_pieces(source, settings)
        before = _counts(opened)
        reports = [simplify(driver, options.exact, check) for _, driver in opened]
        if errors := [found for report in reports for found in report.diagnostics]:
            complain(errors)
            return 1
        Rewritten(source, opened).deliver(options)
    changes = [change for report in reports for change in report.changes]
    notes = [note for report in reports for note in report.notes]
    for change in changes:
        say(f"{position_of(change)}: {change.message}", sys.stderr)
    for note in notes:
        say(note_line(note), sys.stderr)
    after = _counts(opened)
    summary = f"{counted(after.total(), 'op')} of {before.total():,} left"
    if transposes := before["tosa.transpose"]:
        summary += f", and {counted(after['tosa.transpose'], 'transpose')} of {transposes:,}"
    if check.is_on and not notes:
        summary += "; the values agree with the original's"
    say(summary if changes else "there is nothing to simplify", sys.stderr)
    return 0
