"""How far the arguments that have no range may go, so that the ops in doubt are proved."""

from collections.abc import Callable, Collection, Mapping, Sequence
from math import inf

from tosalint.evaluate.inputs import Range
from tosalint.graph.arrays import dtype_of, limits_of
from tosalint.graph.numbers import Scalar
from tosalint.graph.ops import Op
from tosalint.graph.types import Element
from tosalint.ranges.findings import Ranges
from tosalint.ranges.step import Doubt

_MOST_GUESSES = 4
_MOST_WORK = 8000
"""The search stops here, with ranges that are safe but may be narrower than they need be."""

Bounded = Callable[[Mapping[int, Range], Collection[Op]], Ranges]
"""With more ranges for arguments, and for the sake of these ops."""


class _Search:
    def __init__(self, bounded: Bounded, elements: Mapping[int, Element]) -> None:
        self._bounded, self._elements, self._work = bounded, elements, 0
        self.safe: dict[int, Range] = {}
        self.proved: set[Op] = set()

    def _proved(self, ranges: Mapping[int, Range], ops: Collection[Op]) -> set[Op]:
        found = self._bounded(ranges, ops)
        self._work += found.work * bool(self.proved)
        return {op for op in ops if op not in found.doubts}

    def start(self, ops: Collection[Op]) -> None:
        for value in (0, 1):
            ranges = dict.fromkeys(self._elements, (value, value))
            if len(self.proved) < len(ops) and len(found := self._proved(ranges, ops)) > len(
                self.proved
            ):
                self.safe, self.proved = dict(ranges), found

    def takes(self, numbers: Collection[int], low: Scalar | None, high: Scalar | None) -> bool:
        """Whether these arguments can reach that far too. If so, they do from now on."""
        trial = dict(self.safe)
        for number in numbers:
            (least, most), (first, last) = limits_of(self._elements[number]), trial[number]
            first = first if low is None else min(first, max(low, least))
            trial[number] = first, last if high is None else max(last, type(most)(min(high, most)))
        if trial != self.safe and (
            self._work > _MOST_WORK or self._proved(trial, self.proved) != self.proved
        ):
            return False
        self.safe = trial
        return True

    def stretch(self, numbers: Collection[int], signs: tuple[int, ...], is_exact: bool) -> None:
        """To a power of two, and with `is_exact` to the last integer."""

        def takes(size: Scalar) -> bool:
            return self.takes(numbers, -size if -1 in signs else None, size if 1 in signs else None)

        elements = [self._elements[number] for number in numbers]
        is_whole = all(dtype_of(element).kind != "f" for element in elements)
        most = max(int(limits_of(element)[1]).bit_length() for element in elements)
        exponent = _last(lambda n: takes(2**n), -1, most)
        if is_whole and is_exact and exponent >= 0:
            _last(takes, 2**exponent, 2 ** (exponent + 1) - 1)


def _last(holds: Callable[[int], bool], known: int, most: int) -> int:
    while known < most:
        middle = (known + most + 1) // 2
        known, most = (middle, most) if holds(middle) else (known, middle - 1)
    return known


def safe_ranges(
    bounded: Bounded,
    elements: Mapping[int, Element],
    doubts: Mapping[Op, Sequence[Doubt]],
) -> tuple[dict[int, Range], set[Op]]:
    """Ranges for the arguments that have these types, and those of the ops that they prove."""
    search = _Search(bounded, elements)
    search.start(doubts)
    if search.proved:
        groups = [[*elements]] + [[number] for number in elements if len(elements) > 1]
        # An index that is used as it comes can reach its limit, which spares a long search.
        limits = {doubt.most for op in search.proved for doubt in doubts[op] if doubt.most < inf}
        for limit in sorted(limits)[:_MOST_GUESSES]:
            for number in elements:
                search.takes([number], None, limit)
        search.stretch(groups[0], (-1, 1), is_exact=False)
        for is_exact in (False, True):
            for numbers in groups:
                for sign in (1, -1):
                    search.stretch(numbers, (sign,), is_exact)
    return search.safe, search.proved
