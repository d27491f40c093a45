"""Compares one function before and after a rewrite, unless that would take too long."""

from collections.abc import Sequence
from math import prod

from tosalint.analysis.findings import Finding
from tosalint.analysis.frames import reachable
from tosalint.analysis.result import Result
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.progress import stage
from tosalint.evaluate.comparing.graphs import compare
from tosalint.evaluate.comparing.shared_inputs import Model
from tosalint.evaluate.comparing.verdict import Verdict
from tosalint.evaluate.inputs import Inputs
from tosalint.evaluate.program import Program
from tosalint.graph.constants import constant_of
from tosalint.graph.ops import Op
from tosalint.rules.core.facts import Tensor, static_part
from tosalint.solver.forms import resolve
from tosalint.transforms.self_check.elided import with_weights
from tosalint.transforms.self_check.samples import compare_samples

_MOST_IN_A_TENSOR = 50_000_000
_MOST_ELEMENTS = 1_000_000_000
_MOST_MACS = 200_000_000_000


def verdict_on(
    before: tuple[Result, Op],
    after: tuple[Result, Op],
    inputs: Inputs,
    batched: Sequence[int],
    room: int = 1,
) -> Verdict:
    """Raises RequestError if the user's inputs do not suit the function.

    `room` multiplies the limits on the size of the model.
    """
    old, new = Model(*before), Model(*after)
    try:
        with stage("comparing with the original"):
            if why := _excess(new if batched else old, inputs, room):
                return _unknown(old.function, f"it is too large, with {why}")
            if inputs.fill_elided:
                old, new = with_weights(old, new, inputs.seed)
            return (
                compare_samples(old, new, inputs, batched) if batched else compare(old, new, inputs)
            )
    except RequestError as error:
        if inputs.arrays or inputs.ranges or inputs.shapes:
            raise
        return _unknown(old.function, str(error))


def _unknown(function: Op, why: str) -> Verdict:
    return Verdict("unknown", Finding(function, Code.CANNOT_RUN, why))


def _excess(model: Model, inputs: Inputs, room: int) -> str | None:
    detailed = model.analysis._replace(options=model.analysis.options._replace(detailed=True))
    analysis, sizes, macs = Program(detailed, model.function, inputs).analysis, [0], 0
    for frame in reachable(analysis.roots):
        for value, fact in frame.facts.items():
            is_weight = constant_of(value) is not None
            if isinstance(fact, Tensor) and not is_weight:
                sizes.append(prod(dim or 1 for dim in static_part(fact) or ()))
        for op, site in frame.sites.items():
            if (rule := analysis.registry.of(op)) and rule.macs:
                factors = (resolve(site.letters.get(letter, 1)) for letter in rule.macs.split())
                macs += prod(size for size in factors if isinstance(size, int))
    for count, most, what in (
        (max(sizes), _MOST_IN_A_TENSOR, "elements in one tensor"),
        (sum(sizes), _MOST_ELEMENTS, "elements to compute"),
        (macs, _MOST_MACS, "multiply-accumulates"),
    ):
        if count > most * room:
            return f"{count:,} {what}; the limit is {most * room:,}"
    return None
