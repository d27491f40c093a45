"""Finds attributes that look as if they steered an op, but that it does not have."""

from collections.abc import Iterator

from tosalint.analysis.findings import Finding
from tosalint.analysis.result import Result
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import listed, suggestion
from tosalint.graph.ops import Op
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


def stray_attributes(result: Result) -> Iterator[Finding]:
    """Any op may carry its user's attributes, so only a name that means something is suspect."""
    schemas, meaningful = result.registry.schemas, None
    strays: dict[tuple[str, str], Op] = {}
    for template, op in result.samples.items():
        if template.name.startswith("tosa.") and (schema := schemas.get(template.name)):
            for name in template.attributes.keys() - schema.fields.keys():
                strays.setdefault((op.name, name), op)
    for (_, name), op in sorted(strays.items()):
        meaningful = meaningful or {
            *_OF_FRAMEWORKS.split(),
            *(n for key, found in schemas.items() if key.startswith("tosa.") for n in found.fields),
        } - {"name", "type", "sym_name"}
        if not op.template.is_unread and (help := _help(name, schemas[op.name], meaningful)):
            message = f"has no attribute '{name}', so every tool ignores it"
            yield Finding(op, Code.UNKNOWN_ATTRIBUTE, message, help=help)


def _help(name: str, schema: Schema, meaningful: set[str]) -> str | None:
    if name in (slot.name for slot in schema.operands):
        return f"{name} is an operand of this op; remove the attribute"
    if near := suggestion(name, schema.fields, cutoff=0.8):
        return near
    own = f"its attributes are {listed(list(schema.fields))}" if schema.fields else "it has none"
    is_suspect = name in meaningful or name.removesuffix("s") in meaningful
    return _ADVICE.get(name.removesuffix("s"), own) if is_suspect else None
