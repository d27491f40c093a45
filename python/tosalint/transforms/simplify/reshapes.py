"""Transposes that a reshape can stand in for, or that meet across a reshape."""

from collections.abc import Sequence
from math import prod

from tosalint.graph.ops import Op
from tosalint.rewrite.rewriter import Rewriter, pattern
from tosalint.transforms.simplify.chains import MERGED
from tosalint.transforms.simplify.data import movable_dims, static_dims
from tosalint.transforms.simplify.permutations import keeps_order, permuted

_Axis = tuple[int, int]
"""A size, and the distance of its elements in the tensor that they come from."""


@pattern("tosa.transpose")
def reshape_for_transpose(op: Op, rewriter: Rewriter) -> None:
    """One that moves only dims of 1."""
    dims, perms = movable_dims(op.operands[0]), rewriter.entries(op, "perms")
    if dims and perms and dims.count(None) < 2 and keeps_order(perms, dims):
        new = rewriter.before(op)
        rewriter.note("turned a transpose into a reshape", op)
        rewriter.replace(op, new.op("tosa.reshape", op.operands[0], permuted(dims, perms)))


@pattern("tosa.transpose")
def merge_across_reshape(op: Op, rewriter: Rewriter) -> None:
    """Of a transpose, a reshape and a transpose, a reshape and one transpose may be enough."""
    middle = rewriter.producer(op.operands[0], "tosa.reshape")
    first = middle and rewriter.producer(middle.operands[0], "tosa.transpose")
    if not (middle and first and rewriter.only_user(middle.results[0])):
        return
    source = first.operands[0]
    before, between, after = map(static_dims, (source, *middle.results, *op.results))
    if not (before and between and after and movable_dims(source)):
        return
    axes = [(size, prod(before[n + 1 :])) for n, size in enumerate(before)]
    split = _reshaped(permuted(axes, rewriter.entries(first, "perms") or ()), between)
    if split is None:
        return
    wanted = permuted(split, rewriter.entries(op, "perms") or ())
    stored = sorted(range(len(wanted)), key=lambda n: -wanted[n][1])
    new, perms = rewriter.before(op), [stored.index(n) for n in range(len(stored))]
    if keeps_order(perms, dims := permuted(after, stored)):
        made = new.op("tosa.reshape", source, after)
    elif rewriter.only_user(first.results[0]):
        made = new.transpose(new.reshape(source, dims), perms)
    else:
        return
    rewriter.note(MERGED, op)
    rewriter.replace(op, made)


def _reshaped(axes: Sequence[_Axis], dims: Sequence[int]) -> list[_Axis] | None:
    """None if the elements along a new axis are not evenly spaced."""
    runs: list[_Axis] = []
    for size, stride in (axis for axis in axes if axis[0] > 1):
        follows = bool(runs) and runs[-1][1] == size * stride
        runs.append((size * (runs.pop()[0] if follows else 1), stride))
    made = []
    for dim in reversed(dims):
        size, stride = runs.pop() if runs else (1, 1)
        if size % dim:
            return None
        made.append((dim, stride))
        runs += [(size // dim, stride * dim)] * (size > dim)
    return made[::-1]
