"""Defines pow by a whole constant for a negative base, as frameworks do."""

from tosalint.analysis.result import Result
from tosalint.graph.numbers import Scalar
from tosalint.graph.ops import Op, Value, written_rank
from tosalint.graph.types import TensorType
from tosalint.rewrite.builder import Builder
from tosalint.rewrite.rewriter import Rewriter
from tosalint.target.powers import whole_powers


def define_powers(rewriter: Rewriter, result: Result, done: set[Op]) -> bool:
    """Tells whether it has changed an op. Each goes into `done`, and is not changed again."""
    count = len(done)
    for power in (power for power in whole_powers(result) if power.op.as_read not in done):
        op = rewriter.current(power.op)
        rank = written_rank(op)
        if power.can_multiply:
            value = _product(rewriter.before(op), op.operands[0], int(min(power.exponents)))
        elif rank is not None and power.is_undefined:
            value = _from_magnitude(rewriter.before(op), op, power.exponents, rank)
        else:
            continue
        rewriter.replace(op, value)
        rewriter.note("defined pow for a negative base", op)
        done.add(op.as_read)
    return len(done) > count


def _product(new: Builder, base: Value, exponent: int) -> Value:
    product = base
    for bit in f"{abs(exponent):b}"[1:]:
        for factor in [product, *[base] * int(bit)]:
            product = new.mul(product, factor)
    if exponent < 0:
        return new.reciprocal(product)
    return new.identity(base) if product is base else product


def _from_magnitude(new: Builder, op: Op, exponents: set[Scalar], rank: int) -> Value:
    """Raises |base| to |exponent|, which is defined but for 0 to the 0, and then mends the rest."""
    base, exponent = op.operands
    assert isinstance(base.type, TensorType)
    zero, half, one = (new.scalar(number, base.type.element, rank) for number in (0.0, 0.5, 1.0))
    magnitude = new.abs(base)
    if 0 in exponents:
        magnitude = new.select(new.equal(exponent, zero), one, magnitude)
    if any(value < 0 for value in exponents):
        power = new.pow(magnitude, new.abs(exponent))
        power = new.select(new.greater(zero, exponent), new.reciprocal(power), power)
    else:
        power = new.pow(magnitude, exponent)
    if not any(value % 2 == 1 for value in exponents):
        return power
    flips = new.greater(zero, base)
    if any(value % 2 == 0 for value in exponents):
        halved = new.mul(exponent, half)
        flips = new.logical_and(flips, new.greater(halved, new.floor(halved)))
    return new.select(flips, new.sub(zero, power), power)
