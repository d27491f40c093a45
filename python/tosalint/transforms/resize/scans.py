"""A cumulative sum, which torch-mlir writes as `x += shifted(x)`, by 1, 2, 4... rows in turn."""

from typing import NamedTuple

from tosalint.graph.ops import Op, Value
from tosalint.rewrite.rewriter import Rewriter
from tosalint.transforms.resize.constants import scalar
from tosalint.transforms.resize.model import Model, Sizes, sizes_of


class Step(NamedTuple):
    pad: Op
    slice: Op
    add: Op
    axis: int
    shift: int

    def move(self, rewriter: Rewriter, sizes: Sizes) -> None:
        """The last step also gets those that a longer dim needs. Their order does not matter."""
        source, shift = self.pad.operands[0], 2 * self.shift
        value, new = source, rewriter.before(self.pad)
        while sizes_of(source)[self.axis] <= 2 * self.shift and shift < sizes[self.axis]:
            amounts = [shift * (n == 2 * self.axis) for n in range(2 * len(sizes))]
            padded = new.pad(value, amounts, self.pad.operands[2])
            value, shift = new.add(value, new.slice(padded, [0] * len(sizes), sizes)), 2 * shift
            rewriter.note("added steps to a cumulative sum", self.add)
        for op in (self.pad, self.add):
            rewriter.set_operand(op, op.operands.index(source), value)
        rewriter.update(self.slice, size=sizes)
        padded_sizes = (size + self.shift * (n == self.axis) for n, size in enumerate(sizes))
        rewriter.set_dims(self.pad.results[0], tuple(padded_sizes))


def scan_steps(model: Model) -> dict[Op, Step]:
    """By their pads and slices. Only a sum that reaches across its whole dim counts."""
    chains: dict[Value, list[Step]] = {}
    found = {}
    for step in filter(None, (_step(model, op) for op in model.ops if op.name == "tosa.pad")):
        source = step.pad.operands[0]
        chain = [*(chains.get(source, ()) if step.shift > 1 else ()), step]
        if step.shift == 1 << len(chain) - 1 and step.axis == chain[0].axis:
            chains[step.add.results[0]] = chain
            if 1 < step.shift < sizes_of(source)[step.axis] <= 2 * step.shift:
                found.update({op: each for each in chain for op in (each.pad, each.slice)})
    return found


def _step(model: Model, pad: Op) -> Step | None:
    ops, source = [pad], pad.operands[0]
    for name in ("tosa.slice", "tosa.add"):
        users = model.users(ops[-1].results[0])
        if [user.name for user in users] != [name]:
            return None
        ops += users
    amounts = model.entries(pad, "padding")
    axis, is_at_end = divmod(amounts.index(shift := max(amounts)), 2)
    is_shift = sum(amounts) == shift and not is_at_end and not any(model.entries(ops[1], "start"))
    is_added = source in ops[2].operands and sizes_of(ops[1].results[0]) == sizes_of(source)
    is_step = is_shift and is_added and scalar(model, pad.operands[2]) == 0
    return Step(pad, ops[1], ops[2], axis, shift) if is_step else None
