"""Makes a graph a new module, op by op. Unlike a parse, that never runs upstream's verifier."""

from collections.abc import Mapping

from tosalint.graph.ops import Block, Op, Value
from tosalint.graph.recursion import descend
from tosalint.mlir.bindings import Mlir, create, ir_of
from tosalint.mlir.convert import Converter


def rebuilt(root: Op, handles: Mapping[Op, Mlir], with_locations: bool = True) -> Mlir:
    """`handles` has the live op for each op as it was read."""
    return _Rebuilder(handles, handles[root.as_read].context, with_locations).module(root)


class _Rebuilder:
    def __init__(self, handles: Mapping[Op, Mlir], context: Mlir, with_locations: bool) -> None:
        self._handles, self._convert, self._ir = handles, Converter(context), ir_of(context)
        self._location = None if with_locations else self._ir.Location.unknown(context)
        self._values: dict[Value, Mlir] = {}
        self._ops: dict[Op, Mlir] = {}

    def module(self, root: Op) -> Mlir:
        old = self._handles[root.as_read]
        module = self._ir.Module.create(self._location or old.location)
        self._set_attributes(root, module.operation, is_clone=False)
        self._fill(next(root.blocks()), module.body, 0)
        for op, handle in self._ops.items():  # a later block may define an operand
            for position, value in enumerate(op.operands):
                handle.operands[position] = self._values[value]
            for position, block in enumerate(list(handle.successors)):
                handle.successors[position] = handle.block.region.blocks[
                    list(block.region.blocks).index(block)
                ]
        return module

    def _fill(self, block: Block, handle: Mlir, depth: int) -> None:
        self._values.update(zip(block.arguments, handle.arguments, strict=True))
        for op in block.ops:
            made = self._ops[op] = self._made(op, self._ir.InsertionPoint(handle))
            self._values.update(zip(op.results, made.results, strict=True))
            for blocks, region in zip(op.regions, made.regions, strict=True):
                for inner in blocks:
                    types = [self._convert.type_handle(value.type) for value in inner.arguments]
                    new = region.blocks.append(*types, arg_locs=[made.location] * len(types))
                    descend(depth, self._fill, inner, new, depth + 1)

    def _made(self, op: Op, point: Mlir) -> Mlir:
        old = self._handles[op.as_read]
        location = self._location or old.location
        types = [self._convert.type_handle(value.type) for value in op.results]
        # Only a clone has the successors, and the attributes that the bindings cannot hand over.
        is_clone = not (op.is_new or op.regions) and len(op.operands) == len(old.operands)
        if is_clone:
            made = old.clone(ip=point).operation
            made.location = location
            for result, written in zip(made.results, types, strict=True):
                result.set_type(written)
        else:
            operands = [self._values.get(v) or old.operands[n] for n, v in enumerate(op.operands)]
            made = create(op.name, types, operands, regions=len(op.regions), loc=location, ip=point)
        self._set_attributes(op, made, is_clone)
        return made

    def _set_attributes(self, op: Op, made: Mlir, is_clone: bool) -> None:
        as_read = {} if op.is_new else op.as_read.attributes
        for name in as_read.keys() - op.attributes.keys() if is_clone else ():
            del made.attributes[name]
        for name, value in op.attributes.items():
            if value is not as_read.get(name):
                made.attributes[name] = self._convert.attribute_handle(op.template, name)
            elif not is_clone:
                made.attributes[name] = self._handles[op.as_read].attributes[name]
