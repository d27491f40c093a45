"""Follows dynamic sizes from one call to the next, which a type's `?` cannot do.

What is remembered may be out of date, as the user can change the module between calls. So it
only raises a suspicion. The verdict comes from the ops that are in the module now.
"""

from weakref import WeakKeyDictionary

from tosalint.analysis.findings import Finding
from tosalint.analysis.result import Options
from tosalint.analysis.walker import analyse
from tosalint.build.sketch import Sketch
from tosalint.graph.attributes import Elements
from tosalint.graph.ops import RETURN_OF, Op, Template, Value
from tosalint.graph.types import Type
from tosalint.mlir.bindings import Mlir
from tosalint.rewrite.new_ops import Typed, holding, op_of, with_makers
from tosalint.rules.facts import Fact, declared, static_part, symbols_in

_MOST_OPS_BEHIND = 2000
_MOST_REMEMBERED = 100_000
_remembered: WeakKeyDictionary[Mlir, dict[tuple[int, Type], Fact]] = WeakKeyDictionary()
"""For each context, by a value's address and type. Nothing here keeps a context alive."""


class Follower:
    def __init__(self, sketch: Sketch) -> None:
        self._sketch = sketch
        self._facts = _remembered.setdefault(sketch.location.context, {})
        self._learned: dict[Value, Fact] = {}

    def _key(self, value: Value) -> tuple[int, Type]:
        return hash(self._sketch.handles.get(value)), value.type

    def suspects(self, typed: Typed) -> bool:
        """Whether an op that suits its operands' types breaks its rule with their formulas."""
        op = typed.op
        known = {}
        for value in op.operands:
            own = typed.facts[value]
            is_open = None in (static_part(own) or ()) or symbols_in(own)
            known[value] = (
                (self._facts.get(self._key(value)) or declared(value.type)) if is_open else own
            )
        if not symbols_in(*known.values()):
            return False
        # The symbols will remember this op, so it must hold no data, which refers to the context.
        small = {n: found for n, found in op.attributes.items() if not isinstance(found, Elements)}
        function = holding(Template("func.func", {}, ()), (), (v.type for v in op.operands))
        block = next(function.blocks())
        block.ops = [
            twin := op_of(Template(op.name, small, op.template.result_types), block.arguments)
        ]
        options = Options(entries={function: [known[value] for value in op.operands]})
        analysis = analyse(function, self._sketch.registry, options)
        results = (analysis.roots[0].facts[value] for value in twin.results)
        self._learned = known | dict(zip(op.results, results, strict=True))
        return twin in analysis.failed

    def remember(self) -> None:
        """Once the op is in the module."""
        if len(self._facts) > _MOST_REMEMBERED:
            self._facts.clear()
        for value, fact in self._learned.items():
            if symbols_in(fact):
                self._facts[self._key(value)] = fact


def errors_in_place(sketch: Sketch, op: Op) -> list[Finding]:
    """The op's errors when it follows the ops that lead to it, with notes on those."""
    sketch.read_makers(op.operands, _MOST_OPS_BEHIND)
    function = holding(Template("func.func", {}, ()), with_makers(op, lambda _: True))
    block = next(function.blocks())
    for handle in list(sketch.handles.values()):
        is_argument = isinstance(handle.owner, sketch.ir.Block) and not block.arguments
        if is_argument and (parent := handle.owner.owner.operation).name in RETURN_OF:
            name = sketch.convert.attribute(parent.attributes["sym_name"])
            function.template = Template(parent.name, {"sym_name": name}, ())
            sketch.locations[function] = parent.location
            block.arguments = [sketch.value(argument) for argument in handle.owner.arguments]
    for index, value in enumerate(block.arguments):
        value.owner, value.index = block, index
    return [found for found in analyse(function, sketch.registry).errors if found.op is op]
