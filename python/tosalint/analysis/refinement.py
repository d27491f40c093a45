"""Turns facts into the types and casts to write, so that the output stays valid for upstream."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from tosalint.analysis.frames import Frame, by_owner, common, reachable
from tosalint.analysis.symbols import has_sound_body
from tosalint.analysis.walker import Analysis
from tosalint.graph.ops import Op, Template, Value
from tosalint.graph.types import Dims, TensorType, Type
from tosalint.rules import RULES
from tosalint.rules.facts import static_part

CAST = "tensor.cast"
_FLEXIBLE = {name for name in RULES if name.startswith("tosa.")}


class Use(NamedTuple):
    """An operand that must be given a value of other dims than its own."""

    user: Op
    position: int
    dims: Dims | None
    narrows: bool
    """Whether the dims say more than is known of the value, and so hold only at this user."""


def _dims(written: Type) -> Dims | None:
    return written.dims if isinstance(written, TensorType) else None


def _keeps(inferred: Dims | None, written: Dims | None) -> bool:
    """Whether the inferred dims hold all that the written ones say."""
    if inferred is None or written is None:
        return written is None
    pairs = zip(inferred, written, strict=False)
    return len(inferred) == len(written) and all(old in (None, new) for new, old in pairs)


def _is_flexible(op: Op) -> bool:
    """TOSA ops take any compatible type; all others may need the very type that they have."""
    return op.template.name in _FLEXIBLE


def own_ops(owner: Op, others: Container[Op]) -> Iterator[Op]:
    """The ops of a function or module, less those of the functions and modules inside it."""
    stack = [op for block in reversed(list(owner.blocks())) for op in reversed(block.ops)]
    while stack:
        op = stack.pop()
        if not op.regions:
            yield op
        elif op not in others and op.name != "func.func":
            yield op
            stack += [
                inner for block in reversed(list(op.blocks())) for inner in reversed(block.ops)
            ]


class Refinement:
    """Every change to make. Nothing is written until all of it is known."""

    def __init__(
        self, analysis: Analysis, convert_results: bool, specialized: Container[Op] | None = None
    ) -> None:
        """`specialized` names the only functions to refine, and has their casts refined too."""
        self.types: dict[Value, Dims | None] = {}
        self.results: dict[Op, list[Dims | None]] = {}
        """The new result dims of functions."""
        self._wanted: dict[tuple[Op, int], tuple[Dims | None, Sequence[Frame]]] = {}
        self._merged: dict[tuple[object, ...], Dims | None] = {}
        self._analysis = analysis
        self._specialized = specialized
        self._frames = by_owner(reachable(analysis.roots))
        if convert_results:
            for function in filter(self._is_chosen, self._frames):
                self._convert_results(function)
        for owner, frames in self._frames.items():
            self._refine_all(owner, frames)
        self.uses = [
            Use(
                user,
                position,
                dims,
                not _keeps(self._inferred(user.operands[position], runs), dims),
            )
            for (user, position), (dims, runs) in self._wanted.items()
            if dims != self._current(user.operands[position])
        ]

    def _is_chosen(self, owner: Op) -> bool:
        return self._specialized is None or owner in self._specialized

    def _inferred(self, value: Value, frames: Sequence[Frame]) -> Dims | None:
        facts = [frame.facts.get(value) for frame in frames]
        key = (value.type, *facts)
        if key not in self._merged:
            found = common([None if fact is None else static_part(fact) for fact in facts])
            fits = isinstance(value.type, TensorType) and _keeps(found, value.type.dims)
            self._merged[key] = found if fits else _dims(value.type)
        return self._merged[key]

    def _current(self, value: Value) -> Dims | None:
        return self.types[value] if value in self.types else _dims(value.type)

    def _retype(self, value: Value, dims: Dims | None) -> None:
        if isinstance(value.type, TensorType) and dims != value.type.dims:
            self.types[value] = dims

    def _convert_results(self, function: Op) -> None:
        table, signature = self._analysis.tables.get(function), function.signature
        if (
            not (table and signature and has_sound_body(function))
            or function.symbol in table.escaped
        ):
            return
        lasts = [block.ops[-1] for block in function.blocks() if block.ops]
        returns = [op for op in lasts if op.name == "func.return"]
        written = [_dims(result) for result in signature.results]
        inferred = [
            common([self._inferred(op.operands[n], self._frames[function]) for op in returns])
            for n in range(len(written))
        ]
        refined = [
            new if _keeps(new, old) else old for new, old in zip(inferred, written, strict=True)
        ]
        if refined != written:
            self.results[function] = refined

    def _result_dims(self, function: Op) -> list[Dims | None]:
        signature = function.signature
        return self.results.get(function) or [*map(_dims, signature.results if signature else ())]

    def _refine_all(self, owner: Op, frames: Sequence[Frame]) -> None:
        is_simple = self._is_chosen(owner) and len(frames) == 1 and not self._analysis.callees
        # Like ops share the very same fact, so most need nothing but the first one's answer.
        firsts: dict[tuple[Template, int], Value] = {}
        facts, types = frames[0].facts, self.types
        for op in own_ops(owner, self._frames):
            if is_simple and op.template.name in _FLEXIBLE and len(op.results) == 1:
                value = op.results[0]
                first = firsts.setdefault((op.template, id(facts[value])), value)
                if first is not value and not op.regions:
                    if first in types:
                        types[value] = types[first]
                    continue
            self._refine(op, owner, frames)

    def _refine(self, op: Op, owner: Op, frames: Sequence[Frame]) -> None:
        if self._is_chosen(owner) and (_is_flexible(op) or op.name == CAST):
            for position, value in enumerate(op.operands if self._analysis.callees else ()):
                if value.owner in self._analysis.callees and op.name != CAST:
                    self._need(op, position, self._inferred(value, frames), frames)
            if op.name != CAST or self._specialized is not None:
                for value in op.results:
                    self._retype(value, self._inferred(value, frames))
            if op.regions:
                self._refine_arguments(op, frames)
            return
        wanted = [_dims(value.type) for value in op.operands]
        if op.name == "func.return" and owner.signature:
            wanted = self._result_dims(owner)
        elif (callee := self._analysis.callees.get(op)) and callee.signature:
            wanted = [_dims(written) for written in callee.signature.inputs]
            for value, dims in zip(op.results, self._result_dims(callee), strict=False):
                self._retype(value, dims)
        for position, dims in enumerate(wanted[: len(op.operands)]):
            self._need(op, position, dims, frames)

    def _refine_arguments(self, op: Op, frames: Sequence[Frame]) -> None:
        for block in op.blocks():
            for value in block.arguments:
                self._retype(value, self._inferred(value, frames))
        if op.name == "tosa.while_loop":
            # The custom syntax has no place for the condition's types: they are the operands'.
            arguments = op.regions[0][0].arguments
            for position, (operand, argument) in enumerate(
                zip(op.operands, arguments, strict=True)
            ):
                if operand.type == argument.type and operand.owner not in self._analysis.callees:
                    self.types.pop(argument, None)
                    self._retype(argument, self._current(operand))
                else:
                    self._need(op, position, self._current(argument), frames)

    def _need(self, user: Op, position: int, dims: Dims | None, frames: Sequence[Frame]) -> None:
        if isinstance(user.operands[position].type, TensorType):
            self._wanted[user, position] = dims, frames
