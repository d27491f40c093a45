"""The four pools."""

from __future__ import annotations

from tosalint.rules.core import require
from tosalint.rules.core.description import describe
from tosalint.rules.core.elements import (
    accumulator,
    same_element,
    zero_point_types,
    zero_point_values,
)
from tosalint.rules.core.site import Site
from tosalint.rules.core.target_needs import window_limits
from tosalint.rules.core.type_tables import F8, FLOATS, TypeTable
from tosalint.rules.core.value_bounds import fitting
from tosalint.rules.tosa.axes import check_lists
from tosalint.rules.tosa.window import minding_the_layout, windowed_output


def pool(site: Site) -> None:
    with site.independently():
        same_element(site, "input", "output", per_axis=False)
        if "input_zp" in site:
            zero_point_types(site, input_zp="input", output_zp="output")
            if not site.violations:
                accumulator(site, "i32")
    if "input_zp" in site:
        with site.independently():
            zero_point_values(site, "input_zp", "output_zp")
    with site.independently():
        require.signature(site, input="N IH IW C")
    if "IH" in site.letters:
        with minding_the_layout(site, "input"):
            windowed_output(site, "N OH OW C")
    else:
        check_lists(site, 2, transposed=False, pool=True)


_SHAPES, _LISTS = "kernel:shape stride:shape pad:shape", "kernel:i64s stride:i64s pad:i64s"
_ZERO_POINTS = "input_zp output_zp"
_MAXIMUM = TypeTable("input", f"i8: pro_int; i16: int16; {F8}|{FLOATS}", strict=True)
_AVERAGE = TypeTable(
    "input acc_type",
    f"i8 i32: pro_int; i16 i32: int16; {F8} f16; f16 f32|f16; bf16|f32 f32",
    strict=True,
)

OPS = [
    *describe(
        "max_pool2d",
        "input -> output",
        pool,
        f"{_LISTS} nan_mode?",
        types=_MAXIMUM,
        target_needs=window_limits,
        batching="window",
    ),
    *describe(
        "max_pool2d_adaptive",
        f"input {_SHAPES} -> output",
        pool,
        "nan_mode?",
        types=_MAXIMUM,
        target_needs=window_limits,
        needs="1.1",
        batching="window",
    ),
    *describe(
        "avg_pool2d",
        f"input {_ZERO_POINTS} -> output",
        pool,
        f"{_LISTS} acc_type:type",
        types=_AVERAGE,
        target_needs=window_limits,
        parameters=_ZERO_POINTS,
        batching="window",
        requires=fitting(accumulator="acc_type"),
    ),
    *describe(
        "avg_pool2d_adaptive",
        f"input {_ZERO_POINTS} {_SHAPES} -> output",
        pool,
        "acc_type:type",
        types=_AVERAGE,
        target_needs=window_limits,
        parameters=_ZERO_POINTS,
        needs="1.1",
        batching="window",
        requires=fitting(accumulator="acc_type"),
    ),
]
