"""Reads a module into a plain graph, and keeps the way back from each record."""

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.codes import Code
from tosalint.graph.attributes import Signature
from tosalint.graph.ops import (
    HIDDEN,
    MAX_NESTING,
    MAX_RANK,
    MAX_SHAPE_LENGTH,
    Block,
    Op,
    Template,
    Value,
)
from tosalint.graph.types import ShapeType, TensorType, Type
from tosalint.mlir.bindings import Mlir, ir_of
from tosalint.mlir.convert import Converter


def operations(root: Mlir) -> list[Mlir]:
    """An op and all inside it, in the order of `Op.number`."""
    ir, found = ir_of(root), []
    advance = ir.WalkResult.ADVANCE

    def visit(operation: Mlir) -> Mlir:
        found.append(operation)
        return advance

    root.walk(visit, ir.WalkOrder.PRE_ORDER)
    return found


class _TooLargeError(Exception):
    def __init__(self, message: str, number: int) -> None:
        self.message, self.number = message, number


class Graph:
    def __init__(self, root: Mlir) -> None:
        self.handles = operations(root)
        self.ops: list[Op] = []
        self.oversized: Finding | None = None
        """Set if the module is past a limit; the graph is then not whole."""
        self._convert = Converter(ir_of(root))
        self._templates: dict[tuple[object, ...], Template] = {}
        self._values: dict[Mlir, Value] = {}
        self._early: dict[Mlir, Value] = {}
        self._blocks: dict[Block, Mlir] = {}
        try:
            self._read_ops(1, depth=0)
        except _TooLargeError as error:
            op = Op(Template(self.handles[error.number].name, {}, ()), (), error.number)
            self.oversized = Finding(op, Code.LIMIT_EXCEEDED, error.message)
            self.ops = self.ops[:1] or [op]
        self.root = self.ops[0]

    def handle(self, op: Op) -> Mlir:
        return self.handles[op.number]

    def block(self, block: Block) -> Mlir:
        return self._blocks[block]

    def value(self, value: Value) -> Mlir:
        if isinstance(value.owner, Op):
            return self.handles[value.owner.number].results[value.index]
        if value.owner is None:
            return next(handle for handle, known in self._early.items() if known is value)
        return self._blocks[value.owner].arguments[value.index]

    def _read_ops(self, count: int, depth: int) -> list[Op]:
        # This loop is a third of a run's time, so it makes as few calls as it can.
        read, ops, values, templates = [], self.ops, self._values, self._templates
        for _ in range(count):
            handle = self.handles[len(ops)]
            types, attributes = handle.results.types, handle.attributes.items()
            key = (handle.name, *types, *attributes)
            template = templates.get(key) or self._template(key, types, attributes)
            try:
                operands = tuple(map(values.__getitem__, handle.operands))
            except KeyError:
                operands = tuple(values.get(v) or self._unseen(v) for v in handle.operands)
            op = Op(template, operands, len(ops))
            ops.append(op)
            read.append(op)
            if len(types) == 1:
                op.results = (self._define(handle.result, template.result_types[0], op, 0),)
            else:
                pairs = enumerate(zip(handle.results, template.result_types, strict=True))
                op.results = [self._define(*pair, op, index) for index, pair in pairs]
            if len(regions := handle.regions):
                self._read_regions(op, regions, depth + 1)
        return read

    def _read_regions(self, op: Op, regions: Mlir, depth: int) -> None:
        if depth > MAX_NESTING:
            raise _TooLargeError(f"has regions nested beyond the limit of {MAX_NESTING}", op.number)
        op.regions = [[Block(op) for _ in region.blocks] for region in regions]
        handles = (block for region in regions for block in region.blocks)
        for block, handle in zip(op.blocks(), handles, strict=True):
            self._blocks[block] = handle
            block.arguments = [
                self._define(argument, self._type(argument.type, op.number), block, index)
                for index, argument in enumerate(handle.arguments)
            ]
            block.ops = self._read_ops(len(handle.operations), depth)

    def _template(self, key: tuple[object, ...], types: Mlir, attributes: Mlir) -> Template:
        convert = self._convert.attribute
        plain = {name.removeprefix(HIDDEN): convert(attribute) for name, attribute in attributes}
        if isinstance(signature := plain.get("function_type"), Signature):
            for written in signature.inputs + signature.results:
                _within_limits(written, len(self.ops))
        results = [self._type(written, len(self.ops)) for written in types]
        template = self._templates[key] = Template(str(key[0]), plain, results)
        return template

    def _type(self, handle: Mlir, number: int) -> Type:
        return _within_limits(self._convert.type(handle), number)

    def _unseen(self, handle: Mlir) -> Value:
        """A value that is defined later, or outside the root."""
        value = Value(self._type(handle.type, len(self.ops)), None, 0)
        self._values[handle] = self._early[handle] = value
        return value

    def _define(self, handle: Mlir, written: Type, owner: Op | Block, index: int) -> Value:
        if self._early and (value := self._early.pop(handle, None)):
            value.owner, value.index = owner, index
        else:
            value = self._values[handle] = Value(written, owner, index)
        return value


def _within_limits(written: Type, number: int) -> Type:
    if isinstance(written, ShapeType) and written.length > MAX_SHAPE_LENGTH:
        raise _TooLargeError(f"has {written}, above the length limit of {MAX_SHAPE_LENGTH}", number)
    if isinstance(written, TensorType) and len(written.dims or ()) > MAX_RANK:
        rank = len(written.dims or ())
        raise _TooLargeError(f"has a tensor of rank {rank}, above the limit of {MAX_RANK}", number)
    return written
