"""Turns the bindings' types and attributes into plain records, each distinct one once."""

import re
from math import prod

from tosalint.graph import attributes as plain
from tosalint.graph.ops import MAX_SHAPE_LENGTH
from tosalint.graph.types import Element, OtherType, ShapeType, TensorType, Type, element_named
from tosalint.mlir.bindings import Mlir

_SHAPE = re.compile(r"!tosa\.shape<(\d+)>")
_ENUMERATOR = re.compile(r"#tosa\.(\w+)<(\w+)>")


class Converter:
    def __init__(self, ir: Mlir) -> None:
        self._ir = ir
        self._types: dict[Mlir, Type] = {}
        self._elements: dict[Mlir, Element] = {}
        self._attributes: dict[Mlir, plain.Attribute] = {}

    def element(self, element: Mlir) -> Element:
        if element not in self._elements:
            self._elements[element] = element_named(str(element))
        return self._elements[element]

    def type(self, found: Mlir) -> Type:
        if found not in self._types:
            self._types[found] = self._type(found)
        return self._types[found]

    def _type(self, found: Mlir) -> Type:
        if isinstance(found, self._ir.RankedTensorType):
            dims = tuple(None if dim < 0 else dim for dim in found.shape)
            return TensorType(dims, self.element(found.element_type))
        if isinstance(found, self._ir.UnrankedTensorType):
            return TensorType(None, self.element(found.element_type))
        shape = _SHAPE.fullmatch(text := str(found))
        return ShapeType(int(shape[1])) if shape else OtherType(text)

    def attribute(self, found: Mlir) -> plain.Attribute:
        if found not in self._attributes:
            self._attributes[found] = self._attribute(found)
        return self._attributes[found]

    def _attribute(self, found: Mlir) -> plain.Attribute:
        ir = self._ir
        if isinstance(found, ir.BoolAttr):
            return bool(found.value)
        if isinstance(found, ir.IntegerAttr | ir.FloatAttr):
            return plain.Number(_number(found), self.element(found.type))
        if isinstance(found, ir.DenseI64ArrayAttr | ir.DenseI32ArrayAttr):
            return plain.Integers(
                tuple(found), 64 if isinstance(found, ir.DenseI64ArrayAttr) else 32
            )
        if isinstance(found, ir.StringAttr):
            return str(found.value_bytes.decode(errors="replace"))
        if isinstance(found, ir.SymbolRefAttr | ir.FlatSymbolRefAttr):
            names = _names(found)
            return plain.SymbolName(names[0]) if len(names) == 1 else plain.Unread(tuple(names))
        if isinstance(found, ir.TypeAttr):
            if not isinstance(found.value, ir.FunctionType):
                return self.type(found.value)
            sides = (found.value.inputs, found.value.results)
            return plain.Signature(*(tuple(map(self.type, side)) for side in sides))
        if isinstance(found, ir.ArrayAttr | ir.DictAttr):
            return plain.Unread(self._symbols_inside(found))
        if isinstance(found.type, ir.RankedTensorType):
            return self._tensor(found)
        if type(found) is ir.Attribute and (case := _ENUMERATOR.fullmatch(str(found))):
            return plain.Enumerator(case[1], case[2])
        return plain.Unread()

    def _symbols_inside(self, container: Mlir) -> tuple[str, ...]:
        ir, names, stack, seen = self._ir, list[str](), [container], {container}
        while stack:
            found = stack.pop()
            if isinstance(found, ir.ArrayAttr | ir.DictAttr):
                members = (found[index] for index in range(len(found)))
                new = {getattr(member, "attr", member) for member in members} - seen
                seen |= new
                stack += new
            elif isinstance(found, ir.SymbolRefAttr | ir.FlatSymbolRefAttr):
                names += _names(found)
        return tuple(names)

    def _tensor(self, found: Mlir) -> plain.Elements:
        ir, written = self._ir, self.type(found.type)
        assert isinstance(written, TensorType)
        count, is_index = (
            prod(dim or 0 for dim in written.dims or ()),
            written.element.name == "index",
        )
        values = None
        numeric = isinstance(found, ir.DenseIntElementsAttr | ir.DenseFPElementsAttr)
        if numeric and count <= (MAX_SHAPE_LENGTH if is_index else 1):
            # Indexing fails for i4, i48, f8 and bf16, but one element is always a splat.
            if count and found.is_splat:
                values = (_number(found.get_splat_value()),) * count
            elif is_index:
                values = tuple(_signed(found[index]) for index in range(count))
        return plain.Elements(written, values)


def _number(found: Mlir) -> int | float:
    try:
        value = found.value
    except (ValueError, TypeError):  # an integer of more than 64 bits, in some builds
        return int(str(found).partition(" ")[0])
    if isinstance(value, float):
        return value
    return _signed(value) if str(found.type) == "index" else int(value)


def _signed(index: int) -> int:
    """The bindings read an index as unsigned."""
    return index - 2**64 if index >= 2**63 else index


def _names(reference: Mlir) -> list[str]:
    try:
        names = reference.value
    except UnicodeDecodeError:
        return []
    return [names] if isinstance(names, str) else list(names)
