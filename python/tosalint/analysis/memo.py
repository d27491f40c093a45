"""The outcomes of one analysis, for the next one of nearly the same text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from tosalint.graph.ops import Op
from tosalint.graph.types import Element
from tosalint.rules.core.facts import Fact, static_part
from tosalint.rules.core.site import Analyser, Site
from tosalint.rules.core.spatial import Axis
from tosalint.rules.core.violation import Subject
from tosalint.solver.forms import Size, resolve
from tosalint.tuples import NamedTuple


class Solved(NamedTuple):
    operand_index: dict[str, int]
    result_index: dict[str, int]
    letters: dict[str, Size]
    subjects: dict[str, Subject]
    axes: Sequence[Axis]
    element_types: dict[str, Element]


Key = tuple[object, ...]
Outcomes = Mapping[Key, tuple[list[Fact], Solved]]
"""An op's results and what its rule found, with nothing that would keep the earlier graph alive."""


class Memo:
    def __init__(self, earlier: Outcomes) -> None:
        self.earlier = earlier
        self.kept: dict[Key, tuple[list[Fact], Solved]] = {}

    def keep(self, key: Key, results: list[Fact], site: Site) -> None:
        """For an op that obeys its rule, with no symbol among its operands and results."""
        letters = {letter: resolve(size) for letter, size in site.letters.items()}
        sizes = [*letters.values(), *(size for axis in site.axes for size in axis.window)]
        is_static = all(isinstance(size, int) for size in sizes)
        if is_static and not (site.objection or site.repair or None in map(static_part, results)):
            names = site.operand_index, site.result_index
            self.kept[key] = (
                results,
                Solved(*names, letters, site.subjects, site.axes, site.element_types),
            )

    def recall(
        self, key: Key, op: Op, operands: Sequence[Fact], analyser: Analyser
    ) -> tuple[list[Fact], Site] | None:
        if (found := self.earlier.get(key)) is None:
            return None
        self.kept[key], site = found, Site(op, operands, analyser)
        site.operand_index, site.result_index, site.letters, site.subjects, site.axes = found[1][:5]
        site.element_types = found[1].element_types
        site.results, site.is_well_formed = [*found[0]], True
        return found[0], site
