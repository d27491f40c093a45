"""Runs the rewrites in rounds, until a round finds nothing."""

from dataclasses import dataclass

from tosalint.analysis.result import Result
from tosalint.diagnostics.errors import DiagnosticError
from tosalint.diagnostics.record import Note
from tosalint.diagnostics.report import Report
from tosalint.diagnostics.text import counted
from tosalint.rewrite.rewriter import Patch, Rewriter
from tosalint.transforms.checked import Checked
from tosalint.transforms.self_check.request import SelfCheck
from tosalint.transforms.simplify import chains, folding, idle, reshapes
from tosalint.transforms.simplify.convolutions import fold_scales_and_shifts
from tosalint.transforms.simplify.duplicates import merge_duplicates
from tosalint.transforms.simplify.layout.steps import choose_layouts

_LOCAL = (
    *idle.PATTERNS,
    *chains.PATTERNS,
    folding.fold_constants,
    folding.rearrange_elided,
    folding.fold_static_dim,
    reshapes.merge_across_reshape,
)


@dataclass(frozen=True)
class SimplifyReport(Report):
    changes: tuple[Note, ...] = ()
    """Each kind of change, once, at the first op that it concerns."""
    notes: tuple[Note, ...] = ()
    """Why a function was not compared with the original."""


def simplify(model: Checked, exact: bool, check: SelfCheck) -> SimplifyReport:
    """Changes nothing if there is an error. Raises RequestError for inputs that do not suit."""
    if errors := model.errors():
        return SimplifyReport(tuple(errors))
    patch, changes = _simplified(model.result, exact), []
    for what, ops in patch.notes.items():
        as_read = {op.as_read for op in ops}
        first = model.document.position(min(as_read, key=lambda op: op.number))
        changes.append(Note(f"{what}: {counted(len(as_read), 'op')}", first))
    try:
        return SimplifyReport((), tuple(changes), tuple(check.commit(model, patch)))
    except DiagnosticError as error:
        return SimplifyReport(tuple(error.diagnostics))


def _simplified(result: Result, exact: bool) -> Patch:
    rewriter = Rewriter(result.root, result.registry, result.failed)
    for op in rewriter.erase_dead():
        rewriter.note(idle.UNUSED, op)
    edits = -1
    while edits < rewriter.edits:
        edits = rewriter.edits
        _tidy(rewriter)
        if not exact:
            fold_scales_and_shifts(rewriter)
        choose_layouts(rewriter)
        if edits == rewriter.edits:  # last, as a reshape hides a transpose from the others
            rewriter.apply([reshapes.reshape_for_transpose])
    return rewriter.finish()


def _tidy(rewriter: Rewriter) -> None:
    edits = -1
    while edits < rewriter.edits:
        rewriter.erase_dead()
        rewriter.apply(_LOCAL)
        edits = rewriter.edits
        merge_duplicates(rewriter)
