"""Ops that move elements: concat, pad, slice, tile and transpose."""

from __future__ import annotations

from collections.abc import Iterator

from tosalint.diagnostics.codes import Code
from tosalint.graph.attributes import Integers
from tosalint.graph.ops import Op
from tosalint.rules.core import quirks, require
from tosalint.rules.core.description import Shapes, Sizes, describe
from tosalint.rules.core.elements import same_element, same_quantization, same_storage
from tosalint.rules.core.facts import spell_list
from tosalint.rules.core.site import Site
from tosalint.rules.core.target_needs import list_limits
from tosalint.rules.core.type_tables import BLOCKS, F8, FLOATS, MOVED, TypeTable
from tosalint.rules.core.violation import Subject
from tosalint.solver.forms import Size, resolve
from tosalint.solver.operations import product, summed
from tosalint.solver.progression import brief, show


def _input_dims(site: Site, rank: int) -> tuple[Size, ...]:
    if not rank:
        raise site.fault(Code.RANK_MISMATCH, "input has rank 0, but needs rank 1 or more", "input")
    return require.dims(site, "input", rank)


def _input_and_list(site: Site, name: str, each: int = 1) -> tuple[tuple[Size, ...], list[Size]]:
    """The input's dims and a shape operand with `each` entries for every one of them."""
    with site.independently():
        others = ["output", *(["pad_const"] if "pad_const" in site else [])]
        same_element(site, "input", *others, per_axis=False)
    rank = site.rank("input", "output")
    rank = len(site.entries(name)) // each if rank is None else rank
    entries = site.sizes(name, each * rank, f" for an input of rank {rank}")
    return _input_dims(site, rank), [resolve(entry) for entry in entries]


def _at_least(site: Site, name: str, entries: list[Size], low: int) -> list[Size]:
    """The entries, with a symbol for each -1: the dialect's way to write an unknown amount."""
    known = [site.solver.unknown(low) if entry == -1 else entry for entry in entries]
    for index, entry in enumerate(known):
        require.within(site, Code.VALUE_RANGE, f"{name}[{index}]", entry, low, None, name)
    return known


def concat(site: Site) -> None:
    names = site.group("input")
    if not names:
        raise site.fault(Code.MALFORMED_OP, "has no operand, but needs at least 1")
    with site.independently():
        same_storage(site, *names, "output")
        same_quantization(site, "output", *names)
    rank = site.rank(*names, "output")
    axis = require.axis(site, "the input", rank)
    if rank is None:
        return
    parts = [require.dims(site, name, rank, ", like the others")[axis] for name in names]
    layout = require.numbered(rank)
    for name in names:
        require.bind(site, {name: [*layout[:axis], f"dim {axis} of {name}", *layout[axis + 1 :]]})
    site.letters[layout[axis]] = joined = summed(site.solver, parts)

    def explain(index: int) -> list[str]:
        return [f"dim {axis} = {' + '.join(map(brief, parts))} = {brief(joined)}"] * (index == axis)

    require.result(site, "output", [site.letters[dim] for dim in layout], explain=explain)


def pad(site: Site) -> None:
    with site.independently():
        require.one_element(site, "pad_const")
    dims, entries = _input_and_list(site, "padding", each=2)
    amounts = _at_least(site, "padding", entries, 0)
    parts = list(zip(amounts[::2], dims, amounts[1::2], strict=True))

    def explain(axis: int) -> list[str]:
        return [f"dim {axis} = before + input + after = {' + '.join(map(brief, parts[axis]))}"]

    require.result(
        site,
        "output",
        [summed(site.solver, part) for part in parts],
        about="input",
        explain=explain,
    )


def tile(site: Site) -> None:
    dims, entries = _input_and_list(site, "multiples")
    parts = list(zip(dims, _at_least(site, "multiples", entries, 1), strict=True))

    def explain(axis: int) -> list[str]:
        return [f"dim {axis} = input * multiple = {' * '.join(map(brief, parts[axis]))}"]

    sizes = [product(site.solver, *part) for part in parts]
    require.result(site, "output", sizes, about="input", explain=explain)


def slice_tensor(site: Site) -> None:
    dims, entries = _input_and_list(site, "start")
    starts = _at_least(site, "start", entries, 0)
    sizes = [*map(resolve, site.sizes("size", len(dims), f" for an input of rank {len(dims)}"))]
    for axis, (dim, start, size) in enumerate(zip(dims, starts, sizes, strict=True)):
        about = Subject(f"dim {axis}", "input", axis)
        if size == -1:
            sizes[axis] = dim - start
            if not site.solver.within(dim - start, 1):
                message = f"start[{axis}] is {show(start)}, but dim {axis} is only {show(dim)}"
                raise site.fault(Code.SLICE_BOUNDS, message, about)
            continue
        require.within(site, Code.VALUE_RANGE, f"size[{axis}]", size, 1, None, "size")
        if not site.solver.within(dim - start - size, 0):
            message = (
                f"start + size is {brief(start)} + {brief(size)} = {show(start + size)}, "
                f"past the end of dim {axis}, which is {show(dim)}"
            )
            raise site.fault(Code.SLICE_BOUNDS, message, about, "size")
    block = site.element("input").block
    if block and starts and site.solver.quotient(starts[-1], block) is None:
        message = f"last start is {show(starts[-1])}, but must be a multiple of {block}"
        raise site.fault(Code.BLOCK_SIZE, message, "start")
    require.result(site, "output", sizes, about="size")


def transpose(site: Site) -> None:
    with site.independently():
        same_element(site, "input", "output")
    perms = site.integers("perms")
    if (rank := site.rank("input")) not in (None, len(perms)):
        message = f"perms has length {len(perms)}, but needs length {rank}, the input's rank"
        raise site.fault(Code.LIST_LENGTH, message, "input")
    if sorted(perms) != list(range(len(perms))):
        message = f"perms is {spell_list(perms)}, but must hold each of 0 to {len(perms) - 1} once"
        raise site.fault(Code.PERMUTATION, message)
    if site.element("input").block and perms and perms[-1] != len(perms) - 1:
        message = f"perms is {spell_list(perms)}, but the last axis holds the blocks and must stay"
        raise site.fault(Code.BLOCK_SIZE, message)
    dims = _input_dims(site, len(perms))
    require.result(site, "output", [dims[axis] for axis in perms], about="input")


def _permuted(op: Op, _shapes: Shapes, _result: Sizes, axis: int) -> Iterator[tuple[int, int]]:
    perms = op.attributes.get("perms")
    if isinstance(perms, Integers) and axis < len(perms.values):
        yield 0, perms.values[axis]


_JOINED = f"i8|i32: pro_int; i16: int16; i8|i16|i32: pro_fp 1.1; i1|i64|{F8}|{FLOATS}|{BLOCKS}"
_WITH_BLOCKS = TypeTable("input", f"{MOVED}|{BLOCKS}")

OPS = [
    *describe(
        "concat",
        "*input -> output",
        concat,
        "axis:i32",
        target_needs=list_limits,
        types=TypeTable("output", _JOINED),
        batching="concat",
    ),
    *describe(
        "pad",
        "input padding:shape pad_const -> output",
        pad,
        quirk=quirks.open_padding,
        parameters="pad_const",
        wildcards="padding",
        types=TypeTable("input", MOVED),
        batching="pad",
    ),
    *describe(
        "tile",
        "input multiples:shape -> output",
        tile,
        wildcards="multiples",
        types=_WITH_BLOCKS,
        batching="tile",
    ),
    *describe(
        "slice",
        "input start:shape size:shape -> output",
        slice_tensor,
        types=_WITH_BLOCKS,
        result_shape="size",
        wildcards="start size",
        batching="slice",
    ),
    *describe(
        "transpose",
        "input -> output",
        transpose,
        "perms:i32s",
        role="view",
        types=_WITH_BLOCKS,
        hands_on=_permuted,
        batching="transpose",
    ),
]
