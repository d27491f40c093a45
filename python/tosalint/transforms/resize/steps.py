"""Orders the steps of `resize`. Each is checked on a copy, and the document is changed once."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from tosalint.analysis.entry import entry_function
from tosalint.analysis.findings import Finding, Locator
from tosalint.diagnostics.errors import DiagnosticError, RequestError
from tosalint.diagnostics.record import Note, note_line
from tosalint.diagnostics.report import Report
from tosalint.graph.constants import constant_of
from tosalint.graph.ops import Op
from tosalint.graph.types import Dims, TensorType
from tosalint.rewrite.rewriter import Notes, Patch, Rewriter
from tosalint.transforms.checked import Checked
from tosalint.transforms.resize import divergence, size_change
from tosalint.transforms.resize.asking import MismatchError, QuestionsError
from tosalint.transforms.resize.batch import stacked_model
from tosalint.transforms.resize.model import Model, body_of
from tosalint.transforms.resize.plan import Plan, changes_static_dim, planned
from tosalint.transforms.resize.readings import Choices
from tosalint.transforms.resize.refusal import RefusalError
from tosalint.transforms.self_check.request import SelfCheck
from tosalint.transforms.specialize import specialize

if TYPE_CHECKING:
    from tosalint.transforms.resize.example import Example

_MOST_LINES = 8


@dataclass(frozen=True)
class ResizeReport(Report):
    notes: tuple[Note, ...] = ()
    """Each kind of change or assumption, once, at the first op that it concerns."""

    def note_lines(self) -> list[str]:
        return [*map(note_line, self.notes)]


class _Steps:
    """Each raises RefusalError, QuestionsError, MismatchError or DiagnosticError."""

    def __init__(self, checked: Checked, name: str | None, verify: bool) -> None:
        self.trial, self._name = checked.trial(), name
        self._check = SelfCheck(verify, function=name)
        self.notes: Notes = {}
        self.uncompared: list[Note] = []
        self._model: Model | None = None

    @property
    def model(self) -> Model:
        result = self.trial.result
        if self._model is None or self._model.result is not result:
            self._model = Model(result, entry_function(result.root, self._name))
        return self._model

    def _line(self, op: Op) -> int:
        return self.trial.document.position(op).line or 0

    def _apply(self, rewriter: Rewriter) -> None:
        self._commit(rewriter.finish())

    def _commit(self, patch: Patch) -> None:
        failed = {op.as_read for op in self.trial.result.failed}
        self.trial.commit(patch, despite_errors=True)
        # Not even a code that the user ignores may be new here.
        for error in self.trial.result.errors:
            if error.op.as_read not in failed:
                raise RefusalError(error.op, f"would be invalid at the new size: {error.message}")
        for text, ops in patch.notes.items():
            self.notes.setdefault(text, []).extend(ops)

    def run(self, plan: Plan, choices: Choices, example: Example | None) -> None:
        if plan.sized != plan.old or plan.old_batch > 1:
            self._read_tables(self.model)
        if plan.sized != plan.old:
            judge = partial(self._mismatch, plan, example) if example else None
            self._apply(size_change.with_sizes(self.model, plan.sized, choices, self._line, judge))
        self._change_batch(plan)
        if plan.sized == plan.old:
            self.hold_to(example)

    def hold_to(self, example: Example | None) -> None:
        if example and (miss := example.mismatch(self.trial.result, self.model.function)):
            raise MismatchError([miss])

    def _mismatch(self, plan: Plan, example: Example, patch: Patch) -> Finding | None:
        steps = _Steps(self.trial, self._name, verify=False)
        try:
            steps._commit(patch)
            steps._change_batch(plan)
        except RefusalError as refusal:
            return refusal.finding
        return example.mismatch(steps.trial.result, steps.model.function)

    def _change_batch(self, plan: Plan) -> None:
        if not plan.batched:
            return
        before = self.trial.result
        if plan.old_batch > 1:
            request = plan.at_batch(plan.batch or 1)
            self._apply(size_change.with_batch(self.model, request, must_lead=plan.batch is None))
        if plan.old_batch == 1 or plan.batch is None:
            self._stack(plan)
        self.uncompared = self._check.compare(self.trial, before, self.trial.result, plan.batched)

    def _read_tables(self, model: Model) -> None:
        gathers = [op for op in model.ops if op.name == "tosa.gather"]
        if gathers := [op for op in gathers if op.operands[1] in model.constants]:
            from tosalint.transforms.resize.tables import without_tables

            self._apply(without_tables(model, gathers))

    def _stack(self, plan: Plan) -> None:
        done: set[Op] = set()
        while op := divergence.next_divergent(self.model, plan.batched, done):
            done.add(op.as_read)
            self._apply(divergence.with_selects(self.model, op))
        rewriter = stacked_model(self.model, plan.batched, plan.batch)
        for index in sorted(plan.old.keys() - plan.batched):
            rewriter.note(
                f"left argument {index} as it is, so all samples share it", self.model.function
            )
        self._apply(rewriter)


def _is_static(model: Model) -> bool:
    """Whether every size is written out: in each type, and as a constant in each shape."""
    values = [value for op in model.ops for value in (*op.operands, *op.results)]
    return all(
        value.type.is_static if isinstance(value.type, TensorType) else constant_of(value)
        for value in (*body_of(model.function).arguments, *values)
    )


def _note(text: str, ops: list[Op], document: Locator) -> Note:
    positions = [document.position(op) for op in sorted(ops, key=lambda op: op.as_read.number)]
    lines = [str(line) for line in dict.fromkeys(position.line for position in positions) if line]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"and {len(lines) - _MOST_LINES} more"]
    where = f" (lines {', '.join(lines)})" if len(lines) > 1 else ""
    return Note(text + where, positions[0])


def resize(
    checked: Checked,
    shapes: Mapping[int, Dims],
    name: str | None,
    choices: Choices,
    *,
    verify: bool = True,
    example: Example | None = None,
) -> ResizeReport:
    """Changes nothing if there is an error. Raises RequestError for a bad request."""
    if example and not shapes:
        shapes = {index: array.shape for index, array in example.inputs.items()}
    if not shapes:
        raise RequestError("no input shape is given; give one as in 0=4x224x224x3")
    if errors := checked.errors():
        return ResizeReport(tuple(errors))
    function = entry_function(checked.result.root, name)
    if example:
        example.check_for(function)
    plan = planned(function, shapes) if changes_static_dim(function, shapes) else None
    if not (plan or example):
        return ResizeReport(tuple(specialize(checked, shapes, name)))
    steps = _Steps(checked, name, verify)
    try:
        if not (plan and _is_static(steps.model)):
            report = Report(tuple(specialize(steps.trial, plan.old if plan else shapes, name)))
            if not report.ok:
                return ResizeReport(report.diagnostics)
        if plan:
            steps.run(plan, choices, example)
        else:
            steps.hold_to(example)
    except (RefusalError, MismatchError) as refusal:
        return ResizeReport(tuple(checked.document.diagnostics([refusal.finding])))
    except DiagnosticError as mismatch:
        return ResizeReport(tuple(mismatch.diagnostics))
    except QuestionsError as error:
        findings = [question.finding() for question in error.questions]
        return ResizeReport(tuple(checked.document.diagnostics(findings)))
    if example:
        steps.notes["the new model gives the example's results"] = [function]
    notes = tuple(_note(text, ops, checked.document) for text, ops in steps.notes.items())
    if errors := checked.commit(Patch(steps.trial.result.root, steps.notes)):
        return ResizeReport(tuple(errors))
    return ResizeReport(notes=(*notes, *steps.uncompared))
