"""Ops on `!tosa.shape` values. They fold entry by entry, symbols included."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from tosalint.diagnostics.codes import Code
from tosalint.graph.types import ShapeType
from tosalint.rules.core import require
from tosalint.rules.core.description import describe
from tosalint.rules.core.site import Site
from tosalint.rules.core.target_needs import LEVEL_LIMITS, Limit, shape_limits
from tosalint.rules.core.type_tables import BLOCKS, MICROSCALING, MOVED, TypeTable
from tosalint.rules.core.well_formed import MAX_I64
from tosalint.solver import operations
from tosalint.solver.bounds import bounds, provably
from tosalint.solver.forms import Size, resolve
from tosalint.solver.progression import show
from tosalint.tuples import NamedTuple


class Fold(NamedTuple):
    apply: Callable[..., Size]
    domains: tuple[tuple[int | None, int | None], ...] = ((None, None), (None, None))


_DIVISION = ((0, None), (1, None))
_BINARY = {
    "add_shape": Fold(lambda solver, *parts: operations.summed(solver, parts)),
    "sub_shape": Fold(lambda solver, left, right: operations.summed(solver, (left, -right))),
    "mul_shape": Fold(operations.product),
    "div_ceil_shape": Fold(operations.ceil_quotient, _DIVISION),
    "div_floor_shape": Fold(operations.floor_quotient, _DIVISION),
    "mod_shape": Fold(operations.modulo, _DIVISION),
    "max_shape": Fold(operations.maximum),
    "min_shape": Fold(operations.minimum),
}
_UNARY = {
    "exp2_shape": Fold(operations.exp2, ((0, 62),)),
    "log2_ceil_shape": Fold(operations.log2_ceil, ((1, None),)),
    "log2_floor_shape": Fold(operations.log2_floor, ((1, None),)),
}


def _columns(site: Site) -> list[tuple[Size, ...]]:
    first, *others = site.operand_index
    entries = site.entries(first)
    rest = (site.sizes(name, len(entries), f", like {first}") for name in others)
    return list(zip(entries, *rest, strict=True))


def elementwise(fold: Fold, site: Site) -> None:
    entries = []
    for index, column in enumerate(_columns(site)):
        for name, entry, (low, high) in zip(site.operand_index, column, fold.domains, strict=True):
            require.within(site, Code.VALUE_RANGE, f"{name}[{index}]", entry, low, high, name)
        entry = fold.apply(site.solver, *map(resolve, column))
        if provably(entry, low=MAX_I64 + 1) or provably(entry, high=-MAX_I64 - 2):
            message = f"output[{index}] is {show(entry)}, which does not fit in 64 bits"
            raise site.fault(Code.SIZE_OVERFLOW, message, *site.operand_index)
        entries.append(entry)
    require.shape_result(site, entries)


def dim(site: Site) -> None:
    dims = site.tensor("input").dims
    axis = require.axis(site, "input", site.rank("input"))
    require.shape_result(site, [site.solver.unknown() if dims is None else dims[axis]])


def concat_shape(site: Site) -> None:
    names = site.group("input")
    if not names:
        raise site.fault(Code.MALFORMED_OP, "has no operand, but needs at least 1")
    for name in names:
        if not site.entries(name):
            raise site.fault(Code.LIST_LENGTH, f"{name} has length 0, but needs at least 1 entry")
    require.shape_result(site, [entry for name in names for entry in site.entries(name)])


def slice_shape(site: Site) -> None:
    entries, output = site.entries("input"), site.written("output")
    assert isinstance(output, ShapeType)
    start, size = require.scalar(site, "start"), require.scalar(site, "size")
    require.within(site, Code.VALUE_RANGE, "start", start, 0, None, "start")
    require.within(site, Code.VALUE_RANGE, "size", size, 1, None, "size")
    if not site.solver.equal(size, output.length):
        message = f"output is {output}, but size is {show(size)}"
        raise site.fault(Code.LIST_LENGTH, message, "size")
    if not site.solver.within(start + size, None, len(entries)):
        message = f"start + size is {show(start + size)}, but the input has {len(entries)} entries"
        raise site.fault(Code.SLICE_BOUNDS, message, "input")
    if isinstance(start := resolve(start), int):
        require.shape_result(site, entries[start : start + output.length])


def assert_equal_shape(site: Site) -> None:
    may_broadcast = site.flag("allow_broadcast")
    for index, (left, right) in enumerate(_columns(site)):
        if may_broadcast:
            holds = operations.broadcast(site.solver, left, right) is not None
        else:
            holds = site.solver.equal(left, right)
        if not holds:
            message = f"entry {index} is {show(left)} in input1, but {show(right)} in input2"
            raise site.fault(Code.SHAPE_ASSERTION, message, "input1", "input2")


def _exponent_limits(site: Site) -> Iterator[Limit]:
    yield from shape_limits(site)
    for entry in site.entries("input"):
        if 0 < (least := bounds(entry).low or 0) < LEVEL_LIMITS["MAX_LOG2_SIZE"][-1]:
            yield Limit(f"2^{least}", 2**least, "MAX_LOG2_SIZE", is_exponent=True)


_NEEDS = "shape 1.1"

OPS = [
    *(
        description
        for folds, inputs in ((_BINARY, "input1:shape input2:shape"), (_UNARY, "input:shape"))
        for name, fold in folds.items()
        for description in describe(
            name,
            f"{inputs} -> output:shape",
            partial(elementwise, fold),
            needs=_NEEDS,
            target_needs=_exponent_limits if name == "exp2_shape" else shape_limits,
        )
    ),
    *describe(
        "dim",
        "input -> output:shape",
        dim,
        "axis:i32",
        types=TypeTable("input", f"{MOVED}|{BLOCKS}|f8E8M0FNU|{MICROSCALING}"),
        needs=_NEEDS,
        target_needs=shape_limits,
    ),
    *describe(
        "concat_shape",
        "*input:shape -> output:shape",
        concat_shape,
        needs=_NEEDS,
        target_needs=shape_limits,
    ),
    *describe(
        "slice_shape",
        "input:shape start size -> output:shape",
        slice_shape,
        parameters="start size",
        always_constant="start size",
        takes="start:i32 size:i32",
        needs=_NEEDS,
        target_needs=shape_limits,
    ),
    *describe(
        "assert_equal_shape",
        "input1:shape input2:shape ->",
        assert_equal_shape,
        "allow_broadcast:flag",
        role="assertion",
        needs=_NEEDS,
        target_needs=shape_limits,
    ),
]
