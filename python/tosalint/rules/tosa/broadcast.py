"""Elementwise ops whose operands broadcast."""

from functools import partial
from itertools import compress
from math import inf, isfinite

from tosalint.diagnostics.codes import Code
from tosalint.rules.core import quirks, require
from tosalint.rules.core.data import Constant
from tosalint.rules.core.description import describe
from tosalint.rules.core.elements import element_is, same_element, same_storage
from tosalint.rules.core.facts import spell_list
from tosalint.rules.core.site import Site
from tosalint.rules.core.target_needs import Need
from tosalint.rules.core.type_tables import FLOATS, TypeTable
from tosalint.rules.core.violation import Subject, Violation
from tosalint.solver import operations
from tosalint.solver.forms import Size
from tosalint.solver.progression import show


def arithmetic(site: Site) -> None:
    with site.independently():
        same_element(site, "input1", "input2", "output")
    _broadcast(site, "input1", "input2")


def division(site: Site) -> None:
    with site.independently():
        require.each(site, "input2", lambda value: value == 0, "a divisor other than 0")
    arithmetic(site)


def bit_shift(site: Site) -> None:
    if (element := site.element("input1")).is_integer:
        with site.independently():
            wanted = f"from 0 to {element.bits - 1} to shift {element}"
            require.each(site, "input2", lambda value: not 0 <= value < element.bits, wanted)
    arithmetic(site)


def power(site: Site) -> None:
    with site.independently():
        help = "for a whole exponent, multiply instead"
        require.each(
            site, "input1", lambda value: not 0 <= value < inf, "a finite base of at least 0", help
        )
        require.each(site, "input2", lambda value: not isfinite(value), "a finite exponent")
        _no_power_of_zero(site)
    arithmetic(site)


def _no_power_of_zero(site: Site) -> None:
    base, exponent = site.constant("input1"), site.constant("input2")
    if not (base and exponent and len(base.dims) == len(exponent.dims)):
        return
    bases, exponents = base.values(), exponent.values()
    varies = len(bases) > 1 and len(exponents) > 1
    shared = [varies and min(pair) > 1 for pair in zip(base.dims, exponent.dims, strict=True)]

    def meeting(constant: Constant, index: int) -> tuple[int, ...]:
        return tuple(compress(constant.place(index), shared))

    zeros = {meeting(base, index): index for index, value in enumerate(bases) if value == 0}
    for index, value in enumerate(exponents if zeros else ()):
        if value <= 0 and (zero := zeros.get(meeting(exponent, index))) is not None:
            message = (
                f"{base.spell('input1', zero)} is 0 and {exponent.spell('input2', index)} is "
                f"{value}, "
                "but a base of 0 needs an exponent above 0"
            )
            raise site.fault(Code.VALUE_RANGE, message, "input1", "input2")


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
        shift, element = site.tensor("shift").constant, site.element("input1")
        if isinstance(shift, int):
            require.within(site, Code.VALUE_RANGE, "shift", shift, 0, 63, "shift")
        if shift and not element.is_int(32):
            message = f"shift is {shift}, but must be 0 for {element}; only i32 is shifted"
            raise site.fault(Code.VALUE_RANGE, message, "shift")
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
_BITS = TypeTable("input1", "i8|i16|i32: pro_int; i64")
_describe = partial(
    describe, broadcasts=True, batching="elementwise", quirk=quirks.unranked_broadcast
)

OPS = [
    *_describe(
        "add sub",
        _BINARY,
        arithmetic,
        types=TypeTable("input1", f"i32|i64; {FLOATS}"),
    ),
    *_describe(
        "intdiv",
        _BINARY,
        division,
        reads="input2",
        takes="input1:i32|i64",
        types=TypeTable("input1", "i32|i64"),
    ),
    *_describe(
        "pow",
        _BINARY,
        power,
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
        bit_shift,
        "round:flag",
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
        bit_shift,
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
    ),
    *_describe(
        "select",
        "input1 input2 input3 -> output",
        select,
        types=TypeTable("input2", f"i1|i64; i8|i16|i32: pro_int; {FLOATS}"),
    ),
]
