"""The outcomes of one analysis, for the next one of nearly the same text."""

from collections.abc import Mapping, Sequence

from tosalint.graph.ops import Op
from tosalint.rules.core.facts import Fact, static_part
from tosalint.rules.core.site import Analyser, Site
from tosalint.solver.forms import resolve

_OF_ONE_RUN = ("op", "analyser", "solver")

Key = tuple[object, ...]
Outcomes = Mapping[Key, tuple[list[Fact], Mapping[str, object]]]
"""An op's results and its Site, with nothing that would keep the earlier graph alive."""


class Memo:
    def __init__(self, earlier: Outcomes) -> None:
        self.earlier = earlier
        self.kept: dict[Key, tuple[list[Fact], Mapping[str, object]]] = {}

    def keep(self, key: Key, results: list[Fact], site: Site) -> None:
        """For an op that obeys its rule, with no symbol among its operands and results."""
        letters = {letter: resolve(size) for letter, size in site.letters.items()}
        sizes = [*letters.values(), *(size for axis in site.axes for size in axis.window)]
        is_static = all(isinstance(size, int) for size in sizes)
        if is_static and not (site.objection or site.repair or None in map(static_part, results)):
            fields = vars(site) | {"letters": letters, "results": results}
            self.kept[key] = results, {n: v for n, v in fields.items() if n not in _OF_ONE_RUN}

    def recall(
        self, key: Key, op: Op, operands: Sequence[Fact], analyser: Analyser
    ) -> tuple[list[Fact], Site] | None:
        if (found := self.earlier.get(key)) is None:
            return None
        self.kept[key], site = found, Site(op, operands, analyser)
        vars(site).update(found[1])
        return found[0], site
