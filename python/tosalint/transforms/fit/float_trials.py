"""Tries whether f32 can stand in for f64, on inputs of each magnitude. This loads NumPy."""

from collections.abc import Iterator

from tosalint.analysis.findings import Finding
from tosalint.analysis.result import Result
from tosalint.analysis.symbols import functions_in
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import RequestError
from tosalint.evaluate.comparing.verdict import Verdict
from tosalint.evaluate.inputs import Inputs, Range, checked_inputs
from tosalint.graph.arrays import dtype_of, element_of, limits_of
from tosalint.graph.ops import Op
from tosalint.ranges.step import spell_ends
from tosalint.transforms.fit.narrowing import F64
from tosalint.transforms.self_check.request import SelfCheck
from tosalint.transforms.self_check.verdicts import verdict_on

_MAGNITUDES = (1.0, 10.0, 0.1, 100.0, 0.01, 1000.0, 0.001)
_ROOM = 4
"""A model of tokens has no magnitudes to try, and may be so many times larger than others."""
_IF_DIFFERENT = "if the model never gets such inputs, say which it gets, as in --input-range=0=-1:1"
_IF_UNKNOWN = (
    "give inputs that the model runs on with --input or --input-range, "
    "or pass --no-verify to narrow it untested"
)


def disagreements(old: Result, new: Result, check: SelfCheck) -> Iterator[Finding]:
    """One for each function that differs, or that runs on none of the inputs."""
    twins = {op.as_read: op for op in reversed(functions_in(new.root))}
    for function, inputs in check.subjects(old.root):
        trials = _Trials((old, function), (new, twins[function.as_read]), inputs)
        if finding := trials.fault():
            yield finding


class _Trials:
    def __init__(self, before: tuple[Result, Op], after: tuple[Result, Op], inputs: Inputs) -> None:
        self._before, self._after, self._given = before, after, inputs._replace(fill_elided=True)
        self._floats: dict[int, Range] = {}
        """What each float argument can be."""
        self._integers: list[int] = []
        """Those of which the user has said nothing."""
        for value in next(before[1].blocks()).arguments:
            number, element = value.index, element_of(value.type)
            if element and dtype_of(element).kind == "f":
                self._floats[number] = inputs.ranges.get(number, limits_of(element))
            elif element and number not in inputs.arrays and number not in inputs.ranges:
                self._integers.append(number)

    def fault(self) -> Finding | None:
        stops, has_run = [], False
        for inputs, verdict in self._verdicts():
            if verdict.finding and verdict.outcome == "differs" and not verdict.is_hidden:
                return _difference(verdict.finding, inputs)
            if verdict.finding and verdict.outcome == "unknown":
                stops.append(verdict.finding)
            else:
                has_run = True
        if has_run:
            return None
        why = f"the two models cannot be compared: {stops[0].message}"
        return F64.refusal(stops[0].op, why, _IF_UNKNOWN)

    def _verdicts(self) -> Iterator[tuple[Inputs, Verdict]]:
        """The user's floats are one more trial, and no reason to leave out the others."""
        given = checked_inputs(self._before[1], self._given) if self._is_said else self._given
        arrays = {n: array for n, array in given.arrays.items() if n not in self._floats}
        if self._is_said and self._floats:
            yield given, self._verdict(given)
        tried = [given.ranges] if self._floats and len(arrays) == len(given.arrays) else []
        for size in _MAGNITUDES if self._floats else [1.0]:
            signed = self._floats_within(-size, size)
            # A negative number or a wild mask can stop a model, or make all its results NaN.
            tame = self._floats_within(size / 10, size) | dict.fromkeys(self._integers, (0, 1))
            for ranges in ({**given.ranges, **signed}, {**given.ranges, **tame}):
                if ranges not in tried:
                    tried.append(ranges)
                    inputs = given._replace(arrays=arrays, ranges=ranges)
                    yield inputs, (verdict := self._verdict(inputs))
                    if verdict.outcome != "unknown" and not verdict.warnings:
                        break

    @property
    def _is_said(self) -> bool:
        return bool(self._given.arrays or self._given.ranges)

    def _floats_within(self, low: float, high: float) -> dict[int, Range]:
        """An argument that is never of this magnitude keeps all of its range."""
        found = dict(self._floats)
        for number, (least, most) in self._floats.items():
            if low < most and least < high:
                found[number] = max(low, least), min(high, most)
        return found

    def _verdict(self, inputs: Inputs) -> Verdict:
        try:
            return verdict_on(self._before, self._after, inputs, (), 1 if self._floats else _ROOM)
        except RequestError as error:  # of the ranges that were made here
            return Verdict("unknown", Finding(self._before[1], Code.CANNOT_RUN, str(error)))


def _difference(finding: Finding, inputs: Inputs) -> Finding:
    spans = (f"argument {n} is from {spell_ends(*ends)}" for n, ends in inputs.ranges.items())
    details = [f"in f32, '{finding.op.name}' op {finding.message}", *finding.details, *spans]
    return F64.refusal(finding.op, "the values change", _IF_DIFFERENT)._replace(details=details)
