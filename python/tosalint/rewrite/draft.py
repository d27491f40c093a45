"""A private copy of a graph that can be changed, and that keeps its index of uses right."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from tosalint.graph.copying import copied
from tosalint.graph.ops import Block, Op, Template, Value
from tosalint.graph.types import Type
from tosalint.graph.uses import Uses
from tosalint.rules.core.registry import Registry

Part = TypeVar("Part", Op, Value, Block)


class Draft:
    """Apart from `current` and `duplicate`, each method takes only the parts of the copy."""

    def __init__(self, original: Op, registry: Registry) -> None:
        self.original, self.registry = original, registry
        self._twins = copied(original)
        self.root: Op = self._twins[original]
        self.erased: set[Op] = set()
        self.edits = 0
        self.touched: list[Op] = []
        """The ops that have changed, and those beside a value that is down to one use."""
        self.maybe_dead: list[Op] = []
        self._before: dict[Op, list[Op]] = {}
        self._after: dict[Op, list[Op]] = {}
        self._templates: dict[tuple[object, ...], Template] = {}

    def current(self, part: Part) -> Part:
        """The copy of a part of the original; for a value, whatever has taken its place."""
        chain = []
        while part in self._twins:
            chain.append(part)
            part = self._twins[part]
        self._twins.update(dict.fromkeys(chain[:-1], part))
        return part

    @cached_property
    def uses(self) -> Uses:
        """Made at the first change of an operand, as inference mostly changes types alone."""
        return Uses(self.walk(self.root))

    @cached_property
    def blocks(self) -> dict[Op, Block]:
        """Where each op stands."""
        return self._places(self.root)

    def _places(self, root: Op) -> dict[Op, Block]:
        blocks = (block for op in self.walk(root) if op.regions for block in op.blocks())
        return {op: block for block in blocks for op in self.ops_in(block)}

    def ops_in(self, block: Block) -> list[Op]:
        """`block.ops` itself is brought up to date only at the end."""
        if not (self._before or self._after or self.erased):
            return block.ops
        ops, stack = [], [(op, False) for op in reversed(block.ops)]
        while stack:
            op, is_next = stack.pop()
            if not is_next and (op in self._before or op in self._after):
                stack += ((new, False) for new in reversed(self._after.get(op, ())))
                stack.append((op, True))
                stack += ((new, False) for new in reversed(self._before.get(op, ())))
            elif op not in self.erased:
                ops.append(op)
        return ops

    def walk(self, root: Op) -> Iterator[Op]:
        stack = [root]
        while stack:
            yield (op := stack.pop())
            if op.regions:
                stack += reversed([inner for block in op.blocks() for inner in self.ops_in(block)])

    def _changed(self, op: Op) -> None:
        self.edits += 1
        self.touched.append(op)

    def insert(self, op: Op, anchor: Op, is_after: bool) -> None:
        uses, blocks = self.uses, self.blocks  # both as they are without the op
        (self._after if is_after else self._before).setdefault(anchor, []).append(op)
        blocks.update({op: blocks[anchor], **self._places(op)})
        for inner in self.walk(op):
            uses.add_all(inner)
        self._changed(op)

    def move(self, ops: Sequence[Op], anchor: Op) -> None:
        blocks, moved = self.blocks, set(ops)
        for block in {blocks[op] for op in ops}:
            block.ops = [op for op in block.ops if op not in moved]
        self._before.setdefault(anchor, []).extend(ops)
        blocks.update(dict.fromkeys(ops, blocks[anchor]))
        self.edits += len(ops)

    def duplicate(self, original: Op) -> Op:
        copy: Op = copied(original)[original]
        self.insert(copy, self.current(original), is_after=True)
        return copy

    def _release(self, op: Op, position: int) -> None:
        self.uses.remove(value := op.operands[position], (op, position))
        if isinstance(value.owner, Op):
            self.maybe_dead.append(value.owner)
            # Waking all users at each loss would take quadratic time.
            if len(left := self.uses.of(value)) == 1:
                self.touched += [value.owner, *(user for user, _ in left)]

    def set_operand(self, op: Op, position: int, value: Value) -> None:
        assert isinstance(op.operands, list)
        if op.operands[position] is not value:
            self._release(op, position)
            op.operands[position] = value
            self.uses.add(value, (op, position))
            self._changed(op)

    def set_operands(self, op: Op, values: Sequence[Value]) -> None:
        uses = self.uses
        for position in range(len(op.operands)):
            self._release(op, position)
        op.operands = list(values)
        uses.add_all(op)
        self._changed(op)

    def substitute(self, old: Value, new: Value) -> None:
        if old is not new:
            for user, position in list(self.uses.of(old)):
                self.set_operand(user, position, new)
            self._twins[old] = new

    def set_template(self, op: Op, template: Template) -> None:
        op.template = template
        self._changed(op)

    def retype(self, value: Value, written: Type) -> None:
        value.type = written
        if isinstance(op := value.owner, Op):
            self.restate_results(op)
        self.edits += 1

    def restate_results(self, op: Op) -> None:
        """Like ops go on sharing a template, which keys the analysis's cache."""
        old, types = op.template, [value.type for value in op.results]
        if (key := (old, *types)) not in self._templates:
            self._templates[key] = Template(old.name, old.attributes, types, old.form, old.spelled)
        self.set_template(op, self._templates[key])

    def erase(self, op: Op) -> None:
        ops = list(self.walk(op))
        for inner in ops:
            for position in range(len(inner.operands)):
                self._release(inner, position)
        self.erased.update(ops)
        if op.name == "tosa.const" and op.template is not op.as_read.template:
            op.template = Template(op.name, {}, op.template.result_types)  # frees its data
        self.edits += 1

    def drop_dead(self) -> None:
        while self.maybe_dead:
            op = self.maybe_dead.pop()
            is_dead = op not in self.erased and not any(map(self.uses.of, op.results))
            if is_dead and not self.registry.has_effects(op):
                self.erase(op)

    def finished(self) -> Op:
        """The original itself, if nothing has changed."""
        self.drop_dead()
        if not self.edits:
            return self.original
        for number, op in enumerate(list(self.walk(self.root))):
            op.number = number
            for block in op.blocks() if op.regions else ():
                block.ops = self.ops_in(block)
        return self.root
