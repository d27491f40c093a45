"""Traces a number in a message back to where it was set, past the ops that only hand it on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tosalint.analysis.findings import Remark
from tosalint.analysis.frames import Frame
from tosalint.graph.ops import Block, Op, Value
from tosalint.rules.core.description import same_axis
from tosalint.rules.core.facts import Fact, Tensor, sizes_in
from tosalint.rules.core.registry import Registry
from tosalint.rules.core.violation import Source, Violation
from tosalint.solver.forms import resolve
from tosalint.tuples import NamedTuple

Callers = Sequence[tuple[Frame, Op]]
"""The calls that led to a frame, the outermost first."""


class _Dim(NamedTuple):
    frame: Frame
    value: Value
    axis: int | None
    """None for the whole shape."""

    @property
    def fact(self) -> Fact | None:
        return self.frame.facts.get(self.value)

    def equals(self, other: _Dim) -> bool:
        ours, theirs = self.fact, other.fact
        if not (isinstance(ours, Tensor) and isinstance(theirs, Tensor)):
            return False
        if self.axis is None or other.axis is None:
            return (ours.dims, ours.element.name) == (theirs.dims, theirs.element.name)
        if not (0 <= self.axis < len(sizes_in(ours)) and 0 <= other.axis < len(sizes_in(theirs))):
            return False
        size, earlier = sizes_in(ours)[self.axis], sizes_in(theirs)[other.axis]
        # A number that was a symbol in the operand has been set by this op.
        return size == earlier or (not isinstance(size, int) and resolve(size) == resolve(earlier))


class Provenance:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._firsts: dict[_Dim, _Dim] = {}
        """Where a dim enters its function or is set; many errors may ask for one long chain."""
        self._earlier: dict[_Dim, _Dim] = {}

    def remarks(self, op: Op, violation: Violation, frame: Frame, callers: Callers) -> list[Remark]:
        texts: dict[tuple[Op, str], list[str]] = {}
        for text, operand, axis in violation.sources:
            if place := self._place(self._origin(_Dim(frame, op.operands[operand], axis), callers)):
                texts.setdefault(place, []).append(text)
        remarks = [
            Remark(setter, f"{' and '.join(sizes)} come{'s' * (len(sizes) == 1)} from {source}")
            for (setter, source), sizes in texts.items()
        ]
        for other in violation.restrictors:
            if isinstance(other, Op):
                text = f"this '{other.name}' has already restricted the same size"
                remarks.append(Remark(other, text))
        return remarks

    def setter(self, op: Op, source: Source, frame: Frame, callers: Callers) -> Value:
        """The last value of the trail, without a walk along it."""
        return self._origin(_Dim(frame, op.operands[source.operand], source.axis), callers).value

    def trail(self, op: Op, source: Source, frame: Frame, callers: Callers) -> Iterator[Value]:
        """The values that handed a number on, from the op's operand back to where it was set."""
        dim, seen = _Dim(frame, op.operands[source.operand], source.axis), set[_Dim]()
        first = self._origin(dim, callers)
        while dim not in seen:
            seen.add(dim)
            yield dim.value
            dim = dim if dim == first else self._earlier.get(dim, dim)

    def _origin(self, dim: _Dim, callers: Callers) -> _Dim:
        stack, entered = list(callers), set[tuple[Op, int | None]]()
        while True:
            dim = self._first_in_frame(dim)
            owner, index = dim.value.owner, dim.value.index
            if (
                isinstance(owner, Op)
                and owner in dim.frame.calls
                and (owner, dim.axis) not in entered
            ):
                # A call tree can be exponentially large, so each call is entered once.
                entered.add((owner, dim.axis))
                stack.append((dim.frame, owner))
                frame = dim.frame.calls[owner]
                values = next(frame.owner.blocks()).ops[-1].operands if frame.returned else ()
            elif isinstance(owner, Block) and owner.parent is dim.frame.owner and stack:
                frame, call = stack.pop()
                values = call.operands
            else:
                return dim
            if index >= len(values) or not dim.equals(
                earlier := _Dim(frame, values[index], dim.axis)
            ):
                return dim
            self._earlier[dim] = dim = earlier

    def _first_in_frame(self, dim: _Dim) -> _Dim:
        chain = {dim: None}
        while dim not in self._firsts:
            earlier = next(filter(dim.equals, self._candidates(dim)), None)
            if earlier is None or earlier in chain:
                break
            self._earlier[dim] = earlier
            chain[dim := earlier] = None
        first = self._firsts.get(dim, dim)
        self._firsts.update(dict.fromkeys(chain, first))
        return first

    def _candidates(self, dim: _Dim) -> Iterator[_Dim]:
        frame, value, axis = dim
        op = value.maker
        description = self._registry.of(op) if op else None
        if op is None or description is None or description.role in ("call", "external"):
            return
        if isinstance(value.owner, Block):
            passed = op.operands[-len(value.owner.arguments) :]
        elif op.regions:
            passed = op.children()[-1].operands if op.children() else ()
        else:
            facts = [frame.facts.get(operand) for operand in (value, *op.operands)]
            result, *shapes = (sizes_in(fact) if fact else () for fact in facts)
            if axis is None and description.hands_on is same_axis:
                yield from (_Dim(frame, operand, None) for operand in op.operands)
            elif axis is not None and axis < len(result):
                for position, other in (
                    description.hands_on(op, shapes, result, axis) if shapes else ()
                ):
                    if position < len(shapes):
                        yield _Dim(frame, op.operands[position], other)
            return
        yield from (_Dim(frame, source, axis) for source in passed[value.index : value.index + 1])

    def _place(self, dim: _Dim) -> tuple[Op, str] | None:
        owner = dim.value.owner
        if isinstance(owner, Block):
            parent = owner.parent
            if parent.template.is_unread:
                return parent, f"{dim.value.name}, which this '{parent.name}' binds"
            whose = f"@{parent.symbol}" if parent.symbol else f"this '{parent.name}'"
            return parent, f"argument {dim.value.index} of {whose}"
        if owner is None or owner.template.form == "broken":
            return None
        change, description = "", self._registry.of(owner)
        if dim.axis is not None and description and description.role != "view" and owner.operands:
            before, after = dim.frame.facts.get(owner.operands[0]), dim.fact
            if before and after and dim.axis < len(sizes_in(before)) == len(sizes_in(after)):
                old, new = sizes_in(before)[dim.axis], sizes_in(after)[dim.axis]
                if isinstance(old, int) and old != new:
                    change = f", whose input has {old}"
        return owner, f"this '{owner.name}'{change}"
