"""Turns facts into the types and casts to write, so that the output stays valid for upstream."""

from collections.abc import Container, Iterator, Sequence

from tosalint.analysis.frames import Frame, by_owner, common, reachable
from tosalint.analysis.result import Result
from tosalint.analysis.symbols import has_sound_body
from tosalint.diagnostics.record import Diagnostic
from tosalint.graph.constants import constant_of
from tosalint.graph.ops import CAST, RETURN_OF, Op, Value
from tosalint.graph.types import Dims, ShapeType, TensorType, dims_of
from tosalint.rewrite.rewriter import Rewriter
from tosalint.rules.core.description import Description
from tosalint.rules.core.facts import static_part
from tosalint.rules.core.quirks import Quirk
from tosalint.transforms.casts import Casts
from tosalint.transforms.checked import Checked


def keeps(inferred: Dims | None, written: Dims | None) -> bool:
    """Whether the inferred dims hold all that the written ones say."""
    if inferred is None or written is None:
        return written is None
    pairs = zip(inferred, written, strict=False)
    return len(inferred) == len(written) and all(old in (None, new) for new, old in pairs)


def own_ops(owner: Op, others: Container[Op]) -> Iterator[Op]:
    """The ops of a function or module, less those of the functions and modules inside it."""
    stack = owner.children()[::-1]
    while stack:
        op = stack.pop()
        if not op.regions:
            yield op
        elif op not in others and not op.is_function:
            yield op
            stack += op.children()[::-1]


def infer(model: Checked, convert_results: bool) -> list[Diagnostic]:
    if errors := model.errors():
        return errors
    rewriter = Rewriter(model.result.root, model.result.registry)
    refine(rewriter, model.result, convert_results)
    return model.commit(rewriter.finish())


def refine(
    rewriter: Rewriter, result: Result, convert_results: bool, static: Container[Op] | None = None
) -> None:
    """`static` names the only functions to refine, and has their casts and shapes refined too."""
    _Refinement(rewriter, result, static).run(convert_results)


class _Refinement:
    def __init__(self, rewriter: Rewriter, result: Result, static: Container[Op] | None) -> None:
        self._rewriter, self._result, self._static = rewriter, result, static
        self._casts = Casts(rewriter)
        self._frames = by_owner(reachable(result.roots))
        self._wanted: dict[tuple[Op, int], tuple[Dims | None, Sequence[Frame]]] = {}
        """The dims that an operand must be written with."""
        self._merged: dict[tuple[object, ...], Dims | None] = {}

    def run(self, convert_results: bool) -> None:
        for function in filter(self._is_chosen, self._frames) if convert_results else ():
            self._convert_results(function)
        for owner, frames in self._frames.items():
            self._refine_all(owner, frames)
        for (user, position), (dims, runs) in self._wanted.items():
            value = user.operands[position]
            if dims != self._current(value):
                narrows = not keeps(self._inferred(value, runs), dims)
                self._casts.supply(user, position, dims, shared=not narrows)
        self._casts.drop_needless()

    def _is_chosen(self, owner: Op) -> bool:
        return self._static is None or owner in self._static

    def _inferred(self, value: Value, frames: Sequence[Frame]) -> Dims | None:
        facts = [frame.facts.get(value) for frame in frames]
        key = (value.type, *facts)
        if key not in self._merged:
            found = common([None if fact is None else static_part(fact) for fact in facts])
            fits = isinstance(value.type, TensorType) and keeps(found, value.type.dims)
            self._merged[key] = found if fits else dims_of(value.type)
        return self._merged[key]

    def _current(self, value: Value) -> Dims | None:
        return dims_of(self._rewriter.type_of(value))

    def _convert_results(self, function: Op) -> None:
        table, signature = self._result.tables.get(function), function.signature
        if not (table and signature and has_sound_body(function)):
            return
        lasts = [block.ops[-1] for block in function.blocks() if block.ops]
        returns = [op for op in lasts if op.name in RETURN_OF.values()]
        if function.symbol in table.escaped or not all(map(self._is_sound, returns)):
            return
        results = []
        for index, written in enumerate(signature.results):
            dims = common(
                [self._inferred(op.operands[index], self._frames[function]) for op in returns]
            )
            is_better = isinstance(written, TensorType) and keeps(dims, written.dims)
            results.append(
                written.with_dims(dims)
                if is_better and isinstance(written, TensorType)
                else written
            )
        self._rewriter.set_signature(function, results=results)

    def _is_sound(self, op: Op) -> bool:
        return not op.template.is_unread and op not in self._result.failed

    def _result_dims(self, function: Op) -> list[Dims | None]:
        signature = self._rewriter.current(function).signature
        return [dims_of(written) for written in signature.results] if signature else []

    def _refine_all(self, owner: Op, frames: Sequence[Frame]) -> None:
        is_chosen, result = self._is_chosen(owner), self._result
        flexible = {CAST, *result.registry.added}
        for op in own_ops(owner, self._frames):
            rule = result.registry.of(op) if op not in result.failed else None
            if rule and op.name == CAST:
                self._casts.existing.append(op)
            if not (rule and is_chosen and (op.dialect == "tosa" or op.name in flexible)):
                self._hold(op, owner, frames)
                continue
            if self._static is None and self._is_settled(op):
                continue
            self._refine(op, frames)
            if rule.quirk:
                self._avoid(rule.quirk, op, frames)
            if rule.result_shape or self._static is not None:
                self._fold_shapes(op, rule, frames)

    def _is_settled(self, op: Op) -> bool:
        """Whether none of its types can change. That of a call's result follows the callee."""
        for value in (*op.operands, *op.results):
            is_open = isinstance(value.type, TensorType) and not value.type.is_static
            if is_open or value.owner in self._result.callees:
                return False
        return not op.regions

    def _refine(self, op: Op, frames: Sequence[Frame]) -> None:
        """TOSA ops take any compatible type."""
        for position, value in enumerate(op.operands):
            if op.name != CAST and self._keeps_its_type(value):
                self._need(op, position, self._inferred(value, frames), frames)
        if op.name != CAST or self._static is not None:
            for value in op.results:
                self._rewriter.set_dims(value, self._inferred(value, frames))
        for value in (value for block in op.blocks() for value in block.arguments):
            self._rewriter.set_dims(value, self._inferred(value, frames))
        if op.name == "tosa.while_loop":
            # The custom syntax has no place for the condition's types: they are the operands'.
            pairs = zip(op.operands, op.regions[0][0].arguments, strict=True)
            for position, (operand, argument) in enumerate(pairs):
                if operand.type == argument.type and operand.owner not in self._result.callees:
                    self._rewriter.set_dims(argument, self._current(operand))
                else:
                    self._need(op, position, self._current(argument), frames)

    def _keeps_its_type(self, value: Value) -> bool:
        """Whether only a cast can give a user what is known of the value, and one is wanted."""
        if self._static is None or value.owner in self._result.callees:
            return value.owner in self._result.callees
        rule = self._result.registry.of(value.maker) if value.maker else None
        return bool(
            rule and rule.schema.is_foreign and rule.name not in self._result.registry.added
        )

    def _hold(self, op: Op, owner: Op, frames: Sequence[Frame]) -> None:
        """All other ops may need the very types that they have, or that a signature has."""
        wanted = [dims_of(value.type) for value in op.operands]
        if op.name in RETURN_OF.values() and owner.signature and self._is_sound(op):
            wanted = self._result_dims(owner)
        elif (callee := self._result.callees.get(op)) and callee.signature:
            wanted = [dims_of(written) for written in callee.signature.inputs]
            for value, dims in zip(op.results, self._result_dims(callee), strict=False):
                self._rewriter.set_dims(value, dims)
        for position, dims in enumerate(wanted[: len(op.operands)]):
            self._need(op, position, dims, frames)

    def _need(self, user: Op, position: int, dims: Dims | None, frames: Sequence[Frame]) -> None:
        if isinstance(user.operands[position].type, TensorType):
            self._wanted[user, position] = dims, frames

    def _avoid(self, quirk: Quirk, op: Op, frames: Sequence[Frame]) -> None:
        """Keep valid what upstream would refuse with the new types; at best, keep the result."""
        operands = [
            self._wanted[op, position][0]
            if (op, position) in self._wanted
            else self._current(value)
            for position, value in enumerate(op.operands)
        ]
        result = self._current(op.results[0])
        if not quirk(op, operands, result):
            return
        before = [dims_of(value.type) for value in op.operands]
        ranked = [(None,) * len(result or ()) if dims is None else dims for dims in operands]
        for inputs, output in (
            (before, result),
            (ranked, result),
            (before, dims_of(op.results[0].type)),
        ):
            if not quirk(op, inputs, output):
                self._rewriter.set_dims(op.results[0], output)
                for position, dims in enumerate(inputs):
                    self._need(op, position, dims, frames)
                break

    @staticmethod
    def _entries(shape: Value, frames: Sequence[Frame]) -> Dims:
        return common([static_part(frame.facts[shape]) for frame in frames]) or ()

    def _fold_shapes(self, op: Op, rule: Description, frames: Sequence[Frame]) -> None:
        """Lowerings cannot take a -1 for a size that the result's type has."""
        if rule.makes_shape and None not in self._entries(op.results[0], frames):
            return  # its users get a constant instead
        for position, value in enumerate(op.operands):
            if not isinstance(value.type, ShapeType):
                continue
            is_constant = constant_of(value) is not None
            is_new = any(map(self._rewriter.is_retyped, (op.operands[0], *op.results)))
            if self._static is None and not (is_constant and is_new):
                continue
            known = entries = self._entries(value, frames)
            if rule.result_shape and position == len(op.operands) - 1:
                dims = self._current(op.results[0]) or entries
                known = tuple(new or old for new, old in zip(dims, entries, strict=True))
            if None not in known and (known != entries or not is_constant):
                self._rewriter.set_operand(op, position, known)
