"""Gives an operand the dims that its user needs, with as few casts as can be."""

from tosalint.graph.ops import Op, Value
from tosalint.graph.patch import Patch
from tosalint.graph.types import Dims, TensorType

CAST = "tensor.cast"


class Casts:
    def __init__(self, patch: Patch) -> None:
        self.existing: list[Op] = []
        self.bypassed: set[Op] = set()
        """The existing casts that have lost a user."""
        self._patch = patch
        self._shared: dict[tuple[Value, Dims | None], Value] = {}

    def supply(self, user: Op, position: int, dims: Dims | None, shared: bool) -> None:
        """A cast that says more than is known of the value holds only at its user; not shared."""
        patch, value = self._patch, user.operands[position]
        assert isinstance(value.type, TensorType)
        wanted, owner = value.type.with_dims(dims), value.owner
        is_cast = isinstance(owner, Op) and owner.name == CAST and not owner.template.is_unread
        if isinstance(owner, Op) and is_cast and patch.type_of(owner.operands[0]) == wanted:
            self.bypassed.add(owner)
            supplied = owner.operands[0]
        elif owner is None or not shared:
            supplied = patch.insert(user, CAST, [value], wanted)
        else:
            if (value, dims) not in self._shared:
                # Right after the definition, one cast can serve all users.
                anchor, after = (owner, True) if isinstance(owner, Op) else (owner.ops[0], False)
                self._shared[value, dims] = patch.insert(anchor, CAST, [value], wanted, after=after)
            supplied = self._shared[value, dims]
        patch.set_operand(user, position, supplied)

    def drop_needless(self) -> None:
        patch = self._patch
        for op in self.existing:
            source, result = patch.operands_of(op)[0], op.results[0]
            is_changed = source in patch.types or result in patch.types or op.is_new
            if is_changed and patch.type_of(source) == patch.type_of(result):
                patch.bypass(op)
