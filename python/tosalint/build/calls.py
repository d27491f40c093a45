"""One call of a builder: it checks a plain op first, and only then touches the module."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from tosalint.build.arguments import Arguments, constant
from tosalint.build.following import Follower, errors_in_place
from tosalint.build.literals import element_of, elements_of, is_array
from tosalint.build.sketch import Sketch
from tosalint.diagnostics.errors import DiagnosticError
from tosalint.diagnostics.record import as_error
from tosalint.graph.attributes import Elements
from tosalint.graph.ops import MODULE, Op, Template, Value
from tosalint.graph.types import Element, OtherType, ShapeType, TensorType, element_named
from tosalint.mlir.bindings import Mlir, create, insertion_point
from tosalint.mlir.read import Graph
from tosalint.mlir.retiring import retire
from tosalint.mlir.tracebacks import caller_location
from tosalint.rewrite.new_ops import Typed, Wanted, op_of, typed_op
from tosalint.rules.core.description import Description
from tosalint.rules.core.registry import Registry

_HOLDER = "builtin.unrealized_conversion_cast"


class Call:
    """A context manager, inside which the insertion point's context is current."""

    def __init__(self, registry: Registry, operands: Iterable[Any], loc: Mlir, ip: Mlir) -> None:
        self._point = insertion_point(ip, [*operands, loc])
        self._context = self._point.block.owner.context
        self._sketch = Sketch(caller_location(loc, self._point), registry)

    def __enter__(self) -> "Call":
        self._context.__enter__()
        return self

    def __exit__(self, *error: object) -> None:
        self._context.__exit__(*error)

    def build(
        self, rule: Description, operands: Sequence[Any], attributes: Mapping[str, Any], out: Any
    ) -> Any:
        if (
            rule.name == "tosa.variable"
            and (owner := self._point.block.owner.operation.name) != MODULE
        ):
            raise ValueError(
                f"a variable must stand in a module, but the insertion point is in a '{owner}'"
            )
        given = Arguments(self._sketch, rule, operands, attributes, out)
        wanted, values = given.wanted, given.attributes.get("values")
        variables = self._variables(given.attributes.get("name")) if rule.is_tosa else []
        if variables and not any(wanted):
            stored = variables[0].attributes.get("type")
            wanted = [element_named(stored.text) if isinstance(stored, OtherType) else None]
        if rule.role == "constant" and isinstance(values, Elements) and not any(wanted):
            wanted = [ShapeType(values.count) if rule.makes_shape else _plain(values.type.element)]
        if rule.schema.is_foreign or not rule.is_in_specification:
            is_scalar = all(isinstance(value.type, OtherType) for value in given.operands)
            if is_scalar and given.operands:
                wanted = [OtherType(w.text) if isinstance(w, Element) else w for w in wanted]
        registry = self._sketch.registry
        typed = typed_op(rule, given.operands, given.attributes, registry, wanted, (), variables)
        return _returned(self._insert(rule, typed))

    def _variables(self, name: object) -> list[Op]:
        """The op that a read or write names, if the module has it."""
        scope = self._point.block.owner.operation if isinstance(name, str) else None
        while scope is not None and scope.name != MODULE:
            scope = scope.parent
        if scope is None or name not in (table := self._sketch.ir.SymbolTable(scope)):
            return []
        return [self._sketch.op(table[name].operation)]

    def _insert(self, rule: Description, typed: Typed) -> Mlir:
        sketch, follower, errors = self._sketch, Follower(self._sketch), typed.errors
        if not rule.contextual and (errors or follower.suspects(typed)):
            errors = errors_in_place(sketch, typed.op) or errors
        if errors := errors or typed.objections:
            raise DiagnosticError(*(as_error(sketch.locator.diagnostic(e)) for e in errors))
        made = sketch.insert(typed.op, self._point)
        follower.remember()
        return made

    def build_with_regions(
        self, name: str, leading: Sequence[Any], inputs: Any, *functions: Callable[..., Any]
    ) -> Any:
        """Each region gets the inputs as its arguments, and yields what its function returns."""
        sketch, ir = self._sketch, self._sketch.ir
        operands = [*map(self._tensor, leading), *map(self._tensor, listed(inputs))]
        carried = [value.type for value in operands[len(leading) :]]
        types = [sketch.convert.type_handle(written) for written in carried]
        # The result types are not known yet, so another op holds the regions until they are.
        holder = create(
            _HOLDER, [], [], regions=len(functions), loc=sketch.location, ip=self._point
        )
        try:
            for region, function in zip(holder.regions, functions, strict=True):
                block = ir.Block.create_at_start(region, types, [sketch.location] * len(types))
                with ir.InsertionPoint(block) as inner:
                    yielded = [*map(self._tensor, listed(function(*block.arguments)))]
                    sketch.insert(op_of(Template("tosa.yield", {}, ()), yielded), inner)
            graph = Graph(holder, sketch.convert)
            sketch.locations |= {op: graph.handle(op).location for op in graph.ops}
            rule = sketch.registry.descriptions[name]
            wanted: Sequence[Wanted] = carried
            if leading:
                wanted = [
                    v.type.element if isinstance(v.type, TensorType) else v.type for v in yielded
                ]
            typed = typed_op(rule, operands, {}, sketch.registry, wanted, graph.root.regions)
            made = self._insert(rule, typed)
            for region, built in zip(made.regions, holder.regions, strict=True):
                built.blocks[0].append_to(region)
            return _returned(made)
        finally:
            retire([holder])

    def _tensor(self, given: Any) -> Value:
        if self._sketch.is_live(given):
            return self._sketch.value(given)
        if isinstance(given, bool):
            return constant(elements_of("a condition", given, element_named("i1")))
        if not is_array(given):
            raise TypeError(f"expected an MLIR value or a NumPy array, but got {given!r}")
        return constant(elements_of("an array", given, element_of("an array", given)))


def listed(given: Any) -> list[Any]:
    """A list of operands, of which there may be one or none."""
    if given is None:
        return []
    return list(given) if hasattr(given, "__len__") and not is_array(given) else [given]


def _plain(element: Element) -> Element:
    return element_named(element.name) if element.block else element


def _returned(op: Mlir) -> Any:
    results = tuple(op.results)
    return results[0] if len(results) == 1 else results or None
