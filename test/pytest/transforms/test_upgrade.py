"""Old forms, against what NumPy says that they mean."""

from pathlib import Path

import numpy as np
import pytest

import reference
from support import (
    codes,
    diagnostics,
    function,
    normal_form,
    summary,
    tensor,
    tosalint,
    tosalint_opt,
    write,
)

RNG = np.random.default_rng(0)
ELEMENTS = {
    "float32": "f32",
    "int8": "i8",
    "int16": "i16",
    "int32": "i32",
    "int64": "i64",
    "bool": "i1",
}
TARGET = "--target=TOSA-1.0+INT+FP+cf+doubleround+var"


def type_of(array):
    return tensor(array.shape, ELEMENTS[array.dtype.name])


def const(name, array):
    written = type_of(array)
    return (
        f'{name} = "tosa.const"() {{value = dense<{array.tolist()}> : {written}}} : () -> {written}'
    )


def old(name, x, y, attributes="", *constants):
    """A model of one generic op, whose first operand is the argument."""
    lines = [const(f"%k{n}", array) for n, array in enumerate(constants)]
    uses = ", ".join(["%x", *(f"%k{n}" for n in range(len(constants)))])
    types = ", ".join(map(type_of, (x, *constants)))
    lines.append(f'%y = "tosa.{name}"({uses}) {{{attributes}}} : ({types}) -> {type_of(y)}')
    return function(f"%x: {type_of(x)}", *lines, returns=f"%y : {type_of(y)}"), x, y


def upgraded(text, *flags):
    done = tosalint("upgrade", write(text, "old.mlir"), "-o", "new.mlir")
    assert done.status == 0, done.err
    new = Path("new.mlir").read_text()
    normal_form(new)
    assert codes(new, *flags) == []
    assert tosalint("upgrade", "new.mlir", "-o", "-").out == new
    return new


def whole(*dims, dtype=np.int8):
    return RNG.integers(-20, 20, dims).astype(dtype)


def real(*dims):
    return whole(*dims, dtype=np.float32) / 4


def i32(values):
    return np.array(values, np.int32)


X, B, IMAGE, WEIGHT = real(2, 6), whole(2, 6), real(1, 6, 6, 1), whole(3, 6)
BOUNDS = "min_int = -500 : i64, max_int = 7 : i64, min_fp = -1.0 : f32, max_fp = 2.0 : f32"
WINDOW = "pad = [0, 0, 0, 0], stride = [2, 2]"
CASES = {
    "clamp": old("clamp", X, X.clip(-1, 2), BOUNDS),
    "clamp saturates": old("clamp", B, B.clip(None, 7), BOUNDS),
    "reluN": old("reluN", X, X.clip(0, 2), "max_int = 1 : i64, max_fp = 2.0 : f32"),
    "reshape": old("reshape", X, X.reshape(3, 4), "new_shape = [-1, 4]"),
    "slice": old("slice", X, X[1:, 2:5], "start = array<i64: 1, 2>, size = array<i64: -1, 3>"),
    "tile": old("tile", X, np.tile(X, (2, 1)), "multiples = [2, 1]"),
    "transpose": old("transpose", X, X.T, "", np.array([1, 0], np.int64)),
    "pad": old(
        "pad",
        B,
        np.pad(B, [(0, 1), (2, 0)], constant_values=-3),
        "quantization_info = #tosa.pad_quant<input_zp = -3>",
        i32([[0, 1], [2, 0]]),
    ),
    "pad_const": old(
        "pad", X, np.pad(X, 1, constant_values=1.5), "", i32([[1, 1]] * 2), np.float32(1.5)
    ),
    "negate": old(
        "negate",
        B,
        -(B - 3) + 5,
        "quantization_info = #tosa.unary_quant<input_zp = 3, output_zp = 5>",
    ),
    "mul": old("mul", i32(B) * 4, i32(B) * 3, "shift = 2 : i32", i32([[3]])),
    "div": old("div", i32(B) * 3, i32(B), "", i32([[3]])),
    "ranks": old("sub", X, X - X[0], "", X[0]),
    "rank 0": old("add", X, X + 2, "", np.float32(2)),
    "reduce_prod": old("reduce_prod", X, X.prod(0, keepdims=True), "axis = 0 : i64"),
    "argmax": old("argmax", X, i32(X.argmax(1)), "axis = 1 : i64"),
    "fully_connected": old(
        "fully_connected",
        B,
        (i32(B) - 1) @ (i32(WEIGHT).T + 2) + i32([1, 2, 3]),
        "quantization_info = #tosa.conv_quant<input_zp = 1, weight_zp = -2>",
        WEIGHT,
        i32([1, 2, 3]),
    ),
    "matmul": old(
        "matmul",
        B[None],
        (i32(B) - 4)[None] @ i32(WEIGHT.T),
        "quantization_info = {a_zp = 4 : i32, b_zp = 0 : i32}",
        WEIGHT.T[None],
    ),
    "remainder": old(
        "conv2d",
        IMAGE,
        IMAGE[:, ::2, ::2] * 2,
        f"dilation = [1, 1], {WINDOW}",
        np.full((1, 1, 1, 1), 2, np.float32),
        real(1) * 0,
    ),
    "avg_pool2d": old(
        "avg_pool2d",
        IMAGE,
        IMAGE.reshape(1, 3, 2, 3, 2, 1).mean((2, 4)),
        f"kernel = [2, 2], {WINDOW}",
    ),
    "out_shape": old(
        "transpose_conv2d",
        IMAGE,
        np.pad(IMAGE, [(0, 0), (0, 1), (0, 2), (0, 0)]),
        "out_pad = [0, 0, 0, 0], out_shape = [1, 7, 8, 1], stride = [1, 1]",
        np.ones((1, 1, 1, 1), np.float32),
        real(1) * 0,
    ),
    "out_pad of 15 crops": old(
        "transpose_conv2d",
        IMAGE,
        IMAGE.repeat(2, 1).repeat(2, 2)[:, 1:, :-1],
        "out_pad = [1, 0, 0, 1], out_shape = [1, 11, 11, 1], stride = [2, 2]",
        np.ones((1, 2, 2, 1), np.float32),
        real(1) * 0,
    ),
    "scalar sum": old("reduce_sum", np.array(X[0, 0]), np.array(X[0, 0]), "axis = 0 : i64"),
    "rescale": old(
        "rescale",
        B,
        (B - 2) * 2 + 1,
        "input_zp = 2 : i32, output_zp = 1 : i32, multiplier = [1073741824 : i32], "
        "shift = [29 : i32], scale32 = true, double_round = true, per_channel = false",
    ),
    "resize": old(
        "resize",
        IMAGE,
        IMAGE.repeat(2, 1),
        'mode = "NEAREST_NEIGHBOR", scale = array<i64: 4, 2, 1, 1>, offset = array<i64: -1, 0>, '
        "border = array<i64: 2, 0>",
    ),
    "resize of 15": old(
        "resize",
        IMAGE,
        IMAGE.repeat(2, 1),
        'mode = "NEAREST_NEIGHBOR", output_size = [12, 6], shift = 0 : i32, stride = [0, 0], '
        "offset = [0, 0], stride_fp = [0.5 : f32, 1.0 : f32], offset_fp = [-0.25 : f32, "
        "0.0 : f32]",
    ),
    "table": old("table", B, -B, "", (-np.arange(-128, 128)).astype(np.int8)),
}


@pytest.mark.parametrize("name", CASES)
def test_the_values_stay(name):
    text, x, y = CASES[name]
    assert codes(text) == ["old-tosa"]
    upgraded(text, TARGET)
    got = reference.evaluate_file("new.mlir", x)
    assert got.dtype == y.dtype
    np.testing.assert_allclose(got, y, 1e-6)


ONE, SQUARE = "tensor<1xi32>", "tensor<1x2x2xi8>"
BRANCH = f"""\
  %go = tosa.greater %x, %k : ({ONE}, {ONE}) -> tensor<1xi1>
  %y = tosa.cond_if %go -> ({ONE}) {{
    %a = tosa.mul %x, %k {{shift = 0 : i8}} : ({ONE}, {ONE}) -> {ONE}
    tosa.yield %a : {ONE}
  }} else {{
    tosa.yield %k : {ONE}
  }}"""
LOOP = f"""\
  %y = tosa.while_loop (%i = %k) : ({ONE}) -> {ONE} {{
    %go = tosa.greater %x, %i : ({ONE}, {ONE}) -> tensor<1xi1>
    tosa.yield %go : tensor<1xi1>
  }} do {{
  ^bb0(%i: {ONE}):
    %go = tosa.greater %x, %i : ({ONE}, {ONE}) -> tensor<1xi1>
    %next = tosa.cond_if %go -> ({ONE}) {{
      %a = tosa.add %i, %k : ({ONE}, {ONE}) -> {ONE} // a step
      tosa.yield %a : {ONE}
    }} else {{
      tosa.yield %i : {ONE}
    }}
    tosa.yield %next : {ONE}
  }}"""


@pytest.mark.parametrize(("body", "x", "y"), [(BRANCH, 7, 21), (BRANCH, 2, 3), (LOOP, 10, 12)])
def test_regions_are_isolated(body, x, y):
    new = upgraded(
        function(f"%x: {ONE}", const("%k", i32([3])), body, returns=f"%y : {ONE}"), TARGET
    )
    assert reference.evaluate_file("new.mlir", i32([x])).tolist() == [y]
    assert ("// a step" in new) == (body is LOOP)


Q, U = (f"!quant.uniform<{storage}:f32, 0.5:3>" for storage in ("i8", "u8"))
RESCALE = (
    "multiplier = array<i32: 5>, shift = array<i8: 9>, scale32 = true, double_round = false, "
    "per_channel = false"
)
FORMS = [
    (f"tensor<2x{Q}>", "clamp", f"{{{BOUNDS}}}", f"tensor<2x{Q}>", "min_val = -128 : i8"),
    (
        f"tensor<2x{Q}>",
        "negate",
        "{quantization_info = #tosa.unary_quant<input_zp = 3, output_zp = 3>}",
        f"tensor<2x{Q}>",
        "dense<3> : tensor<1xi8>",
    ),
    (
        f"tensor<1x2x2x1x{Q}>",
        "avg_pool2d",
        f"{{kernel = [2, 2], {WINDOW}}}",
        f"tensor<1x1x1x1x{Q}>",
        "acc_type = i32",
    ),
    (
        f"tensor<2x{U}>",
        "rescale",
        f"{{input_zp = 150 : i32, output_zp = 0 : i32, {RESCALE}}}",
        f"tensor<2x{Q}>",
        "dense<-106>",
    ),
    (
        "tensor<2xf16>",
        "clamp",
        "{min_int = 0, max_int = 0, min_fp = 0.0 : f32, max_fp = 3.4e38 : f32}",
        "tensor<2xf16>",
        "max_val = 65504.0 : f16",
    ),
    (
        "tensor<?x6xf32>",
        "reshape",
        "{new_shape = array<i64: -9223372036854775808, 2>}",
        "tensor<?x2xf32>",
        "dense<[-1, 2]>",
    ),
    (
        "tensor<2xf32>",
        "custom",
        '{identifier = "relu", config = "acme"}',
        "tensor<2xf32>",
        'operator_name = "relu"',
    ),
]


@pytest.mark.parametrize(("source", "name", "attributes", "result", "wanted"), FORMS)
def test_other_types_and_forms(source, name, attributes, result, wanted):
    text = function(f"%x: {source}", f"%y = tosa.{name} %x {attributes} : ({source}) -> {result}")
    assert wanted in upgraded(text, "--ignore=unspecified-type")


def test_apply_scale_and_variables():
    text = """\
"tosa.variable"() {name = "state", type = tensor<2xf32>} : () -> ()
func @main(%v: i32, %s: i8) {
  %a = "tosa.apply_scale"(%v, %v, %s) {double_round = true} : (i32, i32, i8) -> i32
  %r = tosa.variable.read @state : tensor<2xf32>
  tosa.variable.write @state, %r : tensor<2xf32>
  return
}
"""
    new = upgraded(text)
    assert all(
        part in new for part in ("DOUBLE_ROUND", "tosa.variable_read @state", "func.func @main")
    )


def test_dynamic_and_unranked_operands_get_equal_ranks():
    wide, any_ = "tensor<2x?x?xf32>", "tensor<*xf32>"
    text = function(
        f"%x: {wide}, %m: tensor<?x?xf32>",
        const("%k", np.float32(2)),
        f"%a = tosa.add %x, %k : ({wide}, tensor<f32>) -> {any_}",
        f"%b = tosa.add %a, %k : ({any_}, tensor<f32>) -> {any_}",
        f"%c = tosa.add %b, %m : ({any_}, tensor<?x?xf32>) -> {any_}",
    )
    assert upgraded(text).count("tosa.reshape") == 3


def test_packed_flags_are_unpacked():
    line = '%k = "tosa.const"() {value = dense<"0x0501"> : tensor<9xi1>} : () -> tensor<9xi1>'
    assert "dense<[1, 0, 1, 0, 0, 0, 0, 0, 1]>" in upgraded(function("", line))


def test_all_else_stays():
    weight = f'dense<"0x{"3F80" * 800}"> : tensor<400xf32>'
    text = f"""\
// a header
func.func @main(%image: tensor<400xf32>) {{
  %weight = "tosa.const"() <{{value = {weight}}}> : () -> tensor<400xf32> loc("w")
  // about the product
  %product = tosa.mul %image, %weight {{
    shift = 0 : i8, // no shift
    acme.tag = "x"
  }} : (tensor<400xf32>, tensor<400xf32>) -> tensor<400xf32> loc("layer") // behind it
  "acme.sink"(%product) : (tensor<400xf32>) -> ()
  return
}}
"""
    new = upgraded(text, "--ignore=unknown-op")
    kept = [
        "// a header",
        weight,
        'loc("w")',
        "// about the product",
        "// no shift",
        'acme.tag = "x"',
    ]
    kept += [
        "%product = tosa.mul %image, %weight, ",
        'loc("layer") // behind it',
        '"acme.sink"(%product)',
    ]
    assert [part for part in kept if part not in new] == []


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (
            function(
                "%x: tensor<2x3xf32>, %p: tensor<2xi32>",
                '%y = "tosa.transpose"(%x, %p) : (tensor<2x3xf32>, '
                "tensor<2xi32>) -> tensor<?x?xf32>",
            ),
            "its perms must now be known",
        ),
        (
            function(
                f"%x: {SQUARE}", f'%y = "tosa.matmul"(%x, %x) : ({SQUARE}, {SQUARE}) -> {SQUARE}'
            ),
            "its result is i8, but today the products of i8 add up to i32",
        ),
        (CASES["resize of 15"][0].replace("0.5 :", "0.3 :"), "outside today's ranges"),
        (
            CASES["negate"][0].replace("input_zp = 3", "input_zp = 200"),
            "200, which does not fit in i8",
        ),
    ],
)
def test_an_op_without_an_equivalent(text, why):
    assert codes(text) == ["old-tosa"]
    for command in (["upgrade"], ["fix"], ["specialize"]):
        done = tosalint(*command, write(text), "-o", "new.mlir")
        assert (done.status, Path("new.mlir").exists()) == (1, False)
        assert "model.mlir:2:8: error" in done.err
        assert why in done.err


def test_a_fault_stands_at_its_own_line_and_stops_the_upgrade():
    text = CASES["fully_connected"][0].replace("tensor<2x6xi8>", "tensor<2x5xi8>")
    warning, error = diagnostics(text)
    assert (warning["code"], error["line"]) == ("old-tosa", 4)
    assert error["message"].startswith("'tosa.fully_connected' op input channels IC is 5")
    assert tosalint("upgrade", write(text), "--in-place").status == 1
    assert Path("model.mlir").read_text() == text


@pytest.mark.parametrize("name", ["matmul", "argmax", "transpose"])
def test_a_slip_in_a_current_file_is_not_age(name):
    text = (
        CASES[name][0]
        .replace("value =", "values =")
        .replace("{a_zp = 4 : i32, b_zp = 0 : i32}", "")
        .replace("quantization_info = ", "")
    )
    text = text.replace("  return", f"  {const('%n', X).replace('value =', 'values =')}\n  return")
    assert codes(text) == ["malformed-op"]


def test_one_warning_for_a_file_and_an_error_on_a_target():
    text = "// -----\n".join(CASES[name][0] for name in ("clamp", "tile"))
    assert summary(text) == [("old-tosa", 2, 8)]
    assert [found["severity"] for found in diagnostics(text, TARGET)] == ["error"]


def test_a_size_that_is_given_later_is_rounded_down_too():
    image = "tensor<1x?x?x1xf32>"
    line = f'%y = "tosa.max_pool2d"(%x) {{kernel = [2, 2], {WINDOW}}} : ({image}) -> {image}'
    path = write(function(f"%x: {image}", line, returns=f"%y : {image}"))
    done = tosalint("specialize", path, "--input-shape=0=1x7x7x1")
    assert (done.status, "-> tensor<1x3x3x1xf32>" in normal_form(done.out)) == (0, True)


def test_the_pass():
    path = write(CASES["clamp"][0])
    assert "[old-tosa]" in tosalint_opt(path).err
    done = tosalint_opt(path, "--tosalint-upgrade", "--canonicalize")
    assert (done.err, "min_val" in done.out) == ("", True)


def test_another_dialects_old_op_stays_with_a_warning():
    split = "%s = tensor.expand_shape %x [[0, 1]] : tensor<?xf32> into tensor<?x3xf32>"
    flat = '%y = "tosa.reshape"(%s) {new_shape = [6]} : (tensor<?x3xf32>) -> tensor<6xf32>'
    done = tosalint("upgrade", write(function("%x: tensor<?xf32>", split, flat)), "-o", "-")
    assert (done.status, split in done.out) == (0, True)
    assert ":2:8: warning: 'tensor.expand_shape' op stays as it is" in done.err


def test_a_static_expand_shape_gets_its_sizes():
    split = "%s = tensor.expand_shape %x [[0, 1]] : tensor<6xf32> into tensor<2x3xf32>"
    assert "[[0, 1]] output_shape [2, 3] :" in upgraded(
        function("%x: tensor<6xf32>", const("%k", X), split)
    )


@pytest.mark.parametrize("mark", ["elided_large_const", "_"])
def test_an_elided_constant_stays_elided(mark):
    value = f'opaque<"{mark}", "0xDEADBEEF"> : {ONE}'
    lines = [
        f'%k = "tosa.const"() {{value = {value}}} : () -> {ONE}',
        f"%a = arith.constant {value}",
    ]
    assert codes(function("", *lines)) == ["old-tosa"]
    assert upgraded(function("", *lines)).count("dense_resource<__elided__>") == 2


def test_an_enumerator_in_quotes_is_respelled_and_excuses_nothing():
    real = "tensor<1xf32>"
    lines = [
        const("%k", np.float32(2)).replace("value =", "values ="),
        f'%y = tosa.maximum %x, %x {{nan_mode = "IGNORE"}} : ({real}, {real}) -> {real}',
    ]
    text = function(f"%x: {real}", *lines)
    assert [found["severity"] for found in diagnostics(text, TARGET)] == ["warning"]
    assert "nan_mode = IGNORE" in normal_form(upgraded(text))
    unequal = f"%z = tosa.add %x, %k : ({real}, tensor<f32>) -> {real}"
    done = tosalint("upgrade", write(function(f"%x: {real}", *lines, unequal)), "-o", "-")
    assert (done.status, done.out, "already" in done.err) == (1, "", False)


def test_a_file_that_does_not_show_its_age_is_taken_to_be_old():
    line = f"%y = tosa.add %x, %k : ({ONE}, tensor<i32>) -> {ONE}"
    text = function(f"%x: {ONE}, %k: tensor<i32>", line)
    assert codes(text) == ["rank-mismatch"]
    assert "tosa.reshape" in upgraded(text)


def test_the_sizes_that_are_lost_are_named_and_can_be_had():
    image = "tensor<1x?x?x1xf32>"
    line = f'%y = "tosa.max_pool2d"(%x) {{kernel = [2, 2], {WINDOW}}} : ({image}) -> {image}'
    text = function(f"%x: {image}", line, returns=f"%y : {image}")
    assert tosalint("upgrade", write(text), "-o", "-").err.count("multiple of 2") == 2
    odd = ["--input-shape=0=1x5x7x1", "-o", "-"]
    done = tosalint("upgrade", write(text), *odd)
    assert ("-> tensor<1x2x3x1xf32>" in done.out, "multiple" in done.err) == (True, False)
    path = write(f"module attributes {{tfl.schema_version = 3 : i32}} {{\n{text}}}\n")
    assert "--padding=same" in tosalint("upgrade", path, *odd).err
    assert "-> tensor<1x3x4x1xf32>" in tosalint("upgrade", path, "--padding=same", *odd).out
