"""Gives every tensor of some element types another."""

from collections.abc import Callable, Iterator, Sequence

from tosalint.graph.attributes import Attribute, Elements, Number, Signature
from tosalint.graph.numbers import Scalar
from tosalint.graph.ops import Op, Value
from tosalint.graph.patch import Patch
from tosalint.graph.types import Element, OtherType, TensorType, Type, element_named

Change = Callable[[Element], Element]
Convert = Callable[[Op, Number | Elements, Element], Sequence[Scalar] | None]
"""The numbers of an op's attribute in the new type; None if they were elided."""


def values_of(op: Op) -> Iterator[Value]:
    yield from op.results
    for block in op.blocks():
        yield from block.arguments


def retyped(root: Op, change: Change, convert: Convert) -> tuple[Patch, list[Op]]:
    """Also gives the ops that make or take such a tensor."""
    patch, touched = Patch(root), []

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
            return Elements(value.type._replace(element=new), lambda: numbers)
        if isinstance(value, Number) and name in ("min_val", "max_val"):
            new = change(value.element)
            return (
                value if new == value.element else Number((convert(op, value, new) or [0])[0], new)
            )
        if isinstance(value, OtherType) and name == "type":
            return OtherType(change(element_named(value.text)).text)
        return value

    for op in root.walk():
        own = {value: new for value in values_of(op) if (new := new_type(value.type)) != value.type}
        patch.types |= own
        changes = {
            name: changed
            for name, value in op.attributes.items()
            if (changed := new_attribute(op, name, value)) != value
        }
        if changes:
            patch.set_attributes(op, **changes)
        if own or changes or any(new_type(value.type) != value.type for value in op.operands):
            touched.append(op)
    return patch, touched
