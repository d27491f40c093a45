"""Gives each old op its form of today."""

from collections.abc import Container

from tosalint.graph.attributes import Integers, Number
from tosalint.graph.ops import Op, Template
from tosalint.graph.schema import ARRAY_BITS, Schemas
from tosalint.graph.types import TensorType, element_named
from tosalint.rewrite.rewriter import Patch, Rewriter
from tosalint.rules.core.registry import Registry
from tosalint.rules.core.violation import Violation
from tosalint.transforms.upgrade.detection import has_old_attribute, has_old_form
from tosalint.transforms.upgrade.forms import CHANGED, GONE
from tosalint.transforms.upgrade.old_op import OldOp

_UNKNOWN = dict.fromkeys(("operator_name", "domain_name", "implementation_attrs"), "")


def respelled(root: Op, registry: Registry, old: Container[Template]) -> Patch:
    """Refuses the ops that are malformed or have no equivalent; each becomes a tosa.custom."""
    rewriter = Rewriter(root, registry)
    for op in (op for op in root.walk() if op.template in old):
        rewrite = OldOp(rewriter, op)
        try:
            _respell(rewrite, registry.schemas)
        except Violation as violation:
            rewriter.refuse(op, violation.code, violation.message, violation.help)
            rewrite = _unchecked(OldOp(rewriter, op))
        rewrite.finish()
    return rewriter.finish()


def _unchecked(rewrite: OldOp) -> OldOp:
    rewrite.name, rewrite.attributes = "tosa.custom", dict(_UNKNOWN)
    rewrite.operands = [
        value for value in rewrite.op.operands if isinstance(value.type, TensorType)
    ]
    return rewrite


def _respell(rewrite: OldOp, schemas: Schemas) -> None:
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
