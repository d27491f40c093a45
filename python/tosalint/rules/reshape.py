"""reshape and reshape_block_scaled."""

from collections.abc import Sequence

from tosalint.diagnostics.codes import Code
from tosalint.rules import blocks, require
from tosalint.rules.registry import rule
from tosalint.rules.site import Site, spell_list
from tosalint.rules.violation import Violation
from tosalint.solver.bounds import provably
from tosalint.solver.forms import Size, resolve
from tosalint.solver.operations import product, same_product
from tosalint.solver.progression import show


@rule("reshape", "input shape:shape -> output")
@rule("reshape_block_scaled", "*input shape:shape -> *output")
def reshape(site: Site) -> None:
    inputs, outputs = blocks.scaled_lists(site, "input")
    if len(inputs) == 2 and (rank := site.rank(*inputs)) is not None:
        blocks.scales(site, inputs[0], inputs[1], require.numbered(rank))

    sizes = _new_sizes(site)
    dims = site.tensor(inputs[0]).dims
    if dims is not None and not same_product(site.solver, dims, sizes):
        raise _count_fault(site, inputs[0], dims, sizes)
    require.result(site, outputs[0], sizes, about="shape")
    if len(inputs) == 2:
        require.result(site, outputs[1], blocks.scale_dims(site, outputs[0], sizes), about="shape")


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
            help = "unlike ONNX, TOSA does not copy a dim for 0; write the size or use tosa.dim"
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
