"""Finds attributes that look as if they steered an op, but that it does not have."""

from collections.abc import Iterator

from tosalint.analysis.findings import Finding, Waived
from tosalint.analysis.result import Result
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import listed, suggestion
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
        for template in root.samples
        if template.name.startswith("tosa.") and template.name in schemas and not template.is_unread
        if (names := sorted(template.attributes.keys() - schemas[template.name].fields.keys()))
    }
    if not strays:
        return
    own = (schema for name, schema in schemas.items() if name.startswith("tosa."))
    meaningful = {*_OF_FRAMEWORKS.split(), *(name for schema in own for name in schema.fields)}
    meaningful -= {"name", "type", "sym_name"}
    settled: set[tuple[str, str]] = set()
    for op in root.walk():
        for name in strays.get(op.template, ()):
            if (op.name, name) in settled:
                continue
            help = _help(name, schemas[op.name], meaningful)
            if help is None or not is_waived(op, Code.UNKNOWN_ATTRIBUTE):
                settled.add((op.name, name))
                message = f"has no attribute '{name}', so every tool ignores it"
                yield from [Finding(op, Code.UNKNOWN_ATTRIBUTE, message, help=help)] if help else []


def _help(name: str, schema: Schema, meaningful: set[str]) -> str | None:
    if name in (slot.name for slot in schema.operands):
        return f"{name} is an operand of this op; remove the attribute"
    if near := suggestion(name, schema.fields, cutoff=0.8):
        return near
    own = f"its attributes are {listed(list(schema.fields))}" if schema.fields else "it has none"
    is_suspect = name in meaningful or name.removesuffix("s") in meaningful
    return _ADVICE.get(name.removesuffix("s"), own) if is_suspect else None
