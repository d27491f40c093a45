"""Who uses each value."""

from collections.abc import Collection, Iterable

from tosalint.graph.ops import Op, Value

Use = tuple[Op, int]
"""An op, and the position of the value among its operands."""


class Uses:
    def __init__(self, ops: Iterable[Op]) -> None:
        self._uses: dict[Value, dict[Use, None]] = {}
        for op in ops:
            self.add_all(op)

    def of(self, value: Value) -> Collection[Use]:
        return self._uses.get(value, ())

    def users(self, value: Value) -> list[Op]:
        """An op that uses the value twice is listed twice."""
        return [user for user, _ in self.of(value)]

    def add(self, value: Value, use: Use) -> None:
        self._uses.setdefault(value, {})[use] = None

    def remove(self, value: Value, use: Use) -> None:
        del self._uses[value][use]

    def add_all(self, op: Op) -> None:
        for position, value in enumerate(op.operands):
            self.add(value, (op, position))


def outer_values(op: Op) -> list[Value]:
    """Those that the ops in its regions use, but do not make."""
    ops = op.walk()
    own = {*ops, *(block for inner in ops for block in inner.blocks())}
    return [value for inner in ops[1:] for value in inner.operands if value.owner not in own]
