"""What every transform changes a graph with."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.codes import Code
from tosalint.graph.attributes import Attribute, Elements, Integers
from tosalint.graph.constants import constant_of
from tosalint.graph.ops import Block, Op, Template, Value
from tosalint.graph.types import Dims, TensorType, Type
from tosalint.graph.uses import Use
from tosalint.rewrite.builder import Builder, Entry, SharedConstants
from tosalint.rewrite.draft import Draft, Part
from tosalint.rewrite.new_ops import attribute_for
from tosalint.rules.core.registry import Registry

Rewrite = Callable[[Op, "Rewriter"], None]
Notes = dict[str, list[Op]]
"""Each kind of change, with its ops."""


class Pattern(NamedTuple):
    rewrite: Rewrite
    names: Collection[str]


def pattern(*names: str) -> Callable[[Rewrite], Pattern]:
    """Marks a rewrite of the ops with these names, or of all ops."""
    return lambda rewrite: Pattern(rewrite, names)


class Patch(NamedTuple):
    root: Op
    """A changed copy, in which each op knows the op that it was read as; or the graph itself."""
    notes: Notes
    refusals: Sequence[Finding] = ()


class Rewriter:
    """Changes a private copy of a graph, so the graph and its analysis stay as they are.

    Each method takes the ops and values of either. Queries see the edits so far, and answer with
    parts of the copy. A pattern gets an op of the copy, and so can read its operands directly.
    """

    def __init__(self, root: Op, registry: Registry, failed: Iterable[Op] = ()) -> None:
        """No pattern sees the `failed` ops, which break their rule."""
        self.registry = registry
        self.notes: Notes = {}
        self.refusals: list[Finding] = []
        self._draft = Draft(root, registry)
        self._failed = set(map(self.current, failed))
        self._constants: SharedConstants = {}

    @property
    def edits(self) -> int:
        """A count that grows with each change."""
        return self._draft.edits

    def current(self, part: Part) -> Part:
        return self._draft.current(part)

    def walk(self, op: Op | None = None) -> list[Op]:
        """An op and all inside it, in program order; by default the whole graph."""
        return list(self._draft.walk(self.current(op or self._draft.root)))

    def ops_in(self, block: Block) -> list[Op]:
        return self._draft.ops_in(self.current(block))

    def block_of(self, value: Value) -> Block | None:
        """Where the value is defined."""
        owner = self.current(value).owner
        return self._draft.blocks.get(owner) if isinstance(owner, Op) else owner

    def users(self, value: Value) -> list[Op]:
        return self._draft.uses.users(self.current(value))

    def uses(self, value: Value) -> list[Use]:
        return list(self._draft.uses.of(self.current(value)))

    def only_user(self, value: Value) -> Op | None:
        """The op that has the value's only use, if it obeys its rule."""
        uses = self._draft.uses.of(self.current(value))
        user = next(iter(uses))[0] if len(uses) == 1 else None
        return user if user and self.is_sound(user) else None

    def producer(self, value: Value, *names: str) -> Op | None:
        """The op that makes a value, if it has one of the names and obeys its rule."""
        op = self.current(value).owner
        return op if isinstance(op, Op) and op.name in names and self.is_sound(op) else None

    def constant_of(self, value: Value) -> Elements | None:
        return constant_of(self.current(value))

    def type_of(self, value: Value) -> Type:
        return self.current(value).type

    def is_retyped(self, value: Value) -> bool:
        """For a value of the graph itself."""
        return self.type_of(value) != value.type

    def entries(self, op: Op, name: str) -> Sequence[int] | None:
        """A list such as pad or perms, be it an attribute or a constant shape operand."""
        op = self.current(op)
        if (position := self._position(op, name)) is None:
            return found.values if isinstance(found := op.attributes.get(name), Integers) else None
        elements = constant_of(op.operands[position])
        return elements.integers() if elements else None

    def _position(self, op: Op, name: str) -> int | None:
        slots = self.registry.schemas[op.name].operands if op.name in self.registry.schemas else ()
        position = next((n for n, slot in enumerate(slots) if slot.name == name), None)
        if position is not None and any(slot.variadic for slot in slots[:position]):
            return position - len(slots) + len(op.operands)
        return position

    def is_sound(self, op: Op) -> bool:
        return not (op.template.is_unread or op in self._failed)

    def before(self, op: Op) -> Builder:
        return Builder(self._draft, self._constants, self.current(op), is_after=False)

    def after(self, op: Op) -> Builder:
        return Builder(self._draft, self._constants, self.current(op), is_after=True)

    def replace(self, op: Op, *values: Value) -> None:
        """Give the users of the op's results these values, and erase the op.

        An op that was built for the purpose takes the old op's name, comments and written types.
        """
        draft, op, values = self._draft, self.current(op), tuple(map(self.current, values))
        heir = values[0].owner if values else None
        is_built = isinstance(heir, Op) and heir.is_new and heir.source is op.as_read
        if isinstance(heir, Op) and is_built and not op.regions and self._can_move(heir, values):
            self.respell(op, heir.name, heir.operands, heir.attributes, heir.template.spelled)
            draft.erase(heir)
        else:
            for old, new in zip(op.results, values, strict=True):
                draft.substitute(old, new)
            draft.erase(op)

    def _can_move(self, op: Op, values: Sequence[Value]) -> bool:
        return tuple(op.results) == values and not any(map(self._draft.uses.of, values))

    def substitute(self, old: Value, new: Value) -> None:
        """Give the users of a value another, of any type."""
        self._draft.substitute(self.current(old), self.current(new))

    def erase(self, op: Op) -> None:
        self._draft.erase(self.current(op))

    def erase_if_dead(self, op: Op) -> None:
        """At the end, if it has no user and no effect. So does any op that loses its last user."""
        self._draft.maybe_dead.append(self.current(op))

    def erase_dead(self) -> list[Op]:
        """Now, and also the ops that never had a user. Gives what is gone."""
        ops = [op for op in self.walk() if op.results]
        self._draft.maybe_dead += ops
        self._draft.drop_dead()
        return [op for op in ops if op in self._draft.erased]

    def update(self, op: Op, **changes: Any) -> bool:
        """Set operands and attributes by name, and tell whether that is a change.

        A plain list serves for a shape operand as for an attribute.
        """
        op, attributes, edits = self.current(op), {}, self._draft.edits
        fields = self.registry.schemas[op.name].fields if op.name in self.registry.schemas else {}
        for name, value in changes.items():
            if type(value) in (list, tuple):
                value = [-1 if entry is None else entry for entry in value]
                if (old := self.entries(op, name)) is not None and value == list(old):
                    continue
            if (position := self._position(op, name)) is not None:
                self.set_operand(op, position, value)
            else:
                attributes[name] = attribute_for(fields.get(name), value)
        if attributes:
            self.respell(op, op.name, None, {**op.attributes, **attributes})
        return self._draft.edits > edits

    def set_operand(self, op: Op, position: int, value: Value | Sequence[Entry]) -> None:
        op = self.current(op)
        self._draft.set_operand(op, position % len(op.operands), self.before(op).value(value))

    def set_operands(self, op: Op, values: Sequence[Value]) -> None:
        self._draft.set_operands(self.current(op), [*map(self.current, values)])

    def respell(
        self,
        op: Op,
        name: str,
        operands: Sequence[Value] | None,
        attributes: Mapping[str, Attribute],
        spelled: Mapping[str, str] | None = None,
    ) -> None:
        """Make the op another with the same results. An attribute that stays keeps its text."""
        op = self.current(op)
        old = op.template
        if spelled is None:
            spelled = {
                key: text
                for key, value in attributes.items()
                for former, text in old.spelled.items()
                # Only data is known by its identity, and so can move to another name.
                if value is old.attributes.get(former)
                and (key == former or isinstance(value, Elements))
            }
        self._draft.set_template(
            op, Template(name, attributes, old.result_types, old.form, spelled)
        )
        if operands is not None:
            self.set_operands(op, operands)

    def retype(self, value: Value, written: Type) -> None:
        if (value := self.current(value)).type != written:
            self._draft.retype(value, written)

    def set_dims(self, value: Value, dims: Dims | None) -> None:
        if isinstance(written := self.type_of(value), TensorType):
            self.retype(value, written.with_dims(dims))

    def set_signature(self, function: Op, **sides: Iterable[Type]) -> None:
        """Takes `inputs`, `results` or both."""
        old = self.current(function).signature
        assert old is not None
        new = old._replace(**{side: tuple(types) for side, types in sides.items()})
        if new != old:
            self.update(function, function_type=new)

    def restate_signature(self, function: Op) -> None:
        """Make it say what the arguments and the returned values now are."""
        body = next(self.current(function).blocks())
        inputs, results = body.arguments, self.ops_in(body)[-1].operands
        self.set_signature(
            function, inputs=(v.type for v in inputs), results=(v.type for v in results)
        )

    def add_argument(self, block: Block, written: Type) -> Value:
        block = self.current(block)
        block.arguments = [*block.arguments, Value(written, block, len(block.arguments))]
        self._draft.edits += 1
        return block.arguments[-1]

    def set_arguments(
        self, block: Block, values: Sequence[Value], names: Sequence[str | None]
    ) -> None:
        """Give the block a new argument in the place of each value. Only a text can take this."""
        block, values = self.current(block), [*map(self.current, values)]
        if values != list(block.arguments):
            block.arguments = [Value(v.type, block, n, names[n]) for n, v in enumerate(values)]
            for old, new in zip(values, block.arguments, strict=True):
                self._draft.substitute(old, new)
            self._draft.edits += 1

    def move(self, ops: Sequence[Op], before: Op) -> None:
        """For ops of the graph itself. Only a text can take this."""
        self._draft.move([*map(self.current, ops)], self.current(before))

    def add_result(self, op: Op, written: Type) -> Value:
        op = self.current(op)
        op.results = [*op.results, Value(written, op, len(op.results))]
        self._draft.restate_results(op)
        return op.results[-1]

    def duplicate(self, function: Op) -> Op:
        """Add a copy of a function of the graph, as it was before any edit."""
        return self._draft.duplicate(function)

    def note(self, text: str, op: Op) -> None:
        self.notes.setdefault(text, []).append(op)

    def refuse(self, op: Op, code: Code, message: str, help: str | None = None) -> None:
        self.refusals.append(Finding(op, code, message, help=help))

    def apply(self, patterns: Sequence[Pattern]) -> None:
        """Run the patterns until none changes anything. An edit wakes the ops beside it."""
        draft = self._draft
        draft.touched.clear()
        work = deque(draft.walk(draft.root))
        waiting = set(work)
        while work:
            waiting.remove(op := work.popleft())
            edits = draft.edits
            for rewrite, names in patterns if op not in draft.erased and self.is_sound(op) else ():
                if not names or op.name in names:
                    rewrite(op, self)
                    if draft.edits > edits:
                        break
            if draft.edits > edits:
                draft.drop_dead()
                for other in self._woken():
                    if other not in waiting:
                        waiting.add(other)
                        work.append(other)

    def _woken(self) -> Iterable[Op]:
        draft = self._draft
        touched, draft.touched = dict.fromkeys(draft.touched), []
        for op in touched:
            yield op
            for value in op.results:
                yield from draft.uses.users(value)

    def finish(self) -> Patch:
        """Drops the ops that have died. The rewriter cannot be used after it."""
        return Patch(self._draft.finished(), self.notes, self.refusals)
