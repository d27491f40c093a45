"""Writes a refinement into the module."""

from tosalint.analysis.refinement import CAST, Refinement, Use
from tosalint.graph.ops import Op, Value
from tosalint.graph.types import Dims
from tosalint.mlir.bindings import Mlir, create, ir_of, tensor_like
from tosalint.mlir.read import Graph


def set_signature(function: Mlir, inputs: Mlir = None, results: Mlir = None) -> None:
    ir, old = ir_of(function), function.attributes["function_type"].value
    inputs = old.inputs if inputs is None else inputs
    results = old.results if results is None else results
    signature = ir.FunctionType.get(inputs, results, context=function.context)
    function.attributes["function_type"] = ir.TypeAttr.get(signature, context=function.context)


def is_unused(operation: Mlir) -> bool:
    return all(next(iter(result.uses), None) is None for result in operation.results)


class Writer:
    def __init__(self, graph: Graph, refinement: Refinement) -> None:
        self._graph, self._refinement = graph, refinement
        self._location = graph.handles[0].location
        self._types: dict[tuple[Mlir, Dims | None], Mlir] = {}
        self._casts: dict[tuple[Value, Dims | None], Mlir] = {}
        self._bypassed: set[Op] = set()
        self.reshaped = False
        """Whether ops were added or removed, so that the graph no longer lines up."""

    def _like(self, model: Mlir, dims: Dims | None) -> Mlir:
        found = self._types.get((model, dims))
        if found is None:
            found = self._types[model, dims] = tensor_like(model, dims, self._location)
        return found

    def write(self) -> None:
        graph = self._graph
        for value, dims in self._refinement.types.items():
            handle = graph.value(value)
            handle.set_type(self._like(handle.type, dims))
        for function, shapes in self._refinement.results.items():
            handle = graph.handle(function)
            old = handle.attributes["function_type"].value.results
            results = [
                t if d is None else self._like(t, d) for t, d in zip(old, shapes, strict=True)
            ]
            set_signature(handle, results=results)
        for use in self._refinement.uses:
            graph.handle(use.user).operands[use.position] = self._supply(use)
            self.reshaped = True
        for op in reversed(graph.ops):
            if op.template.name == CAST:
                self._drop_if_needless(op)

    def _supply(self, use: Use) -> Mlir:
        """The operand's value with the wanted dims: the source of a cast, or a new cast."""
        value = use.user.operands[use.position]
        handle, owner = self._graph.value(value), value.owner
        wanted = self._like(handle.type, use.dims)
        if isinstance(owner, Op) and owner.name == CAST:
            source = self._graph.handle(owner).operands[0]
            if source.type == wanted:
                self._bypassed.add(owner)
                return source
        point, anchor = ir_of(handle).InsertionPoint, self._graph.handle(use.user)
        if owner is None or use.narrows:
            return create(CAST, [wanted], [handle], loc=anchor.location, ip=point(anchor))
        if (value, use.dims) not in self._casts:
            # Right after the definition, one cast can serve all users.
            if isinstance(owner, Op):
                anchor = self._graph.handle(owner)
                place = point.after(anchor)
            else:
                place = point.at_block_begin(self._graph.block(owner))
            cast = create(CAST, [wanted], [handle], loc=anchor.location, ip=place)
            self._casts[value, use.dims] = cast
        return self._casts[value, use.dims]

    def _drop_if_needless(self, op: Op) -> None:
        handle, retyped = self._graph.handle(op), self._refinement.types
        source, result = handle.operands[0], handle.results[0]
        changed = op.operands[0] in retyped or op.results[0] in retyped
        if (changed and source.type == result.type) or (op in self._bypassed and is_unused(handle)):
            result.replace_all_uses_with(source)
            handle.erase()
            self.reshaped = True
