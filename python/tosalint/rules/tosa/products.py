"""The matrix products."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import zip_longest
from math import prod

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import listed
from tosalint.graph.ops import Op
from tosalint.graph.types import Dims
from tosalint.rules.core import block_scale, require
from tosalint.rules.core.description import Shapes, Sizes, by_letters, describe
from tosalint.rules.core.elements import same_element, zero_point_types, zero_point_values
from tosalint.rules.core.facts import mapped, spell_list, static_part
from tosalint.rules.core.quirks import Written
from tosalint.rules.core.site import Site
from tosalint.rules.core.target_needs import Need
from tosalint.rules.core.type_tables import BLOCKS, F8, FLOATS, SCALED, TypeTable
from tosalint.rules.core.value_bounds import fitting
from tosalint.rules.core.violation import Subject, Violation
from tosalint.solver import operations
from tosalint.solver.forms import Size, resolve
from tosalint.solver.progression import show


def matrix_product(matrix: str, site: Site) -> None:
    """The dims before the last two are the batch, and broadcast as in NumPy."""
    with site.independently():
        _quantized_alike(site)
        zero_point_types(site, a_zp="a", b_zp="b")
    with site.independently():
        zero_point_values(site, "a_zp", "b_zp")
    # An unranked operand has the one batch dim of TOSA 1.0, unless the other types rule that out.
    usual = max(site.rank("output") or 3, 2)
    is_old = site.op.source is not None and len(site.op.source.operands) == 2
    ranks = {name: 3 if is_old else max(site.rank(name) or usual, 2) for name in "ab"}
    layouts = {
        name: [*(f"dim {axis} of {name}" for axis in range(ranks[name] - 2)), *letters.split()]
        for name, letters in (("a", "H C"), ("b", matrix))
    }
    if is_old:
        layouts = {"a": ["N", "H", "C"], "b": ["N", *matrix.split()]}
    with _minding_transposes(site, matrix):
        require.bind(site, layouts)
    batch = _batch(site, *(require.dims(site, name, ranks[name])[:-2] for name in "ab"))
    site.letters["N"] = operations.product(site.solver, *batch)
    sizes = [*batch, site.letters["H"], site.letters["W"]]
    require.result(site, "output", sizes, "N " * len(batch) + "H W")


def _batch(site: Site, left: Sizes, right: Sizes) -> list[Size]:
    batch: list[Size] = []
    for back, pair in enumerate(zip_longest(left[::-1], right[::-1], fillvalue=1), 1):
        about = Subject("N", "a", len(left) - back), Subject("N", "b", len(right) - back)
        size = operations.broadcast(site.solver, *pair)
        if size is None:
            message = f"batch size N is {show(pair[0])} in a, but {show(pair[1])} in b"
            code = Code.DIM_MISMATCH if site.op.name == "tosa.matmul" else Code.BROADCAST
            raise site.fault(code, message, *about)
        if len(left) == len(right) == 1:
            site.subjects["N"] = about[resolve(pair[0]) != size]
        batch.insert(0, size)
    return batch


def block_scaled_product(site: Site) -> None:
    with _minding_transposes(site, "W C"):
        dims = require.signature(site, a="N H C", b="D W C")
        with site.independently():
            same_element(site, "a_scale", "b_scale")
        block_scale.block_size(site)
        block_scale.scales(site, "a", "a_scale", ["N", "H", "C"])
        block_scale.scales(site, "b", "b_scale", ["D", "W", "C"])
    if not site.solver.one_of(dims["D"], (1, dims["N"])):
        message = f"batch size of b is {show(dims['D'])}, but must be 1 or N = {show(dims['N'])}"
        raise site.fault(Code.BROADCAST, message, "D", "N")
    require.laid_out(site, "output", "N H W")


def _quantized_alike(site: Site) -> None:
    a, b = site.element("a"), site.element("b")
    if (a.quantized or b.quantized) and not (b.is_int(a.bits) and a.is_integer):
        message = f"a is {a} and b is {b}, but a quantized matrix needs another of its width"
        raise site.fault(Code.TYPE_COMBINATION, message)
    if a.quantized != b.quantized:
        site.objection = "only one of a and b has a !quant type"


@contextmanager
def _minding_transposes(site: Site, matrix: str) -> Iterator[None]:
    try:
        yield
    except Violation as violation:
        if violation.code == Code.DIM_MISMATCH:
            violation.help = _transposes(site, matrix)
        elif violation.code == Code.RANK_MISMATCH:
            violation.help = _one_batch_dim(site)
        raise


def _matrix(site: Site, name: str) -> list[Size]:
    return [resolve(dim) for dim in (site.tensor(name).dims or ())[-2:]]


def _transposes(site: Site, matrix: str) -> str | None:
    """The fewest operands whose last two axes, if swapped, give the written result."""
    written = (site.tensor_type("output").dims or ())[-2:]
    for names in ("", "b", "a", "ab"):
        a, b = (_matrix(site, name)[:: -1 if name in names else 1] for name in "ab")
        (rows, inner), (other, columns) = a, b if matrix == "C W" else b[::-1]
        pairs = zip(written, (rows, columns), strict=False)
        if inner != other or any(isinstance(n, int) and dim not in (None, n) for dim, n in pairs):
            continue
        swapped = list(names)
        for name, size in (("a_scale", rows), ("b_scale", columns)):
            scale = _matrix(site, name) if name in site else []
            swapped += [name] * (scale[-1:] == [size] != scale[:1])
        if swapped:
            return f"the types fit if you transpose the last two axes of {listed(swapped)}"
        break
    return None


def _one_batch_dim(site: Site) -> str | None:
    operands = {name: site.tensor(name).dims or () for name in "ab"}
    if min(map(len, operands.values())) < 2:
        return None
    batches = [dims[:-2] for dims in operands.values()]
    if (batch := _static_batch(batches)) is None:
        return "reshape a and b to one batch dim of the same size, and the result back"
    count, steps = prod(batch), []
    for name, dims in operands.items():
        tiles = prod(_static_batch([dims[:-2]]) or ()) != count
        if tiles or len(dims) != 3:
            shape = spell_list([count, *dims[-2:]])
            steps.append(f"{'tile and ' * tiles}reshape {name} to {shape}")
    back = ", and reshape the result back" * (len(batch) != 1)
    return listed(steps) + back if steps else None


def _static_batch(batches: Sequence[Sizes]) -> list[int] | None:
    columns = zip_longest(*(map(resolve, dims[::-1]) for dims in batches), fillvalue=1)
    batch = []
    for column in columns:
        if len(sizes := [size for size in column if isinstance(size, int)]) < len(column):
            return None
        batch.append(max(sizes))
    return batch[::-1]


def _is_plain(shapes: Written, shares_b: bool) -> bool:
    """Whether a, b and the result have one batch dim of one size, as far as that is known."""
    if any(dims is not None and len(dims) != 3 for dims in shapes):
        return False
    a, b, result = (dims[0] if dims else None for dims in shapes)
    return len({a, None if shares_b and b == 1 else b, result} - {None}) < 2


def _batch_needs(site: Site) -> Iterator[Need]:
    shapes = [static_part(mapped(site.fact(name), resolve)) for name in "ab"]
    if not site.violations and not _is_plain([*shapes, None], shares_b=False):
        what = "a rank other than 3, or a batch that broadcasts"
        yield Need(what, "1.1", _one_batch_dim(site))


def _beyond_the_bindings(
    shares_b: bool, _op: Op, operands: Written, result: Dims | None
) -> str | None:
    if _is_plain([*operands[:2], result], shares_b):
        return None
    return "it knows no matrix product with a rank other than 3, or with a batch that broadcasts"


def _hands_on(
    columns: int, _op: Op, shapes: Shapes, result: Sizes, axis: int
) -> Iterator[tuple[int, int]]:
    back = axis - len(result)
    places = {-2: [(0, -2)], -1: [(1, columns)]}.get(back, [(0, back), (1, back)])
    return ((n, len(shapes[n]) + at) for n, at in places if len(shapes[n]) + at >= 0)


_PRODUCTS = "i8 i8 i32: pro_int; i16 i16 i48; f16 f16 f16"
_NARROW = f"{F8}|bf16|{BLOCKS}"

OPS = [
    *describe(
        "matmul",
        "a b a_zp b_zp -> output",
        partial(matrix_product, "C W"),
        types=TypeTable(
            "a b output", f"{_PRODUCTS}; {FLOATS} = f32; {F8} = f16; {F8} {F8} f16|f32: 1.1"
        ),
        parameters="a_zp b_zp",
        hands_on=partial(_hands_on, -1),
        target_needs=_batch_needs,
        quirk=partial(_beyond_the_bindings, False),
        macs="N H W C",
        batching="product",
        requires=fitting(accumulator="output"),
    ),
    *describe(
        "matmul_t",
        "a b a_zp b_zp -> output",
        partial(matrix_product, "W C"),
        types=TypeTable(
            "a b output",
            f"""
            {_PRODUCTS}; {_NARROW}|f16|f32 {_NARROW}|f16|f32 f32
            {_NARROW} {_NARROW}|f16 bf16; f16 {_NARROW} bf16
            """,
        ),
        needs="1.1",
        parameters="a_zp b_zp",
        hands_on=partial(_hands_on, -2),
        quirk=partial(_beyond_the_bindings, True),
        macs="N H W C",
        batching="transposed product",
        requires=fitting(accumulator="output"),
    ),
    *describe(
        "matmul_t_block_scaled",
        "a a_scale b b_scale -> output",
        block_scaled_product,
        "block_size",
        takes=f"a:{SCALED} b:{SCALED} a_scale:f8E8M0FNU",
        types=TypeTable("a b a_scale output", f"{SCALED} = f8E8M0FNU f32: scaled"),
        hands_on=by_letters("N H W", {0: "N H C", 2: "N W C"}),
        macs="N H W C",
        batching="transposed product",
    ),
]
