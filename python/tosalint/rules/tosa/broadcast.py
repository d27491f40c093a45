"""Elementwise ops whose operands broadcast."""

from __future__ import annotations

from functools import partial
from math import ulp
from sys import float_info

from tosalint.diagnostics.codes import Code
from tosalint.rules.core import quirks, require
from tosalint.rules.core.description import describe
from tosalint.rules.core.elements import element_is, same_element, same_storage
from tosalint.rules.core.facts import spell_list
from tosalint.rules.core.site import Site
from tosalint.rules.core.target_needs import Need
from tosalint.rules.core.type_tables import FLOATS, TypeTable
from tosalint.rules.core.value_bounds import Bounds, fit, fitting
from tosalint.rules.core.violation import Subject, Violation
from tosalint.solver import operations
from tosalint.solver.forms import Size
from tosalint.solver.progression import show


def arithmetic(site: Site) -> None:
    with site.independently():
        same_element(site, "input1", "input2", "output")
    _broadcast(site, "input1", "input2")


def _division(site: Site) -> list[Bounds]:
    divisor = Bounds("input2", "a divisor other than 0", is_nonzero=True)
    return [divisor, *fit("quotient", site.element("output"))]


def _shift_amount(site: Site) -> list[Bounds]:
    element = site.element("input1")
    wanted = f"from 0 to {element.bits - 1} to shift {element}"
    return [Bounds("input2", wanted, 0, element.bits - 1)] if element.is_integer else []


def _power(_site: Site) -> list[Bounds]:
    most, help = float_info.max, "for a whole exponent, multiply instead"
    return [
        Bounds("input1", "a finite base of at least 0", 0, most, help=help),
        Bounds("input2", "a finite exponent", -most, most),
        Bounds("input2", "above 0 for a base of 0", ulp(0), where_zero="input1"),
    ]


def _product(site: Site) -> list[Bounds]:
    """Without a shift, a product wraps."""
    if site.tensor("shift").constant == 0:
        return []
    if not (element := site.element("input1")).is_int(32):
        return [Bounds("shift", f"0 for {element}; only i32 is shifted", 0, 0)]
    return [Bounds("shift", "from 0 to 63", 0, 63), *fit("product", site.element("output"))]


def comparison(site: Site) -> None:
    with site.independently():
        same_element(site, "input1", "input2")
        element_is(site, "output", "i1")
    _broadcast(site, "input1", "input2")


def multiply(site: Site) -> None:
    with site.independently():
        same_storage(site, "input1", "input2")
        _product_type(site)
    with site.independently():
        require.one_element(site, "shift")
    _broadcast(site, "input1", "input2")


def _product_type(site: Site) -> None:
    factor, product = site.element("input1"), site.element("output")
    if not (factor.is_integer and product.is_integer):
        same_storage(site, "input1", "output")
    elif factor.quantized or product.quantized:
        if factor.text != product.text:
            site.objection = "a product of !quant types must have the type of its factors"
    elif product.bits < factor.bits:
        message = f"output is {product}, which is narrower than its {factor} factors"
        raise site.fault(Code.TYPE_COMBINATION, message, help="an integer product is i32")


def select(site: Site) -> None:
    with site.independently():
        element_is(site, "input1", "i1")
        same_element(site, "input2", "input3", "output", per_axis=False)
    _broadcast(site, "input1", "input2", "input3")


def _broadcast(site: Site, *names: str) -> None:
    ranks = {name: rank for name in names if (rank := site.rank(name)) is not None}
    if len(set(ranks.values())) > 1:
        raise _rank_fault(site, ranks)
    rank = site.rank(*names, "output")
    if rank is None:
        return
    operands = [require.dims(site, name, rank) for name in names]
    sizes: list[Size] = []
    for axis, column in enumerate(zip(*operands, strict=True)):
        size: Size = 1
        for dim in column:
            merged = operations.broadcast(site.solver, size, dim)
            if merged is None:
                raise _size_fault(site, axis, dict(zip(names, column, strict=True)))
            size = merged
        sizes.append(size)
    require.result(site, "output", sizes, about=names[0])


def _rank_fault(site: Site, ranks: dict[str, int]) -> Violation:
    low, high = min(ranks, key=ranks.__getitem__), max(ranks, key=ranks.__getitem__)
    padded = [1] * (ranks[high] - ranks[low]) + list(site.tensor(low).dims or ())
    return site.fault(
        Code.RANK_MISMATCH,
        f"{low} has rank {ranks[low]}, but {high} has rank {ranks[high]}",
        low,
        high,
        help=f"TOSA broadcasts only between equal ranks; reshape {low} to {spell_list(padded)}",
    )


def _size_fault(site: Site, axis: int, column: dict[str, Size]) -> Violation:
    clashing = {name: size for name, size in column.items() if show(size) != "1"}
    found = " and ".join(f"{show(size)} in {name}" for name, size in clashing.items())
    message = f"dim {axis} is {found}, but sizes must be equal or 1 to broadcast"
    return site.fault(Code.BROADCAST, message, *(Subject(f"dim {axis}", n, axis) for n in clashing))


def _rounding(site: Site) -> list[Need]:
    return [Need("round = true", "pro_int")] if site.flag("round") else []


_BINARY = "input1 input2 -> output"
_NUMBERS = f"i32: pro_int; i64; {FLOATS}"
_SUMS = TypeTable("input1", f"i32|i64; {FLOATS}")
_BITS = TypeTable("input1", "i8|i16|i32: pro_int; i64")
_describe = partial(
    describe, broadcasts=True, batching="elementwise", quirk=quirks.unranked_broadcast
)

OPS = [
    *_describe("add", _BINARY, arithmetic, types=_SUMS, requires=fitting(sum="output")),
    *_describe("sub", _BINARY, arithmetic, types=_SUMS, requires=fitting(difference="output")),
    *_describe(
        "intdiv",
        _BINARY,
        arithmetic,
        requires=_division,
        reads="input2",
        takes="input1:i32|i64",
        types=TypeTable("input1", "i32|i64"),
    ),
    *_describe(
        "pow",
        _BINARY,
        arithmetic,
        requires=_power,
        reads="input1 input2",
        types=TypeTable("input1", FLOATS),
    ),
    *_describe(
        "maximum minimum",
        _BINARY,
        arithmetic,
        "nan_mode?",
        types=TypeTable("input1", _NUMBERS),
    ),
    *_describe(
        "arithmetic_right_shift",
        _BINARY,
        arithmetic,
        "round:flag",
        requires=_shift_amount,
        target_needs=_rounding,
        reads="input2",
        types=_BITS,
    ),
    *_describe(
        "bitwise_and bitwise_or bitwise_xor",
        _BINARY,
        arithmetic,
        types=_BITS,
    ),
    *_describe(
        "logical_and logical_or logical_xor",
        _BINARY,
        arithmetic,
        takes="input1:i1",
        types=TypeTable("input1", "i1"),
    ),
    *_describe(
        "logical_left_shift logical_right_shift",
        _BINARY,
        arithmetic,
        requires=_shift_amount,
        counts_bits=True,
        reads="input2",
        types=TypeTable("input1", "i8|i16|i32|i64"),
    ),
    *_describe(
        "equal greater greater_equal",
        _BINARY,
        comparison,
        types=TypeTable("input1", _NUMBERS),
    ),
    *_describe(
        "mul",
        "input1 input2 shift -> output",
        multiply,
        parameters="shift",
        takes="shift:i8",
        quirk=quirks.unranked_product,
        types=TypeTable("input1 output", f"i8|i16 i32: pro_int; i32|i64 =; {FLOATS} ="),
        requires=_product,
        reads="shift",
    ),
    *_describe(
        "select",
        "input1 input2 input3 -> output",
        select,
        types=TypeTable("input2", f"i1|i64; i8|i16|i32: pro_int; {FLOATS}"),
    ),
]
