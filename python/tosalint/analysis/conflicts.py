"""Spells the dynamic sizes in a message as formulas, where `?` against `?` would say nothing."""

import re
from collections.abc import Callable
from itertools import islice

from tosalint.analysis.formulas import ArgumentDims, Speller
from tosalint.analysis.frames import Frame
from tosalint.rules.core.site import Site
from tosalint.rules.core.violation import Violation
from tosalint.solver.forms import Size
from tosalint.solver.progression import FORMULAS, Progression

_LETTERS = {"batch": "N", "depth": "D", "height": "H", "width": "W", "channels": "C"}
_MOST_OPS_FOR_NAMES = 200


def with_formulas(run_rule: Callable[[], Site], frame: Frame) -> Site:
    """Run a rule that has failed once more, so that rules that hold pay nothing for this."""
    legend = _Legend(frame)
    token = FORMULAS.set(legend.formula)
    try:
        site = run_rule()
    finally:
        FORMULAS.reset(token)
    for violation in site.violations:
        legend.explain(violation)
    return site


class _Letters(ArgumentDims):
    def name(self, place: tuple[int, int]) -> str:
        argument, dot, role = super().name(place).rpartition(".")
        return f"{argument}{dot}{_LETTERS.get(role, role)}"


class _Legend:
    """Spells sizes by the dims of a function's arguments, and says what each name stands for."""

    def __init__(self, frame: Frame) -> None:
        entry = next(frame.owner.blocks(), None)
        self._dims = _Letters([frame.facts[value] for value in (entry.arguments if entry else ())])
        for op, site in islice(frame.sites.items(), _MOST_OPS_FOR_NAMES):
            self._dims.observe(op, (), site)
        self._meanings: dict[str, str] = {}

    def formula(self, size: Size) -> str | None:
        speller = Speller(self._dims)
        text = str(speller.size(size))
        if text == "?" or speller.helper_limits():
            return None
        for (argument, axis), dim in self._dims.sizes.items():
            if _mentions(text, name := self._dims.name((argument, axis))):
                meaning = f"dim {axis} of argument {argument}, which can be {Progression.of(dim)}"
                self._meanings[name] = f"{name} is {meaning}"
        return text

    def explain(self, violation: Violation) -> None:
        lines = (
            line for name, line in self._meanings.items() if _mentions(violation.message, name)
        )
        violation.details = [*violation.details, *lines]


def _mentions(text: str, name: str) -> bool:
    return re.search(rf"(?<![\w.]){re.escape(name)}(?!\w)", text) is not None
