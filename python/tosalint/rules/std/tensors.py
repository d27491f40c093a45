"""The dialects tensor and linalg."""

from collections.abc import Sequence

from tosalint.diagnostics.codes import Code
from tosalint.graph.attributes import Number, NumberLists
from tosalint.graph.types import dims_of
from tosalint.rules.core import require
from tosalint.rules.core.facts import Tensor, varying
from tosalint.rules.core.foreign import UndecidedError, check_blocks, describe_foreign
from tosalint.rules.core.site import Site
from tosalint.rules.core.violation import Subject
from tosalint.rules.std import operands
from tosalint.rules.std.arithmetic import elementwise, keep_integer
from tosalint.rules.std.operands import dims, mixed, need, need_open_size
from tosalint.solver.bounds import provably
from tosalint.solver.forms import Size
from tosalint.solver.operations import product, same_product, summed
from tosalint.solver.progression import brief, show


def dim(site: Site) -> None:
    need(len(site.facts) == 2 and len(site.results) == 1)
    source, axis = dims(site, 0), operands.integer(site.facts[1])
    if isinstance(axis, int) and 0 <= axis < len(source):
        keep_integer(site, source[axis])


def sized_by_operands(site: Site) -> None:
    """Its last operands are the dynamic sizes."""
    check_blocks(site)
    need_open_size(site)
    written = operands.written_dims(site)
    given = operands.integers(site, max(len(site.facts) - written.count(None), 0))
    operands.result(site, [next(given) if size is None else size for size in written], about="")


def pad(site: Site) -> None:
    check_blocks(site)
    need_open_size(site)
    source, given = dims(site, 0), operands.integers(site, 1)
    low, high = mixed(site, "static_low", given), mixed(site, "static_high", given)
    need(len(source) == len(low) == len(high))
    sizes = [
        None if before is None or after is None else summed(site.solver, (before, size, after))
        for before, size, after in zip(low, source, high, strict=True)
    ]
    operands.result(site, sizes)


def concat(site: Site) -> None:
    need_open_size(site)
    shapes, found = [dims(site, n) for n in range(len(site.facts))], site.op.attributes.get("dim")
    axis = int(found.value) if isinstance(found, Number) else -1
    need(len({len(shape) for shape in shapes}) == 1 and 0 <= axis < len(shapes[0]))
    layout = require.numbered(len(shapes[0]))
    require.bind(
        site, {name: [*layout[:axis], name, *layout[axis + 1 :]] for name in site.operand_index}
    )
    site.letters[layout[axis]] = summed(site.solver, [shape[axis] for shape in shapes])
    operands.result(site, [site.letters[letter] for letter in layout])


def _slice(site: Site, whole: int, part: Sequence[int | None] | None) -> list[Size]:
    """The dims of a slice of the operand at `whole`, whose type is written with the dims `part`."""
    given, limits = operands.integers(site, whole + 1), dims(site, whole)
    offsets, sizes, strides = (
        mixed(site, f"static_{name}", given) for name in ("offsets", "sizes", "strides")
    )
    need(len(limits) == len(offsets) == len(sizes) == len(strides) and 0 not in sizes)
    kept, extents = _kept_axes(site, part), operands.as_dims(site, sizes)
    for axis, (offset, size, stride) in enumerate(zip(offsets, extents, strides, strict=True)):
        if offset is not None and isinstance(stride, int) and stride > 0 and provably(size, low=1):
            end = offset + (size - 1) * stride + 1
            if not (site.solver.within(offset, 0) and site.solver.within(limits[axis] - end, 0)):
                name = f"input[{whole}]"
                message = (
                    f"the slice goes from {brief(offset)} to {show(end)} in dim {axis}, "
                    f"but {name} has {show(limits[axis])} there"
                )
                raise site.fault(Code.SLICE_BOUNDS, message, Subject(f"dim {axis}", name, axis))
    return [extents[axis] for axis in kept]


def _kept_axes(site: Site, part: Sequence[int | None] | None) -> list[int]:
    """A slice's type may leave out sizes of 1."""
    kept: list[int] = []
    written = [None if size < 0 else size for size in site.integers("static_sizes")]
    for axis, size in enumerate(written):
        if part is not None and len(kept) < len(part) and size == part[len(kept)]:
            kept.append(axis)
        else:
            need(size == 1)
    need(part is not None and len(kept) == len(part))
    return kept


def extract_slice(site: Site) -> None:
    need_open_size(site)
    operands.result(site, _slice(site, 0, operands.written_dims(site)))


def insert_slice(site: Site) -> None:
    need_open_size(site)
    operands.result(site, dims(site, 1), about="input[1]")
    source, wanted = dims(site, 0), _slice(site, 1, dims_of(site.op.operands[0].type))
    for axis, (size, room) in enumerate(zip(source, wanted, strict=True)):
        if not site.solver.equal(size, room):
            message = f"dim {axis} is {show(size)} in input[0], but {show(room)} in the slice"
            raise site.fault(Code.DIM_MISMATCH, message, Subject(f"dim {axis}", "input[0]", axis))


def _groups(site: Site, sizes: Sequence[Size], count: int) -> list[list[Size]]:
    found = site.op.attributes.get("reassociation")
    if not isinstance(found, NumberLists) or len(found.lists) != count:
        raise UndecidedError
    need([axis for group in found.lists for axis in group.items] == list(range(len(sizes))))
    return [[sizes[int(axis)] for axis in group.items] for group in found.lists]


def collapse_shape(site: Site) -> None:
    need_open_size(site)
    groups = _groups(site, dims(site, 0), len(operands.written_dims(site)))
    operands.result(site, [product(site.solver, *group) for group in groups])


def expand_shape(site: Site) -> None:
    need_open_size(site)
    source, given = dims(site, 0), operands.integers(site, 1)
    sizes = operands.as_dims(site, mixed(site, "static_output_shape", given))
    for axis, group in enumerate(_groups(site, sizes, len(source))):
        parts = " * ".join(map(brief, group))
        if not same_product(site.solver, [source[axis]], group):
            message = f"dim {axis} is {show(source[axis])}, which cannot be split as {parts}"
            raise site.fault(Code.ELEMENT_COUNT, message, Subject(f"dim {axis}", "input[0]", axis))
    operands.result(site, sizes)


def like_destinations(site: Site) -> None:
    """Each result is a changed copy of one of the last tensors among the operands."""
    check_blocks(site)
    names = operands.tensor_operands(site)[::-1]
    for value, name in zip(reversed(site.op.results), names, strict=False):
        if isinstance(fact := site.fact(name), Tensor) and site.written(name) == value.type:
            site.results[value.index] = varying(fact)


OPS = [
    *describe_foreign("tensor.dim", dim),
    *describe_foreign("tensor.empty tensor.splat", sized_by_operands),
    *describe_foreign("tensor.generate", sized_by_operands, has_regions=True),
    *describe_foreign("tensor.pad", pad, has_regions=True),
    *describe_foreign("tensor.concat", concat),
    *describe_foreign("tensor.extract_slice", extract_slice),
    *describe_foreign("tensor.insert_slice", insert_slice),
    *describe_foreign("tensor.collapse_shape", collapse_shape),
    *describe_foreign("tensor.expand_shape", expand_shape),
    *describe_foreign("tensor.bitcast", elementwise),
    # What these ask of their other operands is not known.
    *describe_foreign("linalg.* tensor.insert", like_destinations, "external", has_regions=True),
]
