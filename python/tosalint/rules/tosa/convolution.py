"""The five convolutions."""

from __future__ import annotations

from functools import partial

from tosalint.diagnostics.codes import Code
from tosalint.rules.core import block_scale, quirks, require
from tosalint.rules.core.description import Description, HandsOn, by_letters, describe
from tosalint.rules.core.elements import (
    accumulator,
    element_is,
    one_class,
    same_storage,
    zero_point_types,
    zero_point_values,
)
from tosalint.rules.core.site import Site
from tosalint.rules.core.target_needs import window_limits
from tosalint.rules.core.type_tables import (
    BLOCKS,
    F8,
    FLOATS,
    MICROSCALING_FLOATS,
    SCALED,
    TypeTable,
)
from tosalint.rules.core.value_bounds import fitting
from tosalint.rules.core.violation import Violation
from tosalint.rules.tosa.axes import check_lists
from tosalint.rules.tosa.window import minding_the_layout, windowed_output
from tosalint.solver.forms import Size, resolve
from tosalint.solver.progression import show
from tosalint.tuples import NamedTuple


class Layouts(NamedTuple):
    input: str = "N IH IW IC"
    weight: str = "OC KH KW IC"
    output: str = "N OH OW OC"


_DEPTHWISE = Layouts("N IH IW C", "KH KW C M")


def convolution(layouts: Layouts, site: Site, transposed: bool = False) -> None:
    scaled = "input_scale" in site
    input, weight = ("input_data", "weight_data") if scaled else ("input", "weight")
    with site.independently():
        same_storage(site, "output", "bias")
        if scaled:
            element_is(site, "input_scale", "f8E8M0FNU")
            element_is(site, "weight_scale", "f8E8M0FNU")
        else:
            zero_point_types(site, input_zp=input, weight_zp=weight)
            if not site.violations:
                one_class(site, input, weight, "output")
                accumulator(site)
    if not scaled:
        with site.independently():
            zero_point_values(site, "input_zp", "weight_zp")
    with minding_the_layout(site, input, weight):
        _sizes(site, layouts, input, weight, transposed)


def _sizes(site: Site, layouts: Layouts, input: str, weight: str, transposed: bool) -> None:
    try:
        _channels(site, layouts, input, weight)
    except Violation as violation:
        # The spatial axes are a matter of their own, unless the whole layout is in doubt.
        channels_only = violation.code == Code.DIM_MISMATCH and "BC" not in site.letters
        in_doubt = (
            not channels_only or _misplaced(site, layouts, input, weight) or "input_scale" in site
        )
        if in_doubt and violation.code != Code.BIAS_CHANNELS:
            with site.independently():
                check_lists(site, len(layouts.output.split()) - 2, transposed)
            raise
        site.report(violation)
        site.letters["OC"] = site.solver.unknown()
    windowed_output(site, layouts.output, transposed)


def _channels(site: Site, layouts: Layouts, input: str, weight: str) -> None:
    try:
        dims = require.signature(site, **{input: layouts.input, weight: layouts.weight}, bias="BC")
    except Violation as violation:
        if violation.code == Code.DIM_MISMATCH:
            violation.help = _channel_advice(site, layouts, input, weight)
        raise
    if "input_scale" in site:
        block_scale.block_size(site)
        block_scale.scales(site, input, "input_scale", layouts.input.split())
        block_scale.scales(site, weight, "weight_scale", layouts.weight.split())
    if "M" in dims:
        dims["OC"], site.subjects["OC"] = dims["C"] * dims["M"], site.subjects["M"]
    if "out_pad" in site.op.attributes:
        _ungrouped(site)
    _bias(site)


def _ungrouped(site: Site) -> None:
    """A framework's grouped weight has all input channels, but only one group's filters."""
    channels, each, bias = (resolve(site.letters[letter]) for letter in ("IC", "OC", "BC"))
    written = site.tensor_type("output").dims
    wanted = (written[-1] if written else None) or bias
    if not (isinstance(channels, int) and isinstance(each, int) and isinstance(wanted, int)):
        return
    groups, rest = divmod(wanted, each)
    if rest or groups < 2 or channels % groups or bias not in (1, wanted):
        return
    help = (
        f"TOSA has no groups; slice the input and the weight into {groups} groups of "
        f"{channels // groups} input channels, convolve each group, and concat the results"
    )
    if bias == wanted:
        raise _bias_fault(site, help)
    message = f"output channels OC is declared as {wanted}, but the operands give {each}"
    raise site.fault(Code.OUTPUT_SIZE, message, "OC", help=help)


def _bias_fault(site: Site, help: str | None = None) -> Violation:
    name = "C * M" if "M" in site.letters else "OC"
    message = (
        f"bias has {show(site.letters['BC'])} elements, but needs 1 or one for each output "
        f"channel: {name} = {show(site.letters['OC'])}"
    )
    return site.fault(Code.BIAS_CHANNELS, message, "BC", "OC", help=help)


def _bias(site: Site) -> None:
    length, channels = site.letters["BC"], site.letters["OC"]
    if not site.solver.one_of(length, (1, channels)):
        raise _bias_fault(site)
    if isinstance(length, int) and length > 1 and not isinstance(channels, int):
        site.subjects["OC"] = site.subjects["BC"]


def _dims(site: Site, name: str) -> list[Size]:
    return [resolve(dim) for dim in site.tensor(name).dims or ()]


def _misplaced(site: Site, layouts: Layouts, input: str, weight: str) -> str | None:
    """Given that the channels disagree: the advice for a layout that would explain it."""
    image, filters = _dims(site, input), _dims(site, weight)
    if layouts is _DEPTHWISE:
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


def _channel_advice(site: Site, layouts: Layouts, input: str, weight: str) -> str | None:
    filters = _dims(site, weight)
    channels, each, count = _dims(site, input)[-1], filters[-1], filters[0]
    if layouts is _DEPTHWISE or not (
        isinstance(channels, int)
        and isinstance(each, int)
        and isinstance(count, int)
        and channels % each == 0
        and count % (groups := channels // each) == 0
    ):
        return _misplaced(site, layouts, input, weight)
    if each == 1 and site.op.name == "tosa.conv2d":
        return (
            "TOSA has no groups; with one channel in each, use tosa.depthwise_conv2d "
            f"with a weight of [KH, KW, {channels}, {count // groups}]"
        )
    return (
        f"TOSA has no groups; slice the input into {groups} groups of {each} channels, "
        f"convolve each with {count // groups} of the {count} filters, and concat them"
    )


# Among rows for the same operands, the first is what a builder picks.
_PLAIN = f"""
    i8 i8|i4 i32 i32: pro_int; i16 i8 i48 i48; {F8} = f16 f16; {F8} = f32 f32: 1.1
    f16 f16 f16 f32|f16; bf16 bf16 bf16 f32; f32 f32 f32 f32
"""
_MIXED = f"""
    {F8}|{FLOATS}|{BLOCKS} {F8}|{FLOATS}|{BLOCKS} f32 f32: 1.1
    {F8}|f16|{BLOCKS} {F8}|f16|{BLOCKS} f16 f32|f16: 1.1
    {F8}|bf16|{BLOCKS} {F8}|bf16|{BLOCKS} bf16 f32|bf16: 1.1
"""
_SLIDING = "pad:i64s stride:i64s dilation:i64s"


def _plain(
    name: str, layouts: Layouts, macs: str, lists: str = _SLIDING, mixed: str = _MIXED
) -> list[Description]:
    transposed = lists != _SLIDING
    return describe(
        name,
        "input weight bias input_zp weight_zp -> output",
        partial(convolution, layouts, transposed=transposed),
        f"{lists} acc_type:type local_bound:flag?",
        types=TypeTable("input weight output acc_type", f"{_PLAIN}; {mixed}", strict=True),
        parameters="input_zp weight_zp",
        requires=fitting(accumulator="acc_type", sum="output"),
        hands_on=_hands_on(layouts, 1),
        target_needs=window_limits,
        quirk=quirks.dynamic_kernel if transposed else None,
        macs=macs,
        is_matrix_product=not transposed and layouts is not _DEPTHWISE,
        batching="transposed window" if transposed else "window",
    )


def _hands_on(layouts: Layouts, weight: int) -> HandsOn:
    """An output size that equals the input's counts as handed on."""
    output = " ".join([*layouts.input.split()[:-1], "C" if layouts is _DEPTHWISE else "OC"])
    return by_letters(output, {0: layouts.input, weight: layouts.weight})


OPS = [
    *_plain("conv2d", Layouts(), "N OH OW OC KH KW IC"),
    *_plain(
        "conv3d",
        Layouts("N ID IH IW IC", "OC KD KH KW IC", "N OD OH OW OC"),
        "N OD OH OW OC KD KH KW IC",
    ),
    *_plain("depthwise_conv2d", _DEPTHWISE, "N OH OW OC KH KW", mixed=""),
    *_plain("transpose_conv2d", Layouts(), "N IH IW OC KH KW IC", "out_pad:i64s stride:i64s"),
    *describe(
        "conv2d_block_scaled",
        "input_data input_scale weight_data weight_scale bias pad:shape stride:shape dilation:shape"
        " -> output",
        partial(convolution, Layouts()),
        "block_size",
        takes=f"input_data:{SCALED} weight_data:{SCALED}",
        types=TypeTable(
            "input_data weight_data output",
            f"{F8}|{MICROSCALING_FLOATS} = f32: mxfp_conv scaled",
            strict=True,
        ),
        hands_on=_hands_on(Layouts(), 2),
        target_needs=window_limits,
        macs="N OH OW OC KH KW IC",
        is_matrix_product=True,
        batching="window",
    ),
]
