"""The least target that allows a model."""

from typing import NamedTuple

from tosalint.analysis.findings import Finding
from tosalint.analysis.result import Result
from tosalint.graph.ops import Op
from tosalint.target.check import breach
from tosalint.target.names import DRAFT, NO_LEVEL, Target, in_order, spell_part
from tosalint.target.needs import FOREIGN, Requirement, requirements


class LeastTarget(NamedTuple):
    target: Target | None
    forced_by: dict[str, Finding]
    """For each part of the target above the lowest, an op that needs it."""
    obstacles: dict[str, list[Finding]]
    """By their cause. Ops of other dialects come first: they cause most others."""


def least_target(result: Result) -> LeastTarget:
    """Prefers the lower version, then the lower level; no profile or extension can be dropped."""
    target, forced_by = Target(), {}
    firsts: dict[object, tuple[Op, Requirement]] = {}
    obstacles: dict[str, dict[Op, Finding]] = {FOREIGN: {}}
    for op, need in requirements(result):
        firsts.setdefault(need.options, (op, need))
        if not need.options:
            obstacles.setdefault(need.cause, {}).setdefault(op, breach(op, need, frozenset()))
    if () in firsts:
        return LeastTarget(
            None, {}, {cause: [*ops.values()] for cause, ops in obstacles.items() if ops}
        )
    for part in (DRAFT, NO_LEVEL, *reversed(target.extensions), *reversed(target.profiles)):
        smaller = target.without(part)
        if unmet := [(op, need) for op, need in firsts.values() if not need.is_met(smaller.parts)]:
            forced_by[part] = breach(*unmet[0], smaller.parts)
        else:
            target = smaller
    return LeastTarget(
        target, {spell_part(part): forced_by[part] for part in in_order(forced_by)}, {}
    )
