"""Ops that a layout of letters describes: matrix products, gathers and Fourier transforms."""

from tosalint.diagnostics.codes import Code
from tosalint.rules import blocks, require
from tosalint.rules.elements import same_element, zero_point_types, zero_point_values
from tosalint.rules.registry import rule
from tosalint.rules.site import Site
from tosalint.solver import operations
from tosalint.solver.progression import show


@rule("matmul matmul_t", "a b a_zp b_zp -> output")
@rule("matmul_t_block_scaled", "a a_scale b b_scale -> output")
def matrix_product(site: Site) -> None:
    if "a_zp" in site:
        with site.independently():
            zero_point_types(site, a_zp="a", b_zp="b")
        with site.independently():
            zero_point_values(site, "a_zp", "b_zp")
    dims = require.signature(site, a="N H C", b="N C W" if site.name == "matmul" else "D W C")
    if "a_scale" in site:
        with site.independently():
            same_element(site, "a_scale", "b_scale")
        blocks.block_size(site)
        blocks.scales(site, "a", "a_scale", ["N", "H", "C"])
        blocks.scales(site, "b", "b_scale", ["D", "W", "C"])
    if "D" in dims and not site.solver.one_of(dims["D"], (1, dims["N"])):
        message = f"batch size of b is {show(dims['D'])}, but must be 1 or N = {show(dims['N'])}"
        raise site.fault(Code.BROADCAST, message, "D", "N")
    require.laid_out(site, "output", "N H W")


@rule("gather", "values indices -> output")
@rule("row_gather", "values indices row_count -> output")
@rule("row_gather_block_scaled", "*values indices row_count -> *output")
def gather(site: Site) -> None:
    values, outputs = blocks.scaled_lists(site, "values")
    dims = require.signature(site, **{values[0]: "N K C"}, indices="N W")
    if len(values) == 2:
        blocks.scales(site, values[0], values[1], ["N", "K", "C"])
    rows, letter = dims["W"], "W"
    if "row_count" in site:
        count = require.scalar(site, "row_count", low=1)
        require.within(site, Code.VALUE_RANGE, "row_count", count, 1, None, "row_count")
        if not site.solver.within(dims["K"] - count, 0):
            message = f"row_count is {show(count)}, but values has only K = {show(dims['K'])} rows"
            raise site.fault(Code.VALUE_RANGE, message, "row_count", "K")
        rows, letter = rows * count, "W*row_count"
    sizes = [dims["N"], rows, dims["C"]]
    if len(values) == 2:
        scales = blocks.scale_dims(site, values[0], sizes)
        require.result(site, outputs[1], scales, f"N {letter} C/{blocks.BLOCK}")
    require.result(site, outputs[0], sizes, f"N {letter} C")


@rule("scatter", "values_in indices input -> values_out")
def scatter(site: Site) -> None:
    with site.independently():
        same_element(site, "values_in", "input", "values_out")
    dims = require.signature(site, values_in="N K C", indices="N W", input="N W C")
    require.laid_out(site, "values_out", "N K C")
    if not site.solver.within(dims["K"] - dims["W"], 0):
        message = (
            f"writes W = {show(dims['W'])} rows into K = {show(dims['K'])}, "
            "but no row may be written twice"
        )
        raise site.fault(Code.VALUE_RANGE, message, "W", "K")


@rule("fft2d", "input_real input_imag -> output_real output_imag")
@rule("rfft2d", "input_real -> output_real output_imag")
def fourier_transform(site: Site) -> None:
    inputs = list(site.operand_index)
    with site.independently():
        if site.name == "fft2d":
            site.flag("inverse")
        same_element(site, *inputs, *site.result_index)
    dims = require.signature(site, **dict.fromkeys(inputs, "N H W"))
    layout = "N H W"
    _powers_of_two(site)
    if site.name == "rfft2d":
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
