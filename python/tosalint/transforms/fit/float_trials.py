"""Tries whether f32 can stand in for f64, on inputs of each magnitude. This loads NumPy."""

from collections.abc import Iterator

from tosalint.analysis.findings import Finding
from tosalint.analysis.result import Result
from tosalint.analysis.symbols import functions_in
from tosalint.evaluate.comparing.verdict import Verdict
from tosalint.evaluate.inputs import Inputs, Range, checked_inputs
from tosalint.graph.arrays import dtype_of, element_of, limits_of
from tosalint.graph.ops import Op
from tosalint.ranges.step import spell_ends
from tosalint.transforms.fit.narrowing import F64
from tosalint.transforms.self_check.request import SelfCheck
from tosalint.transforms.self_check.verdicts import verdict_on

_MAGNITUDES = (1.0, 10.0, 0.1, 100.0, 0.01, 1000.0, 0.001)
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
        self._before, self._after, self._inputs = before, after, inputs._replace(fill_elided=True)
        self._limits: dict[int, Range] = {}
        """Of each float argument."""
        for value in next(before[1].blocks()).arguments:
            if (element := element_of(value.type)) and dtype_of(element).kind == "f":
                self._limits[value.index] = limits_of(element)

    def fault(self) -> Finding | None:
        stops, has_run = [], False
        for inputs, verdict in self._verdicts():
            if verdict.finding and verdict.outcome == "differs" and not verdict.is_hidden:
                spans = (
                    f"argument {n} from {spell_ends(*inputs.ranges[n])}" for n in inputs.ranges
                )
                details = [*verdict.finding.details, *(f"with {span}" for span in spans)]
                why = f"in f32, {verdict.finding.message}"
                return F64.refusal(verdict.finding.op, why, _IF_DIFFERENT)._replace(details=details)
            if verdict.finding and verdict.outcome == "unknown":
                stops.append(verdict.finding)
            else:
                has_run = True
        if has_run:
            return None
        why = f"the two models cannot be compared: {stops[0].message}"
        return F64.refusal(stops[0].op, why, _IF_UNKNOWN)

    def _verdicts(self) -> Iterator[tuple[Inputs, Verdict]]:
        """The user's inputs are one more trial, and no reason to leave out the others."""
        given, tried = self._inputs, list[dict[int, Range]]()
        if given.arrays or given.ranges or not self._limits:
            yield given, verdict_on(self._before, self._after, given, ())
        if given.arrays:
            given = checked_inputs(self._before[1], given)
        arrays = {n: array for n, array in given.arrays.items() if n not in self._limits}
        for size in _MAGNITUDES if self._limits else ():
            for ends in ((-size, size), (size / 10, size)):
                ranges = {**given.ranges, **{n: self._within(n, ends) for n in self._limits}}
                if ranges in (given.ranges, *tried):
                    continue
                tried.append(ranges)
                inputs = given._replace(arrays=arrays, ranges=ranges)
                verdict = verdict_on(self._before, self._after, inputs, ())
                yield inputs, verdict
                # A negative input can stop a model, or turn all its results into NaN.
                if verdict.outcome != "unknown" and not verdict.warnings:
                    break

    def _within(self, number: int, ends: Range) -> Range:
        """The part that the argument can take, or all it can take if there is no such part."""
        least, most = self._inputs.ranges.get(number, self._limits[number])
        low, high = max(ends[0], least), min(ends[1], most)
        return (low, high) if low < high else (least, most)
