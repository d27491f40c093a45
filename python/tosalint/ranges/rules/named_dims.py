"""Gathers and Fourier transforms."""

from math import inf

from tosalint.ranges.interval import Interval, between, loosened
from tosalint.ranges.step import Step, counts, rules

_FFT_ERROR = 2.0**-30


def _rows(values: Interval, indices: Interval, count: int) -> Interval:
    values, (first, last) = values.at_rank(3), indices.ends
    if first < values.shape[1] > 1:
        values = values.map(lambda end: end[:, int(first) : int(last) + count])
    return values.over([-2])


def row_gather(_step: Step, *operands: Interval) -> list[Interval]:
    *lists, indices, row_count = operands
    return [_rows(values, indices, max(int(row_count.ends[1]), 1)) for values in lists]


def scatter(_step: Step, values_in: Interval, _indices: Interval, input: Interval) -> Interval:
    return values_in | input.over([-2])


def fourier(step: Step, *parts: Interval) -> list[Interval]:
    """Each result is a sum of H * W numbers, each turned by some angle."""
    if not all(part.is_finite for part in parts):
        return step.anything()
    most = float(sum(max(map(abs, part.ends)) for part in parts))
    for letter in "HW":
        most *= counts(step.site.letters.get(letter, step.site.solver.unknown()))[1]
    return [loosened(between(-most, most, most * 4 == inf), _FFT_ERROR)] * 2


RULES = rules(
    "moves",
    gather=lambda _step, values, indices: _rows(values, indices, 1),
    row_gather=row_gather,
    row_gather_block_scaled=row_gather,
    scatter=scatter,
) | rules(fft2d=fourier, rfft2d=fourier)
