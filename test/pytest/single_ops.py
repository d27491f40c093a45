"""One valid op of each kind that has a type table, with its element types left open."""

from string import Template

from support import tensor

_WINDOW = "pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>"
_CONVOLUTION = f"{_WINDOW}, dilation = array<i64: 1, 1>, acc_type = $D"
_AXIS = "axis = 0 : i32"
_UNARY = (
    "abs bitwise_not ceil clz cos erf exp floor identity log logical_not reciprocal rsqrt sigmoid "
    "sin tanh"
)
_BINARY = (
    "add sub intdiv pow maximum minimum bitwise_and bitwise_or bitwise_xor logical_and logical_or "
    "logical_xor logical_left_shift logical_right_shift"
)
_REDUCTIONS = "reduce_all reduce_any reduce_max reduce_min reduce_product reduce_sum"
# A value is its dims and a type or letter. `=` marks a constant, and a list is a shape.
_FAMILIES = {
    _UNARY: ("32:A -> 32:A", ""),
    _BINARY: ("2:A 2:A -> 2:A", ""),
    "arithmetic_right_shift": ("2:A 2:A -> 2:A", "round = true"),
    "equal greater greater_equal": ("2:A 2:A -> 2:i1", ""),
    "mul": ("2:A 2:A =1:i8 -> 2:B", ""),
    "select": ("2:i1 2:A 2:A -> 2:A", ""),
    _REDUCTIONS: ("2:A -> 1:A", _AXIS),
    "argmax": ("2x2:A -> 2:B", _AXIS),
    "reverse": ("32x32:A -> 32x32:A", _AXIS),
    "concat": ("32:A 32:A -> 64:A", _AXIS),
    "cast": ("32:A -> 32:B", ""),
    "negate": ("2:A =1:A =1:A -> 2:A", ""),
    "pad": ("32:A [0,32] =1:A -> 64:A", ""),
    "reshape": ("32:A [1,32] -> 1x32:A", ""),
    "slice": ("64:A [0] [32] -> 32:A", ""),
    "tile": ("32:A [2] -> 64:A", ""),
    "transpose": ("32:A -> 32:A", "perms = array<i32: 0>"),
    "gather": ("1x2x32:A 1x2:B -> 1x2x32:A", ""),
    "scatter": ("1x2x32:A 1x2:B 1x2x32:A -> 1x2x32:A", ""),
    "matmul": ("1x2x2:A 1x2x2:A =1:A =1:A -> 1x2x2:B", ""),
    "rfft2d": ("1x2x2:A -> 1x2x2:A 1x2x2:A", ""),
    "max_pool2d": ("1x1x1x1:A -> 1x1x1x1:A", f"{_WINDOW}, kernel = array<i64: 1, 1>"),
    "avg_pool2d": (
        "1x1x1x1:A =1:A =1:A -> 1x1x1x1:A",
        f"{_WINDOW}, kernel = array<i64: 1, 1>, acc_type = $B",
    ),
    "conv2d depthwise_conv2d": (
        "1x1x1x1:A 1x1x1x1:A 1:B =1:A =1:A -> 1x1x1x1:B",
        _CONVOLUTION.replace("$D", "$B"),
    ),
    "resize": (
        "1x1x1x32:A [1,1,1,1] [0,0] [0,0] -> 1x1x1x32:B",
        "mode = #tosa.resize_mode<BILINEAR>",
    ),
    "rescale": (
        "2:A =1:i16 =1:i8 =1:A =1:B -> 2:B",
        "scale32 = false, per_channel = false, input_unsigned = false, output_unsigned = false, "
        "rounding_mode = #tosa.rounding_mode<SINGLE_ROUND>",
    ),
}
OPS = {name: form for names, form in _FAMILIES.items() for name in names.split()}


def takes_two_types(name):
    return "B" in "".join(OPS[name]).replace("BILINEAR", "")


def single_op(name, *elements, form=None):
    values, attributes = form or OPS[name]
    letters = {
        letter: element for letter, element in zip("ABCD", elements, strict=False) if element
    }
    operands, results = (side.split() for side in values.split("->"))

    def spelled(value):
        if value.startswith("["):
            return f"!tosa.shape<{value[1:-1]}>"
        dims, _, element = value.lstrip("=").partition(":")
        element = letters.get(element, element)
        is_zero_point = value.startswith("=") and "block_scaled" in element
        return tensor(dims.split("x"), "f32" if is_zero_point else element)

    arguments, lines, types = [], [], []
    for number, value in enumerate(operands):
        if value.startswith("["):
            entries = list(map(int, value[1:-1].split(",")))
            types.append(f"!tosa.shape<{len(entries)}>")
            dense = f"dense<{entries}> : tensor<{len(entries)}xindex>"
            lines.append(
                f'%v{number} = "tosa.const_shape"() {{values = {dense}}} : () -> {types[-1]}'
            )
            continue
        types.append(spelled(value))
        if value.startswith("="):
            is_shift = name == "rescale" and number == 2
            is_count = name.startswith("row_gather")
            literal = "0.0" if "f" in types[-1] else "8" if is_shift else str(int(is_count))
            literal = '"0x01"' if "mxint8" in types[-1] else literal
            dense = f"dense<{literal}> : {types[-1]}"
            lines.append(f'%v{number} = "tosa.const"() {{values = {dense}}} : () -> {types[-1]}')
        else:
            arguments.append(f"%v{number}: {types[-1]}")
    uses = ", ".join(f"%v{number}" for number in range(len(operands)))
    bound = f"%r:{len(results)} = " if results else ""
    lines.append(
        f'{bound}"tosa.{name}"({uses}) {{{Template(attributes).substitute(letters)}}}'
        f" : ({', '.join(types)}) -> ({', '.join(map(spelled, results))})"
    )
    return "\n".join([f"func.func @main({', '.join(arguments)}) {{", *lines, "return", "}", ""])
