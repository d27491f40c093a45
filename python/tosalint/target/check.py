"""Holds a model against one target, or against all if there is none."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import compress
from operator import attrgetter
from typing import TYPE_CHECKING

from tosalint.analysis.findings import Finding, Waived
from tosalint.analysis.frames import reachable
from tosalint.analysis.result import Result
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import counted, listed
from tosalint.graph.ops import Op
from tosalint.target import type_needs
from tosalint.target.names import ATTRIBUTE, DRAFT, Choice, Target, in_order, spell_part, target_in

if TYPE_CHECKING:
    from tosalint.target.needs import Requirement


def target_of(root: Op, choice: Choice | None) -> Target | None:
    own = target_in(root.attributes.get(ATTRIBUTE))
    return choice.target(own) if choice else own


def target_findings(result: Result, choice: Choice | None, is_waived: Waived) -> list[Finding]:
    target = target_of(result.root, choice)
    if target is None:
        return list(_unspecified_types(result, is_waived))
    from tosalint.target.needs import requirements
    from tosalint.target.powers import undefined_powers
    from tosalint.target.undefined import undefined_results

    if reason := target.inconsistency():
        message = f"has a target that cannot exist: {reason}"
        return [Finding(result.root, Code.TARGET_UNSUPPORTED, message)]
    parts, found = target.parts, dict[object, Finding]()
    unmet = ((op, need) for op, need in requirements(result) if not need.is_met(parts))
    for op, need in unmet:
        finding = breach(op, need, parts)
        found.setdefault((op, finding.cause), finding)
    powers = undefined_powers(result, is_waived)
    return [*found.values(), *powers, *undefined_results(result.root)]


def breach(op: Op, need: Requirement, parts: frozenset[str]) -> Finding:
    if need.code:
        return Finding(op, need.code, need.what, help=need.help, cause=need.cause)
    lacks = [option - parts for option in need.options]
    least = min(map(len, lacks))
    nearest = list(dict.fromkeys(lack for lack in lacks if len(lack) == least))
    wanted = ", or ".join(listed([*map(spell_part, in_order(lack))]) for lack in nearest)
    message = f"needs {wanted}{need.what and f' for {need.what}'}, which the target lacks"
    code = Code.TARGET_VERSION if DRAFT in nearest[0] else Code.TARGET_FEATURE
    return Finding(op, code, message, help=need.help, cause=need.cause or f"the lack of {wanted}")


def _unspecified_types(result: Result, is_waived: Waived) -> Iterator[Finding]:
    """One warning for each cause."""
    frames = reachable(result.roots)
    misfits = {
        site: misfit
        for site in set().union(*(frame.sites.values() for frame in frames))
        if site.op.dialect == "tosa" and not (site.violations or site.is_excused)
        if (rule := result.registry.of(site.op)) and (misfit := type_needs.misfit(site, rule))
    }
    groups: dict[str, dict[Op, type_needs.Misfit]] = defaultdict(dict)
    for frame in frames if misfits else ():
        for op in compress(frame.sites, map(misfits.get, frame.sites.values())):
            if not is_waived(op, Code.UNSPECIFIED_TYPE):
                misfit = misfits[frame.sites[op]]
                groups[misfit.cause][op] = misfit
    for ops in groups.values():
        first = min(ops, key=attrgetter("number"))
        message, _, help = ops[first]
        details = [f"the same goes for {counted(len(ops) - 1, 'more op')}"] * (len(ops) > 1)
        yield Finding(first, Code.UNSPECIFIED_TYPE, message, details, help=help)
