"""Reads the ops that lead to a value, as far as they are asked for, and no more of the module."""

from collections import deque
from collections.abc import Iterable, Mapping

from tosalint.graph.attributes import Attribute
from tosalint.graph.ops import RETURN_OF, Op, Template, Value
from tosalint.graph.types import ShapeType
from tosalint.mlir.bindings import Mlir, ir_of
from tosalint.mlir.convert import Converter, printed_attributes
from tosalint.rewrite.new_ops import holding, with_makers
from tosalint.rules.core.registry import Registry


class Twins:
    """Plain values and ops that stand for live ones."""

    def __init__(self, context: Mlir, registry: Registry) -> None:
        self.ir, self.registry = ir_of(context), registry
        self.convert = Converter(context)
        self.locations: dict[Op, Mlir] = {}
        self.handles: dict[Value, Mlir] = {}
        self._twins: dict[Mlir, Value] = {}

    def twin(self, handle: Mlir) -> Value:
        if handle not in self._twins:
            value = self._twins[handle] = Value(self.convert.type(handle.type), None, 0)
            self.handles[value] = handle
        return self._twins[handle]

    def read_makers(self, values: Iterable[Value], limit: int, only_steering: bool = False) -> None:
        """Give twins the ops that make them, the nearest first."""
        queue, seen = deque(values), set[Op]()
        while queue and len(seen) < limit:
            value = queue.popleft()
            maker = value.owner or self._maker(value, only_steering)
            if isinstance(maker, Op) and maker not in seen:
                seen.add(maker)
                queue += maker.operands

    def _maker(self, value: Value, only_steering: bool) -> Op | None:
        handle = getattr(self.handles[value].owner, "operation", None)
        rule = None if handle is None else self.registry.descriptions.get(handle.name)
        if rule is None or rule.contextual:
            return None
        steers = rule.role == "constant" or isinstance(value.type, ShapeType)
        return self.op(handle) if steers or not only_steering else None

    def op(self, handle: Mlir) -> Op:
        try:
            attributes: Mapping[str, Attribute] = {
                name: self.convert.attribute(found) for name, found in handle.attributes.items()
            }
        except (ValueError, TypeError, RuntimeError):  # a constant of a microscaling type
            attributes = printed_attributes(handle)
        results = [self.twin(result) for result in handle.results]
        template = Template(handle.name, attributes, [value.type for value in results])
        op = Op(template, [self.twin(operand) for operand in handle.operands], 0)
        op.results, self.locations[op] = results, handle.location
        for index, value in enumerate(results):
            value.owner, value.index = op, index
        return op

    def in_place(self, op: Op, limit: int) -> Op:
        """A function of the op and at most so many ops before it, with the real one's arguments."""
        self.read_makers(op.operands, limit)
        function = holding(Template("func.func", {}, ()), with_makers(op, lambda _: True))
        block = next(function.blocks())
        for owner in [handle.owner for handle in self.handles.values()]:
            if (
                isinstance(owner, self.ir.Block)
                and (parent := owner.owner.operation).name in RETURN_OF
            ):
                name = self.convert.attribute(parent.attributes["sym_name"])
                function.template = Template(parent.name, {"sym_name": name}, ())
                self.locations[function] = parent.location
                block.arguments = [self.twin(argument) for argument in owner.arguments]
                break
        for index, value in enumerate(block.arguments):
            value.owner, value.index = block, index
        return function
