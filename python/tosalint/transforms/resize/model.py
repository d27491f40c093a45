"""A static function with its callees, as the steps of `resize` look at it."""

from collections.abc import Iterator

from tosalint.analysis.frames import reachable
from tosalint.analysis.result import Result
from tosalint.graph.attributes import Integers, Number
from tosalint.graph.constants import constant_of
from tosalint.graph.ops import Block, Op, Value
from tosalint.graph.types import TensorType
from tosalint.graph.uses import Uses
from tosalint.rewrite.rewriter import Rewriter
from tosalint.rules.core.batching import SHARED_OPERANDS, Batching
from tosalint.rules.core.description import Role
from tosalint.transforms.resize.refusal import RefusalError

Sizes = tuple[int, ...]


def tensor_type(value: Value) -> TensorType:
    assert isinstance(value.type, TensorType)
    return value.type


def sizes_of(value: Value) -> Sizes:
    """Empty for what is no tensor."""
    dims = value.type.dims if isinstance(value.type, TensorType) else ()
    if dims is None or None in dims:
        maker = value.maker
        assert maker is not None
        raise RefusalError(maker, f"has a value of type {value.type}, whose sizes are not known")
    return tuple(dim or 0 for dim in dims)


def axis_of(op: Op) -> int:
    axis = op.attributes["axis"]
    assert isinstance(axis, Number)
    return int(axis.value)


def body_of(function: Op) -> Block:
    first, *others = function.blocks()
    if others:
        raise RefusalError(first.ops[-1], "branches to another block, which resize does not follow")
    return first


class Model:
    def __init__(self, result: Result, function: Op) -> None:
        self.result, self.function = result, function
        frames = reachable(result.roots)
        self.sites = {op: site for frame in frames for op, site in frame.sites.items()}
        self.ops: list[Op] = []
        self.blocks: dict[Op, Block] = {}
        self.constants: set[Value] = set()
        """The values that no input has a part in."""
        self.functions = [function]
        listed = {function}
        for reached in self.functions:  # the list grows with the callees
            for op in reached.walk():
                self._add(op)
                if (callee := self.callee(op)) and callee not in listed:
                    listed.add(callee)
                    self.functions.append(callee)
        self.users = Uses(self.ops).users

    def rewriter(self) -> Rewriter:
        return Rewriter(self.result.root, self.result.registry)

    def _add(self, op: Op) -> None:
        self.ops.append(op)
        self.blocks.update((inner, block) for block in op.blocks() for inner in block.ops)
        is_pure = op in self.sites and not self.result.registry.has_effects(op)
        if self.role(op) == "constant" or (is_pure and self.constants.issuperset(op.operands)):
            self.constants.update(op.results)

    def role(self, op: Op) -> Role | None:
        return self.result.registry.role(op)

    def kind(self, op: Op) -> Batching | None:
        rule = self.result.registry.of(op)
        if rule and rule.batching in ("product", "transposed product") and rule.quirk:
            # Only the products of TOSA 1.0, with one batch dim, are followed.
            shapes = [sizes_of(value) for value in op.operands[:2]]
            if rule.quirk(op, shapes, sizes_of(op.results[0])):
                return None
        return rule.batching if rule and op in self.sites else None

    def callee(self, op: Op) -> Op | None:
        found = self.result.callees.get(op)
        return found if found and any(block.ops for block in found.blocks()) else None

    def data(self, op: Op) -> list[int]:
        """The positions of the operands that can differ from one sample to the next."""
        shared = SHARED_OPERANDS.union(
            self.result.registry.descriptions[op.name].parameters.split()
        )
        return [
            position
            for name, position in self.sites[op].operand_index.items()
            if name not in shared and isinstance(op.operands[position].type, TensorType)
        ]

    def entries(self, op: Op, name: str) -> Sizes:
        """A list of sizes, be it an attribute or a shape operand."""
        position = self.sites[op].operand_index.get(name)
        if position is None and isinstance(found := op.attributes[name], Integers):
            return found.values
        elements = constant_of(op.operands[position or 0])
        if (entries := elements.integers() if elements else None) is None:
            raise RefusalError(op, f"has a {name} that is only known when the model runs")
        return tuple(entries)

    def amounts(self, op: Op, name: str) -> Sizes:
        """A list in which -1 stands for an amount that nothing tells."""
        if min(entries := self.entries(op, name), default=0) < 0:
            raise RefusalError(op, f"has {name} {list(entries)}, in which -1 is not known")
        return entries

    def makers(self, value: Value) -> Iterator[Op]:
        """The op that made the value, that which made its first operand, and so on."""
        while isinstance(op := value.owner, Op):
            yield op
            if not op.operands:
                return
            value = op.operands[0]
