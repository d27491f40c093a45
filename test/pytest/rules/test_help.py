"""Help that fits the mistake: what it says to do gives an op with no error."""

import re
from ast import literal_eval

import pytest

from single_ops import single_op
from support import codes, diagnostics, function, tosalint, write

BLOCK = "block_size = #tosa.block_size<BLOCK_SIZE_32>"
POOLS = ["max_pool2d", "avg_pool2d", "max_pool2d_adaptive", "avg_pool2d_adaptive"]


def typed(dims, element="f32"):
    return f"{'x'.join(map(str, dims))}:{element}"


def window(name, image, weight, result, pad=None, stride=1, bias=1):
    """A pool's weight is its kernel."""
    count = len(image) - 2
    lists = {"stride": [stride] * count, "pad": pad or [0] * 2 * count}
    operands, attributes = [typed(image)], ["acc_type = f32"] * ("max" not in name)
    if name in POOLS:
        operands += ["=1:f32"] * 2 * ("avg" in name)
        lists = {"kernel": weight, **lists}
    else:
        operands += [typed(weight), f"{bias}:f32", "=1:f32", "=1:f32"]
        lists["dilation"] = [1] * count
    if name == "transpose_conv2d":
        lists = {"stride": lists["stride"], "out_pad": lists["pad"]}
    for key, values in lists.items():
        if "adaptive" in name:
            operands.append(str(values).replace(" ", ""))
        else:
            attributes.append(f"{key} = array<i64: {str(values)[1:-1]}>")
    return single_op(name, form=(f"{' '.join(operands)} -> {typed(result)}", ", ".join(attributes)))


def only_help(text, *flags):
    (error,) = (found for found in diagnostics(text, *flags) if found["severity"] == "error")
    return error["help"]


def lists_in(help):
    return [literal_eval(found) for found in re.findall(r"\[[\d, ]+\]", help)]


@pytest.mark.parametrize(
    ("name", "image", "weight", "result"),
    [
        *((name, [1, 5, 12, 16], [2, 2], [1, 5, 6, 8]) for name in POOLS),
        ("max_pool2d", [1, 6, 12, 16], [2, 2], [1, 6, 6, 8]),
        ("conv2d", [1, 5, 13, 17], [7, 5, 3, 3], [1, 7, 6, 8]),
        ("conv2d", [1, 5, 13, 17], [7, 3, 3, 5], [1, 7, 6, 8]),
        ("conv3d", [1, 5, 9, 13, 17], [7, 5, 3, 3, 3], [1, 7, 4, 6, 8]),
        ("depthwise_conv2d", [1, 5, 13, 17], [3, 3, 5, 2], [1, 10, 6, 8]),
        ("depthwise_conv2d", [1, 5, 13, 17], [10, 1, 3, 3], [1, 10, 6, 8]),
        ("transpose_conv2d", [1, 5, 4, 6], [5, 7, 2, 2], [1, 7, 8, 12]),
    ],
)
def test_channels_first(name, image, weight, result):
    perms, *steps, back = lists_in(only_help(window(name, image, weight, result, stride=2)))
    if steps:
        weight = steps[1] if len(steps) > 1 else [weight[axis] for axis in steps[0]]
    moved = [result[back.index(axis)] for axis in range(len(result))]
    assert codes(window(name, [image[axis] for axis in perms], weight, moved, stride=2)) == []


@pytest.mark.parametrize(
    ("name", "image", "weight", "result", "stride"),
    [
        *((name, [1, 9, 9, 2], [3, 5], [1, 9, 9, 2], 1) for name in POOLS),
        ("conv2d", [1, 9, 9, 2], [4, 3, 1, 2], [1, 9, 9, 4], 1),
        ("conv2d", [1, 2, 2, 2], [4, 3, 3, 2], [1, 2, 2, 4], 1),
        ("conv2d", [1, 32, 32, 2], [4, 7, 7, 2], [1, 16, 16, 4], 2),
        ("conv3d", [1, 6, 9, 9, 2], [4, 3, 3, 3, 2], [1, 6, 9, 9, 4], 1),
        ("depthwise_conv2d", [1, 9, 9, 2], [3, 3, 2, 1], [1, 5, 5, 2], 2),
        ("transpose_conv2d", [1, 5, 5, 2], [4, 4, 3, 2], [1, 10, 10, 4], 2),
    ],
)
def test_a_forgotten_pad(name, image, weight, result, stride):
    help = only_help(window(name, image, weight, result, stride=stride))
    pad = literal_eval(re.search(r"pad = (?:array<i64: |\[)([-\d, ]+)", help)[1])
    assert codes(window(name, image, weight, result, list(pad), stride)) == []


@pytest.mark.parametrize("result", [[1, 40, 40, 4], [1, 9, 9, 5], [1, 3, 3, 4]])
def test_no_pad_is_offered_for_a_result_that_is_wrong_anyway(result):
    assert "pad" not in only_help(window("conv2d", [1, 9, 9, 2], [4, 3, 3, 2], result))


@pytest.mark.parametrize("bias", [1, 6])
def test_a_grouped_transposed_convolution(bias):
    text = window("transpose_conv2d", [1, 4, 4, 12], [2, 1, 1, 12], [1, 4, 4, 6], bias=bias)
    assert "into 3 groups of 4 input channels" in only_help(text)
    assert codes(window("transpose_conv2d", [1, 4, 4, 4], [2, 1, 1, 4], [1, 4, 4, 2], bias=2)) == []


def product(name, result, **shapes):
    if "a_scale" in shapes:
        operands = [
            typed(dims, "f8E8M0FNU" if "_" in n else "f8E5M2") for n, dims in shapes.items()
        ]
    else:
        operands = [*map(typed, shapes.values()), "=1:f32", "=1:f32"]
    values = f"{' '.join(operands)} -> {typed(result)}"
    return single_op(name, form=(values, BLOCK * ("a_scale" in shapes)))


SCALED = {"a": [1, 3, 64], "a_scale": [1, 3, 2], "b": [1, 5, 64], "b_scale": [1, 5, 2]}


def swapped(shapes, names):
    return {n: [*d[:-2], d[-1], d[-2]] if n in names else d for n, d in shapes.items()}


@pytest.mark.parametrize(
    ("name", "shapes", "wrong"),
    [
        *(
            (name, {"a": [1, 3, 4], "b": b}, wrong)
            for name, b in (("matmul", [1, 4, 5]), ("matmul_t", [1, 5, 4]))
            for wrong in ("a", "b", "a b")
        ),
        *(("matmul_t_block_scaled", SCALED, wrong) for wrong in ("b b_scale", "a", "b_scale")),
    ],
)
def test_a_matrix_that_needs_transposing(name, shapes, wrong):
    help = only_help(product(name, [1, 3, 5], **swapped(shapes, wrong.split())))
    assert re.findall(r"\b[ab](?:_scale)?\b", help) == wrong.split()
    assert codes(product(name, [1, 3, 5], **shapes)) == []


def test_a_product_of_1_1_is_told_how_to_fit_1_0():
    target = "--target=TOSA-1.0+FP"
    help = only_help(product("matmul", [2, 3, 4, 6], a=[2, 3, 4, 5], b=[5, 6]), target)
    assert help.startswith("reshape a to [6, 4, 5] and tile and reshape b to [6, 5, 6]")
    a, b = lists_in(help)
    assert codes(product("matmul", [6, 4, 6], a=a, b=b), target) == []


def test_a_clamp_of_i32():
    text = single_op("clamp", form=("2:i32 -> 2:i32", "min_val = 0 : i32, max_val = 6 : i32"))
    names = re.findall(r"tosa\.(\w+)", only_help(text, "--target=TOSA-1.0+INT"))
    assert names == ["maximum", "minimum"]
    assert [codes(single_op(name, "i32"), "--target=TOSA-1.0+INT") for name in names] == [[], []]


@pytest.mark.parametrize(
    "spare", ["groups = 1", "dilation = array<i64: 1, 1>", "ceil_mode = false"]
)
def test_an_attribute_that_changes_nothing(spare):
    (warning,) = diagnostics(single_op("max_pool2d", "f32").replace("{pad", f"{{{spare}, pad"))
    assert warning["help"].endswith("remove the attribute")


@pytest.mark.parametrize(
    "name",
    [
        "TOSA-1+INT",
        "TOSA-1.00.0+INT+FP+8k+int4+cf+var+u55",
        "TOSA-1.01+FP+random+blockscale_ue5m3+mxfp+shape+int64",
    ],
)
def test_executorchs_names_of_targets(name):
    assert tosalint("check", write(function("")), f"--target={name}").status == 0
