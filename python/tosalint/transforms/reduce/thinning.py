"""Takes ops out of a function, wherever they stand, and mends the rest."""

from collections.abc import Collection, Iterator

from tosalint.graph.ops import Block, Op, Value
from tosalint.graph.types import TensorType, Type, element_named
from tosalint.graph.uses import Uses
from tosalint.rewrite.rewriter import Rewriter
from tosalint.rules.core.registry import Registry
from tosalint.transforms.cut.part import carve, has_plain_body, in_reach, is_static, upstream
from tosalint.transforms.cut.symbols import Members, make_public
from tosalint.transforms.reduce.stand_ins import ONES, filled

_PLAIN_REGIONS = ("tosa", "scf")
"""The dialects whose regions may hold any ops."""


class Thinner:
    def __init__(self, root: Op, registry: Registry, function: Op) -> None:
        self._root, self._registry, self._function = root, registry, function
        self._members, self._body = Members(root), next(function.blocks())
        is_called = function in self._members.needed_by(root.walk())
        self._is_open = has_plain_body(function) and not is_called
        """Whether the signature may change."""
        self._is_old = any(
            t.name == "tosa.const" and "value" in t.attributes for t in root.first_by_template
        )
        """Then a new constant would have a form that the model's compiler cannot read."""
        self._homes = dict(self._ops_in(function))
        self.regions = list(
            dict.fromkeys(b for b in self._homes.values() if self._is_open and b is not self._body)
        )
        """The blocks that can take the place of the function's body."""
        uses, ends = Uses(function.walk()), self._body.ops[-1:]
        self.ops = [
            op
            for op in self._homes
            if not is_static(op, registry)
            or all(user in ends for value in op.results for user in uses.users(value))
        ]
        """Those to choose from. A constant or shape stays as long as an op reads it."""

    def _ops_in(self, parent: Op) -> Iterator[tuple[Op, Block]]:
        for block in parent.blocks():
            for op in block.ops[:-1]:
                yield op, block
                if op.dialect in _PLAIN_REGIONS:
                    yield from self._ops_in(op)

    def without(self, gone: Collection[Op], bridges: bool) -> Op:
        """A lost value becomes an argument, or a constant where it cannot.

        With `bridges` it is first replaced by the nearest value of its type that it was made from,
        so that the ops before and after it stay joined.
        """
        rewriter, sources = Rewriter(self._root, self._registry), dict[Value, dict[Type, Value]]()
        lost, inner = set[Op](), []
        for op, block in self._homes.items():
            if block.parent in lost:
                lost.add(op)
            elif op in gone:
                is_open, nearest = self._is_open and block is self._body, dict[Type, Value]()
                for value in reversed(op.operands) if bridges else ():
                    nearest |= sources.get(value, self._as_source(value, is_open))
                if is_open or all(v.type in nearest or self._can_fill(v.type) for v in op.results):
                    lost.add(op)
                    inner += [] if is_open else [op]
                    sources |= dict.fromkeys(op.results, nearest)
                    for value in op.results:
                        if value.type in nearest:
                            rewriter.substitute(value, nearest[value.type])
                        elif not is_open:
                            rewriter.substitute(value, _ones(rewriter, op, value.type))
        for op in inner:
            rewriter.erase(op)
        if self._is_open:
            self._carve(rewriter, self._body, lost)
        return self._finished(rewriter)

    def _can_fill(self, written: Type) -> bool:
        return isinstance(written, TensorType) and written.is_static and not self._is_old

    def _as_source(self, value: Value, is_open: bool) -> dict[Type, Value]:
        maker = value.owner
        is_fit = not is_static(maker, self._registry) if isinstance(maker, Op) else not is_open
        return {value.type: value} if is_fit else {}

    def only(self, block: Block) -> Op:
        """With the ops of one of the `regions` as the function's body."""
        rewriter = Rewriter(self._root, self._registry)
        self._carve(rewriter, block, ())
        return self._finished(rewriter)

    def _carve(self, rewriter: Rewriter, block: Block, lost: Collection[Op]) -> None:
        ops, chosen = in_reach(self._function, block), set(self.ops)
        kept = {op for op in ops if op in chosen and op not in lost}
        read = (v for op in kept for inner in rewriter.walk(op) for v in inner.operands)
        makers, static = {value.owner for value in read}, set(ops) - chosen
        kept |= upstream((op for op in static if rewriter.current(op) in makers), static)
        carve(rewriter, self._function, [op for op in ops if op in kept])

    def _finished(self, rewriter: Rewriter) -> Op:
        """The functions and variables that have lost their last user go too."""
        needed = self._members.needed_by(self._root.walk())
        entries = [op for op in self._members.ops if op not in needed]
        self._members.keep_only(rewriter, [*entries, self._function])
        return rewriter.finish().root


def _ones(rewriter: Rewriter, op: Op, written: Type) -> Value:
    assert isinstance(written, TensorType)
    stored = written._replace(element=element_named(written.element.name))
    return rewriter.before(op).const(filled(stored, ONES), written.element)


def without_members(root: Op, registry: Registry, gone: Collection[Op]) -> Op:
    """A member that the others need stays. A function that has lost its callers becomes public."""
    members, rewriter = Members(root), Rewriter(root, registry)
    kept = [op for op in members.ops if op not in gone]
    members.keep_only(rewriter, kept)
    called = members.needed_by(root.walk())
    called -= members.needed_by(inner for op in kept for inner in op.walk())
    for op in kept:
        if op in called and op.is_function and any(op.regions):
            make_public(rewriter, op)
    return rewriter.finish().root
