"""What the range rules have found out about a function."""

from typing import Literal

from tosalint.graph.ops import Op, Value
from tosalint.ranges.interval import Interval
from tosalint.ranges.known import Origins
from tosalint.ranges.step import Doubt
from tosalint.ranges.zero_points import Mismatch

Verdict = Literal["proved", "unknown", "fails"]


class Ranges:
    """What holds in all visits to the ops of a function and its callees."""

    def __init__(self, ops: list[Op]) -> None:
        self.ops = ops
        """In the order of the text."""
        self.intervals: dict[Value, Interval] = {}
        """A value that no run can reach has none. `Interval.ends` gives two numbers."""
        self.requiring: set[Op] = set()
        self.doubts: dict[Op, list[Doubt]] = {}
        self.suspects: dict[Op, Origins] = {}
        """What each doubt depends on."""
        self.hints: dict[tuple[int, float], None] = {}
        """An argument and a value of it that may break an op."""
        self.fed: set[Op] = set()
        """The ops that compute with something that varies with the arguments."""
        self.mismatches: dict[tuple[Op, str], Mismatch] = {}
        self.has_elided = False
        self.work = 0
        """In visits to ops, where one with a large interval counts as several."""

    def verdict(self, op: Op) -> Verdict | None:
        """None if nothing is required. Only a search for a witness makes "fails" of "unknown"."""
        return "unknown" if op in self.doubts else "proved" if op in self.requiring else None
