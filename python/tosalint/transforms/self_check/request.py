"""The entry point. It loads NumPy only when there is something to compare."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from tosalint.analysis.entry import entry_function, entry_points
from tosalint.analysis.findings import Finding, Remark
from tosalint.analysis.result import Result
from tosalint.analysis.symbols import functions_in, table_of
from tosalint.diagnostics.errors import DiagnosticError, raise_for_errors
from tosalint.diagnostics.record import Note, as_error
from tosalint.graph.ops import Op
from tosalint.rewrite.rewriter import Patch
from tosalint.transforms.checked import Checked

if TYPE_CHECKING:
    from tosalint.evaluate.inputs import Inputs

_HELP = (
    "nothing is written; if the model never gets such inputs, give real ones with --input or "
    "--input-range, or pass --no-verify"
)
_BATCH_HELP = "nothing is written; pass --no-verify to accept the difference"


class SelfCheck(NamedTuple):
    is_on: bool = True
    inputs: Inputs | None = None
    """For the entry function. All other arguments are random."""
    function: str | None = None

    def commit(self, model: Checked, patch: Patch) -> list[Note]:
        """Gives a note on each function that could not be compared. Raises DiagnosticError."""
        notes = []
        if self.is_on and patch.root is not model.result.root:
            trial = model.trial()
            raise_for_errors(trial.commit(patch))
            notes = self.compare(model, model.result, trial.result)
        raise_for_errors(model.commit(patch))
        return notes

    def subjects(self, root: Op, only_entry: bool = False) -> list[tuple[Op, Inputs]]:
        """The entry points, each with what the user has said about its arguments."""
        from tosalint.evaluate.inputs import Inputs

        given = self.inputs or Inputs()
        unspecific = Inputs(seed=given.seed, fill_elided=given.fill_elided)
        is_specific = given.arrays or given.ranges or given.shapes or only_entry or self.function
        entry = entry_function(root, self.function) if is_specific else None
        others = [] if only_entry else [op for op in entry_points(root) if op is not entry]
        return [(op, given if op is entry else unspecific) for op in filter(None, [entry, *others])]

    def compare(
        self, model: Checked, old: Result, new: Result, batched: Sequence[int] = ()
    ) -> list[Note]:
        """Of two graphs that were made from the model. Raises DiagnosticError if they differ.

        `batched` are the arguments of the entry function whose batch has changed.
        """
        if not self.is_on:
            return []
        from tosalint.transforms.self_check.verdicts import verdict_on

        old, new = _with_table(old), _with_table(new)
        twins, notes = {op.as_read: op for op in reversed(functions_in(new.root))}, []
        for before, inputs in self.subjects(old.root, only_entry=bool(batched)):
            verdict = verdict_on((old, before), (new, twins[before.as_read]), inputs, batched)
            if verdict.finding and verdict.outcome == "differs":
                finding = verdict.finding._replace(help=_BATCH_HELP if batched else _HELP)
                raise DiagnosticError(as_error(model.document.diagnostics([finding])[0]))
            if verdict.finding:
                notes.append(_uncompared(before.symbol, verdict.finding).note(model.document))
        return notes


def _with_table(result: Result) -> Result:
    """Each function is analysed again, and need not look through the whole module for that."""
    table = table_of(result.root, result.registry, result.options.partial)
    return result._replace(options=result.options._replace(table=table))


def _uncompared(function: str | None, why: Finding) -> Remark:
    cause = why.message if why.op.is_function else f"'{why.op.name}' op {why.message}"
    return Remark(why.op, f"@{function} was not compared with the original: {cause}")
