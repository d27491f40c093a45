"""Finds each op that a device cannot run. Its compiler stops at the first, and names no place."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from tosalint.analysis.findings import Finding, Remark
from tosalint.devices.vela import Answer
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import counted
from tosalint.graph.constants import constant_of
from tosalint.graph.ops import Block, Op, Value
from tosalint.graph.types import TensorType
from tosalint.graph.uses import Uses
from tosalint.rewrite.rewriter import Rewriter
from tosalint.rules.core.registry import Registry
from tosalint.transforms.cut.part import can_cross, carve, homes, in_reach, is_static, upstream
from tosalint.transforms.cut.symbols import Members, make_public
from tosalint.transforms.reduce.halving import dispensable

Ask = Callable[[Iterable[Op]], list[Answer]]
"""The answers for several modules."""
Group = tuple[Op, ...]
"""Ops of one block."""
_MOST_ELEMENTS = 8
"""A constant with more is a weight, whose values do not decide whether an op can run."""
_MOST_REMARKS = 5


class _Model(NamedTuple):
    root: Op
    function: Op
    fixed: Collection[Op]
    """The ops that the compiler computes itself, as they depend on constants alone."""


def _is_accumulator(value: Value) -> bool:
    """An integer too wide for memory exists only on its way into a rescale."""
    written = value.type
    return isinstance(written, TensorType) and written.element.is_int(48)


def _leaves(value: Value, group: Collection[Op], uses: Uses) -> bool:
    """Whether it is a result of the group's module: what another op reads must be in memory."""
    users = uses.users(value)
    return can_cross(value) and not (users and all(user in group for user in users))


class Placement:
    def __init__(self, root: Op, registry: Registry, device: str, ask: Ask) -> None:
        self._root, self._registry, self._device, self._ask = root, registry, device, ask
        self._uses, self._fixed = Uses(root.walk()), set[Op]()
        for op in root.walk():
            is_known = bool(op.operands) and all(v.owner in self._fixed for v in op.operands)
            if is_static(op, registry) or (is_known and not registry.has_effects(op)):
                self._fixed.add(op)

    def findings(self, entry: Op, whole: Answer) -> list[Finding]:
        """For a function that the device does not run as a whole."""
        called = Members(self._root).needed_by(entry.walk())
        refused: dict[Op, Answer] = {}
        for function in sorted({entry, *called}, key=lambda op: op.number):
            blocks = homes(function).values() if function.is_function else ()
            for block in dict.fromkeys(blocks):
                refused |= self._refused_in(_Model(self._root, function, self._fixed), block)
        return [
            self._finding(op, answer)
            for op, answer in refused.items()
            if refused.keys().isdisjoint(op.walk()[1:])
        ] or [self._refused_together(entry, whole)]

    def _finding(self, op: Op, answer: Answer) -> Finding:
        data = ", ".join(str(v.type) for v in op.operands if v.owner not in self._fixed)
        message = f"cannot run on {self._device}" + f" for {data}" * bool(data)
        details = [answer.objection or ""]
        return Finding(op, Code.DEVICE_UNSUPPORTED, message, details, help=answer.help)

    def _refused_in(self, model: _Model, block: Block) -> dict[Op, Answer]:
        ops = [op for op in block.ops[:-1] if op not in self._fixed]
        alone = self._answers(model, block, {op: (op,) for op in ops})
        passing = {op for op in ops if not alone[op].objection}
        # The compiler may merge an op into a neighbour, such as a convolution into its rescale.
        groups = {op: self._with_neighbours(op, passing, alone) for op in ops if op not in passing}
        joined = self._answers(model, block, groups)
        refused = {op: alone[op] for op in groups if joined[op].objection}
        return {
            op: answer
            for op, answer in refused.items()
            if not any(_is_accumulator(value) and value.owner in refused for value in op.operands)
        }

    def _with_neighbours(self, op: Op, passing: set[Op], block: Collection[Op]) -> Group:
        links = [(value, value.owner) for value in op.operands]
        links += [(value, user) for value in op.results for user in self._uses.users(value)]
        others = {
            other
            for value, other in links
            if isinstance(other, Op)
            if other in passing or (other in block and _is_accumulator(value))
        }
        return tuple(sorted({op, *others}, key=lambda found: found.number))

    def _key(self, group: Group) -> Hashable:
        """Equal for groups that the compiler treats alike."""

        def source(value: Value) -> Hashable:
            data, maker = constant_of(value), value.owner
            if data and data.count <= _MOST_ELEMENTS:
                return tuple(data.stored or ())
            return (group.index(maker), value.index) if maker in group else maker in self._fixed

        return tuple(
            op
            if op.regions
            else (
                op.name,
                repr(op.attributes),
                *((value.type, source(value)) for value in op.operands),
                *((value.type, _leaves(value, group, self._uses)) for value in op.results),
            )
            for op in group
        )

    def _answers(self, model: _Model, block: Block, groups: dict[Op, Group]) -> dict[Op, Answer]:
        keys = {op: self._key(group) for op, group in groups.items()}
        distinct = {key: groups[op] for op, key in keys.items()}
        parts = self._parts(model, block, [*distinct.values()]) if distinct else ()
        answers = dict(zip(distinct, self._ask(parts), strict=True))
        return {op: answers[key] for op, key in keys.items()}

    def _parts(self, model: _Model, block: Block, groups: Sequence[Group]) -> Iterator[Op]:
        """A module for each group. Cutting by halves copies an op a few times, not for each."""
        rewriter, wanted = Rewriter(model.root, self._registry), {op for g in groups for op in g}
        ops, uses = in_reach(model.function, block), Uses(model.function.walk())
        kept = upstream(wanted, {op for op in ops if op in model.fixed})
        made = (value for op in ops if op in wanted for value in op.results)
        outputs = [value for value in made if _leaves(value, wanted, uses)]
        carve(rewriter, model.function, [op for op in ops if op in kept], (), outputs)
        make_public(rewriter, model.function)
        Members(model.root).keep_only(rewriter, [model.function])
        function, fixed = rewriter.current(model.function), set(map(rewriter.current, model.fixed))
        groups = [tuple(map(rewriter.current, group)) for group in groups]
        smaller = _Model(rewriter.finish().root, function, fixed)
        if middle := len(groups) // 2:
            for half in (groups[:middle], groups[middle:]):
                yield from self._parts(smaller, next(function.blocks()), half)
        else:
            yield smaller.root

    def _refused_together(self, entry: Op, whole: Answer) -> Finding:
        """No op is at fault by itself, so find a few that get the whole model's objection."""
        body, model = next(entry.blocks()), _Model(self._root, entry, self._fixed)
        ops = [op for op in body.ops[:-1] if op not in self._fixed]

        def holds(gone: set[Op]) -> bool:
            group = tuple(op for op in ops if op not in gone)
            return bool(group) and self._ask(self._parts(model, body, [group]))[0] == whole

        gone = dispensable(ops, holds)
        *others, last = [op for op in ops if op not in gone] or [entry]
        found = self._finding(last, whole)
        if not others:
            return found
        remarks = [Remark(op, f"this '{op.name}' is one of them") for op in others[-_MOST_REMARKS:]]
        message = f"{found.message} together with {counted(len(others), 'other op')}"
        return found._replace(message=message, remarks=remarks)
