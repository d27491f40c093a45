"""Follows a wrong tensor back to the first op that goes wrong."""

from collections.abc import Callable, Iterable, Sequence
from heapq import heappop, heappush
from operator import attrgetter
from typing import NamedTuple

from tosalint.evaluate.comparing.pairing import Likeness, Pairing, has_same_dims
from tosalint.evaluate.comparing.trace import Tensor
from tosalint.graph.attributes import Elements
from tosalint.graph.ops import Op

_number = attrgetter("number")


class Pair(NamedTuple):
    ours: Tensor
    theirs: Tensor
    """What stands in its place in the original."""

    @property
    def is_same_op(self) -> bool:
        """Whether only the operands can make them differ."""
        ours, theirs = self.ours.op, self.theirs.op
        if not (ours and theirs and ours.name == theirs.name):
            return False
        counts = len(self.ours.operands), len(self.theirs.operands)
        return counts[0] == counts[1] > 0 and not changed_attributes(ours, theirs)

    def operands(self) -> list["Pair"]:
        return [*map(Pair, self.ours.operands, self.theirs.operands)]

    def unmoved(self) -> "Pair":
        return Pair(self.ours.unmoved, self.theirs.unmoved)


def changed_attributes(ours: Op, theirs: Op) -> list[str]:
    """One that only one op has is taken for a default, which one printer writes and another not."""
    return [
        name
        for name, value in ours.attributes.items()
        if not isinstance(value, Elements) and theirs.attributes.get(name, value) != value
    ]


def _upstream(starts: Iterable[Tensor], admits: Callable[[Tensor], bool]) -> list[Tensor]:
    """These, and what leads to them through tensors that are admitted, the earliest first."""
    waiting = list(starts)
    seen = set(waiting)
    for tensor in waiting:
        for operand in tensor.operands:
            if operand not in seen and operand.op and admits(operand):
                seen.add(operand)
                waiting.append(operand)
    return sorted(waiting, key=_number)


class Blame:
    def __init__(self, original: Sequence[Tensor], likeness: Likeness) -> None:
        self._original, self._likeness = original, likeness
        self.pairing = Pairing(original, likeness)

    def cause(self, wrong: Pair) -> Pair:
        """The first tensor without a partner that leads to the wrong one by no tensor with one."""
        pairing = self.pairing
        suspects = _upstream([wrong.ours], pairing.is_suspect)
        new = [tensor for tensor in suspects if pairing.is_new(tensor)]
        # Constants stand early, and a fold makes new ones that are right.
        first = next((tensor for tensor in new if tensor.varies), new[0] if new else None)
        if first is None:
            return self._behind(wrong) or wrong
        pair = wrong if first is wrong.ours else self.with_counterpart(first, wrong.theirs)
        return (pair.is_same_op and self._in_operand(pair)) or pair

    def _in_operand(self, pair: Pair) -> Pair | None:
        """The op is as it was, so one of its operands may be to blame."""
        changed = [found for found in pair.operands() if not self._likeness.same_order(*found)]
        replaced = [found for found in changed if not self._likeness.same_values(*found)]
        # With other dims, another order is only another layout.
        changed = replaced or [found for found in changed if has_same_dims(*found)] or changed
        return self._behind(changed[0]) if len(changed) == 1 else None

    def _behind(self, pair: Pair) -> Pair | None:
        """The op that has given a tensor other values, or another order, than its place needs."""
        pairing, ours = self.pairing, pair.ours
        if ours.op and pairing.is_new(ours):
            first = _upstream([ours], pairing.is_new)[0]
            return pair if first is ours else self.with_counterpart(first, pair.theirs)
        if pairing.is_shuffled(ours):
            moved = _upstream([ours], lambda tensor: not pairing.partners(tensor).in_order)
            first = next(filter(pairing.is_shuffled, moved))
            alike = pairing.partners(first).in_any_order
            found = min(alike, key=lambda t: (not has_same_dims(first, t), t.name != first.name))
            return Pair(first, found)
        # An op that has come to do nothing has a partner: that of its operand.
        is_altered = ours.name == pair.theirs.name and not pair.is_same_op
        return pair if is_altered and ours.operands else None

    def with_counterpart(self, ours: Tensor, wanted: Tensor) -> Pair:
        """The likest op between the partners of the operands and the tensor that was wanted."""
        sources = [operand for operand in ours.operands if operand.varies] or ours.operands
        starts = {t for source in sources for t in self.pairing.partners(source).in_any_order}
        partners = {
            t for source in ours.operands for t in self.pairing.partners(source).in_any_order
        }
        steps = dict.fromkeys(starts, 0)
        for tensor in _upstream([wanted], lambda _: True):
            if near := [steps[operand] for operand in tensor.operands if operand in steps]:
                steps[tensor] = min(near) + (not tensor.is_view)
            elif not (tensor.operands or sources):
                steps[tensor] = wanted.number - tensor.number

        def unlikeness(theirs: Tensor) -> tuple[object, ...]:
            is_near = theirs.name == ours.name and (steps[theirs] <= 3 or not sources)
            shared = len(partners.intersection(theirs.operands))
            return theirs.size != ours.size, not is_near, theirs.is_view, steps[theirs], -shared

        found = min((t for t in steps if t not in starts), key=unlikeness, default=wanted)
        return Pair(ours, found)


def hidden_difference(results: Iterable[Pair], likeness: Likeness) -> Pair | None:
    """A tensor that differs, although the ops from there to the equal results are the same.

    It must be the only one. Two differences can make up for each other, as in a regrouped sum.
    """
    waiting: list[tuple[int, Pair]] = []
    seen: dict[Tensor, Pair] = {}
    differing: set[Pair] = set()

    def visit(pair: Pair) -> None:
        pair = pair.unmoved()
        if seen.get(pair.ours) != pair and not likeness.same_values(*pair):
            differing.add(pair)
        if pair.ours not in seen:
            seen[pair.ours] = pair
            heappush(waiting, (-pair.ours.number, pair))

    for pair in results:
        visit(pair)
    found = None
    while waiting:
        pair = heappop(waiting)[1]
        operands = pair.operands() if pair.is_same_op else []
        if pair not in differing:
            operands = [operand for operand in operands if operand.ours.varies]
        elif operands and all(likeness.same_order(*operand) for operand in operands):
            operands = []  # the op has only magnified the rounding before it
            found = None
        else:
            found = pair if len(differing) == 1 and pair.ours.varies else found
            if not operands or all(likeness.same_values(*operand) for operand in operands):
                return found
        differing.discard(pair)
        for operand in operands:
            visit(operand)
    return found
