"""reshape and reshape_block_scaled."""

from math import prod

from tosalint.ranges.interval import MOST_ELEMENTS, Interval
from tosalint.ranges.step import Step, rules
from tosalint.solver.forms import Size


def _static_tail(dims: tuple[Size, ...] | None) -> list[int]:
    tail: list[int] = []
    for size in reversed(dims or ()):
        if not isinstance(size, int):
            break
        tail.insert(0, size)
    return tail


def reshape(step: Step, input: Interval, *_shape: Interval) -> Interval:
    """In row-major order the interval repeats, and the result's last dims may hold whole rounds."""
    if input.low.size == 1:
        return input.last(0)
    names = (next(iter(index)) for index in (step.site.operand_index, step.site.result_index))
    before, after = (_static_tail(step.dims(name)) for name in names)
    if (rank := input.low.ndim) <= len(before):
        for dims in (after[start:] for start in reversed(range(len(after)))):
            rounds, rest = divmod(prod(dims), prod(before[-rank:]))
            if not rest and prod(dims) <= max(MOST_ELEMENTS, input.low.size):
                return input.spread([rounds, *before[-rank:]]).reshaped(dims)
    return reshape(step, input.last(rank - 1).compact())


def reshape_block_scaled(step: Step, *operands: Interval) -> list[Interval]:
    return [operand.last(0) for operand in operands[: len(step.op.results)]]


RULES = rules("moves", reshape=reshape, reshape_block_scaled=reshape_block_scaled)
