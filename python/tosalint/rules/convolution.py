"""The five convolutions."""

from typing import NamedTuple

from tosalint.diagnostics.codes import Code
from tosalint.rules import blocks, require
from tosalint.rules.elements import element_is, same_element, zero_point_types, zero_point_values
from tosalint.rules.registry import rule
from tosalint.rules.site import Site
from tosalint.rules.violation import Violation
from tosalint.rules.window import windowed_output
from tosalint.rules.window_types import legal_combination
from tosalint.solver.forms import Size, resolve
from tosalint.solver.progression import show


class Layouts(NamedTuple):
    input: str = "N IH IW IC"
    weight: str = "OC KH KW IC"
    output: str = "N OH OW OC"


_LAYOUTS = {
    "conv3d": Layouts("N ID IH IW IC", "OC KD KH KW IC", "N OD OH OW OC"),
    "depthwise_conv2d": Layouts("N IH IW C", "KH KW C M"),
}


@rule(
    "conv2d conv3d depthwise_conv2d transpose_conv2d",
    "input weight bias input_zp weight_zp -> output",
)
@rule(
    "conv2d_block_scaled",
    "input_data input_scale weight_data weight_scale bias pad:shape stride:shape dilation:shape"
    " -> output",
)
def convolution(site: Site) -> None:
    layouts, scaled = _LAYOUTS.get(site.name, Layouts()), "input_scale" in site
    input, weight = ("input_data", "weight_data") if scaled else ("input", "weight")
    with site.independently():
        legal_combination(site, input, weight)
        same_element(site, "output", "bias")
        if scaled:
            element_is(site, "input_scale", "f8E8M0FNU")
            element_is(site, "weight_scale", "f8E8M0FNU")
        else:
            zero_point_types(site, input_zp=input, weight_zp=weight)
    if not scaled:
        with site.independently():
            zero_point_values(site, "input_zp", "weight_zp")

    try:
        _channels(site, layouts, input, weight)
    except Violation as violation:
        # The spatial axes are a matter of their own, unless the whole layout is in doubt.
        channels_only = violation.code == Code.DIM_MISMATCH and "BC" not in site.letters
        in_doubt = not channels_only or _misplaced(site, input, weight) or "input_scale" in site
        if in_doubt and violation.code != Code.BIAS_CHANNELS:
            raise
        site.report(violation)
        site.letters["OC"] = site.solver.unknown()
    windowed_output(site, layouts.output, transposed=site.name == "transpose_conv2d")


def _channels(site: Site, layouts: Layouts, input: str, weight: str) -> None:
    try:
        dims = require.signature(site, **{input: layouts.input, weight: layouts.weight}, bias="BC")
    except Violation as violation:
        if violation.code == Code.DIM_MISMATCH:
            violation.help = _channel_advice(site, input, weight)
        raise
    if "input_scale" in site:
        blocks.block_size(site)
        blocks.scales(site, input, "input_scale", layouts.input.split())
        blocks.scales(site, weight, "weight_scale", layouts.weight.split())
    if "M" in dims:
        dims["OC"], site.subjects["OC"] = dims["C"] * dims["M"], site.subjects["M"]
    _bias(site)


def _bias(site: Site) -> None:
    length, channels = site.letters["BC"], site.letters["OC"]
    if not site.solver.one_of(length, (1, channels)):
        name = "C * M" if "M" in site.letters else "OC"
        message = (
            f"bias has {show(length)} elements, but needs 1 or one for each output channel: "
            f"{name} = {show(channels)}"
        )
        raise site.fault(Code.BIAS_CHANNELS, message, "BC", "OC")
    if isinstance(length, int) and length > 1 and not isinstance(channels, int):
        site.subjects["OC"] = site.subjects["BC"]


def _dims(site: Site, name: str) -> list[Size]:
    return [resolve(dim) for dim in site.tensor(name).dims or ()]


def _misplaced(site: Site, input: str, weight: str) -> str | None:
    """Given that the channels disagree: the advice for a layout that would explain it."""
    image, filters = _dims(site, input), _dims(site, weight)
    if "depthwise" in site.name:
        if image[-1] == filters[-1] and filters[0] == 1:
            return "the weight's layout is [KH, KW, C, M], unlike TFLite's; reshape it"
        return None
    # One equal pair of sizes is often chance, so each layout needs a second sign.
    if filters[-2] == image[-1] and _dims(site, "bias") == filters[-1:] != filters[:1]:
        return (
            "the weight looks like TensorFlow's, with the filters last; transpose them to the front"
        )
    is_square = len(set(filters[2:])) == 1
    for name, fits in (
        ("weight", filters[1] == image[-1] != filters[2] and is_square),
        ("input", filters[-1] == image[1] != image[2]),
    ):
        if fits:
            return f"the {name} looks channels-first; transpose it so that the channels come last"
    return None


def _channel_advice(site: Site, input: str, weight: str) -> str | None:
    filters = _dims(site, weight)
    channels, each, count = _dims(site, input)[-1], filters[-1], filters[0]
    if "depthwise" in site.name or not (
        isinstance(channels, int)
        and isinstance(each, int)
        and isinstance(count, int)
        and channels % each == 0
        and count % (groups := channels // each) == 0
    ):
        return _misplaced(site, input, weight)
    if each == 1 and site.name == "conv2d":
        return (
            "TOSA has no groups; with one channel in each, use tosa.depthwise_conv2d "
            f"with a weight of [KH, KW, {channels}, {count // groups}]"
        )
    return (
        f"TOSA has no groups; slice the input into {groups} groups of {each} channels, "
        f"convolve each with {count // groups} of the {count} filters, and concat them"
    )
