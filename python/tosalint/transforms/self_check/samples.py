"""After a change of batch, each sample must get the results that the old model gives it."""

from collections.abc import Sequence
from itertools import takewhile
from math import prod

import numpy as np

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.codes import Code
from tosalint.evaluate.comparing.shared_inputs import Model
from tosalint.evaluate.comparing.verdict import Verdict
from tosalint.evaluate.inputs import Inputs
from tosalint.evaluate.leniency import past_requires
from tosalint.evaluate.program import Program
from tosalint.evaluate.tolerance import Tolerance
from tosalint.graph.arrays import Array, element_of
from tosalint.graph.ops import Op

_MOST_DISTINCT = 3
"""A larger batch repeats its samples, as the old model runs once for each."""


def compare_samples(old: Model, new: Model, inputs: Inputs, batched: Sequence[int]) -> Verdict:
    # The kernels have a value where TOSA has none, so both models may break the same REQUIRE.
    broken: set[Op] = set()

    def breaks_in_old(op: Op) -> bool:
        broken.add(op.as_read)
        return True

    before = Program(past_requires(old.analysis, breaks_in_old), old.function)
    lenient = past_requires(new.analysis, lambda op: op.as_read in broken)
    after = Program(lenient, new.function, inputs)
    arguments = after.arguments()
    old_batch, batch = (given[batched[0]].shape[0] for given in (before.arguments(), arguments))

    def holding(samples: Sequence[int]) -> list[Array]:
        return [a[list(samples)] if n in batched else a for n, a in enumerate(arguments)]

    samples = [n % _MOST_DISTINCT for n in range(batch)]
    outcomes = [before.run(holding([n] * old_batch)) for n in samples[:_MOST_DISTINCT]]
    if stops := [error for outcome in outcomes for error in outcome.errors]:
        return Verdict("unknown", stops[0])
    got = after.run(holding(samples))
    if got.results is None:
        return Verdict(
            "unknown" if got.errors[0].code == Code.CANNOT_RUN else "differs", got.errors[0]
        )
    others = after.arguments(inputs.seed + 1)
    among_others = [
        np.concatenate([a[:1], others[n][[0] * (old_batch - 1)]]) if n in batched else a
        for n, a in enumerate(arguments)
    ]
    mixed = before.run(among_others) if old_batch > 1 else outcomes[0]
    if mixed.results is None:
        return Verdict("unknown", mixed.errors[0])
    for number, array in enumerate(got.results):
        element = element_of(after.returned[number].type)
        results = [outcome.results[number] for outcome in (*outcomes, mixed) if outcome.results]
        outer = _outer(array.shape, results[0].shape)
        is_stacked = outer and array.size * old_batch == results[0].size * batch
        *wanted, in_company = (
            _by_sample(found, outer, old_batch)[0] if is_stacked else found for found in results
        )
        assert element
        if (outer and not is_stacked) or Tolerance().difference(in_company, wanted[0], element):
            why = f"the samples of a batch have no separate parts of result {number}"
            return Verdict("unknown", Finding(old.function, Code.CANNOT_RUN, why))
        ours = _by_sample(array, outer, batch) if outer else np.stack([array] * len(wanted))
        theirs = np.stack(wanted)[samples[: len(ours)]]
        if difference := Tolerance().difference(ours, theirs, element):
            name = f"result {number}, sample by sample,"
            return Verdict("differs", difference.finding(after.entry.ops[-1], name))
    return Verdict("same")


def _outer(new: Sequence[int], old: Sequence[int]) -> int:
    """The product of the dims in front of the batch; 0 for a result that all samples share."""
    if len(new) != len(old):
        return 1
    same = [a for a, _ in takewhile(lambda pair: pair[0] == pair[1], zip(new, old, strict=True))]
    return 0 if len(same) == len(new) else prod(same)


def _by_sample(array: Array, outer: int, batch: int) -> Array:
    return array.reshape(outer, batch, -1).swapaxes(0, 1).reshape(batch, -1)
