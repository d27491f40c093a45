"""Ops that a layout of letters describes: gathers and Fourier transforms."""

from __future__ import annotations

from tosalint.diagnostics.codes import Code
from tosalint.rules.core import block_scale, require
from tosalint.rules.core.description import by_letters, describe
from tosalint.rules.core.elements import same_element
from tosalint.rules.core.site import Site
from tosalint.rules.core.target_needs import Limit
from tosalint.rules.core.type_tables import BLOCKS, F8, FLOATS, SCALED, TypeTable
from tosalint.rules.core.value_bounds import Bounds
from tosalint.solver import operations
from tosalint.solver.forms import resolve
from tosalint.solver.progression import show


def _indices(site: Site) -> list[Bounds]:
    help = "TOSA does not count from the end; add K to a negative index"
    bounds = [Bounds("indices", "at least 0", 0, help=help)]
    if (rows := site.letters.get("K")) is not None:
        last = resolve(rows - site.letters.get("row_count", 1))
        wanted = f"at most {show(last)}, as there are K = {show(rows)} rows"
        bounds.append(Bounds("indices", wanted, high=last))
    return bounds


def _distinct_indices(site: Site) -> list[Bounds]:
    wanted = "unlike those before it: no row may be written twice"
    return [*_indices(site), Bounds("indices", wanted, is_distinct=True)]


def gather(site: Site) -> None:
    values, outputs = block_scale.scaled_lists(site, "values")
    dims = require.signature(site, **{values[0]: "N K C"}, indices="N W")
    if len(values) == 2:
        block_scale.scales(site, values[0], values[1], ["N", "K", "C"])
    rows, letter = dims["W"], "W"
    if "row_count" in site:
        count = require.scalar(site, "row_count", low=1)
        require.within(site, Code.VALUE_RANGE, "row_count", count, 1, None, "row_count")
        if not site.solver.within(dims["K"] - count, 0):
            message = f"row_count is {show(count)}, but values has only K = {show(dims['K'])} rows"
            raise site.fault(Code.VALUE_RANGE, message, "row_count", "K")
        rows, letter, dims["row_count"] = rows * count, "W*row_count", count
    sizes = [dims["N"], rows, dims["C"]]
    if len(values) == 2:
        scales = block_scale.scale_dims(site, values[0], sizes)
        require.result(site, outputs[1], scales, f"N {letter} C/{block_scale.BLOCK}")
    require.result(site, outputs[0], sizes, f"N {letter} C")


def scatter(site: Site) -> None:
    with site.independently():
        same_element(site, "values_in", "input", "values_out", per_axis=False)
    dims = require.signature(site, values_in="N K C", indices="N W", input="N W C")
    require.laid_out(site, "values_out", "N K C")
    if not site.solver.within(dims["K"] - dims["W"], 0):
        message = (
            f"writes W = {show(dims['W'])} rows into K = {show(dims['K'])}, "
            "but no row may be written twice"
        )
        raise site.fault(Code.VALUE_RANGE, message, "W", "K")


def fourier_transform(site: Site) -> None:
    inputs = list(site.operand_index)
    with site.independently():
        same_element(site, *inputs, *site.result_index)
    dims = require.signature(site, **dict.fromkeys(inputs, "N H W"))
    layout = "N H W"
    _powers_of_two(site)
    if "input_imag" not in site:
        dims["W/2+1"] = operations.floor_quotient(site.solver, dims["W"], 2) + 1
        layout = "N H W/2+1"
    for output in site.result_index:
        require.laid_out(site, output, layout)


def _powers_of_two(site: Site) -> None:
    for letter in ("H", "W"):
        size = site.letters[letter]
        if not operations.power_of_two(site.solver, size):
            help = f"pad it to {1 << size.bit_length()}" if isinstance(size, int) else None
            message = f"{letter} is {show(size)}, but must be a power of two"
            raise site.fault(Code.POWER_OF_TWO, message, letter, help=help)


def _transform_limits(site: Site) -> list[Limit]:
    return [Limit(name, site.letters[name], "MAX_KERNEL") for name in "HW" if name in site.letters]


_INDEXED = f"""
    i8|i16|i32 i32: pro_int; {F8}|{FLOATS} i32; i1|i8|i16|i32 i32: 1.1
    i1|i8|i16|i32|i64|{F8}|{FLOATS} i64
"""
_WITH_BLOCKS = f"{_INDEXED}; {BLOCKS} i32|i64"
_INDICES = "indices:i32|i64 row_count:i32"
_ROWS = by_letters("N W C", {0: "N K C", 1: "N W"})

OPS = [
    *describe(
        "gather",
        "values indices -> output",
        gather,
        reads="indices",
        takes=_INDICES,
        types=TypeTable("values indices", _WITH_BLOCKS),
        hands_on=_ROWS,
        batching="gather",
        requires=_indices,
    ),
    *describe(
        "row_gather",
        "values indices row_count -> output",
        gather,
        types=TypeTable(
            "values indices", f"i1|i8|i32|i64|{F8}|{FLOATS}|{BLOCKS} i32|i64; i16 i32|i64: int16"
        ),
        needs="1.1",
        parameters="row_count",
        always_constant="row_count",
        reads="indices",
        takes=_INDICES,
        hands_on=_ROWS,
        batching="gather",
        requires=_indices,
    ),
    *describe(
        "row_gather_block_scaled",
        "*values indices row_count -> *output",
        gather,
        "block_size",
        types=TypeTable(
            "values[0] indices values[1]?",
            f"{_INDEXED}; {SCALED} i32|i64 f8E8M0FNU: scaled",
        ),
        needs="1.1",
        parameters="row_count",
        always_constant="row_count",
        reads="indices",
        takes=_INDICES,
        hands_on=by_letters("N W C", {0: "N K C"}),
        batching="gather",
        requires=_indices,
    ),
    *describe(
        "scatter",
        "values_in indices input -> values_out",
        scatter,
        reads="indices",
        takes=_INDICES,
        types=TypeTable("values_in indices", _WITH_BLOCKS),
        batching="planes",
        requires=_distinct_indices,
    ),
    *describe(
        "fft2d",
        "input_real input_imag -> output_real output_imag",
        fourier_transform,
        "inverse:flag local_bound:flag?",
        takes="input_real:float",
        types=TypeTable("input_real", "f32: fft"),
        target_needs=_transform_limits,
        batching="planes",
    ),
    *describe(
        "rfft2d",
        "input_real -> output_real output_imag",
        fourier_transform,
        "local_bound:flag?",
        takes="input_real:float",
        types=TypeTable("input_real", "f32: fft"),
        target_needs=_transform_limits,
        batching="planes",
    ),
]
