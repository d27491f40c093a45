"""Follows dynamic sizes from one call to the next, which a type's `?` cannot do.

What is remembered may be out of date, as the user can change the module between calls. So it
only raises a suspicion. The verdict comes from the ops that are in the module now.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from tosalint.analysis.findings import Finding
from tosalint.analysis.result import Options
from tosalint.analysis.walker import analyse
from tosalint.build.sketch import Sketch
from tosalint.graph.attributes import Elements
from tosalint.graph.ops import Op, Template, Value
from tosalint.graph.types import Type
from tosalint.mlir.bindings import Mlir
from tosalint.rewrite.new_ops import Typed, holding, op_of, with_makers
from tosalint.rules.core.facts import Fact, declared, symbols_in
from tosalint.solver.solver import Solver

_MOST_OPS_BEHIND = 2000
_MOST_REMEMBERED = 100_000


class _Memory(NamedTuple):
    """Nothing in it keeps a context alive."""

    solver: Solver
    facts: dict[tuple[int, Type], Fact]
    """By a value's address and type."""


_memories: WeakKeyDictionary[Mlir, _Memory] = WeakKeyDictionary()
"""One for each context."""


class Follower:
    def __init__(self, sketch: Sketch) -> None:
        context, self._sketch = sketch.location.context, sketch
        memory = _memories.get(context)
        if memory is None or len(memory.facts) + memory.solver.trail.mark() > _MOST_REMEMBERED:
            memory = _memories[context] = _Memory(Solver(), {})
        self._solver, self._facts = memory
        self._learned: dict[Value, Fact] = {}

    def _key(self, value: Value) -> tuple[int, Type]:
        return hash(self._sketch.handles.get(value)), value.type

    def suspects(self, typed: Typed) -> bool:
        """Whether an op that suits its operands' types breaks its rule with their formulas."""
        handles, facts = self._sketch.handles, typed.facts
        ops = with_makers(typed.op, lambda value: value not in handles and _is_open(facts[value]))
        inputs = {
            value: self._known(value, facts[value])
            for op in ops
            for value in op.operands
            if value.owner not in ops
        }
        if not symbols_in(*inputs.values()):
            return False
        # The symbols will remember these ops, so they hold no data, which refers to the context.
        function = holding(Template("func.func", {}, ()), (), (value.type for value in inputs))
        block = next(function.blocks())
        copies = dict(zip(inputs, block.arguments, strict=True))
        for op in ops:
            small = {n: a for n, a in op.attributes.items() if not isinstance(a, Elements)}
            template = Template(op.name, small, op.template.result_types)
            block.ops.append(op_of(template, [copies[value] for value in op.operands]))
            copies.update(zip(op.results, block.ops[-1].results, strict=True))
        options = Options(
            entries={function: [*inputs.values()]}, solver=self._solver, detailed=True
        )
        analysis = analyse(function, self._sketch.registry, options)
        self._learned = {value: analysis.roots[0].facts[copy] for value, copy in copies.items()}
        return bool(analysis.failed)

    def _known(self, value: Value, fact: Fact) -> Fact:
        if not _is_open(fact):
            return fact
        return self._facts.get(self._key(value)) or declared(value.type)

    def remember(self) -> None:
        """Once the op is in the module."""
        for value, fact in self._learned.items():
            if symbols_in(fact):
                self._facts[self._key(value)] = fact


def _is_open(fact: Fact) -> bool:
    return bool(symbols_in(fact))


def errors_in_place(sketch: Sketch, op: Op) -> list[Finding]:
    """The op's errors when it follows the ops that lead to it, with notes on those."""
    analysis = analyse(sketch.in_place(op, _MOST_OPS_BEHIND), sketch.registry)
    return [found for found in analysis.errors if found.op is op]
