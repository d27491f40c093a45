"""Plain twins of live ops, and new ops that are not in the module yet."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence

from tosalint.build.literals import PackedElements
from tosalint.graph.attributes import Attribute
from tosalint.graph.ops import Op, Template, Value
from tosalint.graph.types import ShapeType, Type
from tosalint.mlir.bindings import Mlir, create, ir_of
from tosalint.mlir.convert import Converter, printed_attributes
from tosalint.mlir.tracebacks import LiveLocator
from tosalint.rewrite.new_ops import op_of, with_makers
from tosalint.rules.registry import Registry

_MOST_SHAPE_OPS = 64
"""Behind one operand. With a limit, each op of a long chain takes the same time."""


class Sketch:
    def __init__(self, location: Mlir, registry: Registry) -> None:
        self.ir, self.registry = ir_of(location), registry
        self.convert = Converter(location.context)
        self.location = location
        """That of the new ops."""
        self.locations: dict[Op, Mlir] = {}
        """Those of the twins."""
        self.locator = LiveLocator(lambda op: self.locations.get(op, location))
        self.handles: dict[Value, Mlir] = {}
        self._twins: dict[Mlir, Value] = {}

    def is_live(self, given: object) -> bool:
        return isinstance(given, self.ir.Value | self.ir.Operation | self.ir.OpView)

    def value(self, given: Mlir) -> Value:
        """The twin of a value or of an op's result, with the constants and shape ops behind it."""
        value = self._twin(given if isinstance(given, self.ir.Value) else given.result)
        self.read_makers([value], _MOST_SHAPE_OPS, only_steering=True)
        return value

    def _twin(self, handle: Mlir) -> Value:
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
        results = [self._twin(result) for result in handle.results]
        template = Template(handle.name, attributes, [value.type for value in results])
        op = Op(template, [self._twin(operand) for operand in handle.operands], 0)
        op.results, self.locations[op] = results, handle.location
        for index, value in enumerate(results):
            value.owner, value.index = op, index
        return op

    @staticmethod
    def new(
        name: str, attributes: Mapping[str, Attribute], result: Type, operands: Sequence[Value] = ()
    ) -> Value:
        return op_of(Template(name, attributes, [result]), operands).results[0]

    def insert(self, op: Op, point: Mlir) -> Mlir:
        """Create an op and the new ops that feed it."""
        # All that MLIR might refuse to read comes first, so that nothing is left behind.
        parts = {
            new: (
                [self.convert.type_handle(value.type) for value in new.results],
                {name: self._attribute(new.template, name) for name in new.attributes},
            )
            for new in with_makers(op, lambda value: value not in self.handles)
        }
        for new, (types, attributes) in parts.items():
            operands = [self.handles[value] for value in new.operands]
            options = {"attributes": attributes, "regions": len(new.regions)}
            made = create(new.name, types, operands, loc=self.location, ip=point, **options)
            self.handles.update(zip(new.results, made.results, strict=True))
        return made

    def _attribute(self, template: Template, name: str) -> Mlir:
        if isinstance(found := template.attributes[name], PackedElements):
            written = self.convert.type_handle(found.type)
            return self.ir.DenseElementsAttr.get(found.data, type=written)
        return self.convert.attribute_handle(template, name)
