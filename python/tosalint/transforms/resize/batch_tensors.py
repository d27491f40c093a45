"""Tensors that hold a whole batch. Their elements are always in order: one sample after another."""

from collections.abc import Container, Sequence
from math import prod

from tosalint.graph.ops import Op, Value
from tosalint.graph.types import Dims
from tosalint.rewrite.rewriter import Rewriter
from tosalint.transforms.resize.model import Model, Sizes, body_of, sizes_of
from tosalint.transforms.resize.refusal import RefusalError


class BatchTensors:
    def __init__(
        self, model: Model, rewriter: Rewriter, batch: int | None, varying: Container[object]
    ) -> None:
        self.model, self.rewriter, self.batch, self.varying = model, rewriter, batch, varying
        self._made: dict[object, Value] = {}
        self._functions = {op: f for f in model.functions for op in f.walk()}

    def times(self, size: int) -> int | None:
        return self.batch and self.batch * size

    def folded(self, sizes: Sizes) -> Dims:
        """With the batch as the major factor of dim 0."""
        return self.times(prod(sizes[:1])), *sizes[1:]

    def apart(self, sizes: Sizes) -> Dims:
        """With the batch on an axis of its own."""
        return self.batch, *sizes

    def view(self, user: Op, value: Value, dims: Dims) -> Value:
        if (key := (self.model.blocks[user], value, dims)) not in self._made:
            self._made[key] = self.rewriter.before(user).reshape(value, dims)
        return self._made[key]

    def stacked(self, user: Op, value: Value, dims: Dims) -> Value:
        """A value that all samples share is repeated for each."""
        if value not in self.varying:
            if (key := (self.model.blocks[user], value)) not in self._made:
                sizes = sizes_of(value) or (1,)
                operands = self.view(user, value, sizes), self._multiples(user, len(sizes))
                self._made[key] = self.rewriter.before(user).tile(*operands)
                self.rewriter.note("repeated a shared tensor for each sample", user)
            value = self._made[key]
        return self.view(user, value, dims)

    def fold(self, op: Op, positions: Sequence[int]) -> None:
        """Give the op these operands with the batch in dim 0."""
        for position in positions:
            value = op.operands[position]
            self.rewriter.set_operand(
                op, position, self.stacked(op, value, self.folded(sizes_of(value)))
            )

    def _multiples(self, user: Op, rank: int) -> Value:
        ones = (1,) * (rank - 1)
        if self.batch:
            return self.rewriter.before(user).shape([self.batch, *ones])
        arguments = body_of(self._functions[user]).arguments
        sources = [v for v in arguments if v in self.varying and prod(sizes_of(v)[:1]) == 1]
        if not sources:
            raise RefusalError(user, "needs the size of the batch, which no argument here tells")
        self.rewriter.note("read the batch with tosa.dim, which needs TOSA 1.1's shape ops", user)
        return self.rewriter.before(user).shape([(sources[0], 0), *ones])
