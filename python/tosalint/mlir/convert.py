"""Between the bindings' types and attributes and plain ones. Their text is the common ground."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from tosalint.graph.attributes import Attribute, Elements, Unread
from tosalint.graph.numbers import Raw
from tosalint.graph.ops import Template
from tosalint.graph.types import OtherType, TensorType, Type
from tosalint.mlir.bindings import Mlir, create, ir_of
from tosalint.syntax.attributes import AttributeReader
from tosalint.syntax.cursor import ReadError
from tosalint.syntax.reader import Reader
from tosalint.syntax.spelling import entry_value
from tosalint.syntax.weights import Weights

_LONGEST_KEPT = 200


def _read_type(text: str) -> Type:
    try:
        return AttributeReader(text, Weights()).type()
    except ReadError:
        return OtherType(text)


_short_type = lru_cache(maxsize=1024)(_read_type)
"""Each call of a builder has a converter of its own."""


class Converter:
    """Converts each distinct type and attribute once. Raises LimitError."""

    def __init__(self, context: Mlir) -> None:
        self._context, self._ir = context, ir_of(context)
        self._types: dict[Mlir, Type] = {}
        self._attributes: dict[Mlir, Attribute] = {}
        self._type_handles: dict[Type, Mlir] = {}
        self._attribute_handles: dict[int, Mlir] = {}

    def type(self, handle: Mlir) -> Type:
        if handle not in self._types:
            text = str(handle)
            found = _short_type(text) if len(text) < _LONGEST_KEPT else _read_type(text)
            self._types[handle], self._type_handles[found] = found, handle
        return self._types[handle]

    def attribute(self, handle: Mlir) -> Attribute:
        if handle not in self._attributes:
            found = self._attributes[handle] = self._attribute(handle)
            self._attribute_handles[id(found)] = handle
        return self._attributes[handle]

    def _attribute(self, handle: Mlir) -> Attribute:
        if isinstance(handle.type, self._ir.RankedTensorType):
            written = self.type(handle.type)
            if isinstance(written, TensorType):
                is_resource = self._is_resource(handle)
                return Elements(
                    written,
                    lambda: self._raw(handle),
                    is_resource,
                    lambda: is_resource and str(handle).startswith("dense_resource<__elided__>"),
                )
        try:
            return AttributeReader(str(handle), Weights()).attribute()
        except ReadError:
            return Unread()

    def _is_resource(self, handle: Mlir) -> bool:
        try:
            self._ir.DenseResourceElementsAttr(handle)  # the bindings never give this class unasked
        except ValueError:
            return False
        return True

    def _raw(self, handle: Mlir) -> Raw | None:
        # The bindings lend their bytes for NumPy's own types, unless they are a splat's.
        with suppress(TypeError, BufferError):
            if (view := memoryview(handle)).c_contiguous and view.format != "?":
                return view.cast("B")
        # Only an op with no parent is printed with its resources.
        place = {"loc": self._ir.Location.unknown(self._context), "ip": False}
        holder = create(
            "builtin.unrealized_conversion_cast", [], [], attributes={"a": handle}, **place
        )
        found = printed_attributes(holder, with_data=True).get("a")
        return found.raw() if isinstance(found, Elements) else None

    def type_handle(self, written: Type) -> Mlir:
        if written not in self._type_handles:
            self._type_handles[written] = self._ir.Type.parse(written.text, self._context)
        return self._type_handles[written]

    def attribute_handle(self, template: Template, name: str) -> Mlir:
        known = self._attribute_handles.get(id(template.attributes[name]))
        if known is not None:
            return known
        return self._ir.Attribute.parse(entry_value(template, name), self._context)


def printed_attributes(op: Mlir, with_data: bool = False) -> Mapping[str, Attribute]:
    options = {} if with_data else {"use_local_scope": True, "large_elements_limit": 0}
    text = op.get_asm(print_generic_op_form=True, assume_verified=True, **options)
    ops = Reader(text, Weights(), {}).root.children()
    return ops[0].attributes if ops else {}
