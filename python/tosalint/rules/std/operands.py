"""Operands and results of the standard dialects.

Upstream's verifier judges how these ops are made, so a rule gives up on one that it cannot follow.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tosalint.diagnostics.codes import Code
from tosalint.graph.attributes import Integers
from tosalint.graph.types import TensorType, dims_of
from tosalint.rules.core import require
from tosalint.rules.core.facts import Fact, Opaque, Tensor
from tosalint.rules.core.foreign import UndecidedError
from tosalint.rules.core.site import Site
from tosalint.solver.forms import Size, resolve

_DYNAMIC = -(2**63)


def need(condition: object) -> None:
    if not condition:
        raise UndecidedError


def need_open_size(site: Site) -> None:
    """Where all is static there is nothing to infer, and upstream has compared the sizes."""
    types = [value.type for value in (*site.op.operands, *site.op.results)]
    tensors = [written for written in types if isinstance(written, TensorType)]
    need(not all(written.is_static for written in tensors))
    need(all(0 not in (written.dims or ()) for written in tensors))


def tensor_operands(site: Site) -> list[str]:
    return [name for name in site.operand_index if isinstance(site.fact(name), Tensor)]


def dims(site: Site, position: int) -> tuple[Size, ...]:
    fact = site.facts[position] if position < len(site.facts) else None
    # Outside TOSA a tensor may be empty, which a symbol cannot be.
    if not isinstance(fact, Tensor) or fact.dims is None or 0 in fact.dims:
        raise UndecidedError
    return fact.dims


def integer(fact: Fact) -> Size | None:
    return resolve(fact.size) if isinstance(fact, Opaque) and fact.size is not None else None


def integers(site: Site, first: int) -> Iterator[Size | None]:
    """The operands from one on. Taking more than there are gives up."""
    yield from map(integer, site.facts[first:])
    raise UndecidedError


def mixed(site: Site, name: str, operands: Iterator[Size | None]) -> list[Size | None]:
    """A list that has its numbers in an attribute, and its other entries in the next operands."""
    found = site.op.attributes.get(name)
    if not isinstance(found, Integers):
        raise UndecidedError
    return [next(operands) if value == _DYNAMIC else value for value in found.values]


def written_dims(site: Site) -> Sequence[int | None]:
    found = dims_of(site.op.results[0].type) if len(site.op.results) == 1 else None
    if found is None:
        raise UndecidedError
    return found


def as_dims(site: Site, sizes: Sequence[Size | None]) -> list[Size]:
    for axis, size in enumerate(sizes):
        if size is not None:
            require.within(site, Code.VALUE_RANGE, f"the size of dim {axis}", size, 0)
    return [site.solver.unknown() if size is None else size for size in sizes]


def result(site: Site, sizes: Sequence[Size | None], about: str = "input[0]") -> None:
    need(len(written_dims(site)) == len(sizes))
    require.result(site, "output[0]", as_dims(site, sizes), about=about)
