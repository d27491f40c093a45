"""Gives each old op its form of today."""

from collections.abc import Container

from tosalint.analysis.findings import Finding
from tosalint.graph.attributes import Integers, Number
from tosalint.graph.constants import constant_of
from tosalint.graph.ops import Op, Template, Value
from tosalint.graph.patch import Patch
from tosalint.graph.schema import ARRAY_BITS, Schemas
from tosalint.graph.types import TensorType, element_named
from tosalint.rules.core.violation import Violation
from tosalint.transforms.upgrade.detection import has_old_attribute, has_old_form
from tosalint.transforms.upgrade.forms import CHANGED, GONE
from tosalint.transforms.upgrade.old_op import Rewrite

_UNKNOWN = dict.fromkeys(("operator_name", "domain_name", "implementation_attrs"), "")


def respelled(root: Op, schemas: Schemas, old: Container[Template]) -> tuple[Patch, list[Finding]]:
    """Also gives the ops that are malformed or have no equivalent; each becomes a tosa.custom."""
    patch, findings, dropped = Patch(root), [], set[object]()
    for block in (block for parent in root.walk() for block in parent.blocks()):
        shared: dict[object, Value] = {}
        for op in (op for op in block.ops if op.template in old):
            rewrite = Rewrite(patch, op, shared)
            try:
                _respell(rewrite, schemas)
            except Violation as violation:
                findings.append(Finding(op, violation.code, violation.message, help=violation.help))
                rewrite = _unchecked(Rewrite(patch, op, shared))
            rewrite.finish()
            lost = (value for value in op.operands if value not in rewrite.operands)
            dropped.update(value.owner for value in lost if constant_of(value))
    patch.erase_unused(dropped.__contains__)
    return patch, sorted(findings, key=lambda finding: finding.op.number)


def _unchecked(rewrite: Rewrite) -> Rewrite:
    rewrite.name, rewrite.attributes = "tosa.custom", dict(_UNKNOWN)
    rewrite.operands = [
        value for value in rewrite.op.operands if isinstance(value.type, TensorType)
    ]
    return rewrite


def _respell(rewrite: Rewrite, schemas: Schemas) -> None:
    op = rewrite.op
    if op.name in GONE:
        GONE[op.name](rewrite)
    elif has_old_form(op, schemas[op.name]):
        CHANGED[op.name].rewrite(rewrite)
    schema = schemas[rewrite.name]
    for name, field in schema.fields.items():
        if name in rewrite.attributes and has_old_attribute(op, schema, name):
            if field.kind in ARRAY_BITS:
                values = tuple(rewrite.integers(name))
                rewrite.attributes[name] = Integers(values, ARRAY_BITS[field.kind])
            else:
                rewrite.attributes[name] = Number(rewrite.integer(name), element_named("i32"))
