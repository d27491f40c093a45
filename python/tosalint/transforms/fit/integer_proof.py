"""Proves that i32 can stand in for i64, given that the arguments fit. This loads NumPy."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from tosalint.analysis.findings import Finding
from tosalint.analysis.result import Result
from tosalint.evaluate.inputs import Range, checked_inputs
from tosalint.graph.ops import Op, Value
from tosalint.ranges.questions import ask, starts
from tosalint.ranges.rules import RULES
from tosalint.ranges.step import spell_ends
from tosalint.transforms.fit.narrowing import I64, USE_INT64, has_element
from tosalint.transforms.self_check.request import SelfCheck

_LEAST, _MOST = -(2**31), 2**31 - 1
_HELP = f"say which values the arguments take, as in --input-range=0=0:1000, or {USE_INT64}"

_Given = Mapping[Op, Mapping[int, Range]]


def unproved(old: Result, new: Result, check: SelfCheck) -> Iterator[Finding]:
    """What may go wrong in the narrowed graph. Only the first finding is sure to be no echo."""
    stated = {
        op: checked_inputs(op, said).ranges for op, said in check.subjects(old.root) if said.ranges
    }
    given = {op: {**_fitting_arguments(op), **stated.get(op, {})} for op in starts(old)}
    arguments = [value for function in given for value in _wide_arguments(function)]
    ops = [op for op in old.root.walk() if _can_leave_the_range(op, old)]
    made = [value for op in ops for value in op.results if has_element(value, [I64.wide])]
    intervals, doubts = ask(old, [*arguments, *made], given)
    for value in filter(intervals.__contains__, [*arguments, *made]):
        low, high = intervals[value].ends
        if low < _LEAST or high > _MOST:
            assert value.maker
            name = f"argument {value.index}" if value in arguments else "its result"
            why = f"{name} may be {spell_ends(low, high)}, which does not fit in 32 bits"
            yield I64.refusal(value.maker, why, _HELP)
    # A narrow op also requires more: of a shift, and of each partial sum.
    for error in new.errors:
        yield I64.refusal(error.op, f"in i32, {error.message}", USE_INT64)
    known = defaultdict[Op, set[str]](set)
    for op, found in doubts.items():
        known[op.as_read].update(doubt.text for doubt in found)
    for op, texts in _doubts_after(new, {op.as_read for op in ops}, given):
        for text in (text for text in texts if text not in known[op.as_read]):
            yield I64.refusal(op, f"in i32, {text}", _HELP)


def _wide_arguments(function: Op) -> list[Value]:
    return [value for value in next(function.blocks()).arguments if has_element(value, [I64.wide])]


def _fitting_arguments(function: Op) -> dict[int, Range]:
    return {value.index: (_LEAST, _MOST) for value in _wide_arguments(function)}


def _can_leave_the_range(op: Op, analysis: Result) -> bool:
    """What is only handed on fits if all else does. A constant is tested as it is converted."""
    rule = RULES.get(op.name)
    is_moved = op.dialect == "tosa" and rule and rule.kind == "moves"
    is_handed_on = is_moved or op.regions or op.name == "tosa.variable_read"
    is_wide = any(has_element(value, [I64.wide]) for value in op.results)
    return is_wide and not is_handed_on and analysis.registry.role(op) != "constant"


def _doubts_after(new: Result, as_read: set[Op], given: _Given) -> Iterator[tuple[Op, list[str]]]:
    by_name = {function.as_read: ranges for function, ranges in given.items()}
    values = [value for op in new.root.walk() if op.as_read in as_read for value in op.results]
    answer = ask(new, values, {op: by_name.get(op.as_read, {}) for op in starts(new)})
    return ((op, [doubt.text for doubt in found]) for op, found in answer.doubts.items())
