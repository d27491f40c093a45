"""Block scaling: runs of elements along the last axis share one scale."""

from __future__ import annotations

from collections.abc import Sequence

from tosalint.diagnostics.codes import Code
from tosalint.rules.core import require
from tosalint.rules.core.elements import same_element
from tosalint.rules.core.site import Site
from tosalint.rules.core.violation import Subject
from tosalint.solver.forms import Size
from tosalint.solver.progression import Progression, show

BLOCK = 32


def block_size(site: Site, tensors: int = 2) -> None:
    """The `block_size` attribute: 32 for data with a scale tensor, and 1 for data alone."""
    case = site.enumerator("block_size")
    if tensors not in (1, 2):
        message = f"has {tensors} tensors in its list, but needs the data and at most one scale"
        raise site.fault(Code.MALFORMED_OP, message)
    wanted = BLOCK if tensors == 2 else 1
    if case != f"BLOCK_SIZE_{wanted}":
        why = "with a scale tensor" if tensors == 2 else "without a scale tensor"
        message = f"block_size is {case}, but must be BLOCK_SIZE_{wanted} {why}"
        raise site.fault(Code.BLOCK_SIZE, message)


def scaled_lists(site: Site, name: str) -> tuple[list[str], list[str]]:
    """The data, its scale if the op has one, and a result of the same element type for each."""
    operands, outputs = [name], ["output"]
    if name not in site:
        operands, outputs = site.group(name), site.group("output")
        block_size(site, len(operands))
    if len(outputs) != len(operands):
        message = f"has {len(outputs)} results, but needs one for each of {len(operands)} tensors"
        raise site.fault(Code.MALFORMED_OP, message)
    with site.independently():
        for source, output in zip(operands, outputs, strict=True):
            same_element(site, source, output, per_axis="indices" not in site)
    return operands, outputs


def count(site: Site, name: str, dims: Sequence[Size], block: int) -> Size:
    """How many blocks fill the last axis of a tensor."""
    if not dims:
        raise site.fault(Code.BLOCK_SIZE, f"{name} has rank 0, but block scaling needs an axis")
    blocks = site.solver.quotient(dims[-1], block)
    if blocks is None:
        help = None
        if isinstance(dims[-1], int):
            help = f"pad the last axis to {Progression(block, None, block).nearest(dims[-1])[-1]}"
        message = f"last dim of {name} is {show(dims[-1])}, but must be a multiple of {block}"
        about = Subject("last dim", name, len(dims) - 1)
        raise site.fault(Code.BLOCK_SIZE, message, about, help=help)
    return blocks


def scale_dims(site: Site, name: str, dims: Sequence[Size]) -> list[Size]:
    """The shape of the scales for a data tensor."""
    return [*dims[:-1], count(site, name, dims, BLOCK)]


def scales(site: Site, data: str, scale: str, layout: Sequence[str]) -> None:
    """A scale operand has its data's dims, with one entry for each block of the last."""
    require.bind(site, {data: list(layout)})
    letter = f"{layout[-1] if layout else ''}/{BLOCK}"
    if layout:
        require.bind(site, {scale: [*layout[:-1], f"{letter} of {scale}"]})
    dims = [site.letters[name] for name in layout]
    wanted, found = count(site, data, dims, BLOCK), site.letters[f"{letter} of {scale}"]
    if not site.solver.equal(found, wanted):
        message = (
            f"last dim of {scale} is {show(found)}, but must be {letter} = "
            f"{show(dims[-1])} / {BLOCK} = {show(wanted)}"
        )
        raise site.fault(Code.BLOCK_SIZE, message, layout[-1], f"{letter} of {scale}")
