"""Finds attributes that look as if they steered an op, but that it does not have."""

from __future__ import annotations

from collections.abc import Iterator

from tosalint.analysis.findings import Finding, Waived
from tosalint.analysis.result import Result
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import listed, suggestion
from tosalint.graph.attributes import Attribute, Integers, Number
from tosalint.graph.schema import Schema

_OF_FRAMEWORKS = (
    "group groups padding auto_pad ceil_mode count_include_pad keepdim keepdims keep_dims "
    "output_padding align_corners half_pixel_centers transpose_a transpose_b quantization_info"
)
_ADVICE = {
    "dilation": "TOSA cannot dilate this op; for a convolution, put zeros between the weights",
    "group": "TOSA has no groups; use tosa.depthwise_conv2d, or one convolution for each group",
    "ceil_mode": "TOSA never rounds; add to the end pads until the stride divides the span",
}


def stray_attributes(result: Result, is_waived: Waived) -> Iterator[Finding]:
    """Any op may carry its user's attributes, so only a name that means something is suspect."""
    schemas, root = result.registry.schemas, result.root
    strays = {
        template: names
        for template in root.first_by_template
        if template.attributes and (schema := schemas.get(template.name))
        if (names := template.attributes.keys() - schema.fields)
        if template.name.startswith("tosa.") and not template.is_unread
    }
    if not strays:
        return
    own = (schema for name, schema in schemas.items() if name.startswith("tosa."))
    meaningful = {*_OF_FRAMEWORKS.split(), *(name for schema in own for name in schema.fields)}
    meaningful -= {"name", "type", "sym_name"}
    settled: set[tuple[str, str, bool]] = set()
    for op in root.walk():
        for name in sorted(strays.get(op.template, ())):
            is_neutral = _is_neutral(name, op.attributes[name])
            if (op.name, name, is_neutral) in settled:
                continue
            help = _help(name, schemas[op.name], meaningful)
            if help and is_neutral:
                help = "this value is what TOSA computes anyway; remove the attribute"
            if help is None or not is_waived(op, Code.UNKNOWN_ATTRIBUTE):
                settled.add((op.name, name, is_neutral))
                message = f"has no attribute '{name}', so every tool ignores it"
                yield from [Finding(op, Code.UNKNOWN_ATTRIBUTE, message, help=help)] if help else []


def _is_neutral(name: str, value: Attribute) -> bool:
    if name == "ceil_mode":
        return value is False or (isinstance(value, Number) and value.value == 0)
    if name.removesuffix("s") not in ("group", "dilation"):
        return False
    if isinstance(value, Integers):
        return set(value.values) == {1}
    return isinstance(value, Number) and value.value == 1


def _help(name: str, schema: Schema, meaningful: set[str]) -> str | None:
    if name in (slot.name for slot in schema.operands):
        return f"{name} is an operand of this op; remove the attribute"
    if near := suggestion(name, schema.fields, cutoff=0.8):
        return near
    own = f"its attributes are {listed(list(schema.fields))}" if schema.fields else "it has none"
    is_suspect = name in meaningful or name.removesuffix("s") in meaningful
    return _ADVICE.get(name.removesuffix("s"), own) if is_suspect else None
