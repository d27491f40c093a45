"""The dialects arith, math, index and quant: elementwise on tensors, and arithmetic on sizes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from operator import and_, or_, xor

from tosalint.graph.attributes import Number
from tosalint.graph.types import TensorType
from tosalint.rules.core import require
from tosalint.rules.core.description import Description
from tosalint.rules.core.facts import Opaque
from tosalint.rules.core.foreign import describe_foreign
from tosalint.rules.core.site import Site
from tosalint.rules.std.operands import integer, need, need_open_size, tensor_operands
from tosalint.solver import operations
from tosalint.solver.bounds import provably
from tosalint.solver.forms import Size, terms_of
from tosalint.solver.solver import Solver

Computation = Callable[..., Size | None]

_BITS = {"index": 64, "i64": 64, "i32": 32}
_MOST_TERMS = 16
_BELOW, _SAME, _ABOVE = range(3)
_TRUE_IF = [
    {_SAME}, {_BELOW, _ABOVE}, *[{_BELOW}, {_BELOW, _SAME}, {_ABOVE}, {_SAME, _ABOVE}] * 2
]  # fmt: skip
"""By the number of a predicate: eq, ne, the signed lt, le, gt and ge, and the unsigned ones."""
_FIRST_UNSIGNED = 6


def keep_integer(site: Site, size: Size | None) -> None:
    """A result that may have wrapped around is not followed."""
    written = site.op.results[0].type
    if size is not None and (bits := _BITS.get(written.text)):
        terms = terms_of(size)
        if len(terms) <= _MOST_TERMS and all(n.bit_length() < bits for n in terms.values()):
            site.results[0] = Opaque(written, size)


def _keep_flag(site: Site, value: int | None) -> None:
    """A flag that hangs on sizes gets a symbol, which tells a branch on it from any other."""
    size = site.solver.unknown(0, 1) if value is None else value
    site.results[0] = Opaque(site.op.results[0].type, size)


def elementwise(site: Site, compute: Computation | None = None, arity: int = 0) -> None:
    if names := tensor_operands(site):
        _same_shapes(site, names)
        return
    need(len(site.results) == 1)
    sizes = [integer(fact) for fact in site.facts]
    is_known = compute is not None and len(sizes) == arity and None not in sizes
    found = compute(site, *sizes) if compute and is_known else None
    if site.op.results[0].type.text != "i1":
        keep_integer(site, found)
    elif any(size is not None for size in sizes):
        _keep_flag(site, found if found in (0, 1) and isinstance(found, int) else None)


def _same_shapes(site: Site, operands: list[str]) -> None:
    need_open_size(site)
    need(all(isinstance(value.type, TensorType) for value in site.op.results))
    need(all(0 not in (site.tensor(name).dims or ()) for name in operands))
    if (rank := site.rank(*operands)) is not None:
        layout = require.numbered(rank)
        require.bind(site, dict.fromkeys(operands, layout))
        for name in site.result_index:
            require.result(site, name, [site.letters[dim] for dim in layout], about=operands[0])


def _compare(site: Site, left: Size, right: Size) -> int | None:
    found = site.op.attributes.get("predicate")
    if not isinstance(found, Number) or found.value not in range(len(_TRUE_IF)):
        return None
    if found.value >= _FIRST_UNSIGNED and not _are_natural(left, right):
        return None
    gap = left - right
    never_below, never_above = provably(gap, low=0), provably(gap, high=0)
    never_same = provably(gap, low=1) or provably(gap, high=-1)
    ruled_out = {_BELOW: never_below, _SAME: never_same, _ABOVE: never_above}
    verdicts = {case in _TRUE_IF[int(found.value)] for case, out in ruled_out.items() if not out}
    return int(verdicts.pop()) if len(verdicts) == 1 else None


def _select(_site: Site, flag: Size, if_true: Size, if_false: Size) -> Size | None:
    return if_true if flag == 1 or if_true == if_false else if_false if flag == 0 else None


def _are_natural(*sizes: Size) -> bool:
    return all(provably(size, low=0) for size in sizes)


def _signed(operation: Callable[[Solver, Size, Size], Size]) -> Computation:
    return lambda site, left, right: operation(site.solver, left, right)


def _natural(operation: Callable[[Solver, Size, Size], Size], least: int = 0) -> Computation:
    """For operands on which the signed and unsigned forms, and all roundings, agree."""
    return lambda site, left, right: (
        operation(site.solver, left, right) if _are_natural(left, right - least) else None
    )


def _bitwise(operation: Callable[[int, int], int]) -> Computation:
    return lambda _, a, b: operation(a, b) if isinstance(a, int) and isinstance(b, int) else None


def _converted(site: Site, size: Size) -> Size | None:
    return size if site.op.operands[0].type.text in _BITS and _are_natural(size) else None


def _index_constant(site: Site) -> int | None:
    found = site.op.attributes.get("value")
    return int(found.value) if isinstance(found, Number) and found.element.name == "index" else None


def _computing(names: str, compute: Computation, arity: int = 2) -> list[Description]:
    return describe_foreign(names, partial(elementwise, compute=compute, arity=arity))


OPS = [
    *describe_foreign("arith.* math.* index.* quant.qcast quant.dcast quant.scast", elementwise),
    *_computing("index.constant", _index_constant, 0),
    *_computing("arith.addi index.add", lambda _, left, right: left + right),
    *_computing("arith.subi index.sub", lambda _, left, right: left - right),
    *_computing("arith.muli index.mul", _signed(operations.product)),
    *_computing("arith.maxsi index.maxs", _signed(operations.maximum)),
    *_computing("arith.minsi index.mins", _signed(operations.minimum)),
    *_computing("arith.maxui index.maxu", _natural(operations.maximum)),
    *_computing("arith.minui index.minu", _natural(operations.minimum)),
    *_computing(
        "arith.divsi arith.divui arith.floordivsi index.divs index.divu index.floordivs",
        _natural(operations.floor_quotient, 1),
    ),
    *_computing(
        "arith.ceildivsi arith.ceildivui index.ceildivs index.ceildivu",
        _natural(operations.ceil_quotient, 1),
    ),
    *_computing("arith.remsi arith.remui index.rems index.remu", _natural(operations.modulo, 1)),
    *_computing("arith.andi", _bitwise(and_)),
    *_computing("arith.ori", _bitwise(or_)),
    *_computing("arith.xori", _bitwise(xor)),
    *_computing("arith.cmpi", _compare),
    *_computing("arith.select", _select, 3),
    *_computing(
        "arith.index_cast arith.index_castui arith.extsi arith.extui arith.trunci "
        "index.casts index.castu",
        _converted,
        1,
    ),
]
