"""The ranges and verdicts of one version of a module, computed beside the server."""

from collections.abc import Iterator

from tosalint.analysis.result import Result
from tosalint.graph.ops import Op, Value
from tosalint.lsp.background import Background

_MOST_OPS_OF_SMALL = 100
_SECONDS_FOR_SMALL, _SECONDS_FOR_LARGE = 2.0, 0.3
"""That hovers wait in all. A small module is done as soon as NumPy is loaded."""


class Bounds:
    def __init__(self, analysis: Result) -> None:
        self._analysis, ops = analysis, analysis.root.walk()
        items: list[Op | Value] = [*ops, *(value for op in ops for value in op.defined())]
        self._numbers = {item: number for number, item in enumerate(items)}
        is_small = len(ops) <= _MOST_OPS_OF_SMALL
        self._work = Background(self._texts, _SECONDS_FOR_SMALL if is_small else _SECONDS_FOR_LARGE)
        self.stop = self._work.stop

    def _texts(self) -> Iterator[list[str | None]]:
        """First the bounds, and then also what the search for a breaking input has found."""
        from tosalint.ranges.check import check_ranges
        from tosalint.reports.module_ranges import ModuleRanges

        checks = check_ranges(self._analysis, None)
        for search in (False, True):
            found = ModuleRanges(checks, search)
            yield [found.verdict(i) if isinstance(i, Op) else found.range(i) for i in self._numbers]

    def lines(self, value: Value) -> Iterator[str]:
        texts, is_working = self._work.latest()
        if texts is None:
            yield "range: still being computed" if is_working else "range: could not be computed"
            return
        if bound := value in self._numbers and texts[self._numbers[value]]:
            yield f"range: {bound}"
        owner = value.owner
        if (
            verdict := isinstance(owner, Op)
            and owner in self._numbers
            and texts[self._numbers[owner]]
        ):
            yield f"verdict: {verdict}"
            if is_working and verdict != "proved":
                yield "the search for an input that breaks the op goes on"
