"""One visit to an op that has a range rule: on whole intervals, and then piece by piece."""

from collections.abc import Mapping, Sequence

from tosalint.graph.arrays import element_of
from tosalint.graph.numbers import Scalar
from tosalint.graph.ops import Value
from tosalint.ranges import cases, zero_points
from tosalint.ranges.interval import MOST_ELEMENTS, Interval, spread_size
from tosalint.ranges.known import ELIDED, Known, Origins, origins_of
from tosalint.ranges.step import Doubt, Rule, Step


class Visit:
    def __init__(self, step: Step, rule: Rule, operands: Sequence[Known], parameters: str) -> None:
        self._step, self._rule, self._operands = step, rule, operands
        self._varying = [
            n for n, known in enumerate(operands) if known.origins and not known.interval.is_point
        ]
        named = step.site.operand_index.items() if rule.is_elementwise else ()
        self._broadcast = [n for name, n in named if name != "table"]
        self._data = [n for name, n in named if name not in (*parameters.split(), "table")]
        self.doubts: list[Doubt] = []
        self.hints: list[tuple[Value, Scalar]] = []
        """Values of a source at which the op may break."""

    @property
    def is_fed(self) -> bool:
        """Whether the op computes with something that varies with the arguments."""
        origins = origins_of([self._operands[n] for n in self._varying])
        return self._rule.kind != "moves" and bool(origins - {ELIDED})

    def doubted_origins(self) -> Origins:
        """An index is in or out of range whatever the table holds."""
        names = {name for doubt in self.doubts for name in doubt.about}
        positions = self._step.site.operand_index
        if names <= positions.keys():
            return origins_of([self._operands[positions[name]] for name in names])
        return origins_of(self._operands)

    def results(self, reads: Mapping[Value, int]) -> list[Known]:
        step, op, operands = self._step, self._step.op, self._operands
        if op.name == "tosa.reduce_sum":
            step.attained = cases.attained(operands[0], step.axis()[0])
        made, origins = step.results(self._rule, self._intervals()), origins_of(operands)
        self.doubts = list(step.doubts())
        results = [
            Known(interval, element_of(value.type), origins)
            for interval, value in zip(made, op.results, strict=True)
        ]
        if varying := [n for n in self._data if n in self._varying]:
            for n in varying:
                cases.make_source(op.operands[n], operands[n], reads[op.operands[n]] > 1)
            self._by_cases(varying, results[0])
        if op.name == "tosa.sub":
            cases.less_its_maximum(op, results[0], step.dims("input1"))
        if results and step.element.is_int(8):
            results[0].zero_point = zero_points.written_with(op, step.site, self._rule, operands)
        return results

    def _intervals(self) -> list[Interval]:
        """A large row and a large column would spread to a matrix."""
        intervals = [known.interval for known in self._operands]
        spread = [intervals[n] for n in self._data]
        if spread_size(*spread) <= max([MOST_ELEMENTS, *(found.low.size for found in spread)]):
            return intervals
        return [found.last(1) if n in self._data else found for n, found in enumerate(intervals)]

    def _by_cases(self, varying: list[int], result: Known) -> None:
        intervals = [known.interval for known in self._operands]
        others = [intervals[n] for n in self._broadcast if n not in varying]
        sources = cases.shared_sources([self._operands[n] for n in varying], others)
        for source, rank in sources.items():
            for n in varying:
                intervals[n] = cases.aligned(self._operands[n].cases[source], rank)
            step = self._step.again()
            made = step.results(self._rule, intervals)[0]
            result.cases[source] = cases.as_cases(made, source, rank)
            subjects = {doubt.about[0] for doubt in self.doubts}
            self.doubts = [d for d in (step.doubts() if subjects else ()) if d.about[0] in subjects]
            for piece in (doubt.place[0] for doubt in self.doubts if len(doubt.place) == rank):
                self.hints += [(source.value, end[piece].item()) for end in source.pieces[:2]]
        result.interval = cases.narrowed(result.interval, [*result.cases.values()])
