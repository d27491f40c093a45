"""Records each mistake once, and keeps its echoes out."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from tosalint.analysis.findings import Finding, Remark
from tosalint.diagnostics.codes import Code
from tosalint.graph.ops import Op, Value
from tosalint.rules.core.facts import Fact, symbols_in
from tosalint.rules.core.violation import Violation

_MOST_CALL_NOTES = 4
_MOST_REMARKS = 8


class Failures:
    def __init__(self) -> None:
        self.ops: set[Op] = set()
        self._findings: dict[tuple[Op, Code], Finding] = {}
        self._remarks: dict[Remark, Remark] = {}
        """Many errors may share one."""
        self._excused: set[Value] = set()
        """Values that are wrong in themselves, and were reported already."""
        self._lost: dict[Value, Op] = {}
        """Values whose sizes are unknown only because that op failed."""

    def findings(self) -> list[Finding]:
        return sorted(self._findings.values(), key=lambda finding: finding.op.number)

    def record(
        self,
        op: Op,
        violations: Sequence[Violation],
        trace: Callable[[Violation], list[Remark]],
        calls: Sequence[Remark],
    ) -> None:
        """`calls` are those that led here, the innermost first."""
        for violation in violations:
            if not self._is_echo(violation):
                self._add(op, violation, trace, calls)
        self.ops.add(op)
        self._excused.update(op.results)

    def _is_echo(self, violation: Violation) -> bool:
        if violation.code == Code.SYNTAX_ERROR:
            return True  # the reader has reported it
        return violation.culprit in self._excused or not self.ops.isdisjoint(violation.unknown_from)

    def _add(
        self,
        op: Op,
        violation: Violation,
        trace: Callable[[Violation], list[Remark]],
        calls: Sequence[Remark],
    ) -> None:
        if violation.culprit:
            self._excused.add(violation.culprit)
        key = op, violation.code
        if calls and (earlier := self._findings.get(key)):
            # The same op fails for another caller: that is one more note, not one more error.
            if calls[-1] not in earlier.remarks and len(earlier.remarks) < _MOST_REMARKS:
                self._findings[key] = earlier._replace(remarks=[*earlier.remarks, calls[-1]])
            return
        violation.restrictors = [cause for cause in violation.restrictors if cause not in self.ops]
        remarks = [self._remarks.setdefault(remark, remark) for remark in trace(violation)]
        remarks += [*calls[: _MOST_CALL_NOTES - 1], *calls[_MOST_CALL_NOTES - 1 :][-1:]]
        self._findings[key] = Finding(
            *key, violation.message, violation.details, remarks, violation.help
        )

    def lose(self, values: Sequence[Value], facts: Sequence[Fact], failed: Op) -> None:
        self._lost.update(dict.fromkeys(values, failed))
        causes = (failed,)
        for symbol in symbols_in(*facts):
            symbol.causes = causes

    def pass_on(self, sources: Sequence[Value], value: Value, fact: Fact) -> None:
        """An unranked value has no symbols to carry its loss, so the value made from it is told."""
        if failed := next(filter(None, map(self._lost.get, sources)), None):
            self.lose([value], [fact], failed)
