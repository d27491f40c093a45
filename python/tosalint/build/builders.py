"""The builders: one for each description of a TOSA op, and `op` for any op with a rule."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from keyword import iskeyword
from typing import Any

from tosalint.build.calls import Call, listed
from tosalint.build.signatures import (
    attribute_defaults,
    needs_out_type,
    parameter_name,
    signature_of,
)
from tosalint.diagnostics.text import suggestion
from tosalint.driver.active_rules import active_registry
from tosalint.mlir.bindings import Mlir
from tosalint.rules.core.description import Description
from tosalint.rules.core.registry import CUSTOM, Registry, own_rules
from tosalint.rules.users.rule import Rule


def op(
    name: str,
    /,
    *operands: Any,
    out_type: Any = None,
    rules: Iterable[Rule] = (),
    loc: Mlir = None,
    ip: Mlir = None,
    **attributes: Any,
) -> Any:
    """Build an op of TOSA, or one that has a rule of yours, from all of its operands."""
    return _build(active_registry(rules), name, operands, attributes, out_type, loc, ip)


def _build(
    registry: Registry,
    name: str,
    operands: Sequence[Any],
    attributes: Mapping[str, Any],
    out_type: Any,
    loc: Mlir,
    ip: Mlir,
) -> Any:
    rule = registry.descriptions.get(name)
    if name == CUSTOM:
        operator = attributes.get("operator_name")
        rule = registry.added.get(f"{CUSTOM}:{getattr(operator, 'value', operator)}", rule)
    if rule is None or not (rule.is_tosa or name in registry.added):
        hint = suggestion(name, registry.descriptions, 0.8) if rule is None else None
        raise ValueError(f"there is no rule to build '{name}' by; {hint or 'give one in rules='}")
    if rule.schema.regions:
        raise ValueError(f"'{name}' has regions; use build.{name.removeprefix('tosa.')}")
    for keyword in () if rule.schema.is_foreign else attributes:
        if keyword not in rule.schema.fields and "." not in keyword:
            hint = suggestion(keyword, rule.schema.fields)
            raise TypeError(f"{name} has no attribute '{keyword}'{f'; {hint}' if hint else ''}")
    if out_type is None and needs_out_type(rule):
        raise TypeError(f"{name} needs an out_type")
    with Call(registry, operands, loc, ip) as call:
        return call.build(rule, operands, {**attribute_defaults(rule), **attributes}, out_type)


def cond_if(
    condition: Any,
    inputs: Sequence[Any],
    then_graph: Callable[..., Any],
    else_graph: Callable[..., Any],
    *,
    loc: Mlir = None,
    ip: Mlir = None,
) -> Any:
    """Build tosa.cond_if. Each function takes the inputs, and returns the results."""
    with Call(active_registry(), [condition], loc, ip) as call:
        return call.build_with_regions("tosa.cond_if", [condition], inputs, then_graph, else_graph)


def while_loop(
    inputs: Sequence[Any],
    cond_graph: Callable[..., Any],
    body_graph: Callable[..., Any],
    *,
    loc: Mlir = None,
    ip: Mlir = None,
) -> Any:
    """Build tosa.while_loop. Both functions take the loop's values; the body returns the next."""
    with Call(active_registry(), listed(inputs), loc, ip) as call:
        return call.build_with_regions("tosa.while_loop", [], inputs, cond_graph, body_graph)


def _builder(rule: Description) -> Callable[..., Any]:
    signature, short = signature_of(rule), rule.name.removeprefix("tosa.")

    def build(*positional: Any, **keywords: Any) -> Any:
        try:
            bound = signature.bind(*positional, **keywords)
        except TypeError as error:
            raise TypeError(f"{short}(): {error}") from None
        bound.apply_defaults()
        given, operands = bound.arguments, []
        for slot in rule.schema.operands:
            found = given.pop(parameter_name(rule, slot))
            operands += listed(found) if slot.variadic else [found]
        out_type, loc, ip = (given.pop(name, None) for name in ("out_type", "loc", "ip"))
        return _build(active_registry(), rule.name, operands, given, out_type, loc, ip)

    build.__name__ = build.__qualname__ = short + "_" * iskeyword(short)
    build.__doc__, build.__module__ = f"Build {rule.name}.", "tosalint.build"
    vars(build)["__signature__"] = signature
    return build


_DESCRIBED = [rule for rule in own_rules().values() if rule.is_tosa and not rule.schema.regions]
_ALL: list[Callable[..., Any]] = [*map(_builder, _DESCRIBED), cond_if, while_loop, op]
BUILDERS = {builder.__name__: builder for builder in _ALL}
