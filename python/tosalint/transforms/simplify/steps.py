"""Runs the rewrites in rounds, until a round finds nothing."""

from tosalint.rewrite.rewriter import Patch, Rewriter
from tosalint.analysis.result import Result
from tosalint.transforms.simplify import chains, folding, idle, reshapes
from tosalint.transforms.simplify.convolutions import fold_scale_and_shift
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


def simplified(result: Result, exact: bool) -> Patch:
    rewriter = Rewriter(result.root, result.registry, result.failed)
    for op in rewriter.erase_dead():
        rewriter.note("removed what is not used", op)
    edits = -1
    while edits < rewriter.edits:
        edits = rewriter.edits
        _tidy(rewriter)
        if not exact:
            rewriter.apply([fold_scale_and_shift])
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
