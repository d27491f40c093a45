"""What holds for every tensor that a TOSA op reads or makes."""

from __future__ import annotations

from collections.abc import Sequence

from tosalint.diagnostics.codes import Code
from tosalint.graph.ops import MAX_RANK
from tosalint.graph.types import Element
from tosalint.rules.core import block_scale, kinds
from tosalint.rules.core.facts import Tensor
from tosalint.rules.core.site import Site
from tosalint.rules.core.type_tables import SPECIFIED
from tosalint.rules.core.violation import Subject, Violation
from tosalint.solver.bounds import bounds
from tosalint.solver.forms import Size
from tosalint.solver.progression import show

MAX_I64 = 2**63 - 1


def tensor(site: Site, name: str, dims: Sequence[Size], element: Element) -> None:
    if len(dims) > MAX_RANK:
        message = f"{name} has rank {len(dims)}, above tosalint's limit of {MAX_RANK}"
        raise site.fault(Code.LIMIT_EXCEEDED, message)
    # The limit is tested and not imposed, so it never shows as a bound on a dynamic size.
    size = element.bytes
    for axis, dim in enumerate(dims):
        if isinstance(dim, int) and dim >= 1:
            size *= dim
            continue
        low = dim if isinstance(dim, int) else bounds(dim).low
        if (low is None or low < 1) and not site.solver.within(dim, 1):
            message = f"dim {axis} of {name} is {show(dim)}, but every dim must be at least 1"
            raise site.fault(Code.EMPTY_DIM, message, Subject(f"dim {axis}", name, axis))
        size *= max(low or 1, 1)
    if size > MAX_I64:
        found = Tensor(tuple(dims), element)
        message = f"{name} is {found} and needs {size} bytes or more, above the limit of 2^63 - 1"
        raise site.fault(Code.SIZE_OVERFLOW, message, name)
    if element.block:
        block_scale.count(site, name, dims, element.block)


def operands(site: Site) -> None:
    for name, element in site.element_types.items():
        if element.text not in SPECIFIED:
            kinds.numbers_only(site, name, element)
    for name, index in site.operand_index.items():
        fact = site.facts[index]
        if isinstance(fact, Tensor) and fact.dims is not None:
            try:
                tensor(site, name, fact.dims, fact.element)
            except Violation as violation:
                violation.culprit = site.value(name)
                raise


def results(site: Site) -> None:
    for name, index in site.result_index.items():
        fact, element = site.results[index], site.element_types.get(name)
        if isinstance(fact, Tensor) and fact.dims is not None and element:
            tensor(site, name, fact.dims, element)
