"""The keyword syntax, `pad([0, 0, 0, 0]) acc_type(f32)`, as a table."""

from typing import NamedTuple


class Spelling(NamedTuple):
    """What stands around a value, after a keyword and in a dictionary."""

    keyword: tuple[str, str] = ("(", ")")
    dictionary: tuple[str, str] = ("", "")


ENUMS = {
    "nan_mode": "nan_mode",
    "rounding_mode": "rounding_mode",
    "block_size": "block_size",
    "mode": "resize_mode",
}
_SPELLINGS = {
    **dict.fromkeys(
        ("pad", "out_pad", "stride", "dilation", "kernel"),
        Spelling(("([", "])"), ("array<i64: ", ">")),
    ),
    "perms": Spelling(("([", "])"), ("array<i32: ", ">")),
    "axis": Spelling(dictionary=("", " : i32")),
    **{name: Spelling(("<", ">"), (f"#tosa.{kind}<", ">")) for name, kind in ENUMS.items()},
}

# Each op's keywords, in the order in which they are printed.
_OPS = {
    "conv2d conv3d depthwise_conv2d": "pad stride dilation acc_type local_bound",
    "transpose_conv2d": "out_pad stride acc_type local_bound",
    "avg_pool2d": "kernel stride pad acc_type",
    "max_pool2d": "kernel stride pad nan_mode",
    "avg_pool2d_adaptive": "acc_type",
    "max_pool2d_adaptive maximum minimum": "nan_mode",
    "argmax argmin reduce_max reduce_min": "axis nan_mode",
    "concat dim reverse reduce_all reduce_any reduce_product reduce_sum": "axis",
    "conv2d_block_scaled matmul_t_block_scaled reshape_block_scaled": "block_size",
    "cast_from_block_scaled cast_to_block_scaled row_gather_block_scaled": "block_size",
    "const const_shape": "values",
    "apply_scale": "rounding_mode",
    "arithmetic_right_shift": "round",
    "assert_equal_shape": "allow_broadcast",
    "cast": "input_unsigned",
    "clamp": "min_val max_val nan_mode",
    "custom": "operator_name domain_name implementation_attrs",
    "fft2d": "inverse local_bound",
    "rfft2d": "local_bound",
    "rescale": "scale32 rounding_mode per_channel input_unsigned output_unsigned",
    "resize": "mode",
    "transpose": "perms",
}
KEYWORDS = {f"tosa.{op}": words.split() for ops, words in _OPS.items() for op in ops.split()}
NEWER_OPS = ("tosa.argmin",)
"""Those that tosa-opt and IREE have, and the bindings do not."""


def spelling(name: str) -> Spelling:
    return _SPELLINGS.get(name, Spelling())
