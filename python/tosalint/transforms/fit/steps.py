"""The rewrites that make a sound model fit a target, each on the graph of the one before."""

from typing import NamedTuple

from tosalint.diagnostics.errors import raise_for_errors
from tosalint.diagnostics.record import Note
from tosalint.diagnostics.text import listed
from tosalint.graph.ops import Op
from tosalint.rewrite.rewriter import Rewriter
from tosalint.target.check import target_of
from tosalint.target.names import DRAFT, Choice
from tosalint.transforms.checked import Checked
from tosalint.transforms.fit import plain_forms
from tosalint.transforms.fit.narrowing import narrow
from tosalint.transforms.fit.powers import define_power
from tosalint.transforms.self_check.request import SelfCheck
from tosalint.transforms.wildcards import write_known_sizes

_NARROWING = {
    ("f64", "f32"): "they now have the precision of f32",
    ("i64", "i32"): "their values must fit in 32 bits",
}


class Change(NamedTuple):
    what: str
    ops: list[Op]
    caveat: str | None = None
    """What the change loses."""


def fit(model: Checked, choice: Choice | None, check: SelfCheck) -> tuple[list[Change], list[Note]]:
    """Also gives the check's notes. A model with errors stays as it is. Raises DiagnosticError."""
    target = target_of(model.result.root, choice) if choice else None
    if target is None or model.errors():
        return [], []
    result, parts, caveats = model.result, target.parts, {}
    rewriter = Rewriter(result.root, result.registry, result.failed)
    write_known_sizes(rewriter, result)
    rewriter.apply([plain_forms.use_tosa_constant])
    for (wide, narrower), caveat in _NARROWING.items():
        if not (wide == "i64" and "int64" in parts):
            before = {op: op.signature for op in rewriter.walk() if op.is_function}
            what = narrow(rewriter, wide, narrower)
            raise_for_errors(model.document.diagnostics(rewriter.refusals))
            names = [f"@{op.symbol}" for op, old in before.items() if op.signature != old]
            caveats[what] = caveat + f", and the signature of {listed(names)} has changed" * any(
                names
            )
    for found in (plain_forms.drop_idle_cast, define_power, plain_forms.split_wide_clamp):
        rewriter.apply([found])
    if DRAFT not in parts and "pro_int" in parts:
        rewriter.apply([plain_forms.cast_flag_through_byte])
    notes = check.commit(model, patch := rewriter.finish())
    return [Change(what, ops, caveats.get(what)) for what, ops in patch.notes.items()], notes
