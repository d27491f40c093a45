"""The rewrites that make a sound model fit a target, each on the graph of the one before."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tosalint.analysis.findings import Finding
from tosalint.analysis.result import Result
from tosalint.diagnostics.errors import raise_for_errors
from tosalint.diagnostics.record import Note
from tosalint.diagnostics.text import listed
from tosalint.graph.ops import Op
from tosalint.rewrite.rewriter import Notes, Patch, Rewriter
from tosalint.target.check import target_of
from tosalint.target.names import DRAFT, Choice
from tosalint.transforms.checked import Checked
from tosalint.transforms.fit import plain_forms
from tosalint.transforms.fit.narrowing import F64, I64, Narrowing, narrow
from tosalint.transforms.fit.powers import define_powers
from tosalint.transforms.self_check.request import SelfCheck
from tosalint.transforms.wildcards import write_known_sizes


class Change(NamedTuple):
    what: str
    ops: list[Op]
    caveat: str | None = None
    """What the change loses or relies on."""


class _Stages:
    """Rewrites on trial, each with the analysis of the one before."""

    def __init__(self, model: Checked) -> None:
        self._trial, self.result = model.trial(), model.result
        self.notes: Notes = {}

    def begin(self) -> Rewriter:
        return Rewriter(self.result.root, self.result.registry, self.result.failed)

    def commit(self, rewriter: Rewriter, despite_errors: bool = False) -> None:
        patch = rewriter.finish()
        raise_for_errors(self._trial.commit(patch, despite_errors=despite_errors))
        self.result = self._trial.result
        for what, ops in patch.notes.items():
            self.notes.setdefault(what, []).extend(ops)


def fit(model: Checked, choice: Choice | None, check: SelfCheck) -> tuple[list[Change], list[Note]]:
    """Also gives the check's notes. A model with errors stays as it is. Raises DiagnosticError."""
    target = target_of(model.result.root, choice) if choice else None
    if target is None or model.errors():
        return [], []
    stages, parts, seen = _Stages(model), target.parts, set[Op]()
    # An odd power that is defined can be negative, and be the base of another.
    while define_powers(rewriter := stages.begin(), stages.result, seen):
        stages.commit(rewriter)
    original = stages.result  # the model as it came may have no values to compare with
    write_known_sizes(rewriter, original)
    rewriter.apply([plain_forms.use_tosa_constant])
    lacking = [F64] if "int64" in parts else [F64, I64]
    if lacking := [found for found in lacking if found.applies_to(original.root)]:
        from tosalint.transforms.fit.constants import fold_around

        fold_around(rewriter, [found.wide for found in lacking])
        stages.commit(rewriter)
        rewriter = stages.begin()
    folded = stages.result
    caveats = {found.what: _narrowed(rewriter, found, check) for found in lacking}
    raise_for_errors(model.document.diagnostics(rewriter.refusals))
    for found in (plain_forms.drop_idle_cast, plain_forms.split_wide_clamp):
        rewriter.apply([found])
    if DRAFT not in parts and "pro_int" in parts:
        rewriter.apply([plain_forms.cast_flag_through_byte])
    stages.commit(rewriter, despite_errors=I64 in lacking)  # the proof explains those
    fitted, notes = stages.result, []
    objections = _objections(stages.notes, original, folded, fitted, check)
    raise_for_errors(model.document.diagnostics(islice(objections, 1)))
    if F64.what not in stages.notes and fitted.root is not original.root:
        notes = check.compare(model, original, fitted)
    raise_for_errors(model.commit(Patch(fitted.root, stages.notes)))
    return [Change(what, ops, caveats.get(what)) for what, ops in stages.notes.items()], notes


def _narrowed(rewriter: Rewriter, narrowing: Narrowing, check: SelfCheck) -> str:
    """Gives the caveat."""
    before = {op: op.signature for op in rewriter.walk() if op.is_function}
    narrow(rewriter, narrowing)
    names = [f"@{op.symbol}" for op, old in before.items() if op.signature != old]
    caveat = "they now have the precision of f32" if narrowing is F64 else "each value fits"
    if narrowing is I64 and check.inputs and check.inputs.ranges:
        caveat += " while the inputs are in the given ranges"
    return f"{caveat}, and the signature of {listed(names)} has changed" if names else caveat


def _objections(
    notes: Notes, original: Result, folded: Result, fitted: Result, check: SelfCheck
) -> Iterator[Finding]:
    if I64.what in notes:
        from tosalint.transforms.fit.integer_proof import unproved

        yield from unproved(folded, fitted, check)
    if F64.what in notes and check.is_on:
        from tosalint.transforms.fit.float_trials import disagreements

        yield from disagreements(original, fitted, check)
