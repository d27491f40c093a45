"""Gives every tensor of some element types another."""

from collections.abc import Callable, Sequence

from tosalint.graph.attributes import Attribute, Elements, Number, Signature
from tosalint.graph.numbers import Scalar
from tosalint.graph.ops import Op
from tosalint.graph.types import Element, OtherType, TensorType, Type, element_named
from tosalint.rewrite.rewriter import Rewriter

Change = Callable[[Element], Element]
Convert = Callable[[Op, Number | Elements, Element], Sequence[Scalar] | None]
"""The numbers of an op's attribute in the new type; None if they were elided."""


def retype_elements(rewriter: Rewriter, change: Change, convert: Convert) -> list[Op]:
    """Gives the ops that make or take such a tensor."""

    def new_type(written: Type) -> Type:
        if isinstance(written, TensorType):
            return written._replace(element=change(written.element))
        return written

    def new_attribute(op: Op, name: str, value: Attribute) -> Attribute:
        if isinstance(value, Signature):
            return Signature(*(tuple(map(new_type, side)) for side in value))
        if op.dialect != "tosa":
            return value
        if (
            isinstance(value, Elements)
            and (new := change(value.type.element)) != value.type.element
        ):
            numbers = convert(op, value, new)
            is_elided = numbers is None
            written = value.type._replace(element=new)
            return Elements(written, lambda: numbers, is_elided, lambda: is_elided)
        if isinstance(value, Number) and name in ("min_val", "max_val"):
            new = change(value.element)
            return (
                value if new == value.element else Number((convert(op, value, new) or [0])[0], new)
            )
        if isinstance(value, OtherType) and name == "type":
            return OtherType(change(element_named(value.text)).text)
        return value

    ops, touched = rewriter.walk(), []
    types = {v: new for op in ops for v in op.defined() if (new := new_type(v.type)) != v.type}
    for op in ops:
        changes = {
            name: changed
            for name, value in op.attributes.items()
            if (changed := new_attribute(op, name, value)) != value
        }
        if changes:
            rewriter.respell(op, op.name, None, {**op.attributes, **changes})
        if changes or not types.keys().isdisjoint([*op.defined(), *op.operands]):
            touched.append(op)
    for value, written in types.items():
        rewriter.retype(value, written)
    return touched
