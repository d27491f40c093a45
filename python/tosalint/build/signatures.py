"""The parameters of each builder, from its op's description."""

from collections.abc import Iterator
from inspect import Parameter, Signature
from math import inf

from tosalint.graph.schema import Slot
from tosalint.rules.core.description import Description

WINDOW_LISTS = {"kernel": 1, "stride": 1, "dilation": 1, "pad": 2, "out_pad": 2}
"""How many entries each has for a spatial axis."""

_DEFAULTS: dict[str, object] = {
    "stride": 1, "dilation": 1, "pad": 0, "out_pad": 0, "min_val": -inf, "max_val": inf,
    "nan_mode": "PROPAGATE", "rounding_mode": "SINGLE_ROUND", "implementation_attrs": "",
    "acc_type": None, "block_size": None, "initial_value": None, "per_channel": None,
    "scale32": None, "input_unsigned": None, "output_unsigned": None,
}  # fmt: skip
"""None stands for what suits the operands."""
_ANNOTATIONS = {
    "flag": "bool", "string": "str", "number": "float", "i32": "SupportsIndex", "type": "Type",
    "elements": "Tensor", "i64s": "Sizes", "i32s": "Sizes", "block_size": "int | str",
}  # fmt: skip
_OPEN_RESULTS = ("tosa.cast", "tosa.rescale", "tosa.cast_to_block_scaled", "tosa.custom")


def attribute_defaults(rule: Description) -> dict[str, object]:
    return {
        name: _DEFAULTS.get(name, False)
        for name, field in rule.schema.fields.items()
        if name in _DEFAULTS or field.kind == "flag"
    }


def needs_out_type(rule: Description) -> bool:
    return rule.name in _OPEN_RESULTS


def has_default(rule: Description, operand: str) -> bool:
    """Whether an operand may be left out, because some number makes it do nothing."""
    is_neutral_shift = operand == "shift" and rule.parameters == "shift"
    return operand.endswith("_zp") or operand == "pad_const" or is_neutral_shift


def parameter_name(rule: Description, slot: Slot) -> str:
    """All convolutions call their data `input` and `weight`."""
    return slot.name.removesuffix("_data") if "conv" in rule.name else slot.name


def signature_of(rule: Description) -> Signature:
    parameters = sorted(_parameters(rule), key=lambda parameter: parameter.kind)
    results = rule.schema.results
    if any(slot.variadic for slot in results):
        return Signature(parameters, return_annotation="Any")
    several = f"tuple[{', '.join(['Value'] * len(results))}]"
    return Signature(
        parameters, return_annotation={0: "None", 1: "Value"}.get(len(results), several)
    )


def _parameters(rule: Description) -> Iterator[Parameter]:
    for slot in rule.schema.operands:
        name, kind = parameter_name(rule, slot), "Shape" if slot.kind == "shape" else "Tensor"
        if has_default(rule, name):
            yield _keyword(name, kind, None)
        elif name in WINDOW_LISTS:
            yield _keyword(name, kind, _DEFAULTS.get(name, Parameter.empty))
        else:
            kind = f"Sequence[{kind}]" if slot.variadic else kind + " | None" * (name == "bias")
            yield Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, annotation=kind)
    defaults = attribute_defaults(rule)
    for name, field in rule.schema.fields.items():
        kind = _ANNOTATIONS.get(field.kind, "str")
        if rule.role == "constant":
            yield Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, annotation=kind)
        else:
            yield _keyword(name, f"{kind} | Attribute", defaults.get(name, Parameter.empty))
    if rule.schema.results and not rule.makes_shape:
        is_one = [slot.variadic for slot in rule.schema.results] == [False]
        kind = "Type" if is_one else "Type | Sequence[Type]"
        yield _keyword("out_type", kind, Parameter.empty if needs_out_type(rule) else None)
    yield _keyword("loc", "Location", None)
    yield _keyword("ip", "InsertionPoint", None)


def _keyword(name: str, kind: str, default: object) -> Parameter:
    annotation = kind + " | None" * (default is None)
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
