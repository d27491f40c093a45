"""Everything that the ops of a model need of a target."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from math import prod
from typing import NamedTuple

from tosalint.analysis.frames import by_owner, reachable
from tosalint.analysis.result import Result
from tosalint.diagnostics.codes import Code
from tosalint.graph.attributes import Elements
from tosalint.graph.ops import MODULE, Op
from tosalint.graph.types import TensorType
from tosalint.graph.uses import outer_values
from tosalint.rules.core import combinations
from tosalint.rules.core.description import Description
from tosalint.rules.core.facts import Shape, Tensor
from tosalint.rules.core.site import Site
from tosalint.rules.core.target_needs import LEVEL_LIMITS, Limit
from tosalint.rules.core.violation import Violation
from tosalint.solver.bounds import bounds
from tosalint.solver.forms import resolve
from tosalint.target import type_needs
from tosalint.target.names import DRAFT, NO_LEVEL, PROFILES, is_of_the_draft, profiles_for
from tosalint.target.type_needs import FIX

FOREIGN = "an op that is not TOSA"
_STATIC = "`tosalint specialize` makes the sizes static"
_WILDCARD = f"{FIX} writes a size that is known, and `tosalint specialize` makes the others known"
_PASS_IN = "pass the outer values into the region as operands"


class Requirement(NamedTuple):
    what: str
    """A whole statement, if no target can meet it or a level's limit is the matter."""
    options: tuple[frozenset[str], ...]
    """A target needs all parts of one of these."""
    cause: str = ""
    help: str | None = None
    code: Code | None = None

    def is_met(self, parts: frozenset[str]) -> bool:
        return any(option <= parts for option in self.options)


def _impossible(what: str, cause: str, help: str | None) -> Requirement:
    return Requirement(what, (), cause, help, Code.TARGET_UNSUPPORTED)


def _needing(what: str, options: Iterable[Iterable[str]], help: str | None = None) -> Requirement:
    """With the version and the profile that each extension needs; every op needs some profile."""
    whole = []
    for parts in map(set, options):
        parts.update([DRAFT] if any(map(is_of_the_draft, parts)) else [])
        wanted = (profiles_for(part) for part in parts - {DRAFT, *PROFILES})
        parts.update([profiles[0] for profiles in wanted if len(profiles) == 1])
        lacks_profile = parts.isdisjoint(PROFILES)
        whole += [parts | {profile} for profile in PROFILES] if lacks_profile else [parts]
    return Requirement(what, tuple(map(frozenset, whole)), help=help)


def _within(limit: Limit) -> Iterator[Requirement]:
    least = bounds(limit.value).low or 0
    caps = [2**cap - 1 if limit.is_exponent else cap for cap in LEVEL_LIMITS[limit.name]]
    if least > caps[0]:
        is_hopeless = least > caps[1]
        name = f"2^{limit.name} - 1" if limit.is_exponent else limit.name
        found = f"{'' if isinstance(resolve(limit.value), int) else 'at least '}{least}"
        level = f"{name} = {caps[is_hopeless]} of level {'none' if is_hopeless else '8k'}"
        help = None if is_hopeless else f"level none allows {caps[1]}"
        options = () if is_hopeless else (frozenset([NO_LEVEL]),)
        what = f"{limit.what} is {found}, above {level}"
        yield Requirement(what, options, f"the limit {level}", help, Code.TARGET_LEVEL)


def _of_tensors(site: Site) -> Iterator[Requirement]:
    facts = [*site.facts, *site.results]
    names = [*site.operand_index, *site.result_index]
    for name, fact in zip(names, facts, strict=True):
        if not isinstance(written := site.written(name), TensorType):
            continue
        if written.dims is None:
            yield _impossible(f"{name} is unranked", "an unranked tensor", _STATIC)
        elif not written.is_static:
            yield _needing(f"the dynamic size of {name}", [[DRAFT]], _STATIC)._replace(
                cause="a dynamic size"
            )
        known = fact.dims if isinstance(fact, Tensor) else written.dims
        if known is not None:
            yield from _within(Limit(f"the rank of {name}", len(known), "MAX_RANK"))
            size = prod(bounds(dim or 1).low or 1 for dim in known) * written.element.bytes
            yield from _within(Limit(f"the size of {name} in bytes", size, "MAX_LOG2_SIZE", True))


def _of_types(site: Site, rule: Description) -> Requirement:
    if misfit := type_needs.misfit(site, rule):
        return _impossible(*misfit)
    options = [parts.union(rule.needs.split()) for parts in type_needs.options(site, rule)]
    help = f"{FIX} narrows i64 to i32" if all("int64" in parts for parts in options) else None
    return _needing(combinations.spell_row(site, rule.types) if rule.types else "", options, help)


def _of_site(site: Site, rule: Description) -> Iterator[Requirement]:
    if not rule.is_in_specification:
        yield _impossible("is not in the specification", "an op that only the dialect has", None)
        return
    if not any(violation.code == Code.TYPE_COMBINATION for violation in site.violations):
        yield _of_types(site, rule)
    yield from _of_tensors(site)
    with suppress(Violation):
        for demand in rule.target_needs(site) if rule.target_needs else ():
            if isinstance(demand, Limit):
                yield from _within(demand)
            else:
                yield _needing(demand.what, [demand.parts.split()], demand.help)
    for name in rule.wildcards.split():
        if isinstance(shape := site.fact(name), Shape) and -1 in map(resolve, shape.entries):
            yield _impossible(
                f"{name} has a -1, which only the dialect allows", "a -1 in a shape", _WILDCARD
            )


class _Gatherer:
    def __init__(self, result: Result) -> None:
        self._registry = result.registry
        self._frames = by_owner(reachable(result.roots))
        self._by_site: dict[Site, list[Requirement]] = {}
        self.found: list[tuple[Op, Requirement]] = []

    def run(self, root: Op) -> None:
        stack = [(root, root, 0, False)]
        while stack:
            op, owner, depth, is_enclosed = stack.pop()
            rule = self._registry.of(op)
            if rule and op.dialect == "tosa":
                self.found += [(op, need) for need in self._of_op(op, rule, owner, depth)]
                depth += bool(op.regions)
            elif not (is_enclosed or op.template.form == "broken" or self._is_frame(op, rule)):
                help = "the exporter could not lower it; replace it, or run it on another device"
                help = f"{FIX} makes it a tosa.const" if is_plain_constant(op) else help
                self.found.append((op, _impossible("is not an op of TOSA", FOREIGN, help)))
                is_enclosed = True
            if op.regions:
                owner = op if op in self._frames else owner
                stack += [(inner, owner, depth, is_enclosed) for inner in reversed(op.children())]

    @staticmethod
    def _is_frame(op: Op, rule: Description | None) -> bool:
        return (
            op.name == MODULE
            or op.is_function
            or bool(rule and rule.role in ("call", "terminator"))
        )

    def _of_op(self, op: Op, rule: Description, owner: Op, depth: int) -> Iterable[Requirement]:
        sites = [site for frame in self._frames.get(owner, ()) if (site := frame.sites.get(op))]
        if not sites or rule.role == "terminator":
            return ()
        for site in sites:
            if site not in self._by_site:
                self._by_site[site] = list(_of_site(site, rule))
        found = [need for site in sites for need in self._by_site[site]]
        for name in rule.compile_time:
            maker = op.operands[sites[0].operand_index[name]].owner
            if not (isinstance(maker, Op) and self._registry.role(maker) == "constant"):
                what = f"{name} is not a constant"
                if name in rule.always_constant.split():
                    found.append(_impossible(what, f"a {name} that is not a constant", None))
                else:
                    found.append(
                        _needing(f"an operand {name} that is not a constant", [["dynamic"]])
                    )
        if op.regions:
            found += _within(Limit("the depth of nesting", depth + 1, "MAX_NESTING"))
            if outer_values(op):
                cause = "a region that is not isolated from above"
                found.append(_impossible(f"has {cause}", cause, _PASS_IN))
        return found


def requirements(result: Result) -> list[tuple[Op, Requirement]]:
    """In program order."""
    gatherer = _Gatherer(result)
    gatherer.run(result.root)
    return gatherer.found


def is_plain_constant(op: Op) -> bool:
    """Whether it is an `arith.constant` that could be a `tosa.const`."""
    value = op.attributes.get("value") if op.name == "arith.constant" else None
    return isinstance(value, Elements) and value.type.element.name != "index"
