"""Numbers that an exporter has computed from a size: above all, the divisor of a mean."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import isclose, prod, sqrt
from typing import NamedTuple

from tosalint.graph.attributes import Enumerator
from tosalint.graph.constants import constant_of
from tosalint.graph.numbers import Scalar, is_float, nearest_float
from tosalint.graph.ops import Op, Value
from tosalint.transforms.resize import readings
from tosalint.transforms.resize.constants import is_near, scalar
from tosalint.transforms.resize.extents import Extent, new_sizes
from tosalint.transforms.resize.model import axis_of, sizes_of, tensor_type
from tosalint.transforms.resize.propagation import Propagation, made_here
from tosalint.transforms.resize.refusal import RefusalError, UnknownError

_SHIFTS = range(2, 63)
_COUNTING = ("tosa.add", "tosa.sub", "tosa.mul", "tosa.intdiv")
_WAVES = ("tosa.sin", "tosa.cos")
_MOST_CHANNELS = 4096
"""A size may be multiplied by another, but a large enough number is near a multiple by chance."""


class _Trace(NamedTuple):
    """What may still have to be corrected in a value."""

    sums: tuple[Extent, ...] = ()
    """The dims that have just been summed, and may yet be divided by."""
    sizes: frozenset[int] = frozenset()
    """The old sizes that its elements grow with."""
    factor: Scalar | None = None
    """What it, or the terms of its sums, were last multiplied by."""
    last_position: int = 0
    """If it is computed from a count along a changing dim: where that now ends."""

    @property
    def is_pending(self) -> bool:
        return any(extent.changes for extent in self.sums)

    @property
    def ratio(self) -> Fraction:
        """What keeps its sums a mean, if the old count is divided by."""
        return Fraction(prod(e.old for e in self.sums), prod(e.new for e in self.sums))


def _old_sizes(*extents: Extent) -> frozenset[int]:
    changing = [extent for extent in extents if extent.changes]
    factors = [factor.old for extent in changing for factor in extent.factors if factor.changes]
    totals = [prod(extent.old for extent in group) for group in (changing, extents) if changing]
    return frozenset([*factors, *totals])


class Means:
    def __init__(self, run: Propagation) -> None:
        self._run, self._model = run, run.model
        self._traces: dict[Value, _Trace] = {}
        self._ratios: dict[Op, Fraction] = {}
        """What the scale of a rescale must be multiplied by."""

    def _trace(self, op: Op, position: int) -> _Trace:
        if last := self._run.positions.get(self._run.rewriter.current(op).operands[position]):
            return _Trace(last_position=last)
        return self._traces.get(op.operands[position], _Trace())

    def hand_on(self, source: Value, target: Value) -> None:
        if source in self._traces:
            self._traces[target] = self._traces[source]

    def accumulate(self, op: Op, extent: Extent) -> None:
        """The op gives the terms of a cumulative sum along a dim."""
        self._traces[op.results[0]] = _Trace(sizes=_old_sizes(extent))

    def follow(self, op: Op) -> None:
        """After the op's result has its new shape."""
        kind, trace = self._model.kind(op), self._trace(op, 0)
        if kind == "sum":
            sums = (*trace.sums, self._run.operand(op)[axis_of(op)])
            trace = trace._replace(sums=sums, sizes=trace.sizes | _old_sizes(*sums))
        elif kind == "search":
            trace = _Trace(sizes=_old_sizes(self._run.operand(op)[axis_of(op)]))
        elif kind in ("product", "transposed product"):
            trace = self._product(op)
        elif kind == "resampling":
            self._resampling(op)
        elif kind == "concat":
            traces = [self._trace(op, position) for position in range(len(op.operands))]
            trace = _merged(traces)._replace(sums=trace.sums if len(set(traces)) == 1 else ())
        elif kind == "elementwise" and self._model.role(op) not in ("view", "conversion"):
            trace = self._arithmetic(op)
        elif kind in ("window", "transposed window", "gather"):
            if kind == "gather":
                self._look_up(op)
            self.end_sum(op, 0)
            if "weight" in self._model.sites[op].operand_index:
                self._weigh(op, 0)
            return
        self._traces[op.results[0]] = trace

    def end_sum(self, op: Op, position: int) -> None:
        """The operand is used as it is, with no divisor after its sums."""
        trace = self._trace(op, position)
        if trace.is_pending:
            sums = (
                m for m in self._model.makers(op.operands[position]) if self._model.kind(m) == "sum"
            )
            last = next(sums, op)
            self._check(last, trace.factor, trace.sizes, "sums terms that were multiplied by")

    def _weigh(self, op: Op, position: int) -> None:
        """The operand meets weights, into which the divisor of its sums may have been folded."""
        ratio, rewriter = self._trace(op, position).ratio, self._run.rewriter
        ratios = {readings.SUM: 1, readings.MEAN: ratio}
        if ratios[self._run.reader.ask(readings.DIVISOR, op, ratios)] == 1:
            return
        value = rewriter.current(op).operands[position]
        if not is_float(tensor_type(value).element):
            raise UnknownError(op, "would need other integer weights for the new count of its mean")
        new, element = rewriter.before(op), tensor_type(value).element
        factor = new.scalar(nearest_float(float(ratio), element), element, len(sizes_of(value)))
        rewriter.set_operand(op, position, new.mul(value, factor))

    def _look_up(self, op: Op) -> None:
        last, rows = self._trace(op, 1).last_position, sizes_of(op.operands[0])[1]
        if last >= rows:
            message = f"would look up position {last} in a table of {rows} rows"
            raise RefusalError(op, message, remarks=made_here(op.operands[0], "the table"))

    def _product(self, op: Op) -> _Trace:
        sizes = _old_sizes(self._run.operand(op)[2])
        for position in (0, 1):
            self.end_sum(op, position)
            if op.operands[1 - position] in self._model.constants:
                self._weigh(op, position)
            self._check(
                op, self._trace(op, position).factor, sizes, "sums terms that were multiplied by"
            )
        return _merged([self._trace(op, 0), self._trace(op, 1)])._replace(sizes=sizes)

    def _resampling(self, op: Op) -> None:
        """Integer interpolation leaves its results scaled by the numerators."""
        old, new = self._run.gains[op]
        is_bilinear = op.attributes["mode"] == Enumerator("resize_mode", "BILINEAR")
        if old == new or not is_bilinear or is_float(tensor_type(op.results[0]).element):
            return
        for user in self._model.users(op.results[0]):
            if user.name != "tosa.rescale":
                message = f"would scale its results by {new}, not {old}, and no rescale undoes that"
                raise UnknownError(op, message)
            self._ratios[user] = Fraction(old, new)

    def _arithmetic(self, op: Op) -> _Trace:
        model, positions = self._model, self._model.data(op)
        traces = [self._trace(op, position) for position in positions]
        merged = _merged(traces)
        if op.name == "tosa.rescale":
            self._rescale(op, traces[0])
            return merged
        numbers = {n: scalar(model, op.operands[n]) for n in positions}
        scales = op.name in ("tosa.mul", "tosa.intdiv")
        for position in positions if scales else ():
            other, number = 1 - position, numbers[position]
            if number == 1:
                return traces[other]
            if op.operands[position] in model.constants and self._divide(op, position, number):
                return merged
        for position in positions if op.name != "tosa.reciprocal" else ():
            self.end_sum(op, position)
        if not is_float(tensor_type(op.results[0]).element) and op.name not in _COUNTING:
            merged, traces = merged._replace(sizes=frozenset()), []  # fixed-point arithmetic
        known = [number for number in numbers.values() if number is not None]
        for number in known:
            if merged.last_position and number not in (0, 1, -1) and op.name != "tosa.select":
                message = f"computes with positions and {number:.6g}, which may stem from a size"
                raise UnknownError(op, message)
            self._check(op, number, merged.sizes, "has the constant", scales)
        # Spread over a whole map again, a statistic no longer calls for a divisor.
        count = prod(sizes_of(op.results[0]))
        kept = [t for n, t in enumerate(traces) if prod(sizes_of(op.operands[n])) == count]
        is_flag = tensor_type(op.results[0]).element.bits == 1
        last = merged.last_position + (
            merged.last_position > 0 and op.name == "tosa.add" and 1 in known
        )
        return _Trace(
            sizes=frozenset() if is_flag else _merged(kept).sizes,
            factor=known[0] if known and op.name == "tosa.mul" else None,
            last_position=0 if is_flag or op.name in _WAVES else last,
        )

    def _check(
        self, op: Op, number: Scalar | None, sizes: frozenset[int], how: str, scales: bool = True
    ) -> None:
        for size in sorted(sizes) if number else ():
            if number and _stems_from(abs(number), size, scales):
                message = f"{how} {number:.6g}, which may stem from the old size {size}"
                raise UnknownError(op, message)

    def _divide(self, op: Op, position: int, number: Scalar | None) -> bool:
        """Whether the constant operand is the divisor of the sums in the other one."""
        trace, constant = self._trace(op, 1 - position), op.operands[position]
        element, is_factor = tensor_type(constant).element, op.name == "tosa.mul"

        def operand_for(count: int) -> Scalar:
            return nearest_float(1 / count, element) if is_factor else count

        for counts in _counts(trace.sums) if number and (is_factor or position) else ():
            new = {n for old, n in counts if number and is_near(number, operand_for(old), element)}
            if len(new) > 1:
                break
            if not new:
                continue
            if (count := new.pop()) < 1:
                raise RefusalError(op, "would divide by 0, as a variance of one element does")
            if trace.is_pending and operand_for(count) != number:
                dims = new_sizes(self._run.operand(op, position))
                value = self._run.rewriter.before(op).const_like(
                    constant, dims, [operand_for(count)]
                )
                self._run.rewriter.set_operand(op, position, value)
                self._run.rewriter.note("changed the divisor of a mean", op)
            return True
        if trace.is_pending:
            count = prod(extent.old for extent in trace.sums)
            message = f"scales a sum of {count} elements by a constant that may hide that count"
            raise UnknownError(op, message)
        return False

    def _rescale(self, op: Op, trace: _Trace) -> None:
        ratios = {readings.MEAN: trace.ratio, readings.SUM: Fraction(1)}
        ratio = ratios[self._run.reader.ask(readings.DIVISOR, op, ratios)]
        ratio *= self._ratios.get(op, 1)
        if ratio == 1:
            return
        rewriter, constants = self._run.rewriter, op.operands[1:3]
        multipliers, shifts = (e.integers() if (e := constant_of(v)) else None for v in constants)
        if multipliers is None or shifts is None:
            raise RefusalError(op, "has a scale that depends on the size, and is no plain constant")
        bits = tensor_type(constants[0]).element.bits - 1
        pairs = [
            _scaled(m * ratio, shift, bits) for m, shift in zip(multipliers, shifts, strict=True)
        ]
        if any(shift not in _SHIFTS for _, shift in pairs):
            raise RefusalError(op, "would need a scale that no multiplier and shift can express")
        for position, values in enumerate(zip(*pairs, strict=True), 1):
            old = op.operands[position]
            rewriter.set_operand(
                op, position, rewriter.before(op).const_like(old, sizes_of(old), values)
            )
        rewriter.note("changed the scale of a rescale", op)


def _merged(traces: Sequence[_Trace]) -> _Trace:
    sizes = frozenset(size for trace in traces for size in trace.sizes)
    return _Trace(sizes=sizes, last_position=max((t.last_position for t in traces), default=0))


def _counts(sums: Sequence[Extent]) -> Iterator[list[tuple[int, int]]]:
    """The old and new counts that a divisor may be, the likeliest first."""
    whole = [(prod(e.old for e in sums), prod(e.new for e in sums))] if sums else []
    yield whole
    yield [(old - 1, new - 1) for old, new in whole if old > 1]  # an unbiased variance
    yield [
        (prod(e.old for e in sums[n:]), prod(e.new for e in sums[n:])) for n in range(1, len(sums))
    ]


def _stems_from(number: float, size: int, scales: bool) -> bool:
    if number == 1 or size < 3:
        return False
    if not scales:
        return number in (size, size - 1)
    times = max(number, 1 / number)
    multiple = size * min(max(round(min(times, 1e18) / size), 1), _MOST_CHANNELS)
    likely = size - 1, sqrt(size), size / (size - 1), multiple
    return any(isclose(times, value, rel_tol=2e-7) for value in likely)


def _scaled(multiplier: Fraction, shift: int, bits: int) -> tuple[int, int]:
    """The same scale, with a multiplier that fills its bits."""
    while 0 < multiplier < 1 << bits - 1 and shift + 1 in _SHIFTS:
        multiplier, shift = multiplier * 2, shift + 1
    while round(multiplier) >= 1 << bits:
        multiplier, shift = multiplier / 2, shift - 1
    return round(multiplier), shift
