"""Adds ops beside an op of a draft. Each gets its result type from its rule."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from tosalint.graph.attributes import Elements
from tosalint.graph.constants import constant_of
from tosalint.graph.numbers import Scalar
from tosalint.graph.ops import CAST, Op, Template, Value
from tosalint.graph.types import Dims, Element, ShapeType, TensorType, dims_of, element_named
from tosalint.rewrite.draft import Draft
from tosalint.rewrite.new_ops import attribute_for, op_of, typed_op

Entry = int | tuple[Value, int] | None
"""In a shape: a size, a value and the axis that has the size, or None for -1."""
SharedConstants = dict[tuple[object, ...], tuple[Op, Value]]
"""The small constants that were added, by their block and data, each with its anchor."""


class Builder:
    """`builder.transpose(x, [1, 0])` adds that TOSA op, and so for every op with no method here.

    The operands come first, with a list for a shape, and then the attributes. A new op takes the
    position and location of the anchor.
    """

    def __init__(self, draft: Draft, shared: SharedConstants, anchor: Op, is_after: bool) -> None:
        self._draft, self._shared, self._anchor, self._is_after = draft, shared, anchor, is_after

    def __getattr__(self, name: str) -> Callable[..., Value]:
        return partial(self.op, f"tosa.{name}")

    def op(self, name: str, *given: Any, element: Element | None = None, **named: Any) -> Value:
        """Gives the first result. `element` is its element type, if the rule leaves that open."""
        registry = self._draft.registry
        rule = registry.descriptions[name]
        slots, fields = rule.schema.operands, rule.schema.fields
        count = len(given) if any(slot.variadic for slot in slots) else len(slots)
        operands = [self.value(operand) for operand in given[:count]]
        named |= zip(fields, given[count:], strict=False)
        attributes = {key: attribute_for(fields.get(key), named[key]) for key in sorted(named)}
        return self._add(typed_op(rule, operands, attributes, registry, [element]).op)[0]

    def value(self, given: Value | Sequence[Entry]) -> Value:
        return self._draft.current(given) if isinstance(given, Value) else self.shape(given)

    def _add(self, op: Op) -> Sequence[Value]:
        anchor = self._anchor
        op.source, op.is_new, op.number = anchor.as_read, True, anchor.number
        self._draft.insert(op, anchor, self._is_after)
        self._draft.maybe_dead.append(op)
        return op.results

    def copy(self, op: Op, operands: Sequence[Value] = ()) -> Sequence[Value]:
        """An op like one that has no regions, with the same result types."""
        return self._add(op_of(op.template, [*map(self.value, operands)]))

    def tensor_cast(self, value: Value, written: TensorType) -> Value:
        return self._add(op_of(Template(CAST, {}, [written]), [self.value(value)]))[0]

    def const(self, values: Elements, element: Element | None = None) -> Value:
        """`element` is a `!quant` type, whose values are stored plain."""
        written = values.type._replace(element=element or values.type.element)
        return self._add(op_of(Template("tosa.const", {"values": values}, [written]), ()))[0]

    def const_like(self, like: Value, dims: Dims, values: Sequence[Scalar]) -> Value:
        """With the element type of another value. One number fills the whole tensor."""
        written, old = self.value(like).type, constant_of(self.value(like))
        assert isinstance(written, TensorType)
        stored = (old.type if old else written).with_dims(dims)
        return self.const(Elements(stored, lambda: values), written.element)

    def numbers(self, values: Sequence[Scalar], element: Element, rank: int = 1) -> Value:
        """A short list, such as a zero point, with dims of 1 in front up to the rank."""
        dims = (*[1] * (rank - 1), len(values)) if rank else ()
        elements = Elements(TensorType(dims, element), lambda: values)
        return self._once((element, rank, *map(repr, values)), partial(self.const, elements))

    def scalar(self, value: Scalar, element: Element, rank: int) -> Value:
        return self.numbers([value], element, rank)

    def shape(self, entries: Sequence[Entry]) -> Value:
        if any(isinstance(entry, tuple) for entry in entries):
            parts = (self.dim(*e) if isinstance(e, tuple) else self.shape([e]) for e in entries)
            return self.concat_shape(*parts)
        sizes = [entry if isinstance(entry, int) else -1 for entry in entries]
        values = {"values": Elements.listing(sizes)}
        template = Template("tosa.const_shape", values, [ShapeType(len(sizes))])
        return self._once(tuple(sizes), lambda: self._add(op_of(template, ()))[0])

    def _once(self, data: tuple[object, ...], make: Callable[[], Value]) -> Value:
        """Use a constant again that was added further up in the block."""
        anchor, key = self._anchor, (self._draft.blocks[self._anchor], *data)
        if key in self._shared:
            earlier, value = self._shared[key]
            is_above = earlier is anchor or earlier.number < anchor.number
            if is_above and value.owner not in self._draft.erased:
                return value
        value = make()
        if not self._is_after:
            self._shared[key] = anchor, value
        return value

    def new_shape(self, entries: Sequence[Entry]) -> Value:
        """For a reshape. A -1 serves for one unknown; more need the shape ops of TOSA 1.1."""
        dims = _static(entries)
        return self.shape(dims if dims.count(None) < 2 else entries)

    def reshape(self, value: Value, entries: Sequence[Entry]) -> Value:
        """The value itself, if it has these dims."""
        if dims_of(self.value(value).type) == (dims := _static(entries)) and dims.count(None) < 2:
            return self.value(value)
        return self.op("tosa.reshape", value, self.new_shape(entries))

    def mul(self, left: Value, right: Value) -> Value:
        return self.op("tosa.mul", left, right, self.numbers([0], element_named("i8")))


def _static(entries: Sequence[Entry]) -> Dims:
    return tuple(entry if isinstance(entry, int) else None for entry in entries)
