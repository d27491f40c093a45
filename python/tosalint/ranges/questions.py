"""Bounds for a few values of a whole graph, at the cost of only the ops that lead to them."""

from collections.abc import Iterable, Mapping
from math import prod
from typing import NamedTuple

from tosalint.analysis.entry import entry_points
from tosalint.analysis.result import Result
from tosalint.analysis.symbols import functions_in
from tosalint.evaluate.inputs import Range
from tosalint.graph.arrays import element_of
from tosalint.graph.numbers import is_float
from tosalint.graph.ops import Op, Value
from tosalint.graph.types import TensorType
from tosalint.ranges.interval import Interval, anything
from tosalint.ranges.rules import RULES
from tosalint.ranges.step import Doubt
from tosalint.ranges.walker import ranges_of

_MOST_WEIGHTS = 1 << 12
"""A float layer with a larger operand can give any value: reading it would tell little more."""


class Answer(NamedTuple):
    intervals: dict[Value, Interval]
    """A value that no run reaches has none."""
    doubts: dict[Op, list[Doubt]]
    """Of the ops that make the values."""


def starts(analysis: Result) -> list[Op]:
    """The functions whose arguments come from outside."""
    inner = set(analysis.callees.values()) - set(entry_points(analysis.root))
    return [function for function in functions_in(analysis.root) if function not in inner]


def ask(
    analysis: Result, values: Iterable[Value], given: Mapping[Op, Mapping[int, Range]] | None = None
) -> Answer:
    """Over the runs of all `starts`. `given` has ranges for their arguments."""
    asked, answer = list(values), Answer({}, {})
    skipped = _needless(analysis, asked)
    for function in starts(analysis):
        found = ranges_of(analysis, function, (given or {}).get(function), skipped=skipped)
        for value in filter(found.intervals.__contains__, asked):
            interval, earlier = found.intervals[value], answer.intervals.get(value)
            answer.intervals[value] = earlier | interval if earlier else interval
            if isinstance(op := value.owner, Op) and op in found.doubts:
                answer.doubts.setdefault(op, []).extend(found.doubts[op])
    inside = {op for function in functions_in(analysis.root) for op in function.walk()}
    loose = (value for value in asked if value.maker not in inside)
    answer.intervals.update((value, anything(element_of(value.type))) for value in loose)
    return answer


def _needless(analysis: Result, asked: list[Value]) -> set[Op]:
    """What goes into a region, a call or a variable may come out anywhere, and so is needed."""
    ops, called = analysis.root.walk(), set(analysis.callees.values())
    outermost = (function for function in functions_in(analysis.root) if function not in called)
    ends = {end for function in outermost for end in function.children()[-1:]}
    needless = {op for op in ops if op.name in RULES}
    flowing = (op for op in ops if op not in needless and op not in ends)
    waiting = [*asked, *(value for op in flowing for value in op.operands)]
    for value in waiting:
        if isinstance(op := value.owner, Op) and op in needless and not _is_heavy(op, analysis):
            needless.remove(op)
            waiting += op.operands
    return needless


def _is_heavy(op: Op, analysis: Result) -> bool:
    rule = analysis.registry.of(op)
    return bool(op.name == "tosa.gather" or (rule and rule.macs)) and any(
        isinstance(written := value.type, TensorType)
        and is_float(written.element)
        and prod(dim or 1 for dim in written.dims or ()) > _MOST_WEIGHTS
        for value in op.operands
    )
