"""The ranges and verdicts of a whole module, in words. Import it late: it loads NumPy."""

from collections.abc import Sequence
from math import isfinite

from tosalint.graph.arrays import element_of
from tosalint.graph.ops import Op, Value
from tosalint.ranges.check import RangeCheck
from tosalint.ranges.findings import Verdict
from tosalint.ranges.report import reason_of, spell_end

_WORST_LAST: list[Verdict] = ["proved", "unknown", "fails"]


class ModuleRanges:
    """What holds from all entry points. Without `search` it is quick, and no op fails."""

    def __init__(self, checks: Sequence[RangeCheck], search: bool = True) -> None:
        self._checks = checks
        self.verdicts: dict[Op, Verdict] = {}
        self._reasons: dict[Op, str | None] = {}
        for check in checks:
            safe, proved = check.safe_ranges() if search else ({}, set())
            for op in check.ranges.ops:
                verdict = (check if search else check.ranges).verdict(op)
                known = self.verdicts.get(op, "proved")
                if verdict and _WORST_LAST.index(verdict) >= _WORST_LAST.index(known):
                    self.verdicts[op] = verdict
                    self._reasons[op] = reason_of(check, op, safe if op in proved else None)

    def verdict(self, op: Op) -> str | None:
        """With its reason."""
        return ": ".join(filter(None, (self.verdicts.get(op), self._reasons.get(op)))) or None

    def range(self, value: Value, unbounded: str | None = "unbounded") -> str | None:
        """None for what is no tensor, or what no run reaches."""
        intervals = (check.ranges.intervals.get(value) for check in self._checks)
        if not (element_of(value.type) and (found := [i for i in intervals if i is not None])):
            return None
        low, high = min(i.ends[0] for i in found), max(i.ends[1] for i in found)
        ends = " to ".join(dict.fromkeys(map(spell_end, (low, high))))
        words = ends if low == high or isfinite(low) or isfinite(high) else unbounded
        return words and words + ", or NaN" * any(interval.may_be_nan for interval in found)
