"""A check of ranges as plain data, for the command and the Python function."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import isfinite

from tosalint.analysis.findings import Locator
from tosalint.diagnostics.report import Report
from tosalint.evaluate.inputs import Range
from tosalint.graph.arrays import Array, element_of
from tosalint.graph.numbers import Scalar
from tosalint.graph.ops import Op
from tosalint.ranges.check import RangeCheck
from tosalint.ranges.findings import Verdict
from tosalint.ranges.known import ELIDED


@dataclass(frozen=True, eq=False)
class OpRange:
    line: int | None
    op: str
    min: Scalar | None
    max: Scalar | None
    """Of the first result. None if it is unbounded, or if no run reaches the op."""
    may_be_nan: bool
    verdict: Verdict | None
    """None if the op requires nothing."""
    reason: str | None
    """Why it is not proved."""
    witness: tuple[Array, ...] | None
    """If it fails: arguments that break it."""


@dataclass(frozen=True, eq=False)
class RangesReport(Report):
    function: str = ""
    ops: tuple[OpRange, ...] = ()
    safe_ranges: Mapping[int, Range] = field(default_factory=dict)
    """For arguments that were given no range: one that proves more ops."""

    @property
    def totals(self) -> dict[str, int]:
        counts = Counter[str | None](row.verdict for row in self.ops)
        return {verdict: counts[verdict] for verdict in ("proved", "unknown", "fails")}


def spell_end(end: Scalar) -> str:
    return f"{end:.6g}" if isinstance(end, float) else str(end)


def range_flags(ranges: Mapping[int, Range]) -> str:
    return " ".join(f"--input-range={n}={low}:{high}" for n, (low, high) in sorted(ranges.items()))


def reason_of(check: RangeCheck, op: Op, safe: Mapping[int, Range] | None) -> str | None:
    if op not in check.ranges.doubts:
        return None
    parts, origins = [d.text for d in check.ranges.doubts[op]], check.ranges.suspects[op]
    if safe:
        parts.append(f"proved with {range_flags({n: safe[n] for n in safe if n in origins})}")
    elif ELIDED in origins:
        parts.append("it depends on data that is elided, or that was not followed")
    elif not origins.isdisjoint(check.open):
        parts.append(f"argument {min(check.open.keys() & origins)} has no range")
    return "; ".join(parts)


def report_of(check: RangeCheck, locator: Locator) -> RangesReport:
    (safe, proved), rows = check.safe_ranges(), []
    for op in check.ranges.ops:
        first, verdict = op.results[0] if op.results else None, check.verdict(op)
        if first is None and verdict is None:
            continue
        found = check.ranges.intervals.get(first) if first and element_of(first.type) else None
        low, high = (
            (end if isfinite(end) else None for end in found.ends) if found else (None, None)
        )
        reason = reason_of(check, op, safe if op in proved else None)
        witness = tuple(check.witnesses[op].arguments) if verdict == "fails" else None
        is_nan, line = bool(found and found.may_be_nan), locator.position(op).line
        rows.append(OpRange(line, op.name, low, high, is_nan, verdict, reason, witness))
    name = check.function.symbol or ""
    return RangesReport(tuple(check.diagnostics(locator)), name, tuple(rows), safe)
