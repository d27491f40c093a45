"""Compares two analysed graphs on shared inputs."""

from collections.abc import Sequence
from contextlib import suppress

from tosalint.analysis.findings import Finding, Remark
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.text import counted
from tosalint.evaluate.call import StoppedError
from tosalint.evaluate.comparing.blame import Blame, Pair, hidden_difference
from tosalint.evaluate.comparing.pairing import Likeness, coarsest
from tosalint.evaluate.comparing.report import mismatch, partner_remark
from tosalint.evaluate.comparing.shared_inputs import Model, SharedInputs
from tosalint.evaluate.comparing.trace import Output, Trace
from tosalint.evaluate.comparing.verdict import Verdict, deviation
from tosalint.evaluate.inputs import Inputs
from tosalint.evaluate.tolerance import Difference, Tolerance
from tosalint.graph.arrays import Array, epsilon_of
from tosalint.graph.types import Element

_MOST_TRIALS = 8
_WORK = 2_000_000
"""A model is run on further random inputs until about so many elements have been computed."""
_WORK_OF_AN_OP = 2_000


def compare(
    original: Model,
    changed: Model,
    inputs: Inputs | None = None,
    tolerance: Tolerance | None = None,
    with_extremes: bool = False,
) -> Verdict:
    """Raises RequestError if the inputs do not suit the original."""
    inputs, tolerance = inputs or Inputs(), tolerance or Tolerance()
    try:
        verdict, could_go_on = _trials(SharedInputs(original, changed, inputs), tolerance)
    except StoppedError as stop:
        return Verdict("unknown", stop.finding, stop.finding.op is not changed.function)
    # An absolute tolerance was chosen for values of the usual size.
    if with_extremes and could_go_on and verdict.outcome == "same" and tolerance.atol is None:
        with suppress(StoppedError, RequestError):  # a narrower argument may not hold them
            shared = SharedInputs(original, changed, inputs._replace(is_extreme=True))
            last = _trials(shared, tolerance)[0]
            if last.outcome == "differs" and not (last.is_hidden or last.warnings):
                limits = "--input-range and --input-shape limit them"
                return _with_detail(last, f"only extreme inputs show this; {limits}")
    return verdict


def _trials(shared: SharedInputs, tolerance: Tolerance) -> tuple[Verdict, bool]:
    """Also whether the model is small enough for further random inputs."""
    original, seed = shared.original, shared.original.inputs.seed
    if original.analysis.errors:
        return Verdict("unknown", original.analysis.errors[0], is_about_original=True), False
    arguments = original.arguments()
    changed = shared.changed(arguments)

    def trial(arguments: list[Array]) -> tuple[Verdict, int]:
        theirs, ours = shared.for_both(arguments)
        wanted = Trace(original, theirs)
        if wanted.outcome.errors:
            return Verdict("unknown", wanted.outcome.errors[0], is_about_original=True), 0
        verdict = _Trial(wanted, Trace(changed, ours), tolerance).verdict()
        work = sum(tensor.size + _WORK_OF_AN_OP for tensor in wanted.tensors)
        return verdict._replace(warnings=wanted.outcome.warnings), work

    first, work = trial(arguments)
    # A difference that the results hide may show on other inputs.
    is_open = first.is_hidden or first.caveat
    is_last = shared.are_all_given or original.inputs.is_extreme
    if is_last or not (is_open or first.outcome == "same"):
        return first, False
    count = min(_MOST_TRIALS, max(_WORK // (work or 1), 3 if is_open else 1))
    for number in range(1, count):
        later = trial(original.arguments(seed + number))[0]
        if later.outcome == "differs" and later.finding and not (later.is_hidden and is_open):
            return _with_detail(later, f"the random inputs are those of seed {seed + number}"), True
    return first, count > 1


def _with_detail(verdict: Verdict, detail: str) -> Verdict:
    assert verdict.finding
    details = [*verdict.finding.details, detail]
    return verdict._replace(finding=verdict.finding._replace(details=details))


def _noise(*traces: Trace) -> list[Element]:
    """The 16-bit float that both graphs compute in. A narrower one would pass anything."""
    found = []
    for trace in traces:
        halves = {
            t.element for t in trace.tensors if t.is_float and t.element.bits == 16 and t.varies
        }
        found.append(coarsest(*halves) if halves else None)
    return [min(filter(None, found), key=epsilon_of)] if all(found) else []


class _Trial:
    """Both graphs, after a run on one set of inputs."""

    def __init__(self, wanted: Trace, got: Trace, tolerance: Tolerance) -> None:
        self._wanted, self._got = wanted, got
        self._likeness = Likeness(tolerance, _noise(wanted, got))

    def verdict(self) -> Verdict:
        got, wanted = self._got, self._wanted
        if got.outcome.errors:
            return self._stopped(got.outcome.errors[0])
        counts = len(got.program.returned), len(wanted.program.returned)
        if counts[0] != counts[1]:
            difference = Difference(f"{counted(counts[0], 'result')}, not {counts[1]}")
            finding = difference.finding(got.program.entry.ops[-1], "gives")
            return Verdict("differs", finding, partner=partner_remark(wanted.program.entry.ops[-1]))
        outputs = {
            name: (got.outputs[name], theirs)
            for name, theirs in wanted.outputs.items()
            if name in got.outputs
        }
        deviations = [
            deviation(name, ours.array, theirs.array)
            for name, (ours, theirs) in outputs.items()
            if ours.array.shape == theirs.array.shape
        ]
        verdict = next(filter(None, (self._wrong(n, *both) for n, both in outputs.items())), None)
        pairs = [Pair(b.tensor, a.tensor) for b, a in outputs.values() if b.tensor and a.tensor]
        return (verdict or self._hidden(pairs))._replace(deviations=deviations)

    def _cause(self, wrong: Pair) -> Pair:
        """A fingerprint can miss a few wrong floats, so those near the fault are read whole."""
        rough = Blame(self._wanted.tensors, self._likeness).cause(wrong)
        self._got.keep_up_to(rough.ours)
        self._wanted.keep_up_to(rough.theirs)
        return Blame(self._wanted.tensors, self._likeness).cause(wrong)

    def _wrong(self, name: str, ours: Output, theirs: Output) -> Verdict | None:
        element = self._likeness.element(ours.element, theirs.element)
        difference = self._likeness.tolerance.difference(ours.array, theirs.array, element)
        if difference is None:
            return None
        if ours.tensor and theirs.tensor and ours.tensor.op:
            cause = self._cause(Pair(ours.tensor, theirs.tensor))
            if cause.ours.op and (cause.ours is not ours.tensor or self._is_own_fault(cause)):
                effects = [f"so {name} {difference.summary}", *difference.details]
                return mismatch(cause, self._likeness, effects)
        return Verdict(
            "differs", difference.finding(ours.op, name), partner=partner_remark(theirs.op)
        )

    def _is_own_fault(self, pair: Pair) -> bool:
        """Not if the op is as in the original, and only the wrong tensor is returned."""
        twins = (Pair(pair.ours, theirs) for theirs in self._wanted.tensors)
        return not any(twin.is_same_op and self._likeness.same_order(*twin) for twin in twins)

    def _stopped(self, stop: Finding) -> Verdict:
        """A broken `REQUIRE` may only be the effect of a wrong op before it."""
        if stop.code == Code.CANNOT_RUN:
            return Verdict("unknown", stop)
        blame = Blame(self._wanted.tensors, self._likeness)
        operands = filter(None, map(self._got.tensor_of, stop.op.operands))
        new = next((t for t in operands if t.varies and blame.pairing.is_new(t)), None)
        result = next((out.tensor for out in self._wanted.outputs.values() if out.tensor), None)
        if new and result:
            cause = self._cause(blame.with_counterpart(new, result))
            if cause.ours.op and cause.ours.name == cause.theirs.name:
                verdict = mismatch(cause, self._likeness, ())
                remarks = [Remark(stop.op, f"so in this '{stop.op.name}' {stop.message}")]
                assert verdict.finding
                return verdict._replace(finding=verdict.finding._replace(remarks=remarks))
        details = [*stop.details, "the original runs on the same inputs"]
        return Verdict("differs", stop._replace(details=details))

    def _hidden(self, results: Sequence[Pair]) -> Verdict:
        """A softmax or a clamp at the end gives the same results for very different operands."""
        hidden = hidden_difference(results, self._likeness)
        if hidden is None or not Blame(self._wanted.tensors, self._likeness).pairing.is_new(
            hidden.ours
        ):
            return Verdict("same")
        cause = self._cause(hidden)
        if cause.ours.op is None:
            return Verdict("same")
        # Another kind of op, or another type, is likely meant: a softmax may shift its logits.
        if cause.ours.name != cause.theirs.name or cause.ours.element != cause.theirs.element:
            text = f"this '{cause.ours.name}' has new values, but no result shows that"
            return Verdict("same", caveat=Remark(cause.ours.op, text))
        effect = "the results agree on these inputs, but only because later ops hide the difference"
        return mismatch(cause, self._likeness, [effect])._replace(is_hidden=True)
