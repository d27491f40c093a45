"""Replaces the index tables of gathers by what they stand for, at the old size. This loads NumPy.

torch-mlir writes upsampling as gathers, with a table of every element. They become a `tosa.resize`
if both give the same values for a random map.
"""

from itertools import pairwise
from math import prod
from typing import NamedTuple

import numpy as np

from tosalint.evaluate.tolerance import Tolerance
from tosalint.graph.arrays import held
from tosalint.graph.constants import constant_of
from tosalint.graph.ops import Op, Value
from tosalint.rewrite.builder import Builder
from tosalint.rewrite.rewriter import Rewriter
from tosalint.transforms.resize.folding import computed, sources
from tosalint.transforms.resize.model import Model, Sizes, sizes_of, tensor_type
from tosalint.transforms.resize.resampling import BILINEAR, NEAREST, Mode

_MOST_ENTRIES = 1 << 26
_RESIZABLE = ("f32", "f16", "bf16", "i8", "i16")
_LIMITING = ("slice", "clamp", "minimum", "maximum", "intdiv", "gather", "table", "bitwise_and")
"""What comes out of these may count up at the old size, and stop doing so at a larger one."""


class _Mix(NamedTuple):
    """A weighted sum of elements that tables pick from a map."""

    source: Value
    gathers: frozenset[Op]


def without_tables(model: Model, gathers: list[Op]) -> Rewriter:
    """`gathers` are those with constant indices."""
    rewriter, lifted = model.rewriter(), set[Op]()
    for op, mix in reversed(_mixes(model, set(gathers)).items()):
        is_end = op.name == ("tosa.add" if len(mix.gathers) > 1 else "tosa.reshape")
        if is_end and not lifted.issuperset(mix.gathers) and _lift(model, rewriter, op, mix):
            lifted.update(mix.gathers)
    for op in gathers:
        table, indices = op.operands
        if op in lifted or not _counts_up(model, indices):
            continue
        # Integers that are computed from constants are positions, and no table of a fixed length.
        is_positions = not constant_of(table) and tensor_type(table).element.is_integer
        if table.type == op.results[0].type and (is_positions or table not in model.constants):
            rewriter.replace(op, table)
            rewriter.note("removed a gather that takes every row in order", op)
        elif (dims := sizes_of(indices))[0] == 1 and not constant_of(indices):
            plain = rewriter.before(op).const_like(indices, dims, range(dims[1]))
            rewriter.set_operand(op, 1, plain)
    return rewriter


def _counts_up(model: Model, indices: Value) -> bool:
    """Whether they come to an `arange`, as for `x[:, positions]`."""
    count, names = sizes_of(indices)[1], {op.name for op in sources(indices)}
    if not 2 < count <= _MOST_ENTRIES or any(f"tosa.{name}" in names for name in _LIMITING):
        return False
    table = computed(model, indices, {})
    return table is not None and bool((table == np.arange(count)).all())


def _mixes(model: Model, gathers: set[Op]) -> dict[Op, _Mix]:
    found: dict[Op, _Mix] = {}
    for op in model.ops:
        mixes = [
            found[v.owner] for v in op.operands if isinstance(v.owner, Op) and v.owner in found
        ]
        if op in gathers:
            flatten = op.operands[0].maker
            if flatten and flatten.name == "tosa.reshape" and op.results[0] not in model.constants:
                found[op] = _Mix(flatten.operands[0], frozenset([op]))
        elif len({mix.source for mix in mixes}) == 1:
            is_sum = op.name in ("tosa.add", "tosa.sub") and len(mixes) == 2
            is_weighted = op.name == "tosa.mul" and model.constants.intersection(op.operands[:2])
            if is_sum or is_weighted or op.name == "tosa.reshape":
                found[op] = _Mix(mixes[0].source, mixes[0].gathers | mixes[-1].gathers)
    return found


def _lift(model: Model, rewriter: Rewriter, op: Op, mix: _Mix) -> bool:
    source, result = mix.source, op.results[0]
    before, after = (tuple(n for n in sizes_of(value) if n > 1) for value in (source, result))
    before += (1,) * (len(after) - len(before))  # the map may have one row or column
    element = tensor_type(source).element
    # A table that leaves rows out may as well be a strided slice.
    grows = len(before) == len(after) and all(map(int.__le__, before, after))
    if not (grows and prod(before) < prod(after) <= _MOST_ENTRIES and element.name in _RESIZABLE):
        return False
    noise = np.random.default_rng(0).uniform(0, 127, sizes_of(source))
    probe, is_nearest = held(noise, element), len(mix.gathers) == 1
    if (wanted := computed(model, result, {source: probe})) is None:
        return False
    # At a whole factor the two kinds of nearest agree. Only one adds a half, to find the centres.
    adds = (other.results[0] for other in sources(result, [source]) if other.name == "tosa.add")
    is_centred = any(not tensor_type(value).element.is_integer for value in adds)
    tolerance = Tolerance(0, 0) if is_nearest else Tolerance()
    for mode in (NEAREST[::-1] if is_centred else NEAREST) if is_nearest else BILINEAR:
        new = rewriter.before(op)
        if value := _resized(new, source, before, after, mode, is_nearest):
            value = new.reshape(value, sizes_of(result))
            got = computed(model, value, {rewriter.current(source): probe})
            if got is not None and not tolerance.difference(got, wanted, element):
                rewriter.substitute(result, value)
                rewriter.note("replaced the index tables of an upsampling by a resize", op)
                return True
    return False


def _resized(
    new: Builder, value: Value, before: Sizes, after: Sizes, mode: Mode, is_nearest: bool
) -> Value | None:
    """Two axes at a time, with all before them as the batch and all behind them as the channels."""
    changing = [axis for axis, size in enumerate(before) if size != after[axis]]
    while changing:
        count = 2 if (changing[0], changing[0] + 1) in pairwise(changing) else 1
        start, end, changing = changing[0], changing[0] + count, changing[count:]
        old, sizes = ((*dims[start:end], 1)[:2] for dims in (before, after))
        rows, columns = map(mode.grid, old, sizes)
        value = new.resize(
            new.reshape(value, (prod(after[:start]), *old, prod(before[end:]))),
            [*rows[:2], *columns[:2]],
            [rows.offset, columns.offset],
            [rows.border, columns.border],
            "NEAREST_NEIGHBOR" if is_nearest else "BILINEAR",
            element=tensor_type(value).element,
        )
        if not tensor_type(value).is_static:  # the op's limits are exceeded
            return None
    return value
