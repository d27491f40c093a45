"""New ops that are not in the module yet, among the twins of those that are."""

from collections.abc import Mapping, Sequence

from tosalint.build.literals import PackedElements
from tosalint.graph.attributes import Attribute
from tosalint.graph.ops import Op, Template, Value
from tosalint.graph.types import Type
from tosalint.mlir.bindings import Mlir, create
from tosalint.mlir.retiring import is_retired
from tosalint.mlir.tracebacks import LiveLocator
from tosalint.mlir.twins import Twins
from tosalint.rewrite.new_ops import op_of, with_makers
from tosalint.rules.core.registry import Registry

_MOST_SHAPE_OPS = 64
"""Behind one operand. With a limit, each op of a long chain takes the same time."""


class Sketch(Twins):
    def __init__(self, location: Mlir, registry: Registry) -> None:
        super().__init__(location.context, registry)
        self.location = location
        """That of the new ops."""
        self.locator = LiveLocator(lambda op: self.locations.get(op, location))

    def is_live(self, given: object) -> bool:
        return isinstance(given, self.ir.Value | self.ir.Operation | self.ir.OpView)

    def value(self, given: Mlir) -> Value:
        """The twin of a value or of an op's result, with the constants and shape ops behind it."""
        handle = given if isinstance(given, self.ir.Value) else given.result
        if is_retired(handle):
            raise ValueError(f"an operand's op, a '{handle.owner.name}', has been erased")
        value = self.twin(handle)
        self.read_makers([value], _MOST_SHAPE_OPS, only_steering=True)
        return value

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
