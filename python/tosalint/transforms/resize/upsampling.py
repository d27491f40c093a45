"""torch-mlir writes nearest-neighbour upsampling as a gather with a table of every element.

Written as tiles instead, it holds no size.
"""

from collections.abc import Sequence
from itertools import chain
from math import prod
from operator import add, mul

from tosalint.graph.constants import constant_of
from tosalint.graph.ops import Op, Value
from tosalint.rewrite.rewriter import Rewriter
from tosalint.transforms.resize.model import Model, Sizes, axis_of, sizes_of

_MOST_STEPS = 8
_MOST_ENTRIES = 1 << 26


def without_tables(model: Model) -> Rewriter:
    rewriter = model.rewriter()
    for op in model.ops:
        if op.name == "tosa.gather" and (found := _upsampled(model, op)):
            (value, before, after), build = found, rewriter.before(op)
            for axis, (old, new) in enumerate(zip(before, after, strict=True)):
                if new > old:
                    rows, rest = prod(after[:axis]) * old, prod(before[axis + 1 :])
                    value = build.tile(build.reshape(value, (rows, 1, rest)), (1, new // old, 1))
            rewriter.substitute(op.results[0], value)
            rewriter.note(
                "replaced the index table of an upsampling by tiles of the same factor", op
            )
    return rewriter


def _upsampled(model: Model, op: Op) -> tuple[Value, Sizes, Sizes] | None:
    """The map before it is flattened, with its sizes before and after."""
    (values, indices), users = op.operands, model.users(op.results[0])
    flatten = values.owner
    if not isinstance(flatten, Op) or {model.kind(view) for view in (flatten, *users)} != {
        "reshape"
    }:
        return None
    source = flatten.operands[0]
    before, after = (tuple(n for n in sizes_of(v) if n > 1) for v in (source, users[0].results[0]))
    if len(before) != len(after) or before == after or sizes_of(values)[1] != prod(before):
        return None
    if indices not in model.constants or any(
        new % old for old, new in zip(before, after, strict=True)
    ):
        return None
    if (table := _table(model, indices, _MOST_STEPS)) is None:
        return None
    wanted = [0]
    for old, new in zip(before, after, strict=True):
        rows = [row * old // new for row in range(new)]
        wanted = [at * old + row for at in wanted for row in rows]
    return (source, before, after) if table == wanted else None


def _table(model: Model, value: Value, steps: int) -> list[int] | None:
    """The elements of coordinates that are joined, multiplied by strides and summed."""
    op, count = value.owner, prod(sizes_of(value))
    if count > _MOST_ENTRIES:
        return None
    if elements := constant_of(value):
        return elements.integers()
    if not isinstance(op, Op) or not steps:
        return None
    tables = [_table(model, op.operands[position], steps - 1) for position in model.data(op)]
    known = [table for table in tables if table is not None]
    kind, inputs = model.kind(op), [sizes_of(operand) for operand in op.operands[: len(known)]]
    if len(known) < len(tables):
        return None
    if kind == "reshape":
        return known[0]
    is_last = kind in ("concat", "sum") and axis_of(op) == len(inputs[0]) - 1
    if is_last and kind == "concat" and all(sizes[-1] == 1 for sizes in inputs):
        return list(chain.from_iterable(zip(*known, strict=True)))
    if is_last and kind == "sum":
        return _row_sums(known[0], inputs[0][-1])
    if op.name == "tosa.mul" and len(known[0]) == count and len(known[1]) == inputs[1][-1]:
        return list(map(mul, known[0], known[1] * (count // len(known[1]))))
    return None


def _row_sums(table: Sequence[int], width: int) -> list[int]:
    sums = [0] * (len(table) // width)
    for column in range(width):
        sums = list(map(add, sums, table[column::width]))
    return sums
