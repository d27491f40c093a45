"""The one place that orders the stages and applies the settings."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from tosalint.analysis.findings import Finding
from tosalint.analysis.result import Options, Result
from tosalint.analysis.stray_attributes import stray_attributes
from tosalint.analysis.structure import inexact_types, is_invented, structure_faults
from tosalint.analysis.symbols import table_of
from tosalint.analysis.walker import analyse
from tosalint.diagnostics.codes import OF_REQUESTS, OF_TARGETS, PART_OF, Code
from tosalint.diagnostics.errors import DiagnosticError, errors_in, raise_for_errors
from tosalint.driver.documents.document import Document
from tosalint.driver.settings.values import Settings
from tosalint.graph.ops import Op
from tosalint.graph.patch import Patch
from tosalint.graph.types import Dims
from tosalint.target.check import target_findings, target_of
from tosalint.transforms.upgrade.detection import (
    age_warning,
    is_current,
    old_templates,
    spelling_warning,
)

if TYPE_CHECKING:
    from tosalint.diagnostics.record import Diagnostic
    from tosalint.reports.sizes import FunctionSizes
    from tosalint.transforms.fit.steps import Fitted
    from tosalint.transforms.strides import Repair


class _Verdict(NamedTuple):
    """What tosalint's own rules say about a graph."""

    blocking: list[Diagnostic]
    """The errors that stop a rewrite."""
    others: list[Diagnostic]
    is_sound: bool
    """Whether every op obeys its rule, so that no error has been ignored either."""


class Driver:
    """Each method gives diagnostics. One that rewrites changes nothing if there is an error."""

    def __init__(self, document: Document, settings: Settings | None = None) -> None:
        self.document, self.settings = document, settings or Settings()
        has_waivers = self.settings.ignored or document.waivers
        self.options = Options(document.partial, is_waived=self.is_waived if has_waivers else None)
        self._result: Result | None = None
        self._verdict: _Verdict | None = None
        self._age: Finding | None = None
        # A text is changed only when it is written, so all stages can see it in today's form.
        if (dated := document.dated_ops()) is not None and not document.is_old:
            document.commit(self._upgraded(dated))

    def _upgraded(self, dated: Collection[Op], is_said_to_be_old: bool = False) -> Op:
        document, schemas = self.document, self.document.registry.schemas
        old = old_templates(document.root, schemas, dated)
        ops = [*dated, *(document.root.first_by_template[template] for template in old)]
        # Many ops are spelled as they always were, so only the user may know a file's age.
        if not ops and (not is_said_to_be_old or is_current(document.root, schemas)):
            if stale := document.stale_ops():
                self._age = spelling_warning(stale[0])
            return document.root
        from tosalint.transforms.upgrade.steps import upgraded

        root, document.unwritable = upgraded(document.root, old, document.registry, self.options)
        document.is_old = True
        if ops:
            self._age = age_warning(min(ops, key=lambda op: op.number), document.unwritable)
        return root

    def is_waived(self, op: Op, code: Code) -> bool:
        waivers = self.document.waivers
        is_covered = waivers is not None and waivers.covers(self.document.position(op).line, code)
        is_waived = is_covered or code in self.settings.ignored
        return is_waived or (code in PART_OF and self.is_waived(op, PART_OF[code]))

    def age(self) -> list[Diagnostic]:
        """The warning that the text is from before TOSA 1.0."""
        return self.shown([self._age] if self._age else [])

    @property
    def result(self) -> Result:
        if self._result is None or self._result.root is not self.document.root:
            self._result = self._analysed(self.document.root)
        return self._result

    def _analysed(self, root: Op) -> Result:
        return analyse(root, self.document.registry, self.options)

    def shown(self, findings: Iterable[Finding]) -> list[Diagnostic]:
        return self.document.diagnostics(f for f in findings if not self.is_waived(f.op, f.code))

    def _judged(self, result: Result) -> _Verdict:
        malformed = (f for f in self.document.unwritable if f.code != Code.CANNOT_UPGRADE)
        errors = [*malformed, *result.errors, *structure_faults(result.root, result.registry)]
        blocking = self.shown(sorted(errors, key=lambda finding: finding.op.number))
        return _Verdict(
            blocking, self.shown([*inexact_types(result), *result.warnings]), not errors
        )

    def _own_verdict(self) -> _Verdict:
        if self._verdict is None:
            verdict = self._judged(self.result)
            self._verdict = verdict._replace(blocking=[*self.document.faults(), *verdict.blocking])
        return self._verdict

    def _objections(self) -> list[Diagnostic]:
        verdict = self._own_verdict()
        if verdict.blocking and not self.document.is_safe_when_broken:
            return []
        objections = self.document.objections(() if verdict.is_sound else self.result.failed)
        foreseen = {warning[:2] for warning in self.result.warnings}
        return self.shown(found for found in objections if found[:2] not in foreseen)

    def errors(self) -> list[Diagnostic]:
        """Those that no rewrite can mend."""
        return [*self._own_verdict().blocking, *errors_in(self._objections())]

    def verify(self) -> list[Diagnostic]:
        verdict = self._own_verdict()
        return [*self.age(), *verdict.blocking, *verdict.others, *self._objections()]

    def check(self) -> list[Diagnostic]:
        """All that `verify` finds, what a target does not allow, and what is not checked."""
        if contradictions := self.assume_input_shapes():
            return contradictions
        findings = [
            *target_findings(self.result, self.settings.target, self.is_waived),
            *stray_attributes(self.result, self.is_waived),
            *(
                found
                for found in self.document.unknown_ops(self.is_waived)
                if not is_invented(found.op, self.document.registry)
            ),
        ]
        found, unchecked = [*self.verify(), *self.shown(findings)], OF_REQUESTS
        if target_of(self.document.root, self.settings.target):
            from tosalint.diagnostics.record import as_error

            if self.document.is_old:
                found = [as_error(d) if d.code == Code.OLD_TOSA else d for d in found]
            unchecked |= {Code.UNSPECIFIED_TYPE}
        else:
            unchecked |= OF_TARGETS
        return [*found, *self.unused_waivers(unchecked)]

    def unused_waivers(self, unchecked: Container[str]) -> Iterable[Diagnostic]:
        """Ask last. `unchecked` are the codes that this run has not looked for."""
        waivers = self.document.waivers
        # A statement that cannot be read may be the one that a waiver is for.
        if not waivers or self.document.faults() or Code.UNUSED_WAIVER in self.settings.ignored:
            return ()
        return waivers.unused(unchecked)

    def commit(self, patch: Patch, *, despite_errors: bool = False) -> list[Diagnostic]:
        """Check a patched copy of the root, and write it unless it has errors, which are given."""
        return self._write(patch.applied(), despite_errors)

    def _write(self, root: Op, despite_errors: bool = False) -> list[Diagnostic]:
        if root is self.document.root:
            return []
        result = self._analysed(root)
        verdict = self._judged(result)
        if verdict.blocking and not despite_errors:
            return verdict.blocking
        self.document.commit(root)
        self._result, self._verdict = result, verdict
        return []

    def assume_input_shapes(self) -> list[Diagnostic]:
        """Give the arguments the shapes of the settings, if they can have them."""
        shapes = self.settings.input_shapes
        return self._assume(shapes, self.settings.function) if shapes else []

    def _assume(self, shapes: Mapping[int, Dims], name: str | None) -> list[Diagnostic]:
        if self.document.faults():
            return []
        from tosalint.analysis.entry import entry_function, given_arguments
        from tosalint.transforms.specialize import with_arguments

        root = self.document.root
        function = entry_function(root, name)
        arguments, contradictions = given_arguments(function, shapes)
        if contradictions:
            return self.document.diagnostics(contradictions)
        options = self.options._replace(entries={function: arguments})
        result = analyse(root, self.document.registry, options)
        self.commit(with_arguments(result, function), despite_errors=True)
        # An old compiler took a remainder.
        if self.document.is_old and (questions := self.try_to_fix_strides()):
            return questions
        self.settle(function.symbol)
        return []

    def settle(self, name: str | None) -> None:
        """Write all that is known into the types of a function and its callees."""
        from tosalint.analysis.entry import entry_function
        from tosalint.transforms.specialize import made_static

        entry = entry_function(self.document.root, name)
        self.commit(made_static(self.result, entry), despite_errors=True)

    def fit(self) -> Fitted:
        """Rewrite what the target of the settings does not allow. A model with errors stays."""
        from tosalint.transforms.fit.steps import Fitted, fitted

        root = self.document.root
        target = target_of(root, self.settings.target) if self.settings.target else None
        if target is None or self.errors():
            return Fitted(root, [], [])
        outcome = fitted(self.result, target)
        raise_for_errors(self.document.diagnostics(outcome.refusals))
        raise_for_errors(self._write(outcome.root))
        return outcome

    def infer(self, convert_results: bool) -> list[Diagnostic]:
        from tosalint.transforms.infer import refined

        return self.errors() or self.commit(refined(self.result, convert_results))

    def upgrade(self) -> list[Diagnostic]:
        document = self.document
        if document.is_old:
            errors = self.errors()
        else:
            root = self._upgraded((), is_said_to_be_old=not document.faults())
            errors = [] if document.unwritable else self._write(root)
        self._age, document.respells = None, True
        refusals = (f for f in document.unwritable if f.code == Code.CANNOT_UPGRADE)
        return [*document.diagnostics(refusals), *errors]

    def fix_strides(self, padding: str | None = None) -> list[Repair]:
        """Gives the repairs that were made. Other errors stay.

        Raises DiagnosticError, and changes nothing, if the model does not show how it pads.
        """
        from tosalint.transforms.strides import plan_repairs, repaired

        if self.document.faults():
            return []
        repairs, questions = plan_repairs(self.result, padding or self.settings.padding)
        raise_for_errors(self.document.diagnostics(questions))
        self.commit(repaired(self.document.root, repairs), despite_errors=True)
        return repairs

    def try_to_fix_strides(self, padding: str | None = None) -> list[Diagnostic]:
        """Gives the questions that stop the repairs."""
        try:
            self.fix_strides(padding)
        except DiagnosticError as refusal:
            return list(refusal.diagnostics)
        return []

    def sizes(self, name: str | None) -> list[FunctionSizes]:
        """Raises DiagnosticError if the module cannot be read, RequestError for a wrong name."""
        from tosalint.analysis.entry import entry_function
        from tosalint.reports.sizes import entry_points, legal_sizes

        document, root = self.document, self.document.root
        raise_for_errors(document.faults())
        chosen = entry_points(root) if name is None else [entry_function(root, name)]
        options = self.options._replace(table=table_of(root, document.registry, document.partial))
        return [legal_sizes(root, document.registry, options, f, document) for f in chosen]

    def specialize(self, shapes: Mapping[int, Dims], name: str | None) -> list[Diagnostic]:
        """Raises RequestError for a bad request."""
        from tosalint.analysis.entry import entry_function, given_arguments, nearest_sizes
        from tosalint.transforms import specialize

        if faults := self.document.faults():
            return faults
        if self.document.is_old and (contradictions := self._assume(shapes, name)):
            return contradictions
        root, registry = self.document.root, self.document.registry
        function = entry_function(root, name)
        arguments, misfits = given_arguments(function, shapes)
        if misfits:
            return self.document.diagnostics(misfits)
        result = analyse(root, registry, self.options._replace(entries={function: arguments}))
        if errors := self.shown(result.errors):
            # If some sizes are legal, the given ones are the one mistake.
            advice = nearest_sizes(self.sizes(function.symbol)[0], shapes)
            return self.shown([result.errors[0]._replace(help=advice)]) if advice else errors
        if errors := errors_in(self.verify()):
            return errors

        def entry_in(copy: Op) -> Op:
            return next(
                op
                for op in copy.walk()
                if op.as_read is function.as_read and op.symbol == function.symbol
            )

        result = self._analysed(specialize.with_arguments(result, function).applied())
        if errors := self._judged(result).blocking:  # another function calls it with other sizes
            return errors
        static = specialize.made_static(result, entry_in(result.root)).applied()
        warnings = self.shown(specialize.still_dynamic(entry_in(static)))
        return self._write(static) or self.verify() or warnings
