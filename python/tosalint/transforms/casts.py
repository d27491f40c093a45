"""Gives an operand the dims that its user needs, with as few casts as can be."""

from tosalint.graph.ops import CAST, Op, Value
from tosalint.graph.types import Dims, TensorType
from tosalint.rewrite.rewriter import Rewriter


def keeps_types(cast: Op) -> bool:
    return [value.type for value in cast.operands] == [value.type for value in cast.results]


class Casts:
    def __init__(self, rewriter: Rewriter) -> None:
        self.existing: list[Op] = []
        self._rewriter = rewriter
        self._shared: dict[tuple[Value, Dims | None], Value] = {}

    def supply(self, user: Op, position: int, dims: Dims | None, shared: bool) -> None:
        """A cast that says more than is known of the value holds only at its user; not shared."""
        rewriter, value = self._rewriter, user.operands[position]
        assert isinstance(value.type, TensorType)
        wanted, owner = value.type.with_dims(dims), value.owner
        cast = rewriter.producer(value, CAST)
        if cast and cast.operands[0].type == wanted:
            supplied = cast.operands[0]
        elif owner is None or not shared:
            supplied = rewriter.before(user).tensor_cast(value, wanted)
        else:
            if (value, dims) not in self._shared:
                # Right after the definition, one cast can serve all users.
                new = (
                    rewriter.after(owner)
                    if isinstance(owner, Op)
                    else rewriter.before(owner.ops[0])
                )
                self._shared[value, dims] = new.tensor_cast(value, wanted)
            supplied = self._shared[value, dims]
        rewriter.set_operand(user, position, supplied)

    def drop_needless(self) -> None:
        rewriter = self._rewriter
        for op in self.existing:
            (source,), (result,) = (now := rewriter.current(op)).operands, now.results
            is_changed = op.is_new or any(map(rewriter.is_retyped, (*op.operands, *op.results)))
            if is_changed and source.type == result.type:
                rewriter.replace(op, source)
