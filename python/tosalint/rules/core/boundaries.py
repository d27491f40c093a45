"""What holds where values cross into a region or a function, or come back."""

from __future__ import annotations

from collections.abc import Sequence

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import counted
from tosalint.graph.ops import Value
from tosalint.graph.types import Type
from tosalint.rules.core.elements import passed_on
from tosalint.rules.core.facts import Fact, Tensor, declared, mapped, unify
from tosalint.rules.core.site import Site
from tosalint.solver.forms import resolve


def all_declared(types: Sequence[Type]) -> list[Fact]:
    return [declared(written) for written in types]


def as_written(values: Sequence[Value]) -> list[Fact]:
    return all_declared([value.type for value in values])


def agree(
    site: Site,
    ours: tuple[str, Sequence[Fact]],
    theirs: tuple[str, Sequence[Fact]],
    code: Code = Code.REGION_MISMATCH,
) -> list[Fact]:
    """Require that two named lists have one list of types, and give it."""
    (name, facts), (other_name, others) = ours, theirs
    if len(facts) != len(others):
        message = f"{counted(len(facts), name)} cannot match {counted(len(others), other_name)}"
        raise site.fault(code, message)
    merged = []
    for index, (fact, other) in enumerate(zip(facts, others, strict=True)):
        mark = site.solver.trail.mark()
        if (both := unify(site.solver, fact, other)) is None:
            site.solver.trail.rollback(mark)  # the message shows the sizes as they were
            message = f"{name} {index} is {fact}, but {other_name} {index} is {other}"
            if str(fact) == str(other):
                message = f"{name} {index} and {other_name} {index} can never have the same sizes"
            raise site.fault(code, message, *([f"input[{index}]"] if name == "operand" else []))
        if code == Code.REGION_MISMATCH and isinstance(fact, Tensor) and isinstance(other, Tensor):
            names = f"{name} {index}", f"{other_name} {index}"
            passed_on(site, (names[0], fact.element), (names[1], other.element))
        merged.append(both)
    return [mapped(fact, resolve) for fact in merged]
