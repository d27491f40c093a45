"""Ops whose result has the shape of their input."""

from math import isnan

from tosalint.diagnostics.codes import Code
from tosalint.graph.types import TensorType
from tosalint.rules import blocks, require
from tosalint.rules.elements import same_element, zero_point_types, zero_point_values
from tosalint.rules.facts import Tensor
from tosalint.rules.registry import rule
from tosalint.rules.site import Site
from tosalint.solver.progression import show

_TABLE_SIZES = {8: 256, 16: 513}


def same_shape(site: Site, *operands: str) -> None:
    rank = site.rank(*operands, "output")
    if rank is not None:
        layout = require.numbered(rank)
        require.bind(site, dict.fromkeys(operands, layout))
        require.result(site, "output", [site.letters[dim] for dim in layout], about=operands[0])


def _keep_constant(site: Site, operand: str) -> None:
    if isinstance(result := site.results[0], Tensor):
        site.results[0] = result._replace(constant=site.tensor(operand).constant)


@rule(
    "abs bitwise_not ceil clz cos erf exp floor identity log logical_not reciprocal rsqrt "
    "sigmoid sin tanh",
    "input -> output",
    elementwise=True,
)
def unary(site: Site) -> None:
    with site.independently():
        same_element(site, "input", "output")
    same_shape(site, "input")
    if site.name == "identity":
        _keep_constant(site, "input")


@rule("tensor.cast", "source -> output", elementwise=True)
def tensor_cast(site: Site) -> None:
    # Outside TOSA a tensor may be empty, which a symbol cannot be.
    if 0 not in (site.tensor_type("output").dims or ()):
        same_shape(site, "source")
        _keep_constant(site, "source")


@rule("cast", "input -> output", elementwise=True)
def cast(site: Site) -> None:
    with site.independently():
        if (
            site.op.attributes.get("input_unsigned") is True
            and not site.element("input").is_integer
        ):
            message = f"input_unsigned is true, but the input is {site.element('input')}"
            raise site.fault(Code.UNSUPPORTED_MODE, message)
    same_shape(site, "input")


@rule("apply_scale", "value:any multiplier:any shift:any -> output:any", elementwise=True)
def apply_scale(site: Site) -> None:
    site.enumerator("rounding_mode")
    operands = ("value", "multiplier", "shift")
    if all(isinstance(site.written(name), TensorType) for name in (*operands, "output")):
        same_shape(site, *operands)


@rule("negate", "input input_zp output_zp -> output", elementwise=True)
def negate(site: Site) -> None:
    with site.independently():
        same_element(site, "input", "output")
        zero_point_types(site, input_zp="input", output_zp="output")
    with site.independently():
        zero_point_values(site, "input_zp", "output_zp")
    same_shape(site, "input")


@rule("clamp", "input -> output", elementwise=True)
def clamp(site: Site) -> None:
    with site.independently():
        same_element(site, "input", "output")
        low, high = _clamp_bound(site, "min_val"), _clamp_bound(site, "max_val")
        if high < low:
            raise site.fault(Code.VALUE_RANGE, f"max_val {high} is less than min_val {low}")
    same_shape(site, "input")


def _clamp_bound(site: Site, name: str) -> int | float:
    (value, written), element = site.number(name), site.element("input")
    if not written.matches(element, any_sign=True):
        raise site.fault(Code.ELEMENT_TYPE, f"{name} is {written}, but the input is {element}")
    if isnan(value):
        raise site.fault(Code.VALUE_RANGE, f"{name} is NaN, but must be a number")
    return value % (1 << element.bits) if element.name.startswith("ui") else value


@rule("reverse", "input -> output", elementwise=True)
def reverse(site: Site) -> None:
    with site.independently():
        same_element(site, "input", "output")
    require.axis(site, "input", site.rank("input", "output"))
    same_shape(site, "input")


@rule("table", "input table -> output", elementwise=True)
def table(site: Site) -> None:
    with site.independently():
        element = site.element("input")
        (length,) = require.dims(site, "table", 1)
        wanted = _TABLE_SIZES.get(element.bits) if element.is_integer else None
        if wanted and not site.solver.equal(length, wanted):
            message = f"table has {show(length)} entries, but {element} input needs {wanted}"
            raise site.fault(Code.DIM_MISMATCH, message, "table")
    same_shape(site, "input")


@rule("cast_from_block_scaled", "input_data input_scale -> output", elementwise=True)
def cast_from_block_scaled(site: Site) -> None:
    blocks.block_size(site)
    rank = site.rank("input_data", "input_scale", "output")
    if rank is not None:
        blocks.scales(site, "input_data", "input_scale", require.numbered(rank))
        same_shape(site, "input_data")


@rule("cast_to_block_scaled", "input_data -> output_data output_scale")
def cast_to_block_scaled(site: Site) -> None:
    blocks.block_size(site)
    rank = site.rank("input_data", "output_data", "output_scale")
    if rank is not None:
        dims = require.dims(site, "input_data", rank)
        scales = blocks.scale_dims(site, "input_data", dims)
        require.result(site, "output_scale", scales, about="input_data")
        require.result(site, "output_data", dims, about="input_data")
