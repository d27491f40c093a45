"""Writes a patched graph into the live module that it was read from."""

from collections.abc import Sequence

from tosalint.graph.ops import Block, Op, Value
from tosalint.graph.recursion import descend
from tosalint.mlir.bindings import Mlir, create, ir_of
from tosalint.mlir.read import Graph
from tosalint.mlir.retiring import retire


def write(graph: Graph, root: Op) -> None:
    _Writer(graph).run(root)


class _Writer:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._convert = graph, graph.convert
        self._point = ir_of(graph.handles[0]).InsertionPoint
        self._old: dict[Value, tuple[Graph, Value]] = {}
        """The values that stay, as they were read."""
        self._made: dict[Value, Mlir] = {}
        self._staying: list[tuple[Op, Op, Graph]] = []
        self._doomed: list[Mlir] = []

    def run(self, root: Op) -> None:
        self._op(root, self._graph.root, self._graph, 0)
        for op, old, graph in self._staying:
            for position, (value, before) in enumerate(zip(op.operands, old.operands, strict=True)):
                if value.owner and self._old.get(value) != (graph, before):
                    graph.handle(old).operands[position] = self._value(value)
        retire(self._doomed)

    def _value(self, value: Value) -> Mlir:
        if value in self._made:
            return self._made[value]
        graph, old = self._old.get(value) or (self._graph, value)
        return graph.value(old)

    def _keep(self, values: Sequence[Value], before: Sequence[Value], graph: Graph) -> None:
        for value, old in zip(values, before, strict=False):
            self._old[value] = graph, old
            if value.type is not old.type and value.type != old.type:
                graph.value(old).set_type(self._convert.type_handle(value.type))

    def _op(self, op: Op, old: Op, graph: Graph, depth: int) -> None:
        handle = graph.handle(old)
        is_remade = op.name != old.name or len(op.operands) != len(old.operands)
        if is_remade:
            made = self._create(op, handle.location, self._point(handle))
        else:
            self._staying.append((op, old, graph))
            self._keep(op.results, old.results, graph)
            if op.attributes is not old.attributes:
                self._set_attributes(op, handle)
        for block, before in zip(op.blocks(), old.blocks(), strict=True) if op.regions else ():
            descend(depth, self._block, block, before, graph, depth + 1)
        if is_remade:
            for region, blocks in zip(made.regions, old.regions, strict=True):
                for block in blocks:
                    graph.block(block).append_to(region)
            self._doomed.append(handle)

    def _set_attributes(self, op: Op, handle: Mlir) -> None:
        old = op.as_read.attributes
        for name in old.keys() - op.attributes.keys():
            del handle.attributes[name]
        for name, value in op.attributes.items():
            if value is not old.get(name):
                handle.attributes[name] = self._convert.attribute_handle(op.template, name)

    def _create(self, op: Op, location: Mlir, point: Mlir) -> Mlir:
        convert = self._convert
        handle = create(
            op.name,
            [convert.type_handle(value.type) for value in op.results],
            [self._value(value) for value in op.operands],
            attributes={
                name: convert.attribute_handle(op.template, name) for name in op.attributes
            },
            regions=len(op.regions),
            loc=location,
            ip=point,
        )
        self._made.update(zip(op.results, handle.results, strict=True))
        return handle

    def _block(self, block: Block, old: Block, graph: Graph, depth: int) -> None:
        self._keep(block.arguments, old.arguments, graph)
        for value in block.arguments[len(old.arguments) :]:
            written, location = (
                self._convert.type_handle(value.type),
                graph.handle(old.parent).location,
            )
            self._made[value] = graph.block(old).add_argument(written, location)
        # In a copied function, `old` is the copy of the block that was read.
        unseen = dict(zip((block.source or block).ops, old.ops, strict=True))
        twins, places = dict(unseen), {}
        for op in (op for op in block.ops if not op.is_new):
            if op.as_read in unseen:
                places[op] = unseen.pop(op.as_read), graph
                last = graph.handle(places[op][0])
            else:  # copied now, before the original is changed
                last = graph.handle(twins[op.as_read]).clone(ip=self._point.after(last)).operation
                copy = Graph(last, self._convert)
                places[op] = copy.root, copy
        upcoming = iter(places.values())
        following = next(upcoming, None)
        for op in block.ops:
            if op.is_new:
                point = self._point(
                    following[1].handle(following[0]) if following else graph.block(old)
                )
                self._create(op, self._graph.handle(op.as_read).location, point)
            else:
                self._op(op, *places[op], depth)
                following = next(upcoming, None)
        self._doomed += [graph.handle(op) for op in unseen.values()]
