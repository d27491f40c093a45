"""Tells a file from before TOSA 1.0 from a current one that has a mistake."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Literal

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import counted
from tosalint.graph.attributes import Number, Numbers
from tosalint.graph.ops import Op, Template
from tosalint.graph.schema import ARRAY_BITS, Schema, Schemas
from tosalint.graph.types import ShapeType, dims_of
from tosalint.syntax.statements import OLD_NAMES

if TYPE_CHECKING:
    from tosalint.transforms.upgrade.forms import Form

_HELP = "`tosalint upgrade FILE --in-place` rewrites it"
Age = Literal["old", "doubtful", "new", None]
"""A doubtful op is an old one, or a current one with a slip; only 1.0 has a new one."""


def has_old_attribute(op: Op, schema: Schema, name: str) -> bool:
    """A list in square brackets, or an i64 axis."""
    kind, value = schema.fields[name].kind, op.attributes.get(name)
    if isinstance(value, Numbers):
        return kind in ARRAY_BITS and all(isinstance(item, int) for item in value.items)
    is_axis = kind == "i32" and isinstance(value, Number) and abs(value.value) < 2**31
    return is_axis and isinstance(value, Number) and value.element.name == "i64"


def is_well_made(op: Op, schema: Schema) -> bool:
    slots, attributes = schema.operands, op.template.attributes
    for name, field in schema.fields.items():
        if not (field.accepts(attributes[name]) if name in attributes else field.optional):
            return False
    for slot in slots:
        if slot.variadic:
            return True
    if len(op.operands) != len(slots):
        return False
    for slot, value in zip(slots, op.operands, strict=True):
        if slot.kind != "any" and (slot.kind == "shape") != isinstance(value.type, ShapeType):
            return False
    return op.template.name != "tosa.pad" or dims_of(op.operands[2].type) != ()


def _form(op: Op) -> Form | None:
    from tosalint.transforms.upgrade.forms import CHANGED  # a current file never needs it

    return CHANGED.get(op.name)


def has_old_form(op: Op, schema: Schema) -> bool:
    """Whether the rewrite of its name applies."""
    form = _form(op)
    if form is None or form.is_marked(op):
        return form is not None
    if op.name == "tosa.pad":
        return len(op.operands) > 1 and not is_well_made(op, schema)
    # Where no attribute became an operand, their number is all that shows the age.
    return len(op.operands) == form.bare


def _age(op: Op, schema: Schema) -> Age:
    form = _form(op)
    if is_well_made(op, schema):
        return "new" if form and form.operands and form.since_1_0 else None
    if form and form.is_marked(op):
        return "old"
    is_listed = any(has_old_attribute(op, schema, name) for name in schema.fields)
    return "doubtful" if is_listed or has_old_form(op, schema) else None


def _is_late(template: Template) -> bool:
    return "values" in template.attributes or template.form == "keyword"


def is_current(root: Op, schemas: Schemas) -> bool:
    """Whether some op has a form that came with TOSA 1.0."""
    ops = (
        op for op in root.first_by_template.values() if op.dialect == "tosa" and op.name in schemas
    )
    return any(
        _is_late(op.template) or _age(op, schemas[op.name]) == "new"
        for op in ops
        if not op.template.is_unread
    )


def old_templates(root: Op, schemas: Schemas, dated: Collection[Op]) -> set[Template]:
    """Those of the ops to rewrite. Exporters use snapshots, so each op speaks for itself."""
    firsts = root.first_by_template
    own = [found for found in firsts if found.name.startswith("tosa.") and not found.is_unread]
    gone = {found for found in own if found.name in OLD_NAMES}
    known = [(found, schema) for found in own if (schema := schemas.get(found.name))]
    if not gone and all(_is_late(t) or is_well_made(firsts[t], schema) for t, schema in known):
        return set()
    ages = {found: _age(firsts[found], schema) for found, schema in known}
    old = gone | {template for template, age in ages.items() if age == "old"}
    if any(map(_is_late, ages)):
        # Constants were among the last ops to change, so a mere lack is a slip here.
        return {template for template in old if "value" not in template.attributes}
    if old or dated or "new" not in ages.values():
        old.update(template for template, age in ages.items() if age == "doubtful")
    return old


def spelling_warning(first: Op) -> Finding:
    message = "has an enumerator in quotes, which compilers since LLVM 22 drop or refuse"
    return Finding(first, Code.OLD_TOSA, message, help=_HELP)


def age_warning(first: Op, unwritable: Sequence[Finding]) -> Finding:
    message = "has its form from before TOSA 1.0, so today's compilers cannot read this file"
    lost = sum(finding.code == Code.CANNOT_UPGRADE for finding in unwritable)
    details = ["the file is checked as it would be once it is upgraded"]
    if lost:
        details.append(f"that leaves out {counted(lost, 'op')} with no equivalent today")
    return Finding(first, Code.OLD_TOSA, message, details, help=_HELP)
