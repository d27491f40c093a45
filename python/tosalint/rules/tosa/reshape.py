"""reshape and reshape_block_scaled."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod

from tosalint.diagnostics.codes import Code
from tosalint.graph.constants import constant_of
from tosalint.graph.ops import Op
from tosalint.rules.core import block_scale, require
from tosalint.rules.core.description import Shapes, Sizes, describe
from tosalint.rules.core.facts import spell_list
from tosalint.rules.core.site import Site
from tosalint.rules.core.type_tables import BLOCKS, MOVED, SCALED, TypeTable
from tosalint.rules.core.violation import Violation
from tosalint.solver.bounds import provably
from tosalint.solver.forms import Size, resolve
from tosalint.solver.operations import product, same_product
from tosalint.solver.progression import show


def reshape(site: Site) -> None:
    inputs, outputs = block_scale.scaled_lists(site, "input")
    if len(inputs) == 2 and (rank := site.rank(*inputs)) is not None:
        block_scale.scales(site, inputs[0], inputs[1], require.numbered(rank))

    sizes = _new_sizes(site)
    dims = site.tensor(inputs[0]).dims
    if dims is not None and not same_product(site.solver, dims, sizes):
        raise _count_fault(site, inputs[0], dims, sizes)
    require.result(site, outputs[0], sizes, about="shape")
    if len(inputs) == 2:
        require.result(
            site, outputs[1], block_scale.scale_dims(site, outputs[0], sizes), about="shape"
        )
    if "input" not in site and constant_of(site.value("shape")):
        _open_entry(site, outputs)


def _open_entry(site: Site, outputs: list[str]) -> None:
    """Upstream's reshape_block_scaled compares a -1 as a number."""
    if -1 not in (entries := site.entries("shape")):
        return
    axis = entries.index(-1)
    if len(outputs) == 2 and axis == len(entries) - 1:
        site.objection = "it takes no -1 for the axis of the blocks"
    for name in outputs:
        if (dims := site.tensor_type(name).dims) and dims[axis]:
            site.objection = f"it wants {dims[axis]} for the -1 in shape, as {name} has that size"


def _new_sizes(site: Site) -> list[Size]:
    """The shape operand, with a symbol for its -1."""
    entries = [resolve(entry) for entry in site.entries("shape")]
    if entries.count(-1) > 1:
        message = f"shape is {spell_list(entries)}, but at most one entry may be -1"
        raise site.fault(Code.VALUE_RANGE, message, "shape")
    sizes: list[Size] = []
    for index, entry in enumerate(entries):
        size = entry if provably(entry, low=1) else site.solver.unknown()
        sizes.append(size)
        if not site.solver.one_of(entry, (size, -1)):
            message = f"shape[{index}] is {show(entry)}, but must be at least 1, or -1"
            help = (
                "unlike ONNX, TOSA does not copy a dim for 0; write the size, "
                "or -1 for one that is unknown"
            )
            raise site.fault(Code.VALUE_RANGE, message, "shape", help=help if entry == 0 else None)
    return sizes


def _count_fault(site: Site, name: str, dims: Sequence[Size], sizes: list[Size]) -> Violation:
    entries = [resolve(entry) for entry in site.entries("shape")]
    given = product(site.solver, *(s for s, e in zip(sizes, entries, strict=True) if e != -1))
    holds = f"needs a multiple of {show(given)}" if -1 in entries else f"holds {show(given)}"
    message = (
        f"{name} {spell_list(dims)} has {show(product(site.solver, *dims))} elements, "
        f"but shape {spell_list(entries)} {holds}"
    )
    return site.fault(Code.ELEMENT_COUNT, message, name, "shape")


def _untouched(_op: Op, shapes: Shapes, result: Sizes, axis: int) -> Iterator[tuple[int, int]]:
    """A dim with as many elements before or behind it as in the input is that dim."""
    for other in range(len(before := shapes[0])):
        sides = (before[:other], result[:axis]), (before[other + 1 :], result[axis + 1 :])
        if any(prod(ours, start=1) == prod(theirs, start=1) for ours, theirs in sides):
            yield 0, other


OPS = [
    *describe(
        "reshape",
        "input shape:shape -> output",
        reshape,
        role="view",
        types=TypeTable("input", f"{MOVED}|{BLOCKS}"),
        result_shape="shape",
        wildcards="shape",
        hands_on=_untouched,
        batching="reshape",
    ),
    *describe(
        "reshape_block_scaled",
        "*input shape:shape -> *output",
        reshape,
        "block_size",
        types=TypeTable("input[0] input[1]?", f"{MOVED}; {SCALED} f8E8M0FNU: scaled"),
        needs="1.1",
        result_shape="shape",
        wildcards="shape",
        hands_on=_untouched,
    ),
]
