"""Reads a live module into a plain graph, and keeps the way back from each record."""

from collections.abc import Collection

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.codes import Code
from tosalint.graph.ops import MAX_NESTING, MAX_SHAPE_LENGTH, Block, Op, Template, Value
from tosalint.graph.recursion import descend
from tosalint.graph.types import Type
from tosalint.mlir.bindings import Mlir, knows, operations
from tosalint.mlir.convert import Converter, printed_attributes
from tosalint.syntax.cursor import LimitError
from tosalint.syntax.reader import Reader
from tosalint.syntax.weights import Weights


class Graph:
    def __init__(
        self, root: Mlir, convert: Converter | None = None, with_properties: Collection[str] = ()
    ) -> None:
        """The bindings hide the properties of unregistered ops. These ops get theirs."""
        self.handles = operations(root)
        self.convert = convert or Converter(root.context)
        self.ops: list[Op] = []
        self.outer: list[Mlir] = []
        """The values that were used before their definition, by the index that they had then."""
        self.oversized: Finding | None = None
        """Set if the module is past a limit; the root is then empty."""
        self._templates: dict[tuple[object, ...], Template] = {}
        self._values: dict[Mlir, Value] = {}
        self._blocks: dict[Block, Mlir] = {}
        self._current = 0
        try:
            self._read_ops(1, 0)
        except LimitError as error:
            root_op, culprit = (
                Op(Template(self.handles[n].name, {}, (), "broken"), (), n)
                for n in (0, self._current)
            )
            self.oversized = Finding(
                culprit, Code.LIMIT_EXCEEDED, f"is refused: {error.fault.message}"
            )
            self.ops = [root_op]
        self.root = self.ops[0]
        hidden = {name for name in with_properties if not knows(root.context, name)}
        if ops := [op for op in self.ops if op.name in hidden]:
            self._add_properties(ops, hidden)

    def _add_properties(self, ops: list[Op], names: Collection[str]) -> None:
        # Printing one op numbers all values around it, so the root is printed, once.
        text = self.handles[0].get_asm(
            print_generic_op_form=True,
            assume_verified=True,
            use_local_scope=True,
            large_elements_limit=MAX_SHAPE_LENGTH,
        )
        twins = (op for op in Reader(text, Weights(), {}).root.walk() if op.name in names)
        for op, twin in zip(ops, twins, strict=False):
            attributes = {**twin.attributes, **op.attributes}
            op.template = Template(op.name, attributes, op.template.result_types)

    def handle(self, op: Op) -> Mlir:
        return self.handles[op.number]

    def block(self, block: Block) -> Mlir:
        return self._blocks[block]

    def value(self, value: Value) -> Mlir:
        if isinstance(value.owner, Op):
            return self.handles[value.owner.number].results[value.index]
        if value.owner is None:
            return self.outer[value.index]
        return self._blocks[value.owner].arguments[value.index]

    def _read_ops(self, count: int, depth: int) -> list[Op]:
        # This loop is a third of a run's time, so it makes as few calls as it can.
        read, ops, values, templates = [], self.ops, self._values, self._templates
        for _ in range(count):
            self._current = number = len(ops)
            handle = self.handles[number]
            types = handle.results.types
            try:
                attributes = handle.attributes.items()
            except (ValueError, TypeError, RuntimeError):  # a constant of a microscaling type
                results = [self.convert.type(written) for written in types]
                template = Template(handle.name, printed_attributes(handle), results)
            else:
                key = (handle.name, *types, *attributes)
                template = templates.get(key) or self._template(key, types, attributes)
            try:
                operands = tuple(map(values.__getitem__, handle.operands))
            except KeyError:
                operands = tuple(values.get(v) or self._unseen(v) for v in handle.operands)
            op = Op(template, operands, number)
            ops.append(op)
            read.append(op)
            if len(types) == 1:
                op.results = (self._define(handle.result, template.result_types[0], op, 0),)
            else:
                pairs = enumerate(zip(handle.results, template.result_types, strict=True))
                op.results = [self._define(*pair, op, index) for index, pair in pairs]
            if len(regions := handle.regions):
                descend(depth, self._read_regions, op, regions, depth + 1)
        return read

    def _read_regions(self, op: Op, regions: Mlir, depth: int) -> None:
        if depth > MAX_NESTING:
            raise LimitError(0, f"regions are nested beyond the limit of {MAX_NESTING}")
        op.regions = [[Block(op) for _ in region.blocks] for region in regions]
        handles = (block for region in regions for block in region.blocks)
        for block, handle in zip(op.blocks(), handles, strict=True):
            self._blocks[block] = handle
            block.arguments = [
                self._define(argument, self.convert.type(argument.type), block, index)
                for index, argument in enumerate(handle.arguments)
            ]
            block.ops = self._read_ops(len(handle.operations), depth)

    def _template(self, key: tuple[object, ...], types: Mlir, attributes: Mlir) -> Template:
        plain = {name: self.convert.attribute(attribute) for name, attribute in attributes}
        results = [self.convert.type(written) for written in types]
        template = self._templates[key] = Template(str(key[0]), plain, results)
        return template

    def _unseen(self, handle: Mlir) -> Value:
        """A value that is defined later, or outside the root."""
        value = self._values[handle] = Value(self.convert.type(handle.type), None, len(self.outer))
        self.outer.append(handle)
        return value

    def _define(self, handle: Mlir, written: Type, owner: Op | Block, index: int) -> Value:
        if self.outer and (value := self._values.get(handle)):
            value.owner, value.index = owner, index
        else:
            value = self._values[handle] = Value(written, owner, index)
        return value
