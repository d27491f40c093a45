"""Asks upstream's strict `tosa-validate` what a target allows. Its tables are not copied."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.record import Diagnostic, Position
from tosalint.graph.ops import Op
from tosalint.graph.types import TensorType
from tosalint.mlir.backstop import complaint
from tosalint.mlir.bindings import Mlir
from tosalint.mlir.locations import file_positions
from tosalint.mlir.read import operations
from tosalint.mlir.target_env import LEVELS, VERSIONS, Target, own_target
from tosalint.mlir.unit import Unit
from tosalint.mlir.upstream import pass_manager
from tosalint.rules.window_types import is_covered

_MOVE_BLOCKS = ("tosa.reverse", "tosa.slice", "tosa.tile", "tosa.transpose", "tosa.dim")
_SPECIALIZE = "`tosalint specialize` makes the sizes static and replaces each -1"
_CAST = "export or cast these values in a type that TOSA has"
_PASS_IN = "pass the outer values into the region as operands"
# What upstream says, the code for it, the cause in few words, and what to do.
_CAUSES = (
    (r"inferable dimension", Code.TARGET_UNSUPPORTED, "a -1 in a reshape or slice", _SPECIALIZE),
    (r"unranked", Code.TARGET_UNSUPPORTED, "an unranked tensor", _SPECIALIZE),
    (r"cannot be dynamic", Code.TARGET_VERSION, "a dynamic size", _SPECIALIZE),
    (r"specification version", Code.TARGET_VERSION, "a newer version", None),
    (r"failed level check", Code.TARGET_LEVEL, "a limit of the level", None),
    (r"/extensions|requires extension|compile time", Code.TARGET_FEATURE, "a feature", None),
    (r"type '(.+?)' is not legal", Code.TARGET_UNSUPPORTED, "the element type {0}", _CAST),
    (r"isolated", Code.TARGET_UNSUPPORTED, "a region that is not isolated from above", _PASS_IN),
    (r"did not align", Code.TARGET_UNSUPPORTED, "element types that no profile has", None),
)


class Breach(NamedTuple):
    finding: Finding
    cause: str


class Validator:
    """Only for a module that obeys the rules."""

    def __init__(self, unit: Unit) -> None:
        self._unit, self._ops = unit, unit.outline.ops
        self._copy = unit.root.clone(ip=False).operation
        # Ops may share a location, so each op of the copy is told by its number instead.
        for number, handle in enumerate(operations(self._copy)):
            handle.location = unit.ir.Location.file("", number, 0, context=unit.root.context)

    def _errors(self, module: Mlir, target: Target) -> list[Mlir]:
        passes = (
            f"tosa-attach-target{{{target.options()}}},tosa-validate{{strict-op-spec-alignment}}"
        )
        try:
            pass_manager(self._unit.ir, passes, module.context).run(module)
        except self._unit.ir.MLIRError as error:
            return list(error.error_diagnostics)
        return []

    def inconsistency(self, target: Target) -> str | None:
        """Why no module can have this target, such as an extension without its profile."""
        empty = self._unit.ir.Module.create(self._copy.location)
        return next(map(complaint, self._errors(empty.operation, target)), None)

    def trimmed(self, target: Target) -> Target:
        """The target without the extensions that its version and profiles rule out."""
        while found := re.search(r"extension '(\w+)'", self.inconsistency(target) or ""):
            if found[1] not in target.extensions:
                break
            target = _without(target, found[1])
        return target

    def breaches(self, target: Target) -> list[Breach]:
        if op := self._unit.backstop().first_rejected:
            cause = "an op that upstream MLIR does not accept"
            message = "is not accepted by upstream MLIR, so no target can be checked"
            return [Breach(Finding(op, Code.TARGET_UNSUPPORTED, message), cause)]
        found: dict[tuple[Op, str], Breach] = {}
        for error in self._errors(self._copy, target):
            op = self._ops[next(file_positions(error.location), Position()).line or 0]
            breach = _breach(op, complaint(error), target)
            found.setdefault((op, breach.finding.message), breach)
        return sorted(found.values(), key=lambda breach: breach.finding.op.number)


def _without(target: Target, name: str) -> Target:
    profiles, extensions = (tuple(n for n in names if n != name) for names in target[2:])
    return target._replace(profiles=profiles, extensions=extensions)


def _is_in_the_draft(op: Op) -> bool:
    """Whether the rules vouch for element types that upstream's tables do not have yet."""
    types = [value.type for value in (*op.operands, *op.results)]
    elements = [written.element for written in types if isinstance(written, TensorType)]
    return is_covered(op.name.removeprefix("tosa."), elements) or (
        op.name in _MOVE_BLOCKS and any(element.block for element in elements)
    )


def _breach(op: Op, message: str, target: Target) -> Breach:
    message = re.sub(r"^illegal: |, did you mean .*| Otherwise, please .*", "", message)
    if "did not align" in message and _is_in_the_draft(op):
        cause = "element types of the 1.1 draft that upstream's tosa-validate does not know yet"
        code = Code.TARGET_VERSION if target.version == VERSIONS[0] else Code.UPSTREAM_REJECTS
        return Breach(Finding(op, code, f"has {cause}"), cause)
    said = f"is not allowed on this target: {message}"
    for pattern, code, cause, help in _CAUSES:
        if found := re.search(pattern, message):
            return Breach(Finding(op, code, said, help=help), cause.format(*found.groups()))
    return Breach(Finding(op, Code.TARGET_UNSUPPORTED, said), message)


class LeastTarget(NamedTuple):
    target: Target | None
    forced_by: dict[str, Finding]
    """For each part of the target above the lowest, an op that needs it."""
    obstacles: list[Breach]


def least_target(unit: Unit) -> LeastTarget:
    """Prefers the lower version, then the lower level; no profile or extension can be dropped."""
    validator, target = Validator(unit), Target()
    if obstacles := validator.breaches(target):
        return LeastTarget(None, {}, obstacles)
    forced_by: dict[str, Finding] = {}

    def attempts() -> Iterator[tuple[str, Target]]:
        yield f"version {VERSIONS[-1]}", validator.trimmed(target._replace(version=VERSIONS[0]))
        yield f"level {LEVELS[-1]}", target._replace(level=LEVELS[0])
        for name in reversed(target.extensions):
            yield f"extension {name}", _without(target, name)
        for name in reversed(target.profiles):
            yield f"profile {name}", validator.trimmed(_without(target, name))

    for part, smaller in attempts():
        if breaches := validator.breaches(smaller):
            forced_by[part] = breaches[0].finding
        else:
            target = smaller
    kinds = ("version", "level", "profile", "extension")
    ordered = sorted(forced_by.items(), key=lambda item: kinds.index(item[0].split()[0]))
    return LeastTarget(target, dict(ordered), [])


def check_target(unit: Unit, given: dict[str, Mlir]) -> list[Diagnostic]:
    """Check against the given fields; the others are the module's own, or else allow all."""
    own, validator = own_target(unit.root), Validator(unit)
    target = (own or Target())._replace(**given)
    if own is None and "extensions" not in given:
        # Naming the profiles describes a device, which has no extension that is not named.
        bare = target._replace(extensions=())
        target = bare if "profiles" in given else validator.trimmed(target)
    if reason := validator.inconsistency(target):
        message = f"has a target that cannot exist: {reason}"
        return unit.diagnostics([Finding(unit.outline.root, Code.TARGET_UNSUPPORTED, message)])
    return unit.diagnostics(breach.finding for breach in validator.breaches(target))
