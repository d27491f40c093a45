"""Ops that reduce one axis."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from tosalint.graph.attributes import Number
from tosalint.graph.ops import Op
from tosalint.rules.core import require
from tosalint.rules.core.description import Shapes, Sizes, describe
from tosalint.rules.core.elements import same_element
from tosalint.rules.core.site import Site
from tosalint.rules.core.type_tables import F8, FLOATS, TypeTable
from tosalint.rules.core.value_bounds import Bounds, fit, fitting


def reduction(site: Site, keeps_axis: bool = True) -> None:
    if keeps_axis:
        with site.independently():
            same_element(site, "input", "output")
    rank = site.rank("input")
    if rank is None and (written := site.rank("output")) is not None:
        rank = written if keeps_axis else written + 1
    axis = require.axis(site, "input", rank)
    if rank is not None:
        dims = list(require.dims(site, "input", rank))
        dims[axis : axis + 1] = [1] if keeps_axis else []
        require.result(site, "output", dims, about="input")


def _past_the_axis(op: Op, _shapes: Shapes, _result: Sizes, axis: int) -> Iterator[tuple[int, int]]:
    if isinstance(dropped := op.attributes.get("axis"), Number):
        yield 0, axis + (axis >= dropped.value)


def _index(site: Site) -> list[Bounds]:
    """No tensor that can run has too many places for a wider type."""
    return fit("index", site.element("output")) if site.element("output").bits < 32 else []


_UNARY = "input -> output"

OPS = [
    *describe(
        "reduce_all reduce_any",
        _UNARY,
        reduction,
        "axis:i32",
        types=TypeTable("input", "i1"),
        batching="reduction",
    ),
    *describe(
        "reduce_max reduce_min",
        _UNARY,
        reduction,
        "axis:i32 nan_mode?",
        types=TypeTable("input", f"i8|i16|i32: pro_int; i64|{FLOATS}"),
        batching="reduction",
    ),
    *describe(
        "reduce_product",
        _UNARY,
        reduction,
        "axis:i32",
        types=TypeTable("input", FLOATS),
        batching="reduction",
    ),
    *describe(
        "reduce_sum",
        _UNARY,
        reduction,
        "axis:i32",
        types=TypeTable("input", f"i32: pro_int; i64|{FLOATS}"),
        batching="sum",
        requires=fitting(accumulator="output"),
    ),
    *(
        description
        for name, needs in (("argmax", ""), ("argmin", "1.1"))
        for description in describe(
            name,
            _UNARY,
            partial(reduction, keeps_axis=False),
            "axis:i32 nan_mode?",
            types=TypeTable(
                "input output",
                f"i8 i32: pro_int; i16 i32: int16; {F8}|{FLOATS} i32|i64; i8|i16|i32|i64 i64",
            ),
            takes="output:integer",
            hands_on=_past_the_axis,
            requires=_index,
            needs=needs,
            batching="search",
        )
    ),
]
