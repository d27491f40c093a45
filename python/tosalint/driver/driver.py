"""The verdict on a document under the user's settings, and the checked commit of a patch."""

from __future__ import annotations

from collections.abc import Container, Iterable
from typing import TYPE_CHECKING

from tosalint.analysis.findings import Finding
from tosalint.analysis.result import Options, Result
from tosalint.analysis.stray_attributes import stray_attributes
from tosalint.analysis.structure import inexact_types, is_invented, structure_faults
from tosalint.analysis.walker import analyse
from tosalint.diagnostics.codes import OF_RANGES, OF_REQUESTS, OF_TARGETS, PART_OF, Code
from tosalint.diagnostics.errors import errors_in
from tosalint.driver.documents.document import Document
from tosalint.driver.documents.old_forms import in_todays_form
from tosalint.driver.settings.values import Settings
from tosalint.graph.ops import Op
from tosalint.target.check import target_findings, target_of
from tosalint.tuples import NamedTuple

if TYPE_CHECKING:
    from tosalint.diagnostics.record import Diagnostic
    from tosalint.evaluate.inputs import Inputs
    from tosalint.ranges.check import RangeCheck
    from tosalint.rewrite.rewriter import Patch


class _Verdict(NamedTuple):
    """What tosalint's own rules say about a graph."""

    blocking: list[Diagnostic]
    """The errors that stop a rewrite."""
    others: list[Diagnostic]
    is_sound: bool
    """Whether every op obeys its rule, so that no error has been ignored either."""


class Driver:
    def __init__(self, document: Document, settings: Settings | None = None) -> None:
        self.document, self.settings = document, settings or Settings()
        has_waivers = self.settings.ignored or document.waivers
        self.options = Options(document.partial, is_waived=self.is_waived if has_waivers else None)
        self._result: Result | None = None
        self._verdict: _Verdict | None = None
        self.range_checks: list[RangeCheck] | None = None
        """Those that `check` has made, if it was asked for ranges and found no error."""
        # A text is changed only when it is written, so all stages can see it in today's form.
        if (dated := document.dated_ops()) is not None and not document.is_old:
            document.commit(in_todays_form(document, self.options, dated))

    def is_waived(self, op: Op, code: Code) -> bool:
        waivers = self.document.waivers
        is_covered = waivers is not None and waivers.covers(self.document.position(op).line, code)
        is_waived = is_covered or code in self.settings.ignored
        return is_waived or (code in PART_OF and self.is_waived(op, PART_OF[code]))

    def age(self) -> list[Diagnostic]:
        """The warning that the text is from before TOSA 1.0."""
        return self.shown([self.document.age] if self.document.age else [])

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

    def check(self, inputs: Inputs | None = None) -> list[Diagnostic]:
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
        if self.settings.with_ranges and not self.errors():
            from tosalint.evaluate.inputs import Inputs
            from tosalint.ranges.check import check_ranges, range_diagnostics

            inputs = inputs or Inputs(ranges=self.settings.input_ranges or {})
            self.range_checks = check_ranges(self.result, self.settings.function, inputs)
            found += range_diagnostics(self.range_checks, self.document)
        else:
            unchecked |= OF_RANGES
        if self.settings.device and not self.errors():
            from tosalint.driver.on_device import OnDevice

            found += self.shown(OnDevice(self.document, self, self.settings).findings())
            unchecked -= {Code.DEVICE_UNSUPPORTED}
        return [*found, *self.unused_waivers(unchecked)]

    def unused_waivers(self, unchecked: Container[str]) -> Iterable[Diagnostic]:
        """Ask last. `unchecked` are the codes that this run has not looked for."""
        waivers = self.document.waivers
        # A statement that cannot be read may be the one that a waiver is for.
        if not waivers or self.document.faults() or Code.UNUSED_WAIVER in self.settings.ignored:
            return ()
        return waivers.unused(unchecked)

    def commit(self, patch: Patch, *, despite_errors: bool = False) -> list[Diagnostic]:
        """Check a patch's graph, and write it unless it has errors or refusals, which are given."""
        if patch.refusals or patch.root is self.document.root:
            return self.document.diagnostics(patch.refusals)
        result = self._analysed(patch.root)
        verdict = self._judged(result)
        if verdict.blocking and not despite_errors:
            return verdict.blocking
        self.document.commit(patch.root)
        self._result, self._verdict = result, verdict
        return []

    def trial(self) -> Driver:
        """For steps that are each checked, and that may be dropped. Commit its last root here."""
        from tosalint.driver.documents.trial import TrialDocument

        trial = Driver(TrialDocument(self.document), self.settings)
        trial._result = self._result
        return trial

    def assume_input_shapes(self) -> list[Diagnostic]:
        """The verdict is on a model with the input shapes of the settings, if it can have them."""
        if not (shapes := self.settings.input_shapes):
            return []
        from tosalint.transforms.specialize import assume

        return assume(self, shapes, self.settings.function, self.settings.padding)
