"""The ops that can work with their axes in another order, and how each is changed for that."""

from collections.abc import Iterator
from typing import NamedTuple

from tosalint.graph.ops import Op, Value
from tosalint.graph.types import dims_of
from tosalint.rewrite.rewriter import Rewriter
from tosalint.transforms.simplify.data import movable_dims
from tosalint.transforms.simplify.idle import number
from tosalint.transforms.simplify.permutations import (
    Perms,
    in_order,
    inverse,
    keeps_order,
    permuted,
)

_LISTS = {"pad": ("padding",), "slice": ("start", "size"), "tile": ("multiples",)}
"""The operands that have entries for each axis."""
_FREE = ("elementwise", "sum", "reduction", "search", "reverse", "concat", *_LISTS)


class Mover(NamedTuple):
    """The tensors of an op that have to be in one layout. Each side of a reshape has its own."""

    op: Op
    operands: tuple[int, ...]
    has_result: bool
    rank: int


def movers_of(op: Op, rewriter: Rewriter) -> Iterator[Mover]:
    rule = rewriter.registry.of(op)
    if not (rule and rule.is_tosa and rewriter.is_sound(op)) or rule.has_effects:
        return
    if rule.batching == "reshape":
        sides = [((0,), False), *[((), True)] * bool(rewriter.entries(op, "shape"))]
    elif rule.batching in _FREE:
        lists = _LISTS.get(rule.batching, ())
        if not all(rewriter.entries(op, name) for name in lists):
            return
        others = {*rule.compile_time, *lists}
        count = len(op.operands) - sum(slot.name in others for slot in rule.schema.operands)
        sides = [(tuple(range(count)), rule.batching != "search")]
    else:
        return
    block = rewriter.block_of(op.results[0])
    for positions, has_result in sides:
        values = [*(op.operands[n] for n in positions), *op.results[:has_result]]
        rank, *others_ranks = {len(movable_dims(value) or ()) for value in values}
        # A transpose inside a region could not be shared with those outside it.
        is_local = all(rewriter.block_of(v) is block or rewriter.constant_of(v) for v in values)
        if rank > 1 and not others_ranks and is_local:
            yield Mover(op, positions, has_result, rank)


def allows(mover: Mover, layout: Perms) -> bool:
    op = mover.op
    if op.name == "tosa.reshape":
        side = op.results[0] if mover.has_result else op.operands[0]
        return keeps_order(layout, dims_of(side.type) or ())
    if not mover.has_result:  # a search, whose result has the other axes
        others = [axis for axis in layout if axis != number(op, "axis")]
        return others == sorted(others)
    return not op.attributes.get("per_channel") or layout[-1] == mover.rank - 1


def seen_through(value: Value, rewriter: Rewriter) -> tuple[Value, Perms]:
    """The tensor that this one is a transpose of, which may be itself, and the perms."""
    layout = in_order(len(dims_of(value.type) or ()))
    while is_plain_transpose(op := value.owner, rewriter):
        assert isinstance(op, Op)
        value, layout = op.operands[0], permuted(rewriter.entries(op, "perms") or (), layout)
    return value, layout


def is_plain_transpose(op: object, rewriter: Rewriter) -> bool:
    """One that does nothing else, such as to forget a size."""
    if not (isinstance(op, Op) and op.name == "tosa.transpose" and rewriter.is_sound(op)):
        return False
    (source,), (result,) = op.operands, op.results
    dims, perms = movable_dims(source), rewriter.entries(op, "perms")
    if not (dims and perms) or rewriter.block_of(source) is not rewriter.block_of(result):
        return False
    return source.type._replace(dims=permuted(dims, perms)) == result.type  # type: ignore[call-arg]


def move(mover: Mover, layout: Perms, rewriter: Rewriter) -> None:
    """With transposes round it, which other patterns then cancel, share or fold."""
    op = mover.op
    for position in mover.operands:
        source, perms = seen_through(op.operands[position], rewriter)
        if (perms := permuted(perms, layout)) != in_order(mover.rank):
            source = rewriter.before(op).transpose(source, perms)
        rewriter.set_operand(op, position, source)
    rule = rewriter.registry.descriptions[op.name]
    if "axis" in rule.schema.fields:
        rewriter.update(op, axis=layout.index(int(number(op, "axis"))))
    if not mover.has_result:
        return
    for name in ("shape",) if op.name == "tosa.reshape" else _LISTS.get(rule.batching or "", ()):
        entries = rewriter.entries(op, name) or ()
        each = len(entries) // mover.rank
        moved = [entry for axis in layout for entry in entries[axis * each :][:each]]
        rewriter.update(op, **{name: moved})
    result = op.results[0]
    uses = rewriter.uses(result)
    rewriter.set_dims(result, permuted(dims_of(result.type) or (), layout))
    as_before = rewriter.after(op).transpose(result, inverse(layout))
    for user, position in uses:
        rewriter.set_operand(user, position, as_before)
