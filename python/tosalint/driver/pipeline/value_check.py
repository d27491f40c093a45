"""Holds what each pass makes to the values of the pipeline's input. This loads NumPy."""

from collections.abc import Iterator
from typing import NamedTuple

from tosalint.analysis.entry import entry_points
from tosalint.analysis.findings import Finding, Locator
from tosalint.analysis.result import Result
from tosalint.analysis.symbols import functions_in, is_private
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.position import Position
from tosalint.diagnostics.record import Diagnostic, Note
from tosalint.driver.comparing import with_note
from tosalint.driver.documents.live import LiveDocument
from tosalint.driver.driver import Driver
from tosalint.evaluate.comparing.graphs import compare
from tosalint.evaluate.comparing.shared_inputs import Model
from tosalint.evaluate.comparing.verdict import Verdict
from tosalint.evaluate.inputs import Inputs
from tosalint.evaluate.tolerance import Tolerance
from tosalint.graph.ops import Op


class _Places(NamedTuple):
    """Where the ops of a live module were, before a pass erased them."""

    positions: dict[Op, Position]

    def position(self, op: Op) -> Position:
        return self.positions[op]

    def location(self, op: Op) -> None: ...


class _Original(NamedTuple):
    analysis: Result
    locator: Locator

    @classmethod
    def of(cls, driver: Driver) -> "_Original":
        document = driver.document
        if not isinstance(document, LiveDocument):
            return cls(driver.result, document)
        return cls(
            driver.result, _Places({op: document.position(op) for op in document.root.walk()})
        )


class ValueCheck:
    """The original is the first module that can run, so small errors cannot add up unseen."""

    def __init__(self, inputs: Inputs, tolerance: Tolerance, driver: Driver) -> None:
        self._inputs, self._tolerance = inputs, tolerance
        self._original = None if _is_broken_text(driver) else _Original.of(driver)

    def after(self, name: str, driver: Driver) -> list[Diagnostic]:
        """What is wrong with the module after this pass. Raises RequestError."""
        original = self._original
        if _is_broken_text(driver) or (original and original.analysis is driver.result):
            return []
        if original is None:
            self._original = _Original.of(driver)
            return []
        for verdict in self._verdicts(original.analysis, driver.result):
            if (finding := verdict.finding) is None:
                continue
            if verdict.is_about_original and finding.code in driver.settings.ignored:
                self._original = _Original.of(driver)
            elif verdict.is_about_original or not driver.is_waived(finding.op, finding.code):
                found = verdict.diagnostics(original.locator, driver.document)
                return with_note(found, Note(_summary(verdict, name), Position()))
        return []

    def _verdicts(self, before: Result, after: Result) -> Iterator[Verdict]:
        functions = {function.symbol: function for function in functions_in(after.root)}
        for theirs in entry_points(before.root):
            if ours := functions.get(theirs.symbol):
                models = Model(before, theirs), Model(after, ours)
                yield compare(*models, self._inputs, self._tolerance, with_extremes=True)
            elif not is_private(theirs):
                gone = Finding(after.root, Code.CANNOT_RUN, f"has lost @{theirs.symbol}")
                yield Verdict("unknown", gone)


def _is_broken_text(driver: Driver) -> bool:
    """A later pass may mend it. If none does, the pipeline fails with its errors."""
    return not isinstance(driver.document, LiveDocument) and bool(driver.errors())


def _summary(verdict: Verdict, name: str) -> str:
    if verdict.outcome == "differs":
        return ", ".join(
            [f"the values change in the pass {name}", *map(str, verdict.deviations[:1])]
        )
    side = "before" if verdict.is_about_original else "after"
    return f"the values {side} the pass {name} are unknown, so the pass cannot be verified"
