"""Looks for inputs that break the ops that are not proved. Only a run can find one."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice, product
from math import prod
from typing import NamedTuple

import numpy as np

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.codes import Code
from tosalint.evaluate.call import StoppedError
from tosalint.evaluate.program import Program
from tosalint.graph.arrays import Array, element_of, held
from tosalint.graph.ops import Op
from tosalint.ranges.findings import Ranges
from tosalint.ranges.patterns import sign_patterns

_RANDOM_RUNS = 120
_MOST_CORNERS = 32
_MOST_HINTS = 64
_LEAST_RUNS = 2
_MOST_WORK = 60_000
"""In ops that have run, where a large one counts as several. Unlike a time, it repeats."""
_ELEMENTS_PER_OP = 4000

Arguments = Sequence[Array]


class Witness(NamedTuple):
    arguments: Arguments
    finding: Finding
    """What `run` says about them."""


def witnesses(program: Program, ranges: Ranges, suspects: Collection[Op]) -> dict[Op, Witness]:
    """The arguments that have a range in the program's inputs are varied within it."""
    found: dict[Op, Witness] = {}
    work = 0

    def count(_op: Op, _operands: Sequence[Array], results: Sequence[Array]) -> None:
        nonlocal work
        work += 1 + sum(array.size for array in results) // _ELEMENTS_PER_OP

    try:
        for runs, arguments in enumerate(_candidates(program, ranges), 1):
            for error in program.run(arguments, count).errors:
                if error.code == Code.UNDEFINED_RESULT and error.op in suspects:
                    found.setdefault(error.op, Witness(arguments, error))
            if len(found) == len(suspects) or (runs >= _LEAST_RUNS and work > _MOST_WORK):
                break
    except StoppedError:  # the arguments are too large to make
        pass
    return found


def _candidates(program: Program, ranges: Ranges) -> Iterator[Arguments]:
    usual, inputs = program.arguments(), program.inputs
    ends = {n: pair for n, pair in inputs.ranges.items() if n not in inputs.arrays}

    def filled(number: int, value: object) -> Array:
        element = element_of(program.entry.arguments[number].type)
        assert element is not None
        array, (low, high) = held(np.asarray(value), element), ends[number]
        # Rounding can carry a value past an end that the type does not have.
        return np.full_like(usual[number], array) if low <= array.item() <= high else usual[number]

    def mixed(number: int, is_high: Array) -> Array:
        return np.where(is_high, filled(number, ends[number][1]), filled(number, ends[number][0]))

    def changed(arrays: dict[int, Array], base: Arguments = usual) -> Arguments:
        return [arrays.get(number, array) for number, array in enumerate(base)]

    def corner(sides: Sequence[int]) -> Arguments:
        return changed({n: filled(n, ends[n][side]) for n, side in zip(ends, sides, strict=True)})

    if not ends:
        yield usual
        return
    yield corner([1] * len(ends))
    yield usual
    yield from map(corner, islice(product((0, 1), repeat=len(ends)), _MOST_CORNERS))
    for number, value in islice((hint for hint in ranges.hints if hint[0] in ends), _MOST_HINTS):
        yield changed({number: filled(number, value)})
    for value in (0, -1, 1):
        yield changed({n: filled(n, min(max(value, low), high)) for n, (low, high) in ends.items()})
    for number, is_high in sign_patterns(program, ranges):
        if number in ends and is_high.size == usual[number].size:
            yield changed({number: mixed(number, is_high.reshape(usual[number].shape))})
    for seed in range(inputs.seed + 1, inputs.seed + 1 + _RANDOM_RUNS):
        yield (random := program.arguments(seed))
        bits = np.random.PCG64(seed).random_raw
        shapes = {n: usual[n].shape for n in ends if n % 2 or seed % 2 or len(ends) == 1}
        if seed % 3 == 0:
            tosses = {n: bits(prod(shape)).reshape(shape) % 2 == 1 for n, shape in shapes.items()}
            yield changed({n: mixed(n, is_high) for n, is_high in tosses.items()}, random)
