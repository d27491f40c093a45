"""The one way to change a graph."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import filterfalse
from typing import Any

from tosalint.graph.attributes import Attribute, Elements, Signature
from tosalint.graph.numbers import Scalar
from tosalint.graph.ops import Block, Op, Template, Value
from tosalint.graph.recursion import descend
from tosalint.graph.types import Dims, Element, ShapeType, TensorType, Type

_FEW = 8


class Patch:
    """Changes to a graph, which itself stays as it is.

    `applied()` gives a changed copy, to be checked and then written or patched further. Each op of
    the copy knows the op that it was read as, so a writer needs nothing else.
    """

    def __init__(self, root: Op) -> None:
        self.root = root
        self.types: dict[Value, Type] = {}
        self.substitutes: dict[Value, Value] = {}
        """What each use of a value gets instead."""
        self.arguments: dict[Block, Sequence[Value]] = {}
        self.results: dict[Op, Sequence[Value]] = {}
        """For an op that gets more of them."""
        self.erased: set[Op] = set()
        self._templates: dict[Op, Template] = {}
        self._operands: dict[Op, list[Value]] = {}
        self._before: dict[Op, list[Op]] = {}
        self._after: dict[Op, list[Op]] = {}

    def __bool__(self) -> bool:
        return any(changes for changes in vars(self).values() if changes is not self.root)

    def type_of(self, value: Value) -> Type:
        return self.types.get(value, value.type)

    def template_of(self, op: Op) -> Template:
        return self._templates.get(op, op.template)

    def operands_of(self, op: Op) -> Sequence[Value]:
        return self._operands.get(op, op.operands)

    def set_operands(self, op: Op, values: Sequence[Value]) -> None:
        self._operands[op] = list(values)

    def set_operand(self, op: Op, position: int, value: Value) -> None:
        if op not in self._operands:
            self.set_operands(op, op.operands)
        self._operands[op][position] = value

    def set_template(self, op: Op, template: Template) -> None:
        self._templates[op] = template

    def set_attributes(self, op: Op, **changes: Attribute) -> None:
        old = self.template_of(op)
        spelled = {name: text for name, text in old.spelled.items() if name not in changes}
        attributes = {**old.attributes, **changes}
        self._templates[op] = Template(old.name, attributes, old.result_types, old.form, spelled)

    def signature_of(self, function: Op) -> Signature:
        found = self.template_of(function).attributes["function_type"]
        assert isinstance(found, Signature)
        return found

    def set_signature(self, function: Op, **changes: tuple[Type, ...]) -> None:
        self.set_attributes(function, function_type=self.signature_of(function)._replace(**changes))

    def insert(
        self,
        anchor: Op,
        name: str,
        operands: Sequence[Value],
        result: Type,
        attributes: Mapping[str, Attribute] | None = None,
        *,
        after: bool = False,
    ) -> Value:
        """Add an op beside another, whose position and location it takes."""
        return self._added(anchor, Template(name, attributes or {}, (result,)), operands, after)

    def copy_before(self, user: Op, constant: Op) -> Value:
        return self._added(user, constant.template, (), after=False)

    def _added(
        self, anchor: Op, template: Template, operands: Sequence[Value], after: bool
    ) -> Value:
        op = Op(template, operands, anchor.number)
        op.results = (Value(template.result_types[0], op, 0),)
        op.source, op.is_new = anchor.as_read, True
        (self._after if after else self._before).setdefault(anchor, []).append(op)
        return op.results[0]

    def shape(self, user: Op, entries: Sequence[int]) -> Value:
        values = {"values": Elements.listing(entries)}
        return self.insert(user, "tosa.const_shape", (), ShapeType(len(entries)), values)

    def constant(
        self, user: Op, values: Sequence[Scalar], element: Element, dims: Dims | None = None
    ) -> Value:
        written = TensorType((len(values),) if dims is None else dims, element)
        attributes = {"values": Elements(written, lambda: values)}
        return self.insert(user, "tosa.const", (), written, attributes)

    def duplicate(self, op: Op) -> Op:
        """Add a copy of an op that uses no outer value, as it was before this patch."""
        copy = _Copier(Patch(op)).op(op, 0)
        self._after.setdefault(op, []).append(copy)
        return copy

    def ops_in(self, block: Block) -> list[Op]:
        ops, before, after = block.ops, self._before, self._after
        if not (before.keys().isdisjoint(ops) and after.keys().isdisjoint(ops)):
            ops = []
            for op in block.ops:
                if op in before or op in after:
                    ops += *before.get(op, ()), op, *after.get(op, ())
                else:
                    ops.append(op)
        return [*filterfalse(self.erased.__contains__, ops)] if self.erased else ops

    def kept(self, value: Value) -> Value:
        while value in self.substitutes:
            value = self.substitutes[value]
        return value

    def bypass(self, op: Op) -> None:
        """Erase an op whose users can have its operand instead."""
        self.substitutes[op.results[0]] = self.operands_of(op)[0]
        self.erased.add(op)

    def erase_unused(self, may_go: Callable[[Op], bool]) -> None:
        ops, stack = [], [self.root]
        while stack:
            ops.append(op := stack.pop())
            stack += reversed([inner for block in op.blocks() for inner in self.ops_in(block)])
        uses = Counter(self.kept(value) for op in ops for value in self.operands_of(op))
        for op in reversed(ops):
            if not any(uses[value] for value in op.results) and may_go(op):
                self.erased.add(op)
                uses.subtract(map(self.kept, self.operands_of(op)))

    def edited(self) -> set[object]:
        """The ops that change in more than the types of their results."""
        return {
            *self._templates,
            *self._operands,
            *self.results,
            *(v.owner for v in self.substitutes),
        }

    def applied(self) -> Op:
        return _Copier(self).op(self.root, 0) if self else self.root


class _Copier:
    def __init__(self, patch: Patch) -> None:
        self._patch = patch
        self._values: dict[Value, Value] = {}
        self._retyped: dict[tuple[object, ...], Template] = {}
        self._by_identity: dict[tuple[Template, int], Template] = {}
        self._edited = patch.edited()
        self._count = 0

    def _value(self, value: Value) -> Value:
        if value not in self._values:
            kept = self._patch.kept(value)
            if kept not in self._values:
                self._values[kept] = Value(self._patch.type_of(kept), None, kept.index, kept.name)
            self._values[value] = self._values[kept]
        return self._values[value]

    def _define(self, values: Sequence[Value], owner: Op | Block) -> list[Value]:
        defined = []
        for index, value in enumerate(values):
            if value in self._patch.substitutes:
                copy = Value(value.type, owner, index, value.name)
            elif copy_made_early := self._values.get(value):
                copy = copy_made_early
                copy.owner, copy.index = owner, index
            else:
                written = self._patch.type_of(value)
                copy = self._values[value] = Value(written, owner, index, value.name)
            defined.append(copy)
        return defined

    def op(self, op: Op, depth: int) -> Op:
        patch, known = self._patch, self._values
        old = patch.template_of(op)
        operands = [known.get(value) or self._value(value) for value in patch.operands_of(op)]
        copy = Op(old, operands, self._count)
        self._count += 1
        copy.source, copy.is_new = op.source or op, op.is_new
        copy.results = self._define(patch.results.get(op, op.results), copy)
        if op in patch.results or not patch.types.keys().isdisjoint(op.results):
            types = [value.type for value in copy.results]
            key = (old, *types)
            if key not in self._retyped:
                self._retyped[key] = Template(
                    old.name, old.attributes, types, old.form, old.spelled
                )
            copy.template = self._retyped[key]
        if op.regions:
            copy.regions = [
                [descend(depth, self._block, block, copy, depth + 1) for block in region]
                for region in op.regions
            ]
        return copy

    def _block(self, block: Block, parent: Op, depth: int) -> Block:
        copy = Block(parent)
        copy.source = block.source or block
        copy.arguments = self._define(self._patch.arguments.get(block, block.arguments), copy)
        copy.ops = self._ops(self._patch.ops_in(block), depth)
        return copy

    def _ops(self, ops: Sequence[Op], depth: int) -> list[Op]:
        """Most ops get at most a new type, and a large graph has no time for calls on each."""
        known, types, retyped, edited = (
            self._values,
            self._patch.types,
            self._by_identity,
            self._edited,
        )
        copy_of, new, copies = known.get, object.__new__, []
        for op in ops:
            old = op.results[0] if len(op.results) == 1 else None
            operands: tuple[Any, ...] = ()
            for used in op.operands if len(op.operands) <= _FEW else ():
                operands += (copy_of(used),)
            written = types.get(old) if old else None
            template = retyped.get((op.template, id(written))) if written else op.template
            if (
                not (old and template)
                or len(op.operands) > _FEW
                or None in operands
                or op.regions
                or op in edited
                or old in known
            ):
                copies.append(copy := self.op(op, depth))
                if written and op not in edited:
                    retyped[op.template, id(written)] = copy.template
                continue
            copy, value = new(Op), new(Value)
            copy.template, copy.operands, copy.number = template, operands, self._count
            copy.results, copy.source, copy.is_new = (value,), op.source or op, op.is_new
            copy.regions, copy.location, copy.known_firsts = (), None, None
            copy.start = copy.offset = copy.end = 0
            value.type, value.owner, value.index = written or old.type, copy, 0
            value.name, known[old] = old.name, value
            self._count += 1
            copies.append(copy)
        return copies
