"""Runs one op: its shape rule on the operands' sizes, its requirements, and its kernel."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import NamedTuple, cast

import numpy as np

from tosalint.analysis.findings import Finding, Waived
from tosalint.diagnostics.codes import Code
from tosalint.evaluate.call import Breach, Call, Kernel, Machine, OnBreach, StoppedError
from tosalint.evaluate.kernels import kernel_of
from tosalint.evaluate.limits import require_room
from tosalint.graph.arrays import Array, dtype_of, element_of, held
from tosalint.graph.ops import Op, Value
from tosalint.graph.types import Element, ShapeType, TensorType, Type
from tosalint.rules.core.description import Description
from tosalint.rules.core.facts import Fact, Opaque, Shape, Tensor, declared, mapped, static_part
from tosalint.rules.core.foreign import describe_foreign
from tosalint.rules.core.registry import Registry
from tosalint.rules.core.site import Analyser, Site
from tosalint.rules.core.value_bounds import Bounds
from tosalint.solver.forms import resolve
from tosalint.solver.solver import Solver

(_NO_RULE,) = describe_foreign("any", lambda _site: None)


class _Alone:
    """The Analyser for an op whose surroundings do not matter, as all of its sizes are known."""

    repairable, rounding_open, signature, is_from_tensorflow = (), False, None, False
    branch = nullcontext

    def __init__(self) -> None:
        self.solver = Solver()

    def symbol(self, name: str) -> None: ...

    def constant(self, value: Value) -> None: ...


class _Sized(NamedTuple):
    site: Site
    requirements: dict[str, list[Bounds]]
    dims: list[tuple[int | None, ...] | None]
    """Of each result."""


class _Plan(NamedTuple):
    """What like ops share."""

    rule: Description
    kernel: Kernel
    parameters: list[int]
    """The operands whose values the rule sees."""
    elements: list[Element]
    """Of the results."""
    sized: dict[tuple[object, ...], _Sized]


class Evaluator:
    """It remembers what it has worked out for an op, so keep it for the next call."""

    def __init__(
        self, registry: Registry, is_waived: Waived | None = None, machine: Machine | None = None
    ) -> None:
        self._registry, self._machine = registry, machine
        self._is_waived = is_waived or (lambda _op, _code: False)
        self._plans: dict[object, _Plan] = {}

    def apply(
        self,
        op: Op,
        operands: Sequence[Array],
        *,
        any_shape: bool = False,
        on_breach: OnBreach | None = None,
    ) -> list[Array]:
        """The op's results. Raises StoppedError, also for a broken `REQUIRE` unless `on_breach`.

        With `any_shape` the operands need only suit each other, and not the op's written dims.
        """
        plan = self._plans.get(op) or self._plan(op)
        operands = list(operands)
        key = (
            any_shape,
            *[array.shape for array in operands],
            *[operands[n].tobytes() for n in plan.parameters],
        )
        site, requirements, dims = plan.sized.get(key) or self._sized(op, plan, operands, key)
        call = Call(op, site, requirements, on_breach or self._stop, self._machine)
        for n in plan.parameters:
            if operands[n].size == 1 and isinstance(op.operands[n].type, TensorType):
                operands[n] = operands[n].reshape(())
        try:
            with np.errstate(all="ignore"):
                _require_of_operands(call, operands)
                made = plan.kernel(call, *operands)
                results = _finished(plan, made if isinstance(made, list | tuple) else [made])
        except MemoryError:
            raise call.refusal("needs more memory than this machine has") from None
        for found, wanted in zip(results, dims, strict=True):
            if wanted is not None and found.shape != wanted and not fits(found.shape, wanted):
                raise call.refusal(f"gives the shape {list(found.shape)}, but needs {list(wanted)}")
        return results

    def _stop(self, breach: Breach) -> None:
        if not self._is_waived(breach.finding.op, breach.finding.code):
            raise StoppedError(breach.finding)

    def _plan(self, op: Op) -> _Plan:
        likeness = (op.template, *(value.type for value in (*op.operands, *op.results)))
        if likeness not in self._plans:
            rule = self._registry.of(op) or _NO_RULE
            kernel = kernel_of(op, rule)
            slots, steering = rule.schema.operands, rule.parameters.split()
            # No parameter stands before a list of operands.
            named = [n - len(slots) for n, slot in enumerate(slots) if slot.name in steering]
            parameters = [
                n
                for n, value in enumerate(op.operands)
                if n - len(op.operands) in named or not isinstance(value.type, TensorType)
            ]
            elements = [_element(op, value.type) for value in op.results]
            self._plans[likeness] = _Plan(rule, kernel, parameters, elements, {})
        self._plans[op] = self._plans[likeness]
        return self._plans[op]

    def _sized(self, op: Op, plan: _Plan, operands: list[Array], key: tuple[object, ...]) -> _Sized:
        facts = [
            _fact(value.type, array, n in plan.parameters)
            for n, (value, array) in enumerate(zip(op.operands, operands, strict=True))
        ]
        site = Site(_unranked(op) if key[0] else op, facts, cast(Analyser, _Alone()))
        site.solver.begin(op)
        with site.independently():
            site.bind(plan.rule.schema)
            if not op.regions:
                plan.rule.check(site)
        for violation in site.violations:
            code = Code.UNDEFINED_RESULT if violation.code == Code.VALUE_RANGE else violation.code
            if not self._is_waived(op, violation.code) or None in site.results:
                raise StoppedError(Finding(op, code, violation.message, violation.details))
        pairs = zip(site.results, site.op.results, strict=True)
        results = [mapped(fact or declared(value.type), resolve) for fact, value in pairs]
        site.results[:] = results
        dims = [static_part(fact) if isinstance(fact, Tensor) else None for fact in results]
        for shape in dims:
            require_room(op, "result", [dim or 1 for dim in shape or ()])
        requirements: dict[str, list[Bounds]] = {}
        for bounds in plan.rule.requires(site):
            requirements.setdefault(bounds.subject, []).append(bounds)
        sized = _Sized(site, requirements, dims)
        if not site.violations:  # a waiver is for one op
            plan.sized[key] = sized
        return sized


def fits(shape: Sequence[int | None], dims: Sequence[int | None]) -> bool:
    return len(shape) == len(dims) and all(
        dim in (None, size) for size, dim in zip(shape, dims, strict=True)
    )


def _element(op: Op, written: Type) -> Element:
    if (element := element_of(written)) is None:
        message = f"gives {written}, and tosalint has no values of that type"
        raise StoppedError(Finding(op, Code.CANNOT_RUN, message))
    return element


def _fact(written: Type, array: Array, is_parameter: bool) -> Fact:
    if isinstance(written, TensorType):
        only = array.item() if is_parameter and array.size == 1 else None
        return Tensor(array.shape, written.element, only)
    if isinstance(written, ShapeType):
        return Shape(tuple(map(int, array)))
    return Opaque(written, int(array) if array.dtype.kind in "bi" else None)


def _unranked(op: Op) -> Op:
    copy = Op(op.template, op.operands, op.number)
    types = (
        v.type.with_dims(None) if isinstance(v.type, TensorType) else v.type for v in op.results
    )
    copy.results = [Value(written, copy, n) for n, written in enumerate(types)]
    copy.regions = op.regions
    return copy


def _require_of_operands(call: Call, operands: list[Array]) -> None:
    positions = call.site.operand_index
    for subject, all_bounds in call.requirements.items():
        if subject in positions:
            others = {
                b.where_zero: operands[positions[b.where_zero]] for b in all_bounds if b.where_zero
            }
            call.require(subject, operands[positions[subject]], **others)


def _finished(plan: _Plan, results: Sequence[object]) -> list[Array]:
    is_moved = plan.rule.role in ("constant", "view")
    return [
        array if is_moved and array.dtype == dtype_of(element) else held(array, element)
        for array, element in zip(map(np.asarray, results), plan.elements, strict=True)
    ]
