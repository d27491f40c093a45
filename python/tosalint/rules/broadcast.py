"""Elementwise ops whose operands broadcast."""

from tosalint.diagnostics.codes import Code
from tosalint.rules import require
from tosalint.rules.elements import element_is, same_element
from tosalint.rules.registry import rule
from tosalint.rules.site import Site, spell_list
from tosalint.rules.violation import Subject, Violation
from tosalint.solver import operations
from tosalint.solver.forms import Size
from tosalint.solver.progression import show

_BINARY = "input1 input2 -> output"


@rule(
    "add sub intdiv pow maximum minimum arithmetic_right_shift bitwise_and bitwise_or bitwise_xor "
    "logical_and logical_or logical_xor logical_left_shift logical_right_shift",
    _BINARY,
    elementwise=True,
)
def arithmetic(site: Site) -> None:
    with site.independently():
        if site.name == "arithmetic_right_shift":
            site.flag("round")
        same_element(site, "input1", "input2", "output")
    _broadcast(site, "input1", "input2")


@rule("equal greater greater_equal", _BINARY, elementwise=True)
def comparison(site: Site) -> None:
    with site.independently():
        same_element(site, "input1", "input2")
        element_is(site, "output", "i1")
    _broadcast(site, "input1", "input2")


@rule("mul", "input1 input2 shift -> output", elementwise=True)
def multiply(site: Site) -> None:
    with site.independently():
        same_element(site, "input1", "input2")
    with site.independently():
        require.one_element(site, "shift")
        shift, element = site.tensor("shift").constant, site.element("input1")
        if isinstance(shift, int):
            require.within(site, Code.VALUE_RANGE, "shift", shift, 0, 63, "shift")
        if shift and not element.is_int(32):
            message = f"shift is {shift}, but must be 0 for {element}; only i32 is shifted"
            raise site.fault(Code.VALUE_RANGE, message, "shift")
    _broadcast(site, "input1", "input2")


@rule("select", "input1 input2 input3 -> output", elementwise=True)
def select(site: Site) -> None:
    with site.independently():
        element_is(site, "input1", "i1")
        same_element(site, "input2", "input3", "output")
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
